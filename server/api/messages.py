"""What the server sends. Nothing here depends on the time, so equal games give equal messages."""

import msgspec

from engine.game.moves import Choices
from engine.refusal import Refused
from engine.table.inbox import Announcement, Departed, Message, TableUpdate
from engine.table.views import Recap, SeatView

PROTOCOL = 1

_encode = msgspec.json.Encoder().encode


def _line(message_type: str, /, **fields: object) -> bytes:
    return _encode({"type": message_type, **fields}) + b"\n"


def hello(name: str) -> bytes:
    return _line("hello", protocol=PROTOCOL, name=name)


def error(refused: Refused) -> bytes:
    return _line("error", code=refused.code, message=str(refused))


def bye(reason: Refused) -> bytes:
    return _line("bye", code=reason.code, message=str(reason))


def recap(game: Recap) -> bytes:
    events = [
        msgspec.to_builtins(line.event) | ({"dice": line.dice} if line.dice else {}) for line in game.lines
    ]
    return _line("recap", table=game.table, events=events)


def news(message: Message) -> bytes:
    match message:
        case TableUpdate():
            return _state(message)
        case Departed():
            return _line("left", table=message.table, reason=message.reason)
        case Announcement():
            return _line("announcement", text=message.text)
    return b""


def _seat(seat: SeatView) -> dict[str, object]:
    return {
        "name": seat.name,
        "lives": seat.lives,
        "glasses": seat.glasses,
        "out": seat.out,
        "bot": seat.bot is not None,
        "away": seat.away,
    }


def _state(update: TableUpdate) -> bytes:
    table = update.view
    running = table.game if table.phase == "playing" else None
    finished = table.game if table.phase == "over" else None
    claim = running.claim if running else None
    choices = running.choices if running else Choices()
    return _line(
        "state",
        table=table.name,
        phase=table.phase,
        step=table.step,
        you=table.you,
        owner=table.owner,
        rules=table.rules,
        settings=table.settings,
        seats=[_seat(seat) for seat in table.seats],
        spectators=[{"name": each.name, "waiting": each.waiting} for each in table.spectators],
        turn=running.turn if running else None,
        claim={"by": claim.by, "value": claim.value} if claim else None,
        dice=running.dice if running else None,
        moves=choices.moves,
        claims=choices.claims,
        passes=choices.passes,
        losers=finished.losers if finished else (),
        winners=finished.winners if finished else (),
        code=table.code,
        turn_idle=table.turn_idle,
        owner_idle=table.owner_idle,
        unsaved=table.unsaved,
        events=update.events,
    )
