"""The rules in force, and every key."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.game.rules import Rules
from tui import actions
from tui.controls.text_view import BLANK, TextBlock, prose
from tui.dialogs.base import TextDialog
from tui.text import inviting, rulebook
from tui.text.settings import notable_settings
from tui.text.status import way_back
from tui.text.values import game_name


class Help(TextDialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark", "close")]

    def heading(self) -> str:
        return self._("The rules") if self.look.touch else self._("Rules and keys")

    def paragraphs(self) -> Sequence[TextBlock]:
        _, view = self._, self.conversation.view
        rules = view.rules if view else Rules()
        facts = [*rulebook.in_force(_, rules), *(notable_settings(_, view) if view else [])]
        text = [
            *self._way_back(),
            *prose(*rulebook.basics(_, rules)),
            BLANK,
            TextBlock(game_name(_, rules), "gold"),
        ]
        text += [TextBlock(f"- {fact}") for fact in facts]
        text += [] if self.look.touch else self._keys(rules)
        if view and (command := inviting.on_screen(_, self.conversation.arrival, view).command):
            text += [BLANK, TextBlock(_("Invite your friends:"), "gold"), TextBlock(command)]
        return text

    def _keys(self, rules: Rules) -> list[TextBlock]:
        _ = self._
        keys = [(action.key, _(action.help)) for action in actions.with_keys(rules)]
        if self.conversation.arrival.page:  # where Tab moves the focus, and Ctrl+C copies
            keys = [each for each in keys if each[0] != "Tab"]
        else:
            keys.append(("Ctrl+C", _("Disconnect, and keep my seat")))
        lines = [TextBlock(f"{key:6}  {does}") for key, does in keys]
        return [BLANK, TextBlock(_("Keys at the table"), "gold"), *lines]

    def _way_back(self) -> list[TextBlock]:
        """A guest's code is here and not on the table, of which people take pictures."""
        conversation, view = self.conversation, self.conversation.view
        if not (view and view.code):
            return []
        code = "*" * len(view.code) if conversation.hidden else view.code
        return [TextBlock(way_back(self._, conversation.arrival, view, code), "strong"), BLANK]
