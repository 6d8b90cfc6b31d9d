"""What every command has, and the needs that several share."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from engine.game.reasons import no_game
from engine.refusal import Code, Refused
from engine.table.changes import arrivals
from engine.table.protocols import Spent
from engine.table.seating import Viewer
from engine.table.state import TableState

Answer = TypeVar("Answer")


class Need(NamedTuple):
    is_met: Callable[[TableState, Viewer], object]
    refusal: Callable[[TableState, Viewer], Refused]


def need(is_met: Callable[[TableState, Viewer], object], refused: Refused) -> Need:
    """For a refusal that is always worded alike. Each use raises a new one, with its own traceback."""
    return Need(is_met, lambda *_: Refused(refused.code, refused.template))


class Command(Struct, Generic[Answer], frozen=True, tag_field="op", forbid_unknown_fields=True):
    needs: ClassVar[tuple[Need, ...]] = ()  # the first that is not met gives the refusal
    spends: ClassVar[Spent | None] = "change"
    only_asks: ClassVar[bool] = False  # it is answered, and changes nothing
    in_api: ClassVar[bool] = True  # whatever is in the API stays there for good
    listed: ClassVar[bool] = True  # among a view's `actions`

    def check(self, table: TableState, viewer: Viewer) -> None:
        """Refuses if it would not be done now."""
        if unmet := self.unmet(table, viewer):
            raise unmet.refusal(table, viewer)
        self.target(table, viewer)

    def target(self, table: TableState, viewer: Viewer) -> object:
        """Whom a command with a name is about. Refuses a name that will not do, and changes nothing."""

    def apply(self, table: TableState, viewer: Viewer) -> Answer:
        """Called after `check`. It may still refuse, before it changes anything."""
        raise NotImplementedError

    @classmethod
    def op(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def unmet(cls, table: TableState, viewer: Viewer) -> Need | None:
        for each in cls.needs:
            if not each.is_met(table, viewer):
                return each
        return None

    @classmethod
    def is_offered(cls, table: TableState, viewer: Viewer) -> bool:
        return cls.unmet(table, viewer) is None


@cache
def all_commands() -> dict[str, type[Command[Any]]]:
    return {kind.op(): kind for kind in Command.__subclasses__()}


@cache
def _by_first_need() -> dict[Need | None, list[tuple[str, type[Command[Any]]]]]:
    groups: dict[Need | None, list[tuple[str, type[Command[Any]]]]] = {}
    for op, kind in all_commands().items():
        if kind.listed:
            groups.setdefault(kind.needs[0] if kind.needs else None, []).append((op, kind))
    return groups


def offered(table: TableState, viewer: Viewer) -> set[str]:
    """The ops that the viewer could send now. It runs for every view, so one need rules out many at once."""
    open_groups = (
        group for first, group in _by_first_need().items() if not first or first.is_met(table, viewer)
    )
    return {op for group in open_groups for op, kind in group if kind.is_offered(table, viewer)}


def _not_owner(table: TableState, _viewer: Viewer) -> Refused:
    name = table.people.name(table.seating.owner.person) if table.seating.owner else "-"
    return Refused(Code.NOT_OWNER, "Only the owner, {name}, can do that.", name=name)


def _not_founder(table: TableState, viewer: Viewer) -> Refused:
    if not table.group.kept or table.founder is None:
        return Refused(Code.NOT_ALLOWED, "This table is not kept.")
    if table.is_founder(viewer.person):
        return Refused(Code.NOT_OWNER, "You were let in on somebody's word, so you can do that after a day.")
    return Refused(
        Code.NOT_OWNER, "Only the founder, {name}, can do that.", name=table.people.name(table.founder)
    )


def check(table: TableState, viewer: Viewer, needed: Need) -> None:
    if not needed.is_met(table, viewer):
        raise needed.refusal(table, viewer)


SEATED = need(lambda _, viewer: viewer.seat, Refused(Code.NOT_SEATED, "You are only watching."))
OWNER = Need(lambda table, viewer: viewer.seat and viewer.seat is table.seating.owner, _not_owner)
FOUNDER = Need(
    lambda table, viewer: (
        (viewer.seat or viewer.waiting) and arrivals.has_founders_powers(table, viewer.person)
    ),
    _not_founder,
)
RUNNING = need(lambda table, _: table.running, no_game())
NO_LESSON = need(lambda table, _: not table.in_lesson, Refused(Code.NOT_ALLOWED, "Not in the lesson."))
BETWEEN_GAMES = need(
    lambda table, _: not table.running, Refused(Code.GAME_RUNNING, "Not while a game is running.")
)
