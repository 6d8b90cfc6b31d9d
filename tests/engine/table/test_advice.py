"""The lesson, the coach and the review at a table."""

import pytest

from engine.advice.lesson import step
from engine.game.events import Lifted
from engine.refusal import Refused
from engine.table.commands import (
    AskCoach,
    AskReview,
    AskStandings,
    DealIn,
    End,
    Kick,
    Play,
    SetOptions,
    Start,
)
from engine.table.events import Noted
from tests.engine.table.room import Room, events_for


def follow_the_tips(room, client, *, until=lambda view: view.phase == "over"):
    while not until(view := client.handle.view):
        if view.my_turn:
            move = step(view.game).moves[0]
            client.handle.do(Play(move.kind, move.value))
        else:
            room.wait(10)


def lie_and_lose(room, games=1):
    """ana lies although her dice would do, and ben lifts."""
    for _ in range(games):
        room.ana.handle.do(Start())
        room.play("ana rolls 33, claims 55; ben lifts")


class TestLesson:
    def test_it_is_won_by_following_the_tips_and_counts_for_nothing(self, room):
        ana = room.enter("ana")
        ana.guided_game()
        follow_the_tips(room, ana)
        assert ana.handle.view.game.winners == ("ana",)
        assert [each.truthful for each in ana.handle.view.log if isinstance(each, Lifted)] == [
            True,
            False,
            True,
            False,
        ]
        records = ana.records()
        assert (records.standing.games, records.standing.good_lifts, records.past_games) == (0, 0, ())
        assert all(
            not (row.total.games or row.total.good_lifts) for row in ana.handle.do(AskStandings()).rows
        )
        assert "review" not in ana.handle.view.actions

    def test_only_the_move_of_the_tip_is_offered_or_taken(self, room):
        handle = room.enter("ana").guided_game()
        handle.do(Play("roll"))
        assert handle.view.game.choices.claims == ("53",)
        for command in Play("claim", "66"), AskCoach():
            with pytest.raises(Refused, match="lesson"):
                handle.do(command)

    def test_it_goes_on_after_a_restart(self, room):
        table = room.enter("ana").guided_game().view.name
        follow_the_tips(room, room.ana, until=lambda view: view.game.round == 2 and view.game.claim)
        room.restart()
        room.enter("ana").join(table)
        follow_the_tips(room, room.ana)
        assert room.ana.handle.view.game.winners == ("ana",)

    def test_nobody_is_dealt_in_and_the_next_game_has_real_dice(self, room):
        handle = room.enter("ana").guided_game()
        room.enter("ben").join(handle.view.name)
        with pytest.raises(Refused, match="lesson"):
            handle.do(DealIn("ben"))
        handle.do(End())
        handle.do(Start())
        room.dice.load("66")
        handle.do(Play("roll"))
        assert (handle.view.guided, handle.view.game.dice) == (False, (6, 6))


class TestCoach:
    def test_other_people_are_told_once_a_turn_and_get_nothing_else(self, room):
        room.start("ana ben").play("ana rolls 42, claims 42")
        events_for(room.ana)
        for _ in range(2):
            assert room.ben.handle.do(AskCoach()).options[0].move.kind == "roll"
        assert events_for(room.ana) == [Noted("ben", "asked_coach")]

    def test_among_bots_it_goes_unremarked_and_knows_their_level(self, room):
        handle = room.enter("ana").quick_game("easy", 1)
        while not handle.view.my_turn:
            room.wait(10)
        assert not handle.do(AskCoach()).people
        assert not any(isinstance(each, Noted) for each in handle.view.log)

    def test_it_is_refused_out_of_turn_to_watchers_and_where_the_table_forbids_it(self, room):
        room.start("ana ben")
        room.enter("eve").watch(room.view.name)
        for client, why in (room.ben, "on your turn"), (room.eve, "only watching"):
            with pytest.raises(Refused, match=why):
                client.handle.do(AskCoach())
        room.ana.handle.do(End())
        room.ana.handle.do(SetOptions(settings={"coach": False}))
        room.ana.handle.do(Start())
        with pytest.raises(Refused, match="does not allow"):
            room.ana.handle.do(AskCoach())


class TestReview:
    def test_it_is_the_same_at_the_table_and_from_the_records(self, room):
        lie_and_lose(room.seat("ana ben", rules={"lives": 1}), 12)
        mine = room.ana.handle.do(AskReview())
        assert [each.kind for each in mine.blunders] == ["needless_lie"]
        assert [(each.kind, each.cases) for each in mine.tells] == [("false_openings", 12)]
        latest, *_, first = room.ana.records().past_games
        assert room.ana.past_review(latest.id) == mine
        assert room.ana.past_review(first.id).tells == ()
        assert room.ben.handle.do(AskReview()).tells == ()

    def test_a_sharks_hidden_rolls_are_read_by_its_own_odds_also_from_the_records(self, room):
        handle = room.enter("ana").quick_game("shark", 1)
        while (seen := handle.view).phase != "over":
            if seen.my_turn:
                move = seen.game.choices.plainest
                handle.do(Play(move.kind, move.value))
            else:
                room.wait(10)
        mine = handle.do(AskReview())
        assert mine.luck and not mine.estimated
        assert room.ana.past_review(room.ana.records().past_games[0].id) == mine

    def test_a_guest_has_tells_for_as_long_as_they_stay(self, room):
        lie_and_lose(room.seat("ana ben", guests="ana", rules={"lives": 1}), 10)
        assert [each.cases for each in room.ana.handle.do(AskReview()).tells] == [10]

    def test_whoever_is_forgotten_starts_without_tells(self, room):
        lie_and_lose(room.seat("ana ben", rules={"lives": 1}), 10)
        player = room.ana.info.player
        assert len(room.profiles.notes(player)) == 10
        room.ana.forget_me()
        assert room.profiles.notes(player) == []

    def test_it_is_refused_during_the_game_and_to_those_who_did_not_play(self, room):
        room.start("ana ben", rules={"lives": 1})
        with pytest.raises(Refused, match="when a game is over"):
            room.ana.handle.do(AskReview())
        room.lose("ana", "ben").enter("eve").join(room.view.name)
        with pytest.raises(Refused, match="did not play"):
            room.eve.handle.do(AskReview())

    def test_a_game_that_a_kick_ended_is_stored_and_not_judged(self, room):
        room.start("ana ben").lose("ana", "ben").ana.handle.do(Kick("ben"))
        assert not room.ana.handle.do(AskReview()).checked
        assert len(room.ana.records().notes) == 1

    @pytest.mark.parametrize("show_rolls_after", [False, True])
    def test_neither_advice_nor_review_depends_on_what_another_held(self, show_rolls_after):
        def told_to_ben(hidden):
            room = Room().start("ana ben", rules={"lives": 1}, show_rolls_after=show_rolls_after)
            advice = room.play(f"ana rolls {hidden}, claims 54").ben.handle.do(AskCoach())
            room.play("ben rolls 31, claims 66; ana lifts")
            (game,) = room.ben.records().past_games
            return (
                advice,
                room.ben.handle.do(AskReview()),
                room.ben.past_review(game.id),
                room.ben.records().notes,
            )

        assert told_to_ben("31") == told_to_ben("54") == told_to_ben("21")
