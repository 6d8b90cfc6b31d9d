import sys
from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from engine.advice.luck import claim_odds
from engine.advice.replay import replay, rounds
from engine.advice.review import Notes, Trial, next_opponent, notes, progress, review
from engine.advice.tells import Tell, count, tells
from engine.bots import LEVELS, Memory, choose
from engine.bots.levels import chances
from engine.game import play
from engine.game.events import Claimed, Rerolled, Rolled, Uncovered
from engine.game.rules import PRESETS
from tests.engine.advice.games import as_played, games, scripted
from tests.engine.advice.measure import first_use, heavy_work, luck_of, share_with_a_tell
from tests.engine.bots.positions import facing, watch
from tests.engine.game.playing import random_rules
from tests.support.dice import dice_of


def blunders(script, *table, **more):
    found = review(scripted(script, *table, **more), []).blunders
    return [(each.kind, each.better.move.kind, each.better.move.value) for each in found]


@pytest.mark.parametrize(
    ("script", "more", "found"),
    [
        ("roll 41, claim 41, lift", {"you": "b"}, ("hasty_lift", "roll", None)),
        (
            "roll 65, claim 65, roll 31, claim 55, roll 31, claim 66, lift",
            {},
            ("hopeless_roll", "lift", None),
        ),
        ("roll 33, claim 55, lift", {}, ("needless_lie", "claim", "33")),
        ("roll 33, reroll 31, claim 55, lift", {"reroll": True}, ("needless_reroll", "claim", "33")),
        ("roll 43, claim 43, roll 31, claim 66, lift", {"you": "b", "seats": 4}, ("wild_lie", "claim", "51")),
        ("roll 31, claim 21, concede", {"you": "b", "lives": 1}, ("gave_up_for_nothing", "lift", None)),
        ("roll 66, claim 21", {"on_top": "show"}, ("needless_lie", "claim", "66")),
    ],
)
def test_each_kind_of_blunder_is_found_with_the_better_move(script, more, found):
    assert blunders(script, **more) == [found]
    assert blunders(script, **more, stand_in=True) == []


@pytest.mark.parametrize(
    ("script", "you"),
    [
        ("roll 31, claim 41, lift", "b"),  # it worked
        ("roll 31, claim 53, lift", "a"),  # an ordinary bluff
        ("roll 44, claim 44, lift", "b"),  # a close call
        ("roll 31, claim 21, concede", "b"),
    ],
)
def test_a_move_that_can_be_defended_is_no_blunder(script, you):
    assert blunders(script, you=you) == []


def test_no_lift_is_hasty_if_the_claim_was_probably_false():
    told = [
        blunder.made.risk
        for value in ("42", "43", "51", "52", "53", "54")
        for over in PRESETS["maya"].ladder[: PRESETS["maya"].rank(value)]
        for script in [f"roll {over}, claim {over}, roll {value}, claim {value}, lift"]
        for blunder in review(scripted(script, "maya", 3, you="c"), []).blunders
    ]
    assert min(told) > 0.5


def test_only_the_three_worst_are_told_and_in_the_order_of_the_game():
    script = ", ".join(f"roll {value}, claim {value}, lift" for value in ("31", "53", "32", "31", "52"))
    assert [each.round for each in review(scripted(script, you="b"), []).blunders] == [1, 3, 4]


def test_luck_follows_the_dice_and_not_the_play():
    def luck(script, you="a"):
        return review(scripted(script, you=you), []).luck

    assert (
        luck("roll 66, claim 66, lift")
        == luck("roll 66, claim 21, lift")
        > 0
        > luck("roll 31, claim 31, lift")
    )
    assert luck("roll 66, claim 66, lift", "b") == pytest.approx(-luck("roll 66, claim 66, lift"))


@pytest.mark.parametrize("names", [("normal", "easy"), ("hard", "shark")])
def test_luck_averages_nothing_and_explains_most_of_a_duel(names):
    mean, reach, explained = luck_of("mia", names, 150)
    assert abs(mean) < reach
    assert explained > 0.6


def test_a_hidden_roll_counts_by_the_odds_that_were_kept_with_its_claim():
    played = scripted("roll 31, claim 21, concede", you="b")

    def told(odds):
        lines = (replace(each, odds=odds * isinstance(each.event, Claimed)) for each in played.lines)
        return review(replace(played, lines=tuple(lines)), [])

    honest, whatever_the_dice = told(bytes([255] + [0] * 20)), told(bytes([255] * 21))
    assert honest.luck == pytest.approx(-review(scripted("roll 21, claim 21, concede"), []).luck)
    assert whatever_the_dice.luck == pytest.approx(0)
    assert (honest.estimated, told(b"").estimated) == (False, True)


@pytest.mark.parametrize("level", LEVELS)
def test_the_odds_of_a_claim_are_the_bots_own_and_tell_nothing_of_its_dice(level):
    memory = watch(Memory(), "roll 31, claim 43, roll 31, claim 66, lift", 20)
    views = [facing(f"roll 31, claim 54, roll {held}", seats=3) for held in PRESETS["mia"].ladder[::-1]]
    claim = choose(level, views[-1], Random(1), memory)
    (odds,) = {claim_odds(level, seen, claim, memory) for seen in views}
    real = [chances(level, seen, memory).get(claim, 0) for seen in views]
    assert [*odds, *[odds[-1]] * (21 - len(odds))] == [round(255 * each / max(real)) for each in real]


@pytest.mark.parametrize("rules", [{"pass_on": True}, {"reroll": True}, {"stakes": "sips", "glasses": 0}])
def test_luck_is_left_out_where_it_cannot_be_said(rules):
    assert review(scripted("roll 66, claim 66, lift", **rules), []).luck is None


def test_a_game_that_cannot_be_played_again_is_not_judged():
    played = scripted("roll 33, claim 55, lift, roll 31, claim 31, lift")
    for broken in (replace(played, lines=played.lines[2:]), replace(played, seats=("a", "late", "b"))):
        told = review(broken, [])
        assert (told.luck, told.blunders, told.checked) == (None, (), False)


def test_under_any_rules_the_rounds_are_those_that_were_played():
    rng = Random(2)
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(25))]:
        rules = replace(rules, glasses=1, lives=min(rules.lives, 3))
        game, history, levels = next(games(rules, ("normal",) * rng.randint(2, 4), 1, with_odds=False))
        found = rounds(as_played(game, history, levels))
        assert (len(found), tuple(found[-1].after.values())) == (game.round, game.players)
        for this, following in zip(found, [*(each.start for each in found[1:]), game], strict=True):
            *_, last = replay(this)
            ended, _ = play.apply(last.before, last.before.turn, last.move, None)
            assert replace(ended, outcome=None) == replace(following, outcome=None)


def test_the_work_of_a_first_review_or_piece_of_advice_is_bounded():
    """In calls of functions, of which the docs' processor makes about 3,000 in a millisecond."""
    most, calls = {"review": 0, "advice": 0}, []
    for name, *call in heavy_work(1, sizes=(2, 4, 12), turns=1):
        work = first_use(*call)
        calls.clear()
        sys.setprofile(lambda _frame, event, _argument: calls.append(event))
        try:
            work()
        finally:
            sys.setprofile(None)
        most[name] = max(most[name], len(calls) // 2)
    assert most["advice"] < most["review"] < 30_000


def test_under_any_rules_a_review_is_the_same_whatever_the_others_hid():
    rng, changed = Random(1), 0
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(25))]:
        rules = replace(rules, glasses=1, lives=min(rules.lives, 4))
        game, history, levels = next(
            games(rules, ("easy", "normal", "hard", "normal person")[: rng.randint(2, 4)], 1)
        )
        twin, uncovered = [], False
        for entry in reversed(history):
            if entry.roll and entry.roll.by != "a" and not uncovered:
                entry = replace(entry, roll=replace(entry.roll, dice=dice_of(rng.choice(rules.ladder))))
                changed += 1
            if isinstance(entry.event, Uncovered | Rolled | Rerolled):
                uncovered = isinstance(entry.event, Uncovered)
            twin.insert(0, entry)
        first, second = (as_played(game, each, levels) for each in (history, twin))
        assert first == second
        assert review(first, []).checked
    assert changed > 50


@pytest.mark.parametrize("name", ["easy", "opener", "inflater", "nervous"])
def test_a_habit_shows_within_ten_games(name):
    assert share_with_a_tell("mia", (name, "normal"), 30) == [1]


@pytest.mark.parametrize("seats", [2, 3])
def test_sound_play_shows_no_tell(seats):
    assert share_with_a_tell("mia", ("hard",) * seats, 60) == [0]


def test_only_a_players_own_seen_claims_and_free_answers_are_counted():
    played = scripted("roll 31, claim 42, roll 31, claim 43, lift, roll_blind 31, claim 31, lift", you="b")
    assert count(played) == {"lifts_low": (0, 1), "smallest_lies": (1, 1), "small_raises_lie": (1, 1)}
    assert count(scripted("roll 31, claim 42, lift", stand_in=True)) == {}


def test_a_tell_needs_enough_cases_and_fades_when_the_player_changes():
    habit, cured = {"gives_up": (3, 3)}, {"gives_up": (0, 2)}
    assert tells([habit] * 2) == ()
    assert tells([habit] * 10) == (Tell("gives_up", 30, 30, fading=False),)
    assert tells([cured] * 4 + [habit] * 10) == (Tell("gives_up", 30, 38, fading=True),)
    assert tells([cured] * 20 + [habit] * 100) == ()


def test_only_whole_games_alone_against_one_level_count_as_progress():
    def trial(*names):
        return notes(as_played(*next(islice(games(PRESETS["mia"], ("normal", *names), 1), 1)))).trial

    assert (trial("easy", "easy").level, trial("easy", "easy").seats) == ("easy", 3)
    assert trial("easy", "hard") is trial("easy", "easy person") is None
    assert notes(replace(scripted("roll 31, claim 31, lift"), levels={"b": "easy"})).trial is None


@pytest.mark.parametrize(
    ("results", "suggested"),
    [
        ([], "easy"),
        ([("easy", 1, 0)] * 2, "easy"),
        ([("easy", 1, 0)] * 3, "normal"),
        ([("easy", 1, 0.5)] * 3, "easy"),  # it was all luck
        ([("easy", 1, 0), *[("hard", 0, 0)] * 3], "normal"),
        ([("hard", 0, -0.5)] * 3, "shark"),
        ([("shark", 1, 0)] * 3, "shark"),
    ],
)
def test_the_next_opponent_goes_by_results_without_luck(results, suggested):
    played = [Notes({}, Trial(level, 2, won, luck)) for level, won, luck in results]
    assert next_opponent(progress(played)) == suggested
