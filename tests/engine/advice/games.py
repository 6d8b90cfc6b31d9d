"""Whole games between bots and scripted players, kept as a table keeps them."""

from random import Random

from engine.advice.coach import advise
from engine.advice.luck import claim_odds
from engine.advice.replay import Played
from engine.arena import player_at, seeded_roller
from engine.bots import LEVELS, Memory
from engine.game import play
from engine.game.events import Rerolled, Rolled
from engine.game.moves import Move
from engine.game.rules import PRESETS
from engine.game.state import Entry
from engine.game.view import view
from tests.engine.bots.rivals import RIVALS, habitual
from tests.support.dice import dice_of

RECKLESS = habitual(lambda _held, claims, rng: rng.choice(claims), lambda _seen, rng: rng.random() < 0.3)


def player(name):
    """A level, a scripted rival, or a level that passes for a person, such as "normal person"."""
    return (RIVALS | {"reckless": RECKLESS}).get(name) or player_at(name.removesuffix(" person"))


def follower(level):
    """Does what the coach says, as the first entrant of a match against `level`."""

    def move(seen, _rng, _memory):
        levels = {each.name: level for each in seen.players if each.name != seen.you and level in LEVELS}
        return advise(seen, levels).options[0].move

    return move


def games(rules, names, seed, *, with_odds=True):
    """Game after game of the players `names`: its end, its history and its bots. The first sits at "a"."""
    rng, memory = Random(seed), Memory()
    roll, seats = seeded_roller(rng), dict(zip("abcdefghijkl", names, strict=False))
    players = {seat: player(name) for seat, name in seats.items()}
    levels = {seat: name for seat, name in seats.items() if name in LEVELS and seat != "a"}
    while True:
        game, events = play.start(rules, list(seats), None, roll)
        history = [Entry(number, event) for number, event in enumerate(events)]
        while turn := game.turn:
            before, seen = game, view(game, turn)
            move = players[turn](seen, rng, memory)
            odds = claim_odds(levels[turn], seen, move, memory) if with_odds and turn in levels else b""
            game, events = play.apply(game, turn, move, roll)
            if any(name.startswith("shark") for name in names):
                memory.observe(view(before, None), events)
            record(history, game, events, odds=odds)
        yield game, history, levels


def as_played(game, history, levels, you="a"):
    return Played.of(game.rules, [each.name for each in game.players], levels, history, you)


def scripted(script, preset="mia", seats=2, *, you="a", stand_in=False, **house_rules):
    """A game such as "roll 43, claim 54, lift", which "a" opens, as one of its players knows it."""
    game, events = play.start(PRESETS[preset].changed(house_rules), list("abcdef"[:seats]), "a", None)
    history = [Entry(0, *events)]
    for kind, _, value in (step.partition(" ") for step in script.split(", ")):
        move = Move(kind, value if kind in ("claim", "pass") else None)
        game, events = play.apply(game, game.turn, move, lambda value=value: dice_of(value))
        record(history, game, events, stand_in)
    return as_played(game, history, {}, you)


def record(history, game, events, stand_in=False, odds=b""):
    for event in events:
        roll = game.cup if isinstance(event, Rolled | Rerolled) else None
        history.append(Entry(len(history), event, roll, stand_in, odds))
        odds = b""
