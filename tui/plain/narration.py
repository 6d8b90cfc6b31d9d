"""What plain mode says unasked: each event once, then whatever the player must know to act."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from engine.game.events import Conceded, Lifted, Lost
from engine.game.moves import MoveKind
from engine.game.view import GameView
from engine.table.events import Happened
from engine.table.inbox import TableUpdate
from engine.table.views import Listing, TableView
from tui.text import coach, events, guide, status
from tui.text.language import Words
from tui.text.settings import changed_options, table_summary
from tui.text.values import game_name, holdings, presence, spoken, table_state

if TYPE_CHECKING:
    from tui.plain.session import PlainSession

LISTINGS_READ = 30
_COMMANDS: dict[MoveKind, str] = {"roll_blind": "blind"}  # the others go by their own names


def lobby(_: Words, listings: Sequence[Listing]) -> list[str]:
    lines = [
        f"{each.name}: {game_name(_, each.rules)}, {each.players}/{each.seats}, {table_state(_, each)}"
        + (", " + _("your seat") if each.mine else ", " + _("password") if each.locked else "")
        for each in listings[:LISTINGS_READ]
    ]
    return [
        *(lines or [_("No table is listed right now.")]),
        _("Type: {commands}", commands="quick, learn, open, join"),
    ]


def update(session: "PlainSession", before: TableView | None, news: TableUpdate) -> Iterator[str]:
    _, view = session.look.words, news.view
    if before is None:
        yield from table(session, view)
        return
    for event in news.events:
        yield events.describe(_, view.game.rules if view.game else view.rules, event)
        match event:
            case Lifted() | Conceded():
                yield events.explanation(_, view.rules, event)
            case Lost() | Happened(what="started"):
                yield seats(_, view)
            case Happened(what="options"):
                yield " ".join(changed_options(_, before, view))
    if view.code != before.code:
        yield from _addresses(session, view)
    if view.unsaved and not before.unsaved:
        yield status.unsaved(_)
    if view.turn_idle and not before.turn_idle and view.you and not view.my_turn:
        yield _("Nothing has moved for a minute. Type standin to call the stand-in.")
    if view.owner_idle and not before.owner_idle and view.you and not view.i_own and view.phase != "playing":
        yield _("The owner is idle. Type takeover to take over.")
    if view.step != before.step or status.status(_, view) != status.status(_, before):
        game = view.game
        # Whoever has just rolled is plainly on turn.
        if view.my_turn or not (game and game.rolled):
            yield from situation(session, view)


def seats(_: Words, view: TableView) -> str:
    played = view.game.rules if view.game else view.rules
    return "; ".join(
        f"{seat.name}{f' ({who})' if (who := presence(_, seat)) else ''}: {holdings(_, played, seat)}"
        for seat in view.seats
    )


def _addresses(session: "PlainSession", view: TableView) -> Iterator[str]:
    _ = session.look.words
    if command := status.invitation(session.arrival, view):
        yield f"{_('Invite your friends:')} {command}"
    if view.code and not session.hidden:
        yield status.way_back(_, session.arrival, view, view.code)


def table(session: "PlainSession", view: TableView) -> Iterator[str]:
    """Everything, for someone who has just arrived or has asked."""
    _, game = session.look.words, view.game
    yield _("You are {name} at table {table}.", name=view.me, table=view.name)
    yield status.watching(_, view)
    yield from _addresses(session, view)
    yield " ".join(table_summary(_, view))
    yield seats(_, view)
    if view.spectators:
        yield _("Watching: {names}", names=", ".join(each.name for each in view.spectators))
    if game and game.claim:
        yield _(
            "To beat: {value}, says {name}.",
            value=spoken(_, game.rules, game.claim.value),
            name=game.claim.by,
        )
    yield from situation(session, view)


def situation(session: "PlainSession", view: TableView) -> Iterator[str]:
    _, game, seat = session.look.words, view.game, session.client.handle
    if view.phase == "waiting" and seat and seat.view.phase == "playing":
        return  # already out of date, as when a quick game is set up and started in one go
    if game and game.dice and game.rolled and not session.hidden:
        yield _("Your dice: {dice}", dice=status.about_my_dice(_, game, game.dice))
    if game and view.guided and not session.hidden:
        yield guide.tip(_, game)
    if view.phase == "over":
        yield status.score(_, view)
    text, offers = status.status(_, view), []
    if game and view.my_turn:
        if view.settings.coach and session.client.preferences.coach and not game.rolled:
            yield coach.odds(_, game)
        if view.deadline:
            text += " " + _("You have {seconds} s.", seconds=round(view.deadline - session.client.now()))
        offers = _moves(game)
    elif view.phase != "playing":
        offers = ["start"] * (len(view.seats) > 1) + ["bot", "options"] if view.i_own else []
        offers += ["recap"] * (view.phase == "over")
    yield f"{text} {_('Type: {commands}', commands=', '.join(offers))}" if offers else text


def _moves(game: GameView) -> list[str]:
    values = {"claim": game.choices.claims, "pass": game.choices.passes}
    return [
        f"{kind} {values[kind][0]}" + f" .. {values[kind][-1]}" * (len(values[kind]) > 1)
        if kind in values
        else _COMMANDS.get(kind, kind)
        for kind in game.choices.moves
    ]
