"""The rules in force, and every key."""

from typing import TYPE_CHECKING

from engine.game.rules import Rules
from tui.draw.canvas import Run
from tui.draw.inks import Ink
from tui.pages.reader import Reader, plain
from tui.text import rulebook
from tui.text.language import N_
from tui.text.settings import notable_settings
from tui.text.status import invitation
from tui.text.values import game_name

if TYPE_CHECKING:
    from tui.ui import Ui

_BLANK: Run = ("", Ink.TEXT)

# Each key, what it does, and the rule that it needs.
_KEYS = (
    ("r", N_("Roll and look"), None),
    ("b", N_("Roll blind; r then looks"), "blind"),
    ("b", N_("After r: roll again, unseen"), "reroll"),
    ("1-6 ←→", N_("Pick a value; Enter claims it"), None),
    ("p", N_("Pass unseen; then a value and Enter"), "pass_on"),
    ("l", N_("Lift the cup"), None),
    ("g", N_("Give up to 21"), "concede"),
    ("t", N_("Talk; PgUp shows earlier chat"), None),
    ("h", N_("Hide or show my dice and my code"), None),
    ("c", N_("Ask the coach"), None),
    ("v", N_("Recap of the last game"), None),
    ("o", N_("Table options"), None),
    ("s", N_("Start, or play again (owner)"), None),
    ("a", N_("Add a bot (owner)"), None),
    ("k", N_("Who is here: seat order, removing, handing over a seat"), None),
    ("e", N_("End the game early (owner)"), None),
    ("i", N_("Call the stand-in for an idle player"), None),
    ("u", N_("Take over from an idle owner"), None),
    ("j", N_("Ask for a seat, when watching"), None),
    ("m", N_("My language, colours and alerts"), None),
    ("q", N_("Leave the table"), None),
    ("Ctrl+C", N_("Disconnect, and keep my seat"), None),
)


def _applies(rules: Rules, needed: str | None) -> bool:
    return needed is None or (rules.on_top == needed if needed == "concede" else bool(getattr(rules, needed)))


def help_page(ui: "Ui") -> Reader:
    _ = ui.look.words

    def paragraphs() -> list[Run]:
        view = ui.view
        rules = view.rules if view else Rules()
        facts = [*rulebook.in_force(_, rules), *(notable_settings(_, view) if view else [])]
        runs = [*plain(*rulebook.basics(_, rules)), _BLANK, (game_name(_, rules), Ink.ACCENT)]
        runs += [(f"- {fact}", Ink.TEXT) for fact in facts]
        runs += [_BLANK, (_("Keys at the table"), Ink.ACCENT)]
        runs += [(f"{key:6}  {_(does)}", Ink.TEXT) for key, does, needed in _KEYS if _applies(rules, needed)]
        if view and (command := invitation(ui.arrival, view)):
            runs += [_BLANK, (_("Invite your friends:"), Ink.ACCENT), (command, Ink.TEXT)]
        return runs

    return Reader(ui, _("Rules and keys"), paragraphs)
