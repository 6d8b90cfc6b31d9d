from collections import Counter
from random import Random

import pytest
from msgspec.structs import astuple, replace

from engine.arena import Pairing, player_at, results, score
from engine.bots import Memory, habits, opponent
from engine.bots.levels import chances
from engine.bots.memory import PLAYERS_KEPT
from engine.bots.mix import LIFT, ROLL
from engine.game import play
from engine.game.dice import ways
from engine.game.moves import Move
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.engine.bots import baiter
from tests.engine.bots.positions import facing, wander, watch
from tests.engine.bots.rivals import net_and_wins
from tests.engine.game.playing import legal_moves, random_rules
from tests.support.dice import dice_of


def test_between_two_it_plays_as_hard_until_it_has_seen_enough():
    memory = watch(Memory(), "roll 31, claim 66, lift", 5)
    for seen in (facing("roll 31, claim 66"), facing("roll 31, claim 43, roll 31")):
        assert chances("shark", seen, memory) == chances("shark", seen) == chances("hard", seen)


@pytest.mark.parametrize("preset", PRESETS)
def test_it_has_no_ritual_opening_at_any_table(preset):
    for seats in (2, 3, 4, 5, 6, 12):
        openings = Counter()
        for held in PRESETS[preset].ladder:
            for move, chance in chances("shark", facing(f"roll {held}", preset, seats)).items():
                openings[move] += chance * ways(held) / 36
        assert max(openings.values()) < 0.5


def test_among_three_it_does_not_lift_a_low_claim_as_a_matter_of_course():
    seen = facing("roll 31, claim 42, roll 31, claim 43", seats=3)
    assert chances("hard", seen) == {LIFT: 1}
    assert chances("shark", seen)[ROLL] > 0.5


def test_a_rival_who_knows_its_forecasts_cannot_bait_it_for_long():
    assert baiter.wins(tables=1, games=40).mean < 0.8


@pytest.fixture
def trusting(monkeypatch):
    """In these scripts one player wins round after round, which would otherwise look like bait."""
    monkeypatch.setattr(opponent, "_SUSPICIOUS_LEAD", 1000)


def test_it_lifts_a_known_liar_and_believes_a_player_who_is_known_to_be_honest(trusting):
    seen = facing("roll 31, claim 61")
    assert chances("shark", seen, watch(Memory(), "roll 31, claim 61, lift", 20)) == {LIFT: 1}
    memory = Memory()
    for value in habits.VALUES * 2:
        watch(memory, f"roll {value}, claim {value}, lift")
    assert chances("shark", seen, memory) == {ROLL: 1} != chances("hard", seen)


def test_it_bluffs_a_player_who_always_gives_up_and_not_one_who_always_looks(trusting):
    seen, top = facing("roll 31"), Move("claim", "21")
    memory = watch(Memory(), "roll 31, claim 21, concede", 20)
    assert chances("shark", seen, memory).get(top) == 1
    assert top not in chances("shark", seen, watch(Memory(), "roll 31, claim 21, lift", 20))


def test_it_notices_when_a_player_changes(trusting):
    memory = watch(watch(Memory(), "roll 31, claim 61, lift", 100), "roll 61, claim 61, lift", 100)
    assert chances("shark", facing("roll 31, claim 61"), memory) == {ROLL: 1}


def test_a_roll_that_was_never_lifted_leaves_no_trace():
    first, second = (watch(Memory(), f"roll {dice}, claim 21, concede", 20) for dice in ("31", "21"))
    assert astuple(first.forecast("a")) == astuple(second.forecast("a"))


def test_the_memory_is_bounded_and_can_forget():
    memory = watch(Memory(), "roll 31, claim 61, lift", 10)
    assert memory.forecast("a")
    memory.forget("a")
    assert memory.forecast("b") and not memory.forecast("a")
    for number in range(PLAYERS_KEPT - 1):
        watch(memory, "roll 31, claim 61", names=[f"p{number}", "x"])
    assert memory.forecast("b")
    watch(memory, "roll 31, claim 61", names=["one more", "x"])
    assert not memory.forecast("b")


def test_each_habits_chances_agree_with_each_other():
    for habit in Random(1).sample(habits.CLAIM_HABITS, 30):
        for count in (1, 7, 21):
            for said in range(count):
                hands = enumerate(habits.VALUES)
                made = [ways(value) / 36 * habit.chance_with(count, said, hand) for hand, value in hands]
                assert habit.chance(count, said) == pytest.approx(sum(made))
                assert habit.chance_of_truth(count, said, exact=False) == pytest.approx(sum(made[: said + 1]))
                assert habit.chance_of_truth(count, said, exact=True) == pytest.approx(made[said])
            assert sum(habit.chance(count, said) for said in range(count)) == pytest.approx(1)


@pytest.mark.parametrize("seats", [2, 3, 7])
def test_under_any_rules_it_can_watch_any_move_and_makes_only_legal_ones(seats):
    rng, memory, deviations = Random(seats), Memory(), 0
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(16))]:
        for game in wander(rules, seats, rng, 40, changing_seats=True):
            seen = view(game, game.turn)
            mix, legal = chances("shark", seen, memory), legal_moves(seen.choices)
            assert set(mix) <= set(legal)
            deviations += mix != chances("hard", seen)
            if game.cup and not seen.dice:
                other = replace(game, cup=replace(game.cup, dice=dice_of(rng.choice(rules.ladder))))
                assert chances("shark", view(other, game.turn), memory) == mix
            _, events = play.apply(game, game.turn, rng.choice(legal), lambda: (4, 2))
            memory.observe(view(game, None), events)
    assert deviations > 20


@pytest.mark.parametrize("rival", ["opener", "reader"])
def test_it_beats_a_player_with_habits_after_the_first_game(rival):
    assert net_and_wins("shark", rival, seats=2, tables=4, games=6).wins.mean > 0.7


def test_it_takes_hard_for_what_it_is_and_plays_alike():
    match = Pairing(PRESETS["mia"], 2, ("shark", "hard"))
    as_hard = results(match, 30, 1, [player_at("hard")] * 2)
    assert score(results(match, 30, 1)) == score(as_hard)
