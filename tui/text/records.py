"""Recaps and records in words."""

from datetime import UTC, datetime

from engine.game.dice import value_of
from engine.game.events import Opened
from engine.lobby.records import PastGame, Records, Standing
from engine.table.views import Recap
from tui.text.events import describe, result
from tui.text.language import Words
from tui.text.values import PRESET_NAMES


def recap_lines(_: Words, recap: Recap, *, hide_dice: bool = False) -> list[tuple[str, bool]]:
    """Each line, and whether it heads a round."""
    lines = []
    for line in recap.lines:
        text = describe(_, recap.rules, line.event)
        if line.dice and not hide_dice:
            text += f" [{value_of(line.dice)}]"
        lines.append((text, isinstance(line.event, Opened)))
    return [*lines, (result(_, recap.winners), True)]


def standing(_: Words, player: Standing) -> list[str]:
    return [
        _("Games: {games}. Wins: {wins}.", games=player.games, wins=player.wins),
        _("Good lifts: {good}. Bad lifts: {bad}.", good=player.good_lifts, bad=player.bad_lifts),
    ]


def no_standings(_: Words) -> str:
    return _("No player with an SSH key has finished a game yet.")


def figures(_: Words, records: Records) -> list[str]:
    bluffing = records.bluffing
    return [
        *standing(_, records.standing),
        _(
            "For your eyes only: you bluffed in {bluffs} of {claims} claims, and were caught in {caught}.",
            bluffs=bluffing.bluffs,
            claims=bluffing.claims,
            caught=bluffing.caught,
        ),
    ]


def past_game(_: Words, game: PastGame) -> tuple[str, str]:
    """What it was, and how it went."""
    day = datetime.fromtimestamp(game.ended_at, UTC).date().isoformat()
    outcome = _("won") if game.won else _("lost") if game.lost else _("played")
    return f"{day} {_(PRESET_NAMES[game.preset])} {game.table}", outcome


def forget_warning(_: Words) -> str:
    return _("This deletes the records, recaps and preferences of this name, for good.")
