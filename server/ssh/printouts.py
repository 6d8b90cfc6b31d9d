"""The commands that print something and exit: `tables`, `rules` and `help`."""

from collections.abc import Sequence

from rich.cells import cell_len

from engine.game.rules import PRESETS
from engine.lobby.lobby import Lobby
from engine.options import out_of_range
from engine.table.client_info import ClientInfo
from engine.table.views import Listing
from engine.text import TABLE_NAME_LENGTH
from tui.arrival import PublicAddress
from tui.text.language import Words
from tui.text.rulebook import rules_text

UNKNOWN_COMMAND = 2


def answer(
    command: Sequence[str], lobby: Lobby, info: ClientInfo, address: PublicAddress, _: Words
) -> tuple[str, int]:
    """The text, and the exit status."""
    match command:
        case ["tables"]:
            lines = [_listing(each, _) for each in lobby.listings(info)]
            return "\n".join(lines) or _("No table is listed."), 0
        case ["rules"]:
            return _rules("mia", _), 0
        case ["rules", preset]:
            return _rules(preset, _), 0
        case ["help" | "--help" | "-h"]:
            return _help(address, _), 0
    return _("There is no such command, and no shell.") + "\n\n" + _help(address, _), UNKNOWN_COMMAND


def _listing(table: Listing, _: Words) -> str:
    notes = [_("playing") if table.phase == "playing" else _("waiting")]
    if table.locked:
        notes.append(_("password"))
    if table.mine:
        notes.append(_("your seat"))
    if table.my_turn:
        notes.append(_("your turn"))
    name = table.name + " " * (TABLE_NAME_LENGTH - cell_len(table.name))
    return f"{name}  {table.rules.preset:8}  {table.players:2}/{table.seats:<2}  {', '.join(notes)}"


def _rules(preset: str, _: Words) -> str:
    for name, rules in PRESETS.items():
        if name == preset:
            return rules_text(rules, _.language)
    raise out_of_range("rules", ", ".join(PRESETS))


def _help(address: PublicAddress, _: Words) -> str:
    uses = (
        ("NAME", "", _("the lobby")),
        ("NAME+TABLE", "", _("sit down at a table, or open it")),
        ("NAME+TABLE+CODE", "", _("back to your seat, if you have no SSH key")),
        ("NAME", "plain", _("the game as lines of text")),
        ("NAME", "tables", _("the listed tables, and your own")),
        ("NAME", "rules [PRESET]", ", ".join(PRESETS)),
        ("NAME", "api", _("JSON lines, for bots")),
    )
    meanings = {f"{address.command(login)} {command}": meaning for login, command, meaning in uses}
    width = max(map(len, meanings))
    lines = [f"  {command:{width}}  {meaning}" for command, meaning in meanings.items()]
    return "\n".join([_("Mia, the two-dice bluffing game. Nobody needs an account."), "", *lines])
