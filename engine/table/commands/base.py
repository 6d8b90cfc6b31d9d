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
Test = Callable[[TableState, Viewer], object]


class Need(NamedTuple):
    is_met: Test
    refusal: Callable[[TableState, Viewer], Refused]
    of_table: bool = False  # it is the same for every viewer


def need(is_met: Test, refused: Refused) -> Need:
    """For a refusal that is always worded alike. Each use raises a new one, with its own traceback."""
    return Need(is_met, lambda *_: Refused(refused.code, refused.template))


def table_need(is_met: Test, refused: Refused) -> Need:
    return need(is_met, refused)._replace(of_table=True)


class Command(Struct, Generic[Answer], frozen=True, tag_field="op", forbid_unknown_fields=True):
    needs: ClassVar[tuple[Need, ...]] = ()  # the first that is not met gives the refusal
    spends: ClassVar[Spent | None] = "change"
    only_asks: ClassVar[bool] = False  # it is answered, and changes nothing
    in_api: ClassVar[bool] = True  # whatever is in the API stays there for good
    listed: ClassVar[bool] = True  # among a view's `actions`, when its needs are met
    listed_if: ClassVar[tuple[Test, ...]] = ()  # and these too, which a request need not pass

    def check(self, table: TableState, viewer: Viewer) -> None:
        """Refuses if it would not be done now."""
        for each in self.needs:
            check(table, viewer, each)
        self.target(table, viewer)

    def target(self, table: TableState, viewer: Viewer) -> object:
        """Whom a command with a name is about. Refuses a name that will not do, and changes nothing."""

    def apply(self, table: TableState, viewer: Viewer) -> Answer:
        """Called after `check`. It may still refuse, before it changes anything."""
        raise NotImplementedError

    @classmethod
    def op(cls) -> str:
        return str(cls.__struct_config__.tag)


@cache
def all_commands() -> dict[str, type[Command[Any]]]:
    return {kind.op(): kind for kind in Command.__subclasses__()}


@cache
def _listed() -> list[tuple[str, list[Test], list[Test]]]:
    """Each op with its tests of the table, and its tests of the viewer."""
    return [
        (
            op,
            [each.is_met for each in kind.needs if each.of_table],
            [*(each.is_met for each in kind.needs if not each.of_table), *kind.listed_if],
        )
        for op, kind in all_commands().items()
        if kind.listed
    ]


def offered(table: TableState) -> dict[Viewer, set[str]]:
    """The ops that each viewer could send now. This runs at every move, so it tests the table only once."""
    everyone = table.seating.viewers
    offers = {viewer: set[str]() for viewer in everyone}
    for op, of_table, of_viewer in _listed() if everyone else ():
        for test in of_table:
            if not test(table, everyone[0]):
                break
        else:
            viewers = everyone
            for test in of_viewer:
                viewers = [viewer for viewer in viewers if test(table, viewer)]
            for viewer in viewers:
                offers[viewer].add(op)
    return offers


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
RUNNING = table_need(lambda table, _: table.running, no_game())
NO_LESSON = table_need(lambda table, _: not table.in_lesson, Refused(Code.NOT_ALLOWED, "Not in the lesson."))
BETWEEN_GAMES = table_need(
    lambda table, _: not table.running, Refused(Code.GAME_RUNNING, "Not while a game is running.")
)
