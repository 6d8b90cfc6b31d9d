"""Requests that are answered, to the asker alone, and change nothing."""

from engine.advice.coach import Advice, advise
from engine.advice.review import Review, review
from engine.game.view import recap, view
from engine.refusal import Code
from engine.table import projection
from engine.table.changes import game, sharing
from engine.table.commands.base import NO_LESSON, RUNNING, SEATED, Command, Need, TableNeed
from engine.table.events import Noted
from engine.table.group import StoredEvening
from engine.table.naming import Names
from engine.table.state import TableState, Viewer
from engine.table.views import Evening, Evenings, EveningScore, Recap, Standings, StandingsRow

EVENINGS_SHOWN = 200


def _recap(table: TableState, you: str | None, *, show_rolls: bool) -> Recap:
    match, names = game.match_at(table), table.people.names()
    # A long game's recap is costly, so the last one for each viewer is kept until it is out of date.
    made_from = match.length, match.notes.erasures, show_rolls, [names[each] for each in table.in_match]
    if you not in match.recaps or match.recaps[you][0] != made_from:
        lines = recap(match.history, you, show_rolls=show_rolls)
        match.recaps[you] = made_from, projection.recap_of(table.name, match.game, lines, Names(names), you)
    return match.recaps[you][1]


class AskRecap(Command[Recap], frozen=True, tag="recap"):
    only_asks = True
    needs = (TableNeed(lambda table, _: table.over, "The recap comes when a game is over."),)

    def apply(self, table: TableState, viewer: Viewer) -> Recap:
        seat = sharing.seat_in_hand(table, viewer)
        you = seat.id if seat and seat.id in table.in_match else None
        return _recap(table, you, show_rolls=game.match_at(table).notes.show_rolls)


class AskStory(Command[Recap], frozen=True, tag="story"):
    """The running game so far, with no dice but those that were uncovered."""

    needs, only_asks, in_api = (RUNNING,), True, False

    def apply(self, table: TableState, viewer: Viewer) -> Recap:
        return _recap(table, None, show_rolls=False)


class AskStandings(Command[Standings], frozen=True, tag="standings"):
    spends, only_asks = False, True

    def apply(self, table: TableState, viewer: Viewer) -> Standings:
        people = table.people
        me = viewer.person if viewer.seat else people.of(viewer.info.id) or viewer.person
        rows = (
            StandingsRow(
                name=people.name(person),
                tonight=table.tonight(person),
                total=people.total(person),
                bot=person.bot is not None,
                guest=people.is_guest(person),
                present=bool(person.bot or ((here := table.viewer_of(person)) and here.plays)),
                member=people.is_member(person),
                founder=table.is_founder(person),
                mine=people.are_one(person, me),
            )
            for person in table.in_standings
        )
        return Standings(table.name, tuple(sorted(rows, key=lambda row: row.total.order)))


class AskEvenings(Command[Evenings], frozen=True, tag="evenings"):
    only_asks, listed = True, False

    def apply(self, table: TableState, viewer: Viewer) -> Evenings:
        people, latest = table.people, table.group.evening  # which the journal may not have yet
        rows = [(people.name(each), people.bound_with(each)) for each in table.in_standings]

        def shown(evening: StoredEvening) -> Evening:
            scores = [
                EveningScore(name, score) for name, persons in rows if (score := evening.score_of(persons))
            ]
            scores.sort(key=lambda row: row.score.order)
            return Evening(evening.began_at, evening.games, tuple(scores))

        stored = table.around.journal.evenings(table.name, EVENINGS_SHOWN)
        earlier = [
            each for each in stored if latest and table.group.first_evening <= each.number < latest.number
        ]
        evenings = [latest, *earlier][:EVENINGS_SHOWN]
        return Evenings(table.name, tuple(shown(each) for each in evenings if each and each.games))


class AskCoach(Command[Advice], frozen=True, tag="coach"):
    """Other people in the game are told that it was asked, once a turn."""

    spends, only_asks = False, True
    needs = (
        TableNeed(lambda table, _: table.settings.coach, "This table does not allow the coach."),
        SEATED,
        RUNNING,
        Need(sharing.has_turn, "Ask the coach on your turn.", Code.NOT_YOUR_TURN),
        NO_LESSON,
    )

    def apply(self, table: TableState, viewer: Viewer) -> Advice:
        match, asker = game.match_at(table), game.seat_on_turn(table)
        seen = view(match.game, asker.id)
        advice = advise(seen, table.bots | {seat.id: game.STAND_IN for seat in table.seats if seat.stand_in})
        assert advice
        turn = seen.round, seen.claim, seen.turn
        if match.coached != turn and len(table.seats) - len(table.bots) > 1:
            match.coached = turn
            table.tell(Noted(asker.id, "asked_coach"))
        return advice


def _has_played(table: TableState, viewer: Viewer) -> bool:
    return viewer.seat is not None and viewer.seat.id in table.in_match


class AskReview(Command[Review], frozen=True, tag="review"):
    only_asks = True
    needs = (
        TableNeed(lambda table, _: table.over, "The review comes when a game is over."),
        Need(_has_played, "You did not play in this game.", Code.NOT_SEATED),
        TableNeed(
            lambda table, _: not table.shared, "A review is private, so there is none at a shared device."
        ),
        NO_LESSON,
    )

    def apply(self, table: TableState, viewer: Viewer) -> Review:
        assert viewer.seat
        id_ = game.match_at(table).notes.id
        # The connection's own player, and not the seat's: a seat can be had on somebody's word.
        stored = table.around.profiles.notes(viewer.info.player, before=id_) if viewer.info.player else ()
        remembered = [notes for game_id, notes in viewer.played if game_id != id_]
        return review(game.played_by(table, viewer.seat), stored or remembered)
