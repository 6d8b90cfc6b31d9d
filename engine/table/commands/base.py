"""What every command has, and the needs that several share."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from engine.refusal import Code, Refused
from engine.table.changes import identity
from engine.table.state import TableState, Viewer

Answer = TypeVar("Answer")
Test = Callable[[TableState, Viewer], object]


class Need(NamedTuple):
    """A test that a request must pass, and the refusal if it does not."""

    is_met: Test
    text: str
    code: Code = Code.NOT_ALLOWED
    details: Callable[[TableState], dict[str, object]] = lambda _: {}  # that the text names


class TableNeed(Need):
    """It is the same for every viewer."""


def check(table: TableState, viewer: Viewer, *needs: Need) -> None:
    for need in needs:
        if not need.is_met(table, viewer):
            raise Refused(need.code, need.text, **need.details(table))


class Command(Struct, Generic[Answer], frozen=True, tag_field="op", forbid_unknown_fields=True):
    needs: ClassVar[tuple[Need, ...]] = ()  # the first that is not met gives the refusal
    spends: ClassVar[bool] = True  # one of the sender's `table_changes_per_minute`
    only_asks: ClassVar[bool] = False  # it is answered, and changes nothing
    in_api: ClassVar[bool] = True  # whatever is in the API stays there for good
    listed: ClassVar[bool] = True  # among a view's `actions`, when its needs are met
    listed_if: ClassVar[tuple[Test, ...]] = ()  # and these too, which a request need not pass

    def check(self, table: TableState, viewer: Viewer) -> None:
        """Refuses if it would not be done now."""
        check(table, viewer, *self.needs)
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
            [each.is_met for each in kind.needs if isinstance(each, TableNeed)],
            [*(each.is_met for each in kind.needs if not isinstance(each, TableNeed)), *kind.listed_if],
        )
        for op, kind in all_commands().items()
        if kind.listed
    ]


def offered(table: TableState) -> dict[Viewer, set[str]]:
    """The ops that each viewer could send now. This runs at every move, so it tests the table only once."""
    offers = {viewer: set[str]() for viewer in table.viewers}
    for op, of_table, of_viewer in _listed() if offers else ():
        viewers = table.viewers
        for test in of_table:
            if not test(table, viewers[0]):
                break
        else:
            for test in of_viewer:
                viewers = [viewer for viewer in viewers if test(table, viewer)]
            for viewer in viewers:
                offers[viewer].add(op)
    return offers


SEATED = Need(lambda _, viewer: viewer.seat, "You are only watching.", Code.NOT_SEATED)
RUNNING = TableNeed(lambda table, _: table.running, "No game is running.", Code.NOT_PLAYING)
BETWEEN_GAMES = TableNeed(
    lambda table, _: not table.running, "Not while a game is running.", Code.GAME_RUNNING
)
NO_LESSON = TableNeed(lambda table, _: not table.in_lesson, "Not in the lesson.")
OWNER = Need(
    lambda table, viewer: viewer.seat and viewer.seat is table.owner,
    "Only the owner, {name}, can do that.",
    Code.NOT_OWNER,
    lambda table: {"name": table.people.name(table.owner.person) if table.owner else "-"},
)
FOUNDER = (
    TableNeed(lambda table, _: table.group.kept and table.founder, "This table is not kept."),
    Need(
        lambda table, viewer: table.is_founder(viewer.person),
        "Only the founder, {name}, can do that.",
        Code.NOT_OWNER,
        lambda table: {"name": table.founder and table.people.name(table.founder)},
    ),
    Need(
        lambda table, viewer: viewer.plays and identity.has_founders_powers(table, viewer.person),
        "You were let in on somebody's word, so you can do that after a day.",
        Code.NOT_OWNER,
    ),
)
