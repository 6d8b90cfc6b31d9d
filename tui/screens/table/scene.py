"""All that the table's picture depends on."""

from functools import lru_cache
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.bots.company import Reaction
from engine.game.events import Uncovered
from engine.game.moves import Choices
from engine.game.public import Outcome
from engine.table.views import SeatView, TableView
from tui.arrival import Arrival
from tui.screens.table.motion import Frame
from tui.screens.table.picker import Picker
from tui.terminal import Look
from tui.widgets.places import SIDES, Arrangement, Place, Side, places

SizeClass = Literal["huge", "large", "standard", "upright", "small", "tiny"]

_NAME_AND_COLOUR = attrgetter("name", "colour")
_SMALLEST: dict[SizeClass, tuple[int, int]] = {
    "huge": (170, 40),
    "large": (110, 34),
    "standard": (70, 24),
    "upright": (0, 33),
    "small": (0, 16),
    "tiny": (0, 0),
}
_ARRANGEMENTS: dict[SizeClass, Arrangement] = {
    "huge": "four_sides",
    "large": "four_sides",
    "standard": "two_sides",
    "upright": "two_sides",
    "small": "list",
    "tiny": "list",
}


@lru_cache(maxsize=256)
def size_class(width: int, height: int) -> SizeClass:
    return next(name for name, (columns, rows) in _SMALLEST.items() if width >= columns and height >= rows)


class Colours(dict[str, int]):
    """Each seat's colour, by name. It is made once for a seating, so its identity is a quick cache key."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


@lru_cache(maxsize=64)
def seat_colours(seats: tuple[SeatView, ...]) -> Colours:
    return _colours(tuple(map(_NAME_AND_COLOUR, seats)))


@lru_cache(maxsize=512)
def _colours(seats: tuple[tuple[str, int], ...]) -> Colours:
    return Colours(seats)


class SeatLayout(Struct, frozen=True):
    """Where one viewer sees the seats."""

    places: dict[str, Place]
    sides: dict[Side, list[str]]  # from the left, or from the top


@lru_cache(maxsize=2048)
def seat_layout(colours: Colours, you: str | None, size: SizeClass) -> SeatLayout:
    names, arrangement = list(colours), _ARRANGEMENTS[size]
    first = names.index(you) if you and you in colours and arrangement != "list" else 0
    where = dict(zip(names[first:] + names[:first], places(len(names), arrangement), strict=False))
    names.sort(key=where.__getitem__)
    return SeatLayout(where, {side: [name for name in names if where[name].side == side] for side in SIDES})


class Scene(Struct, kw_only=True, eq=False):
    look: Look
    view: TableView  # already without what is hidden or not yet revealed, so nothing drawn can hint at it
    arrival: Arrival
    size: SizeClass
    now: float
    frame: Frame
    reactions: dict[str, Reaction]
    picker: Picker
    hidden: bool
    hiding_dice: bool
    coach: bool
    newcomer: bool
    chatting: bool
    new_bot: str | None  # whose level the next digit sets
    announcement: str
    colours: Colours
    layout: SeatLayout

    def __repr__(self) -> str:
        return "Scene()"  # the picker may give a roll away

    @property
    def cramped(self) -> bool:
        """The felt is a strip, with no room for sentences."""
        return self.size in ("small", "tiny")

    @property
    def wide(self) -> bool:
        """There is room for whole commands and longer labels."""
        return self.size in ("huge", "large", "standard")

    @property
    def costs_on_strip(self) -> bool:
        """There is room for what facing 21 can cost only in the place of the digits."""
        return self.size == "tiny" or (self.size == "small" and len(self.view.seats) > 6)

    @property
    def alone(self) -> bool:
        """There is nobody elsewhere to talk to."""
        return self.arrival.address is None or self.view.shared

    @property
    def lifting(self) -> bool:
        return self.frame.kind == "lift"

    @property
    def shows_finale(self) -> bool:
        return self.view.finale is not None and self.frame.kind not in ("lift", "verdict")

    @property
    def revealed(self) -> Outcome | None:
        """A lift stays on the felt until the next claim. Only the opener needs the place sooner, to roll."""
        game = self.view.game
        if game is None or game.claim:
            return None
        if game.turn is None:
            return game.outcome if game.outcome and game.outcome.loss.out and not game.round_events else None
        return None if game.rolled and game.turn == game.you else game.outcome


def without_secrets(view: TableView) -> TableView:
    """For the person beside me."""
    game = replace(view.game, dice=None) if view.game else None
    return replace(view, game=game, code=view.code and "*" * len(view.code))


def in_suspense(view: TableView, before: TableView) -> TableView:
    """`view` without what would spoil a lift before the cup is up: who pays, opens next, or has won."""
    lifts = [index for index, event in enumerate(view.log) if isinstance(event, Uncovered)]
    if not (lifts and view.game and view.game.outcome and before.game):
        return view
    lifter, number = view.game.outcome.call.by, before.game.round
    return replace(
        view,
        phase="playing",
        seats=before.seats,
        log=view.log[: lifts[-1] + 1],
        game=replace(
            view.game,
            winners=(),
            turn=lifter,
            round=number,
            rolled=False,
            choices=Choices(),
            direction=before.game.direction,
        ),
        actions=view.actions & before.actions,
        covered_for=None,
        deadline=None,
        finale=None,
    )
