"""Games written as the rule book writes them: `played("mia", "A rolls 43, claims 54; B lifts")`."""

from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from engine import options
from engine.game import play
from engine.game.dice import LADDERS
from engine.game.moves import Move
from engine.game.rules import PRESETS, Rules
from engine.game.view import view
from engine.refusal import Refused
from tests.support.dice import ScriptedDice

VALUES = LADDERS["standard"]
ALL_MOVES = (
    *(Move(kind) for kind in ("roll", "roll_blind", "peek", "reroll", "lift", "concede")),
    *(Move(kind, value) for kind in ("claim", "pass") for value in VALUES),
)
_VERBS = {
    "rolls": "roll",
    "shakes": "roll_blind",
    "peeks": "peek",
    "rerolls": "reroll",
    "claims": "claim",
    "passes": "pass",
    "lifts": "lift",
    "concedes": "concede",
}


def script_moves(script):
    """Each name and move in a script, with the value that the dice are to show, if any."""
    for turn in filter(None, map(str.strip, script.split(";"))):
        name, actions = turn.split(maxsplit=1)
        for action in actions.split(","):
            verb, _, value = action.strip().partition(" ")
            if verb in ("claims", "passes"):
                yield name, Move(_VERBS[verb], value), None
            else:
                yield name, Move(_VERBS[verb]), value


class Played:
    def __init__(self, rules, names):
        self.game, events = play.start(rules, list(names), names[0], ScriptedDice())
        self.events = list(events)

    def then(self, script):
        for name, move, rolled in script_moves(script):
            dice = ScriptedDice(*filter(None, [rolled]))
            self.game, events = play.apply(self.game, name, move, dice)
            self.events += events
        return self

    def having(self, name, **fields):
        players = (replace(each, **fields) if each.name == name else each for each in self.game.players)
        self.game = replace(self.game, players=tuple(players))
        return self

    def seen_by(self, name):
        return view(self.game, name)

    @property
    def choices(self):
        return play.choices(self.game, self.game.turn)

    @property
    def paid(self):
        return self.game.outcome.loss.by, self.game.outcome.loss.amount


def played(preset, script="", names="ABC", **house_rules):
    return Played(PRESETS[preset].changed(house_rules), names).then(script)


def legal_moves(choices):
    values = {"claim": choices.claims, "pass": choices.passes}
    return [Move(kind, value) for kind in choices.moves for value in values.get(kind, [None])]


def random_move(choices, rng):
    """Favours small raises, so that rounds go round the table."""
    kind = rng.choice(choices.moves)
    values = {"claim": choices.claims, "pass": choices.passes}.get(kind)
    return Move(kind, rng.choice(values[: rng.choice([1, 3, 21])]) if values else None)


def random_rules(rng):
    return Rules(**{key: rng.choice(options.choices(Rules, key)) for key in Rules.__struct_fields__})


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refused) as caught:
        yield
    assert caught.value.code == code
    assert saying in str(caught.value)
