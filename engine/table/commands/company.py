"""What anyone at the table can do, on turn or not."""

from engine.game.events import Rerolled, Rolled
from engine.options import one_of
from engine.refusal import Code, Refused
from engine.table import events
from engine.table.changes import arrivals, game
from engine.table.commands.base import RUNNING, Command, Need, TableNeed
from engine.table.commands.playing import check_step
from engine.table.state import TableState, Viewer
from engine.text import clean_chat

MUTED_KEPT = 64


class Say(Command[None], frozen=True, tag="chat"):
    text: str
    spends = False

    def apply(self, table: TableState, viewer: Viewer) -> None:
        text = clean_chat(self.text)
        table.around.quotas.spend_chat(viewer.info)
        table.tell(events.Chat(viewer.person.id, text))


class React(Command[None], frozen=True, tag="react"):
    reaction: str
    spends = False

    def apply(self, table: TableState, viewer: Viewer) -> None:
        reaction = one_of(events.REACTIONS, self.reaction, "reaction")
        table.around.quotas.spend_chat(viewer.info)
        table.tell(events.Reacted(viewer.person.id, reaction))


def _has_claim(table: TableState, _viewer: Viewer) -> object:
    return table.match and table.match.game.claim and table.match.game.stage == "start"


def _may_call(table: TableState, viewer: Viewer) -> bool:
    """A player's second terminal may not, since it could be their own cup."""
    people, running = table.people, game.match_at(table).game
    me = people.of(viewer.info.id) or viewer.person
    rollers = [event.by for event in running.round_events if isinstance(event, (Rolled, Rerolled))]
    roller = people.by_id[rollers[-1]] if rollers else None
    if people.are_one(me, roller) or people.are_one(viewer.person, roller):
        return False
    return viewer.seat.id != running.turn if viewer.seat else not table.seat_of(me)


class CallClaim(Command[None], frozen=True, tag="call"):
    """A guess at the standing claim. Nobody else learns even that there was one, until the cup is lifted."""

    call: str
    step: int | None = None
    needs = (
        RUNNING,
        TableNeed(lambda table, _: not table.shared, "At one device, say it aloud."),
        TableNeed(_has_claim, "There is no claim to call just now."),
        Need(_may_call, "You cannot call on your turn, or on dice that you rolled."),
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
    needs = (Need(lambda _, viewer: not viewer.plays, "You have a seat already, or are waiting for one."),)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        arrivals.check_entry(table, viewer.info, table.people.of(viewer.info.id), None, by_code=False)
        arrivals.join(table, viewer, viewer.code)
