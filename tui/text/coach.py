"""The coach's odds and advice in words."""

from engine.bots.coach import Reason, advise
from engine.bots.hard import Basis
from engine.game.moves import Move, MoveKind
from engine.game.view import GameView
from engine.refusal import Code, Refused
from engine.table.views import TableView
from tui.text.language import N_, Words

OPTIONS_SHOWN = 4

MOVE_NAMES: dict[MoveKind, str] = {
    "roll": N_("roll"),
    "roll_blind": N_("roll blind"),
    "peek": N_("look"),
    "reroll": N_("roll again"),
    "claim": N_("claim"),
    "pass": N_("pass"),
    "lift": N_("lift"),
    "concede": N_("give up"),
}

REASONS: dict[Reason, str] = {
    "opening": N_("No claim stands, so there is nothing to doubt."),
    "forced": N_("There is only one move."),
    "stalled": N_("Nobody has raised for two laps."),
    "likely_lie": N_("The claim is more likely false than true."),
    "hard_to_beat": N_("The claim may be true, but trying to beat it costs more."),
    "prolong": N_("Your neighbour is nearly out, and you are better off if the game goes on."),
    "toss_up": N_("Lifting and believing are worth about the same. Vary them, so that nobody can read you."),
    "likely_true": N_("The claim is more likely true than false."),
    "safer_to_believe": N_("The claim may be false, but lifting risks more."),
    "look": N_("Knowing your dice helps you choose a claim."),
    "second_chance": N_("New dice, even unseen, promise more than these."),
    "truth": N_("The truth is good enough, and punishes a lift."),
    "undersell": N_("Claiming less than you have is still true, and invites a wrong lift."),
    "must_bluff": N_("No true claim is left, so tell a lie that an honest player might have rolled."),
    "bluff": N_("You could tell the truth, but a higher claim gains more."),
    "unseen": N_("You do not know the dice, so claim what they may well be."),
}

BASES: dict[Basis, str] = {
    "duel": N_("This is best play: the game is solved for this table."),
    "equilibrium": N_("This is solved for this score: it is best play if the others play their best too."),
    "estimate": N_("This is an estimate: the game is not solved for this table."),
}


def percent(_: Words, chance: float) -> str:
    return _("{percent}%", percent=round(chance * 100))


def odds(_: Words, game: GameView) -> str:
    if game.claim is None:
        return ""
    rolls = game.rules.rolls_above(game.claim.value)
    if not rolls:
        return _("Nothing beats 21. Only 2 rolls in 36 show it.")
    return _.plural(
        "{n} roll in 36 beats {value} ({chance}).",
        "{n} rolls in 36 beat {value} ({chance}).",
        rolls,
        value=game.claim.value,
        chance=percent(_, rolls / 36),
    )


def _move(_: Words, move: Move) -> str:
    return f"{_(MOVE_NAMES[move.kind])} {move.value or ''}".strip()


def advice(_: Words, view: TableView, *, hidden: bool) -> list[str]:
    """Paragraphs for the player on turn."""
    if hidden:
        raise Refused(Code.NOT_ALLOWED, "Advice would give your dice away. Show them first.")
    if not view.settings.coach:
        raise Refused(Code.NOT_ALLOWED, "This table does not allow the coach.")
    advised = advise(view.game) if view.game else None
    if view.game is None or advised is None:
        raise Refused(Code.NOT_YOUR_TURN, "Ask the coach on your turn.")
    moves = ", ".join(
        f"{_move(_, move)} {percent(_, chance)}" for move, chance in advised.options[:OPTIONS_SHOWN]
    )
    paragraphs = [
        _("The solver's choice: {moves}.", moves=moves),
        _(REASONS[advised.reason]),
        odds(_, view.game),
    ]
    if advised.lie_chance is not None:
        paragraphs.append(_("The chance of a lie is about {chance}.", chance=percent(_, advised.lie_chance)))
    paragraphs.append(_(BASES[advised.basis]))
    return [paragraph for paragraph in paragraphs if paragraph]
