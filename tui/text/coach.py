"""The coach's odds and advice in words."""

from engine.advice.coach import Advice, Option, Reason
from engine.game.dice import value_of
from engine.game.moves import Move, MoveKind
from engine.game.view import GameView
from engine.refusal import Code, Refused
from engine.table.commands import AskCoach
from engine.table.handle import TableHandle
from tui.text.language import N_, Words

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
    "toss_up": N_("It is close. Vary your choice, so that nobody can read you."),
    "likely_lie": N_("The claim is more likely false than true."),
    "hard_to_beat": N_("The claim may well be true, but trying to beat it is riskier than lifting."),
    "nothing_to_lose": N_("A wrong lift would cost you no more than giving up."),
    "cheaper": N_("Giving up is a sure loss, but a wrong lift would cost more."),
    "likely_true": N_("The claim is more likely true than false."),
    "easy_to_beat": N_("The claim may well be false, but lifting is riskier than trying to beat it."),
    "hand_on": N_("Passing gives the problem to the next player."),
    "look": N_("Knowing your dice helps you choose a claim."),
    "second_chance": N_("New dice, even unseen, promise more than these."),
    "truth": N_("The truth is good enough, and punishes a lift."),
    "undersell": N_("Claiming less than you have is still true, and is safer here."),
    "must_bluff": N_("No true claim is left. This lie is the least likely to cost you."),
    "cornered": N_("No true claim is left, and any lie is likely to be lifted."),
    "bluff": N_("The truth is easy to beat, and the cup would come back to you. A higher claim is safer."),
    "unseen": N_("You do not know the dice, so claim what they may well be."),
    "top_stakes": N_("Safety is not everything: the other move costs more when it goes wrong on 21."),
    "top_prize": N_("Safety is not everything: 21 makes the next player pay more."),
    "prolong": N_("Safety is not everything: your neighbour is nearly out, and you need the game to go on."),
    "solved": N_("Safety is not everything: at this score, this move wins more games against hard bots."),
    "finish": N_("Safety is not everything: your neighbour is nearly out, and this may end the game."),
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


def move_name(_: Words, move: Move) -> str:
    return f"{_(MOVE_NAMES[move.kind])} {move.value or ''}".strip()


def _worth_listing(advised: Advice, game: GameView) -> list[Option]:
    """Of many claims: the advised one, the safest, the best lie, and the truth or else the smallest lie."""
    held, claims = value_of(game.dice) if game.dice else None, game.choices.claims
    if not claims:
        return list(advised.options)
    by_risk = [each.move.value for each in sorted(advised.options, key=lambda each: each.risk)]
    lies = [value for value in by_risk if value and not (held and game.rules.is_true(value, held))]
    values = {
        None,
        advised.options[0].move.value,
        by_risk[0],
        *lies[:1],
        held if held in claims else claims[0],
    }
    return [option for option in advised.options if option.move.value in values]


def advice(_: Words, handle: TableHandle, *, hidden: bool) -> list[list[str]]:
    """Asks the coach, and words the answer: paragraphs, each of one line or several."""
    if hidden:
        raise Refused(Code.NOT_ALLOWED, "Advice would give your dice away. Show them first.")
    advised, game = handle.do(AskCoach()), handle.view.game
    assert game
    options = _worth_listing(advised, game)
    figures = [
        _.plural(
            "{move}: you pay {n} time in 100.",
            "{move}: you pay {n} times in 100.",
            round(100 * each.risk),
            move=move_name(_, each.move),
        )
        for each in options
    ]
    why = [_(REASONS[advised.reason])]
    if advised.lie_chance is not None:
        why += [
            _("The chance of a lie is about {chance}.", chance=percent(_, advised.lie_chance)),
            odds(_, game),
        ]
    if advised.people:
        basis = [_("These are estimates for this round, against ordinary players.")]
    else:
        basis = [_("These are estimates for this round, against bots of these levels.")]
    if advised.rough:
        basis.append(_("They leave out the others' passes and second rolls."))
    return [
        [_("Advice: {move}.", move=move_name(_, options[0].move))],
        figures,
        [" ".join(why)],
        [" ".join(basis)],
    ]
