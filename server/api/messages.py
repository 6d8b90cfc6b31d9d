"""What the server sends. No state depends on the time, so equal games give equal messages."""

import msgspec
from msgspec.structs import asdict

from engine.advice.coach import Advice, Option
from engine.advice.review import Review
from engine.game.moves import Choices
from engine.refusal import Refused
from engine.table.commands import all_commands
from engine.table.inbox import Announcement, Departed, Message, TableUpdate
from engine.table.views import Evenings, Finale, Recap, SeatView, Standings

PROTOCOL = 1

_encode = msgspec.json.Encoder().encode
# As protocol 1 has them: each is an op, or is done with `join`.
_ACTIONS = {"take_seat", "enter_code", *(op for op, kind in all_commands().items() if kind.in_api)}

Answer = Recap | Standings | Evenings | Advice | Review


def _line(message_type: str, /, **fields: object) -> bytes:
    return _encode({"type": message_type, **fields}) + b"\n"


def hello(name: str) -> bytes:
    return _line("hello", protocol=PROTOCOL, name=name)


def error(refused: Refused) -> bytes:
    return _line("error", code=refused.code, message=str(refused))


def bye(reason: Refused) -> bytes:
    return _line("bye", code=reason.code, message=str(reason))


def answer(asked: Answer) -> bytes:
    match asked:
        case Recap():
            return _recap(asked)
        case Standings():
            return _standings(asked)
        case Advice():
            lie_chance = None if asked.lie_chance is None else round(asked.lie_chance, 2)
            return _line("advice", lie_chance=lie_chance, options=[_option(each) for each in asked.options])
        case Review():
            return _review(asked)
    evenings = [
        {
            "began_at": round(each.began_at),
            "games": each.games,
            "rows": [{"name": row.name, **asdict(row.score)} for row in each.rows],
        }
        for each in asked.evenings
    ]
    return _line("evenings", table=asked.table, evenings=evenings)


def _option(option: Option) -> dict[str, object]:
    return {"move": option.move.kind, "value": option.move.value, "risk": option.risk}


def _review(review: Review) -> bytes:
    blunders = [
        {"kind": each.kind, "round": each.round, "made": _option(each.made), "better": _option(each.better)}
        for each in review.blunders
    ]
    luck = None if review.luck is None else round(review.luck, 2)
    return _line("review", luck=luck, blunders=blunders, tells=review.tells)


def _standings(standings: Standings) -> bytes:
    rows = [
        {
            "name": row.name,
            **asdict(row.total),
            "tonight": asdict(row.tonight),
            "bot": row.bot,
            "present": row.present,
        }
        for row in standings.rows
    ]
    return _line("standings", table=standings.table, rows=rows)


def _recap(game: Recap) -> bytes:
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
        "level": seat.bot,
        "stand_in": seat.stand_in,
        "record": {key: getattr(seat.record, key) for key in ("lies", "truths", "good_lifts", "bad_lifts")},
    }


def _finale(finale: Finale) -> dict[str, object]:
    return {
        "rounds": finale.rounds,
        "ended_early": finale.ended_early,
        "rows": [{"name": row.name, "place": row.place, "lives": row.lives} for row in finale.rows],
        "awards": finale.awards,
        "bluffs": finale.bluffs,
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
        ranking=table.rules.ladder,
        direction=table.game.direction if table.game else table.rules.direction,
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
        code=table.code if table.you else None,
        turn_idle=table.turn_idle,
        owner_idle=table.owner_quiet,
        unsaved=table.unsaved,
        actions=sorted(table.actions & _ACTIONS),
        chain=[{"by": each.by, "value": each.value} for each in running.chain] if running else (),
        costs=running.costs if running else None,
        call=table.my_call,
        callers=table.callers,
        finale=_finale(table.finale) if table.finale else None,
        bluff=table.my_bluff,
        kept=table.kept,
        founder=table.founder,
        namesake=table.namesake,
        requests=table.requests,
        events=update.events,
    )
