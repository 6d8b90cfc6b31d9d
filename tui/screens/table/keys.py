"""What each key does at the table. The bindings come from the one table of actions."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from engine.bots import LEVELS
from engine.game.moves import MoveKind
from engine.game.view import GameView
from engine.refusal import Code, Refused
from engine.table.commands import (
    AddBot,
    AnswerRequest,
    AskRecap,
    AskReview,
    AskStory,
    Command,
    DealIn,
    End,
    Leave,
    Play,
    React,
    SetLevel,
    ShowBluff,
)
from engine.table.handle import TableHandle
from engine.table.views import TableView
from tui import actions
from tui.conversation import Conversation
from tui.dialogs.chat_history import ChatHistory
from tui.dialogs.coach import Coach
from tui.dialogs.confirm import confirm
from tui.dialogs.help import Help
from tui.dialogs.options import Options
from tui.dialogs.people import PeopleDialog
from tui.dialogs.preferences import PreferencesDialog
from tui.dialogs.qr_code import invitation_dialog
from tui.dialogs.recap import RecapDialog, StoryDialog
from tui.dialogs.review import ReviewDialog
from tui.dialogs.standings import StandingsDialog
from tui.dialogs.way_back import Newcomer, WayBack, personal_link_dialog
from tui.input.words import DIE_DIGITS, OTHER_DIGITS
from tui.runtime import QuickVar
from tui.screen import MiaScreen
from tui.screens.table.hints import KeyPage, is_offered
from tui.screens.table.picker import Picker
from tui.screens.table.scene import without_secrets
from tui.text import finale, way_back

_KEY_NAMES = {"Enter": "enter", "Tab": "tab", "PgUp": "pageup", "=": "equals_sign", ",": "comma"}
_STEPS = {"left,down": -1, "right,up": 1, "home": -99, "end": 99}
_WHILE_CHATTING = ("cancel", "send", "chat")


def _key(action: actions.Action) -> str:
    return _KEY_NAMES.get(action.key, action.key)


class TableKeys(MiaScreen[None]):
    """A key that is not on offer still asks the table, which says why not."""

    TAKES_KEYS_AS = "table"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(_key(action), action.name, action.label) for action in actions.ACTIONS if action.key),
        *(Binding(",".join(keys), f"digit('{digit}')") for digit, keys in DIE_DIGITS.items()),
        *(Binding(keys, f"step({step})") for keys, step in _STEPS.items()),
        Binding("backspace", "erase"),
        Binding("escape", "cancel"),
    ]

    picker: QuickVar[Picker] = QuickVar(Picker, init=False)
    chatting = QuickVar(False, init=False)
    key_page: QuickVar[KeyPage] = QuickVar(0, init=False)
    new_bot: QuickVar[str | None] = QuickVar(None, init=False)  # whose level the next digit sets
    hidden = QuickVar(False, init=False)

    @property
    def view(self) -> TableView:
        return (
            without_secrets(self.conversation.table) if self.conversation.hidden else self.conversation.table
        )

    @property
    def submenu(self) -> object:
        """Differs when other buttons have taken the place of the usual ones."""
        return self.key_page == "reactions", self.new_bot, self.picker.passing

    @property
    def handle(self) -> TableHandle:
        return self.client.at_table()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.conversation.view is None:
            return False
        if self.chatting:
            return action in _WHILE_CHATTING
        if action == "claim" and self.picker.passing:
            return True
        return action not in actions.BY_NAME or is_offered(
            actions.BY_NAME[action], self.view, self.conversation.arrival
        )

    def unbound_key(self, event: events.Key) -> None:
        if self.chatting or self.conversation.view is None:
            if self.chatting and event.key == "up":
                self.action_chat()
            return
        meant = [action.name for action in actions.ACTIONS if _key(action) in (event.key, event.character)]
        if meant:
            game = self.view.game
            again = "reroll" in meant and game and game.rolled and game.rules.reroll
            getattr(self, f"action_{'reroll' if again else meant[-1] if 'sit' in meant else meant[0]}")()
            return
        self.picker.unsure = True
        if event.character and event.character in OTHER_DIGITS:
            self.doubt_the_pick()
            self._picking()
            raise Refused(Code.BAD_VALUE, "Dice show 1 to 6.")
        if event.is_printable:
            self.remote.gate.ignore_rest()
        raise Refused(Code.BAD_REQUEST, "That key does nothing here. Press ? for help.")

    def doubt_the_pick(self) -> None:
        """After input that was not taken as it came, Enter claims nothing until a value is picked."""
        self.picker.doubt()
        self.mutate_reactive(TableKeys.picker)

    # Moves

    def _move(self, kind: MoveKind) -> None:
        self.handle.do(Play(kind, step=self.view.step))

    def action_roll(self) -> None:
        self._move("roll")

    def action_peek(self) -> None:
        self._move("peek")

    def action_roll_blind(self) -> None:
        self._move("roll_blind")

    def action_reroll(self) -> None:
        self._move("reroll")

    def action_concede(self) -> None:
        self._move("concede")

    def action_lift(self) -> None:
        _, view, game = self._, self.view, self.view.game
        if self.client.preferences.confirm_lift and game and game.claim and "lift" in game.choices.moves:
            question = _("Lift the cup on {name}'s {value}?", name=game.claim.by, value=game.claim.value)
            confirm(self, _("Lift the cup"), question, lambda: self.handle.do(Play("lift", step=view.step)))
        else:
            self._move("lift")

    def action_pass(self) -> None:
        if self.view.game and self.view.game.choices.passes:
            self.picker.passing = True
            self.mutate_reactive(TableKeys.picker)
        else:
            self._move("pass")

    def _picking(self) -> GameView:
        """With nothing to pick, the table is asked for a claim with no value, and refuses with the reason."""
        game = self.view.game
        if game is None or not self.picker.values(game):
            self._move("claim")
        assert game
        return game

    def action_claim(self) -> None:
        self.handle.do(Play.of(self.picker.submit(self._picking()), self.view.step))

    def action_digit(self, digit: str) -> None:
        if self.new_bot and int(digit) <= len(LEVELS):
            name, self.new_bot = self.new_bot, None
            self.handle.do(SetLevel(name, LEVELS[int(digit) - 1]))
        else:
            self._picking()
            self.picker.type(digit)
        self.mutate_reactive(TableKeys.picker)

    def action_step(self, step: int) -> None:
        self.picker.step(self._picking(), step)
        self.mutate_reactive(TableKeys.picker)

    def action_erase(self) -> None:
        self._picking()
        self.picker.erase()
        self.mutate_reactive(TableKeys.picker)

    # Company

    def _react(self, reaction: str) -> None:
        self.picker.unsure = True  # these keys are digits with Shift held
        self.handle.do(React(reaction))

    def action_react(self) -> None:
        self.key_page = "reactions"

    def action_laugh(self) -> None:
        self._react("laugh")

    def action_gasp(self) -> None:
        self._react("gasp")

    def action_doubt(self) -> None:
        self._react("doubt")

    def action_applause(self) -> None:
        self._react("applause")

    def action_show_bluff(self) -> None:
        """It is told only here, because the finale is what people take pictures of."""
        _, bluff = self._, self.conversation.table.my_bluff
        if bluff is None:
            self.handle.do(ShowBluff())
        elif self.conversation.hidden:
            raise Refused(Code.NOT_ALLOWED, "That would give your dice away. Show them first.")
        else:
            question = f"{finale.my_bluff(_, bluff)} {_('Show it to everyone?')}"
            confirm(self, _("My best bluff"), question, partial(self.handle.do, ShowBluff()))

    # The table

    def action_add_bot(self) -> None:
        seated = {seat.name for seat in self.view.seats}
        self.handle.do(AddBot())
        self.new_bot = next(seat.name for seat in self.handle.view.seats if seat.name not in seated)

    def action_end(self) -> None:
        if "end" in self.view.actions:
            confirm(
                self,
                self._("End the game"),
                self._("End it now? Those with most left win."),
                partial(self.handle.do, End()),
            )
        else:
            self.handle.do(End())

    def action_deal_in(self) -> None:
        self.handle.do(DealIn(actions.situation(self.view).latecomer))

    def action_answer(self) -> None:
        if not self.view.requests:
            self.handle.do(AnswerRequest("", True))
            return
        _, request = self._, self.view.requests[0]
        question = way_back.vouch_question(_, request)
        confirm(
            self, _("Give the seat back"), question, lambda: self.handle.do(AnswerRequest(request.by, True))
        )

    def action_leave(self) -> None:
        _, view = self._, self.view
        staying = [seat.name for seat in view.seats if not (seat.bot or seat.left)]
        if view.phase == "playing" and (view.shared or staying == [view.you]):
            question = _("Nobody else is playing, so this game would be lost. Leave it?")
            question = _("This ends the game for everyone. Leave it?") if view.shared else question
            confirm(self, _("Leave the table"), question, partial(self.handle.do, Leave()))
        else:
            self.handle.do(Leave())

    def action_hide(self) -> None:
        self.conversation.hide(not self.conversation.hidden)
        self.hidden = self.conversation.hidden
        if self.conversation.hidden:
            self.picker.clear()  # arrows start from the truth, so where they stopped is a hint
        self.mutate_reactive(TableKeys.picker)

    def action_more(self) -> None:
        self.key_page = self.key_page + 1 if isinstance(self.key_page, int) else 0

    # Dialogs

    def _open(self, dialog: Callable[[Conversation], MiaScreen[None]]) -> None:
        self.app.push_screen(dialog(self.conversation))

    def action_help(self) -> None:
        self._open(Help)

    def action_options(self) -> None:
        self._open(Options)

    def action_people(self) -> None:
        self._open(PeopleDialog)

    def action_preferences(self) -> None:
        self._open(PreferencesDialog)

    def action_standings(self) -> None:
        self._open(StandingsDialog)

    def action_chat(self) -> None:
        self._open(ChatHistory)

    def action_way_back(self) -> None:
        self._open(WayBack)

    def action_newcomer(self) -> None:
        self._open(Newcomer)

    def action_my_link(self) -> None:
        self._open(personal_link_dialog)

    def on_mount(self) -> None:
        if "confirm_newcomer" in self.view.actions:
            self.action_newcomer()

    def action_invite(self) -> None:
        if self.conversation.arrival.address is None:
            raise Refused(Code.NOT_ALLOWED, "Nobody else can join this game.")
        self._open(invitation_dialog)

    def action_recap(self) -> None:
        self.app.push_screen(RecapDialog(self.conversation, self.handle.do(AskRecap())))

    def action_review(self) -> None:
        if self.view.phase != "over":  # the key is the coach's too
            self.action_coach()
        else:
            self.app.push_screen(ReviewDialog.of(self.conversation, self.handle.do(AskReview())))

    def action_story(self) -> None:
        self.app.push_screen(StoryDialog(self.conversation, self.handle.do(AskStory())))

    def action_coach(self) -> None:
        self.app.push_screen(Coach(self.conversation), self._pass_on)

    def _pass_on(self, key: str | None) -> None:
        """At once, so that it comes before the keys that were typed after it."""
        if key:
            self.app.post_message(events.Key(key, key).set_sender(self.app))


def _sender(send: Callable[[TableView], Command[None]]) -> Callable[[TableKeys], None]:
    return lambda screen: screen.handle.do(send(screen.view))


# Textual finds an action by its method's name. A row that only sends a command needs no method of its own.
for _action in actions.ACTIONS:
    if _action.send:
        setattr(TableKeys, f"action_{_action.name}", _sender(_action.send))
