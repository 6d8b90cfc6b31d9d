"""Games to put a bot in: scripted ones, and ones that wander wherever the rules allow."""

from itertools import islice

from engine.game import play
from engine.game.dice import ordered
from engine.game.moves import Move
from engine.game.rules import PRESETS
from engine.game.view import view
from tests.engine.game.playing import legal_moves
from tests.support.dice import dice_of


def facing(script, preset="mia", seats=2, **house_rules):
    """The view of the player on turn after a script such as "roll 43, claim 54, roll_blind 65"."""
    rules = PRESETS[preset].changed(house_rules)
    game, _ = play.start(rules, list("abcdefghijkl"[:seats]), "a", None)
    for step in filter(None, script.split(", ")):
        kind, _, value = step.partition(" ")
        move = Move(kind, value if kind in ("claim", "pass") else None)
        game, _ = play.apply(game, game.turn, move, lambda value=value: dice_of(value))
    return view(game, game.turn)


def watch(memory, script, times=1, names="ab"):
    """Shows `memory` a round such as "roll 43, claim 54, lift", which the first of `names` opens."""
    for _ in range(times):
        game, _ = play.start(PRESETS["mia"], list(names), names[0], None)
        for kind, _, value in (step.partition(" ") for step in script.split(", ")):
            move, before = Move(kind, value if kind == "claim" else None), view(game, None)
            game, events = play.apply(game, game.turn, move, lambda value=value: dice_of(value))
            memory.observe(before, events)
    return memory


def wander(rules, seats, rng, moves, *, changing_seats=False):
    """Positions from careless play that seldom lifts and favours low claims, so that rounds run long."""

    def roll():
        return ordered(rng.randint(1, 6), rng.randint(1, 6))

    def positions():
        game, _ = play.start(rules, [f"p{seat}" for seat in range(seats)], None, roll)
        while game.turn:
            yield game
            if changing_seats and rng.random() < 0.05:
                name = rng.choice(game.players).name
                game = (
                    play.withdraw(game, name)[0]
                    if rng.random() < 0.2
                    else play.hand_over(game, name, name + "'")
                )
                continue
            legal = play.choices(game, game.turn)
            kind = rng.choices(legal.moves, [{"lift": 0.3, "pass": 3}.get(kind, 1) for kind in legal.moves])[
                0
            ]
            alike = [move for move in legal_moves(legal) if move.kind == kind]
            move = rng.choice(alike[: rng.choice([1, 2, len(alike)])])
            game, _ = play.apply(game, game.turn, move, roll)

    return islice(positions(), moves)
