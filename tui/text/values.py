"""Names for values, presets, bots and scores."""

from engine.bots import Level
from engine.game.dice import DOUBLES, TOP, Value
from engine.game.rules import Preset, Rules
from engine.table.views import Listing, SeatView
from tui.text.language import N_, Words

PRESET_NAMES: dict[Preset, str] = {
    "mia": N_("Mia"),
    "maya": N_("Maya"),
    "maexchen": N_("Mäxchen"),
    "meyer": N_("Meyer"),
}
LEVEL_NAMES: dict[Level, str] = {
    "easy": N_("easy"),
    "normal": N_("normal"),
    "hard": N_("hard"),
    "shark": N_("shark"),
}


def game_name(_: Words, rules: Rules) -> str:
    """Also the name of the top value."""
    return _(PRESET_NAMES[rules.preset])


def nickname(_: Words, rules: Rules, value: Value) -> str | None:
    if value == TOP:
        return game_name(_, rules)
    if value in DOUBLES:
        return _("double {face}", face=value[0])
    return _("little Meyer") if value == "31" and rules.ranking == "little_meyer" else None


def spoken(_: Words, rules: Rules, value: Value) -> str:
    """54, or 11 (double 1)."""
    name = nickname(_, rules, value)
    return f"{value} ({name})" if name else value


def amount(_: Words, rules: Rules, count: int) -> str:
    if rules.stakes == "lives":
        return _.plural("{n} life", "{n} lives", count)
    return _.plural("{n} sip", "{n} sips", count)


def holdings(_: Words, rules: Rules, seat: SeatView) -> str:
    """What a player has left."""
    if seat.out:
        return _("out")
    left = amount(_, rules, seat.lives)
    if not seat.glasses:
        return left
    return f"{left}, " + _.plural("{n} glass emptied", "{n} glasses emptied", seat.glasses)


def presence(_: Words, seat: SeatView) -> str:
    """Who is behind a seat, unless it is a player who is there."""
    if seat.bot:
        return _("{level} bot", level=_(LEVEL_NAMES[seat.bot]))
    if seat.stand_in:
        return _("stand-in")
    return _("away") if seat.away else ""


def table_state(_: Words, listing: Listing) -> str:
    if listing.my_turn:
        return _("your turn")
    if listing.phase == "playing":
        return _("playing")
    return _("full") if listing.players >= listing.seats and not listing.mine else _("open")


def labelled(_: Words, label: str, value: str) -> str:
    return _("{label}: {value}.", label=_(label), value=value)


def on_off(_: Words, value: object) -> str:
    return _("on") if value else _("off")
