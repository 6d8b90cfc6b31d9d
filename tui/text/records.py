"""Recaps and records in words."""

from engine.game.dice import value_of
from engine.game.events import Conceded, Shown
from engine.game.public import Outcome
from engine.game.rules import Rules
from engine.game.story import StoryTurn
from engine.lobby.records import PastGame, PlayerScore, Records
from engine.table.views import Recap
from tui.text.events import losses, result
from tui.text.language import Words
from tui.text.values import PRESET_NAMES


def recap_lines(_: Words, recap: Recap, *, hide_dice: bool = False) -> list[tuple[str, bool]]:
    """The game's story, round by round: each paragraph, and whether it is a heading."""
    lines = []
    for story in recap.rounds:
        if story.turns:
            lines.append((_("Round {round}", round=story.number), True))
            lines.append((" ".join(_turn(_, turn, hide_dice) for turn in story.turns), False))
        if story.outcome:
            lines.append((_outcome(_, recap.rules, story.outcome), False))
    if not recap.winners:
        return [*lines, (_("The game goes on.") if lines else _("Nobody has claimed anything yet."), True)]
    return [*lines, (result(_, recap.winners), True)]


def _turn(_: Words, turn: StoryTurn, hide_dice: bool) -> str:
    details = {"name": turn.by, "value": turn.value}
    if turn.passed:
        return _("{name} passed on {value} unseen.", **details)
    if turn.dice is None or hide_dice:
        if turn.blind:
            return _("{name} said {value} without looking.", **details)
        return _("{name} said {value}.", **details)
    details["dice"] = value_of(turn.dice)
    if turn.blind:
        return _("{name} said {value} without looking, and had {dice}.", **details)
    if turn.bluff:
        return _("{name} had {dice} and bluffed {value}.", **details)
    return _("{name} had {dice} and said {value}.", **details)


def _outcome(_: Words, rules: Rules, outcome: Outcome) -> str:
    call, cost = outcome.call, losses(_, rules, outcome)
    if isinstance(call, Conceded):
        return _("{name} gave up. {loss}.", name=call.by, loss=cost)
    details = {"name": call.by, "dice": value_of(call.dice), "loss": cost}
    if isinstance(call, Shown):
        return _("{name} showed {dice}. {loss}.", **details)
    if call.truthful:
        return _("{name} lifted and found {dice}: true. {loss}.", **details)
    return _("{name} lifted and found {dice}: a lie. {loss}.", **details)


def standing(_: Words, player: PlayerScore) -> list[str]:
    return [
        _("Games: {games}. Wins: {wins}.", games=player.games, wins=player.wins),
        _("Good lifts: {good}. Bad lifts: {bad}.", good=player.good_lifts, bad=player.bad_lifts),
    ]


def no_standings(_: Words) -> str:
    return _("Nobody is ranked yet. Only games between two or more people count.")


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
    day = _.date(game.ended_at, "y-MM-dd")
    outcome = _("won") if game.won else _("lost") if game.lost else _("played")
    return f"{day} {_(PRESET_NAMES[game.preset])} {game.table}", outcome


def forget_warning(_: Words) -> str:
    return _(
        "This deletes your name, seats, standings, records and preferences, for good. "
        "Your open moves stay in others' recaps, as someone's. The host's log and backups do not change."
    )
