"""The length of a game in words."""

from engine.game.length import Length, length_of, minutes
from engine.game.rules import Rules
from engine.table.views import TableView
from tui.text.language import N_, Words
from tui.text.values import amount

USUAL_COMPANY = 4  # assumed until a second player is there

_NAMES: dict[Length | None, str] = {"full": N_("full game"), "short": N_("short game"), None: N_("your own")}


def company(view: TableView) -> tuple[int, int]:
    """How many people and bots will play."""
    bots = sum(seat.bot is not None for seat in view.seats)
    return (len(view.seats) - bots, bots) if len(view.seats) > 1 else (USUAL_COMPANY, 0)


def name(_: Words, length: Length | None) -> str:
    return _(_NAMES[length])


def brief(_: Words, rules: Rules, people: int, bots: int = 0) -> str:
    """For a row of a menu."""
    count, length = minutes(rules, people, bots), name(_, length_of(rules))
    return _("no end") if count is None else _("{length}, {n} min", length=length, n=count)


def duration(_: Words, rules: Rules, people: int, bots: int = 0) -> str:
    count = minutes(rules, people, bots)
    if count is None:
        return _("The owner ends the game.")
    return _.plural(
        "About a minute for {players} players.",
        "About {n} minutes for {players} players.",
        count,
        players=people + bots,
    )


def reserve(_: Words, rules: Rules) -> str:
    """What each player starts with."""
    each = amount(_, rules, rules.lives)
    if rules.stakes == "lives" or rules.endless:
        return each
    return _.plural("{n} glass of {sips}", "{n} glasses of {sips}", rules.glasses, sips=each)


def meaning(_: Words, rules: Rules, people: int, bots: int = 0) -> str:
    start = _("Everyone starts with {amount}.", amount=reserve(_, rules))
    return f"{start} {duration(_, rules, people, bots)}"
