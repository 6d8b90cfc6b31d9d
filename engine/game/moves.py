"""What a player can do on their turn."""

from typing import Literal

from msgspec import Struct

from engine.game.dice import Value

MoveKind = Literal["roll", "roll_blind", "peek", "reroll", "claim", "pass", "lift", "concede"]


class Move(Struct, frozen=True):
    kind: MoveKind
    value: Value | None = None  # for claim and pass


class Choices(Struct, frozen=True):
    """The legal moves of the moment, with values from low to high."""

    moves: tuple[MoveKind, ...] = ()
    claims: tuple[Value, ...] = ()
    passes: tuple[Value, ...] = ()

    @property
    def plainest(self) -> Move:
        """A legal move that brings the round nearer to its end."""
        if self.claims:
            return Move("claim", self.claims[0])
        return Move("lift" if "lift" in self.moves else "roll")
