"""What plain mode says unasked: each event once, then whatever the player must know to act."""

from collections.abc import Iterable, Iterator, Sequence

from engine.game.events import Conceded, Lifted, Lost, Shown
from engine.game.view import GameView
from engine.lobby.client import Client
from engine.table.events import Happened, Noted
from engine.table.inbox import TableUpdate
from engine.table.views import Listing, SeatView, TableView
from tui.actions import BY_NAME
from tui.conversation import Conversation
from tui.plain import reports
from tui.text import coach, events, finale, guide, inviting, reading, standings, status, way_back
from tui.text.language import Words
from tui.text.settings import changed_options, table_summary
from tui.text.values import game_name, holdings, presence, spoken, table_state

LISTINGS_READ = 30
_FEWEST_EMPTY_LINES = 60


def prompt(_: Words, commands: Iterable[str]) -> str:
    listed = ", ".join(commands)
    return _("Type: {commands}", commands=listed) if listed else ""


def _asking(_: Words, text: str, commands: Iterable[str]) -> str:
    return f"{text} {prompt(_, commands)}".strip()


def _word(action: str) -> str:
    return BY_NAME[action].command.split()[0]


def _offered(view: TableView, *actions: str) -> list[str]:
    return [_word(action) for action in actions if BY_NAME[action].offered(view)]


def lobby(_: Words, listings: Sequence[Listing]) -> list[str]:
    lines = [_listing(_, each) for each in listings[:LISTINGS_READ]]
    return [*(lines or [_("No table is listed right now.")]), prompt(_, ["quick", "learn", "open", "join"])]


def _listing(_: Words, each: Listing) -> str:
    parts = [game_name(_, each.rules), f"{each.players}/{each.seats}", table_state(_, each)]
    if each.mine:
        parts.append(_("your table") if each.kept and each.phase != "playing" else _("your seat"))
    elif each.locked:
        parts.append(_("password"))
    line = f"{each.name}: {', '.join(parts)}"
    return f"{line}. " + _("There now: {names}", names=", ".join(each.present)) if each.present else line


def update(conversation: Conversation, before: TableView | None, news: TableUpdate) -> Iterator[str]:
    _, view = conversation.look.words, news.view
    if before is None or before.me != view.me:
        yield from table(conversation, view)
        return
    if view.shared and before.game and before.game.rolled and before.my_turn and not view.my_turn:
        # Plain mode sends no escape codes, so empty lines push the dice out of the next player's sight.
        yield from [" "] * max(conversation.arrival.size[1], _FEWEST_EMPTY_LINES)
    for event in news.events:
        match event:
            case Happened(what="won") if view.finale:
                continue  # the finale says it
            case Noted(what="asked") if view.requests:
                continue  # the question says it
        yield events.describe(_, view.game.rules if view.game else view.rules, event)
        match event:
            case Lifted() | Shown() | Conceded():
                yield events.explanation(_, view.rules, event)
            case Lost() if view.game and view.game.outcome and event in view.game.outcome.losses[:-1]:
                pass  # the seats are read once, after the last who pays
            case Lost() | Happened(what="started") | Noted(what="dealt_in") if view.phase == "playing":
                yield seats(_, view)
            case Happened(what="options"):
                yield " ".join(changed_options(_, before, view))
    yield from _changes(conversation, before, view)
    if view.step != before.step or status.status(_, view) != status.status(_, before):
        game = view.game
        # Whoever has just rolled is plainly on turn.
        if (
            view.my_turn
            or view.covered_for
            or not (game and game.rolled)
            or _stand_in_due(view) != _stand_in_due(before)
        ):
            yield from situation(conversation, view)


def _changes(conversation: Conversation, before: TableView, view: TableView) -> Iterator[str]:
    """What no event tells."""
    _, gained = conversation.look.words, view.actions - before.actions
    if view.code != before.code:
        yield from _way_back(conversation, view)
    if view.unsaved != before.unsaved:
        yield status.unsaved(_) if view.unsaved else _("The server is saving again.")
    if view.missed != before.missed:
        yield _missed(_, view)
    if view.my_call != before.my_call:
        yield reading.my_call(_, view)
    if "call_stand_in" in gained:
        yield _("Nothing has moved for a minute. Type standin to call the stand-in.")
    if "take_over" in gained and view.phase != "playing":
        yield _("The owner is idle. Type takeover to take over.")
    if gained & {"enter_code", "ask_owner", "confirm_newcomer"}:
        yield from _namesake(conversation, view)
    if view.requests != before.requests:
        yield from _requests(_, view)
    if set(_latecomers(view)) - set(_latecomers(before)):
        yield _deal_in(_, view)


def _missed(_: Words, view: TableView) -> str:
    return _asking(_, status.missed(_, view), _offered(view, "story", "recap")) if view.missed else ""


def _namesake(conversation: Conversation, view: TableView) -> Iterator[str]:
    _ = conversation.look.words
    if question := status.namesake(_, view):
        can_ask = "ask_owner" in view.actions
        yield _asking(_, question, ["code CODE"] + ["ask"] * can_ask)
        if not (can_ask or (view.namesake and view.namesake.asked)):
            yield " ".join(way_back.other_ways(_, conversation.arrival))
    if "confirm_newcomer" in view.actions:
        yield _asking(_, way_back.newcomer_question(_), ["itwasme", "notme"])


def _requests(_: Words, view: TableView) -> Iterator[str]:
    for request in view.requests:
        name = f" {request.by}" * (len(view.requests) > 1)
        yield _asking(_, status.seat_request(_, request), [f"allow{name}", f"deny{name}"])


def _latecomers(view: TableView) -> list[str]:
    waiting = [each.name for each in view.spectators if each.waiting and not each.dealt_in]
    return waiting if "deal_in" in view.actions else []


def _deal_in(_: Words, view: TableView) -> str:
    offers = [f"deal {name}" for name in _latecomers(view)]
    return _asking(_, _("You can deal latecomers in at the next round."), offers) if offers else ""


def _seat(_: Words, view: TableView, seat: SeatView) -> str:
    who, played = presence(_, seat), view.game.rules if view.game else view.rules
    return f"{seat.name}{f' ({who})' if who else ''}: {holdings(_, played, seat)}"


def seats(_: Words, view: TableView) -> str:
    return "; ".join(_seat(_, view, seat) for seat in view.seats)


def _ways(_: Words, ways: inviting.Ways) -> Iterator[str]:
    if ways.command:
        yield f"{_('Invite your friends:')} {ways.command}"
    if ways.link:
        yield _("In a browser: {link}", link=ways.link)
    yield from ways.notes


def invitation(conversation: Conversation, view: TableView) -> Iterator[str]:
    _ = conversation.look.words
    return _ways(_, inviting.invite(_, conversation.arrival, view))


def _way_back(conversation: Conversation, view: TableView) -> Iterator[str]:
    if view.code and not conversation.hidden:
        yield status.way_back(conversation.look.words, conversation.arrival, view, view.code)


def table(conversation: Conversation, view: TableView) -> Iterator[str]:
    """Everything, for someone who has just arrived or has asked."""
    _, game = conversation.look.words, view.game
    if view.shared:
        yield _("Everyone plays at this device. After your claim, pass it on.")
    else:
        yield _("You are {name} at table {table}.", name=view.me, table=view.name)
    yield status.watching(_, view)
    how = _("To bring a friend, type: invite")
    yield from _ways(_, inviting.at_a_glance(_, conversation.arrival, view, how))
    yield from _way_back(conversation, view)
    yield " ".join(table_summary(_, view))
    if view.kept:
        yield standings.keeping(_, view)
    yield _missed(_, view)
    yield seats(_, view)
    for seat in view.seats:
        if record := standings.lies_and_lifts(_, seat.record):
            yield f"{seat.name}. {record}"
    if view.spectators:
        yield _("Watching: {names}", names=", ".join(each.name for each in view.spectators))
    yield reading.call_scores(_, view)
    if game and game.turn and game.claim:
        if len(game.chain) > 1:
            yield _(
                "This round: {claims}", claims=", ".join(f"{each.by} {each.value}" for each in game.chain)
            )
        value = spoken(_, game.rules, game.claim.value)
        yield _("To beat: {value}, says {name}.", value=value, name=game.claim.by)
    yield reading.my_call(_, view)
    if view.unsaved:
        yield status.unsaved(_)
    yield from situation(conversation, view)
    yield from _namesake(conversation, view)
    yield from _requests(_, view)
    yield _deal_in(_, view)


def situation(conversation: Conversation, view: TableView) -> Iterator[str]:
    _, game, client = conversation.look.words, view.game, conversation.client
    if view.phase == "waiting" and client.handle and client.handle.view.phase == "playing":
        return  # already out of date, as when a quick game is set up and started in one go
    if game and game.dice and game.rolled and not conversation.hidden:
        yield _("Your dice: {dice}", dice=status.about_my_dice(_, game, game.dice))
    if game and view.guided:
        yield guide.tip(_, game)
    text = status.status(_, view)
    if game and view.my_turn:
        if not (game.rolled or view.guided):
            yield coach.odds(_, game) if view.settings.coach and client.preferences.coach else ""
            yield " ".join(reading.costs(_, game))
        if view.deadline:
            text += " " + _("You have {seconds} s.", seconds=_seconds_until(view.deadline, client))
        yield _asking(_, text, _moves(game))
    elif view.phase == "playing":
        if (due := _stand_in_due(view)) is not None:
            text += " " + _("A stand-in takes over in {seconds} s.", seconds=_seconds_until(due, client))
        yield _asking(_, text, _offered(view, "uncover", "call_true", "call_lie"))
    elif view.finale:
        yield from reports.finale(_, view)
        if view.my_bluff and not conversation.hidden:
            yield finale.my_bluff(_, view.my_bluff)
        yield _asking(_, status.save_my_link(_, view), ["mylink"] * view.needs_link)
        yield prompt(_, _offered(view, "start", "sit", "show_bluff", "review", "recap", "standings"))
    else:
        yield _asking(_, text, _offered(view, "start", "add_bot", "sit") + ["options"] * view.i_own)


def _seconds_until(time: float, client: Client) -> int:
    return max(0, round(time - client.now()))


def _stand_in_due(view: TableView) -> float | None:
    return next((seat.stand_in_at for seat in view.seats if seat.stand_in_at is not None), None)


def _moves(game: GameView) -> list[str]:
    values = {"claim": game.choices.claims, "pass": game.choices.passes}
    return [
        f"{kind} {values[kind][0]}" + f" .. {values[kind][-1]}" * (len(values[kind]) > 1)
        if kind in values
        else _word(kind)
        for kind in game.choices.moves
    ]
