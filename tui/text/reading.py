"""Reading the other players, in words: reactions, calls, and the stakes of 21."""

from engine.bots.company import Reaction
from engine.game.events import Lost
from engine.game.rules import Rules
from engine.game.view import GameView
from engine.table.events import Call
from engine.table.views import TableView
from tui.text.language import N_, Words
from tui.text.values import amount

EXCLAMATIONS: dict[Reaction, str] = {
    "laugh": N_("haha"),
    "gasp": N_("wow"),
    "doubt": N_("hmm"),
    "applause": N_("bravo"),
}
CALLS: dict[Call, str] = {"lie": N_("lie"), "true": N_("true")}
_MY_CALLS: dict[Call, str] = {
    "lie": N_("You call it a lie. Nobody sees that before the lift."),
    "true": N_("You call it true. Nobody sees that before the lift."),
}


def call_offer(_: Words, view: TableView) -> str:
    """Spelled out in the first round only. After that the two keys are enough."""
    is_offered = "call" in view.actions and not view.my_call and view.game and view.game.round == 1
    return _("Your call: true, or a lie?") if is_offered else ""


def my_call(_: Words, view: TableView) -> str:
    return _(_MY_CALLS[view.my_call]) if view.my_call else ""


def call_scores(_: Words, view: TableView) -> str:
    scores = ", ".join(f"{each.name} {each.right}/{each.right + each.wrong}" for each in view.callers)
    return _("Right calls: {scores}", scores=scores) if scores else ""


def _cost(_: Words, rules: Rules, lost: Lost) -> str:
    return _("the game") if lost.out else amount(_, rules, lost.amount)


def costs(_: Words, game: GameView) -> list[str]:
    """What each choice can cost me, while I face 21."""
    stakes, rules = game.costs, game.rules
    if stakes is None or game.turn != game.you:
        return []
    lift = _(
        "Lift: lose {mine} if it is real, or {name} loses {theirs}.",
        mine=_cost(_, rules, stakes.wrong_lift),
        name=stakes.right_lift.by,
        theirs=_cost(_, rules, stakes.right_lift),
    )
    told = [lift]
    if stakes.concede:
        told.append(_("Give up: lose {mine}.", mine=_cost(_, rules, stakes.concede)))
    if stakes.caught:
        told.append(_("Roll: lose {mine} if caught lying.", mine=_cost(_, rules, stakes.caught)))
    return told
