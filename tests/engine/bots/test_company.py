from collections import Counter
from random import Random
from typing import get_args

from engine.arena import seeded_roller
from engine.bots import choose
from engine.bots.company import Line, Reaction, remark
from engine.game import play
from engine.game.events import Lifted
from engine.game.rules import PRESETS
from engine.game.view import view
from tui.text.company import LINES


def remarks(names, bots, games):
    """Each move's events, with the remark that followed."""
    rng = Random(1)
    roll = seeded_roller(rng)
    for _ in range(games):
        game, _ = play.start(PRESETS["mia"].changed({"lives": 3}), list(names), None, roll)
        while game.turn:
            game, events = play.apply(game, game.turn, choose("normal", view(game, game.turn), rng), roll)
            yield events, remark(bots, view(game, None), events, rng)


def test_only_bots_speak_and_every_line_and_reaction_comes_up():
    said = [each for _, each in remarks("abc", "ab", 200) if each]
    assert {each.by for each in said} == {"a", "b"}
    assert {each.line or each.reaction for each in said} == {*get_args(Line), *get_args(Reaction)}
    assert not any(each.line and each.reaction for each in said)
    assert set(LINES) == set(get_args(Line))


def test_a_line_fits_what_happened_and_who_says_it():
    fits = {"worth_a_try": ("claimant", False), "told_you": ("claimant", True), "thought_so": ("by", False)}
    heard = [(events[0], each) for events, each in remarks("ab", "ab", 150) if each and each.line in fits]
    assert len(heard) > 10
    for lift, each in heard:
        role, truthful = fits[each.line]
        assert (getattr(lift, role), lift.truthful) == (each.by, truthful)


def test_even_a_table_full_of_bots_is_quiet_in_most_rounds():
    counts = Counter()
    for events, each in remarks("abcdefghijkl", "abcdefghijkl", 30):
        counts.update(rounds=isinstance(events[0], Lifted), remarks=each is not None)
    assert 0.1 < counts["remarks"] / counts["rounds"] < 0.5
