"""What anyone at the table can do, on turn or not."""

from engine.game.events import Rerolled, Rolled
from engine.options import one_of
from engine.refusal import Code, Refused
from engine.table import events
from engine.table.changes import arrivals, game
from engine.table.commands.base import RUNNING, Command, need, table_need
from engine.table.commands.playing import check_step
from engine.table.seating import Viewer
from engine.table.state import TableState
from engine.text import clean_chat

__all__ = ["CallClaim", "Mute", "React", "Say", "TakeSeat"]

MUTED_KEPT = 64


class Say(Command[None], frozen=True, tag="chat"):
    text: str
    spends = None

    def apply(self, table: TableState, viewer: Viewer) -> None:
        text = clean_chat(self.text)
        table.around.allowance.spend("chat", viewer.info)
        table.tell(events.Chat(viewer.person.id, text))


class React(Command[None], frozen=True, tag="react"):
    reaction: str
    spends = None

    def apply(self, table: TableState, viewer: Viewer) -> None:
        reaction = one_of(events.REACTIONS, self.reaction, "reaction")
        table.around.allowance.spend("chat", viewer.info)
        table.tell(events.Reacted(viewer.person.id, reaction))


def _may_call(table: TableState, viewer: Viewer) -> bool:
    """A player's second terminal may not, since it could be their own cup."""
    people, running = table.people, game.match_at(table).game
    me = people.of(viewer.info) or viewer.person
    for event in reversed(running.round_events):
        if isinstance(event, (Rolled, Rerolled)):
            roller = people.earliest(people.by_id[event.by])
            if roller is people.earliest(me) or roller is people.earliest(viewer.person):
                return False
            break
    return viewer.seat.id != running.turn if viewer.seat else not table.seat_of(me)


class CallClaim(Command[None], frozen=True, tag="call"):
    """A guess at the standing claim. Nobody else learns even that there was one, until the cup is lifted."""

    call: str
    step: int | None = None
    needs = (
        RUNNING,
        table_need(
            lambda table, _: not table.shared, Refused(Code.NOT_ALLOWED, "At one device, say it aloud.")
        ),
        table_need(
            lambda table, _: table.match and table.match.game.claim and table.match.game.stage == "start",
            Refused(Code.NOT_ALLOWED, "There is no claim to call just now."),
        ),
        need(
            _may_call, Refused(Code.NOT_ALLOWED, "You cannot call on your turn, or on dice that you rolled.")
        ),
    )

    def apply(self, table: TableState, viewer: Viewer) -> None:
        check_step(table, self.step)
        viewer.call = one_of(events.CALLS, self.call, "call")


class Mute(Command[None], frozen=True, tag="mute"):
    name: str
    muted: bool = True
    in_api = False

    def target(self, table: TableState, viewer: Viewer) -> str:
        person = arrivals.here_named(table, self.name)
        if person.speaker == viewer.person.speaker:
            raise Refused(Code.NOT_ALLOWED, "You cannot mute yourself.")
        return person.speaker

    def apply(self, table: TableState, viewer: Viewer) -> None:
        me, speaker = viewer.person, self.target(table, viewer)
        others = [each for each in me.muted if each != speaker]
        me.muted = (*others, *[speaker] * self.muted)[-MUTED_KEPT:]


class TakeSeat(Command[None], frozen=True, tag="take_seat"):
    in_api = False  # where `join` does it
    needs = (
        need(
            lambda _, viewer: not (viewer.seat or viewer.waiting),
            Refused(Code.NOT_ALLOWED, "You have a seat already, or are waiting for one."),
        ),
    )

    def apply(self, table: TableState, viewer: Viewer) -> None:
        arrivals.check_entry(table, viewer.info, table.people.of(viewer.info), None, by_code=False)
        arrivals.join(table, viewer, viewer.code)
