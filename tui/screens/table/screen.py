"""The table's widgets, and how views, keys and time reach them. Their places are in `table.tcss`."""

from contextlib import suppress

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult

from engine.bots.company import Reaction
from engine.refusal import Refused
from engine.table.inbox import TableUpdate
from engine.table.score import Score
from engine.text import CHAT_LENGTH, printable
from tui.conversation import Conversation
from tui.runtime import Group, LineInput
from tui.screens.table import bars, log, people, story
from tui.screens.table.keys import DIGIT_KEYS, TableKeys
from tui.screens.table.motion import Frame, Motion
from tui.screens.table.scene import Scene, in_suspense, size_class
from tui.widgets.bars import Header, Status, notice_rows
from tui.widgets.felt import Felt
from tui.widgets.finale import FinaleBoard
from tui.widgets.key_bar import KeyBar
from tui.widgets.ladder import Ladder
from tui.widgets.places import Side, rows_needed
from tui.widgets.seats import Seats
from tui.widgets.talk import Talk

_TIMER_SLACK = 0.002  # event loops round their timers
_ROWS_FOR_BUTTONS = 13
_SIDES: tuple[Side, ...] = ("far", "left", "right", "near")


class TableScreen(TableKeys):
    AUTO_FOCUS = ""

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._header, self._felt, self._finale, self._ladder = Header(), Felt(), FinaleBoard(), Ladder()
        self._talk, self._status, self._keys = Talk(), Status(), KeyBar()
        self._seats = {side: Seats(id=side) for side in _SIDES}
        self._chat_line: LineInput | None = None  # made when it is first needed
        self._motion = Motion()
        self._last_view = view = conversation.table
        self._notice = self._announcement = ""
        self._arranged: tuple[object, ...] = ()
        invited = conversation.arrival.table is not None and not view.i_own
        known = conversation.arrival.code or any(
            s.name == view.you and s.record != Score() for s in view.seats
        )
        self._newcomer = invited and not known and not self.client.preferences.rules_offered

    def compose(self) -> ComposeResult:
        self.update_content()
        yield self._header
        yield self._seats["far"]
        yield Group(self._seats["left"], self._felt, self._seats["right"], id="middle")
        yield from (self._seats["near"], self._finale, self._ladder, self._talk, self._status, self._keys)

    # News

    def update_table(self, update: TableUpdate) -> None:
        before, view = self._last_view, update.view
        self._last_view = view
        if view.step != before.step:
            self.picker.clear()
            self.new_bot, self._notice = None, ""
        if view.my_turn and (view.step != before.step or not before.my_turn):
            self.key_page = 0
        if (before.my_turn and view.step != before.step) or view.me != before.me:
            self._know_the_rules()
        moving = self.client.preferences.animation and not self.remote.busy
        gliding = size_class(*self.app.size) in ("huge", "large", "upright")
        self._motion.follow(before, view, update.events, moving=moving, gliding=gliding)
        self.update_content()

    def _know_the_rules(self) -> None:
        if self._newcomer:
            self._newcomer = False
            with suppress(Refused):  # then they are offered once more next time
                self.client.set_preferences(replace(self.client.preferences, rules_offered=True))

    def notice(self, text: str) -> None:
        if text or self._notice:
            self._notice = text
            self.update_content()

    def announce(self, text: str) -> None:
        self._announcement = text
        self.update_content()

    def update_look(self) -> None:
        self.update_content()

    def on_resize(self) -> None:
        self.update_content()

    # Input

    def on_key(self, event: events.Key) -> None:
        """Before the key's own action, which may open them again."""
        self._close_submenus(more=event.key == "tab", digit=event.character in DIGIT_KEYS)

    async def on_key_bar_pressed(self, event: KeyBar.Pressed) -> None:
        self._close_submenus(more=event.action == "more", digit=event.action.startswith("digit"))
        await self.run_action(event.action)

    def _close_submenus(self, *, more: bool, digit: bool) -> None:
        page = self.key_page if more else 0
        if page != self.key_page or (self.new_bot and not digit):
            self.key_page, self.new_bot = page, self.new_bot if digit else None
            self.update_content()

    def on_ladder_picked(self, event: Ladder.Picked) -> None:
        if self.view.game and event.value in self.picker.values(self.view.game):
            self.picker.pick(event.value)
            self.update_content()

    def action_help(self) -> None:
        self._know_the_rules()
        super().action_help()

    def action_cancel(self) -> None:
        """The draft is kept, because an arrow key on a bad link can arrive as Esc."""
        if self.chatting:
            self.chatting = False
            self.set_focus(None)
        else:
            self.picker.clear()
            self._know_the_rules()
        self.update_content()

    async def action_talk(self) -> None:
        if self._chat_line is None:
            self._chat_line = LineInput(limit=CHAT_LENGTH, clean=printable)
            await self.mount(self._chat_line, before=self._keys)
        self._chat_line.placeholder = self._("Say:")
        self.chatting = True
        self.update_content()
        self.set_focus(self._chat_line, scroll_visible=False)

    def action_send(self) -> None:
        assert self._chat_line
        if self._chat_line.value.strip():
            self.handle.say(self._chat_line.value)
        else:
            self.action_cancel()
        self._chat_line.clear()

    def on_input_submitted(self) -> None:
        self.action_send()

    # Drawing

    def update_content(self) -> None:
        """Hands each widget its value. Those whose value is the same as before do nothing."""
        if self.conversation.view is None:  # the lobby is about to take over
            return
        frame, frame_ends = self._motion.current()
        reactions, reaction_ends = self._motion.reactions()
        scene = self._scene(frame, reactions)
        self._arrange(scene)
        self._header.show(bars.header(scene))
        if scene.view.finale and scene.shows_finale:
            self._finale.show(people.ending(scene, scene.view.finale))
        else:
            for side, value in people.seats(scene).items():
                self._seats[side].show(value)
            self._felt.show(story.felt(scene))
            self._ladder.show(bars.ladder(scene))
        self._talk.show(log.talk(scene))
        self._status.show(bars.status_line(scene, self._notice))
        self._keys.show(bars.key_bar(scene, self.key_page))
        self._update_after(frame_ends, reaction_ends, bars.next_tick(scene, sparing=self.remote.busy))

    def _scene(self, frame: Frame, reactions: dict[str, Reaction]) -> Scene:
        conversation, view, before = self.conversation, self.view, self._motion.before
        return Scene(
            look=conversation.look,
            view=in_suspense(view, before) if before and frame.kind == "lift" else view,
            arrival=conversation.arrival,
            size=size_class(*self.app.size),
            now=self.client.now(),
            frame=frame,
            reactions=reactions,
            picker=self.picker,
            hidden=conversation.hidden,
            hiding_dice=conversation.hidden and view.game != conversation.table.game,
            coach=view.settings.coach and self.client.preferences.coach,
            newcomer=self._newcomer,
            chatting=self.chatting,
            new_bot=self.new_bot,
            announcement=self._announcement,
        )

    def _arrange(self, scene: Scene) -> None:
        """A new layout costs more than all the drawing, so a move needs one only for a phone's values."""
        (width, height), game, seats = self.app.size, scene.view.game, len(scene.view.seats)
        buttons = scene.look.mouse and height >= _ROWS_FOR_BUTTONS
        picking = scene.look.mouse and game is not None and bool(self.picker.values(game))
        states = {
            "-waiting": game is None,
            "-finale": scene.shows_finale,
            "-buttons": buttons,
            "-chatting": scene.chatting,
            "-crowded": seats > 6,
        }
        classes = [f"-{scene.size}", *(name for name, holds in states.items() if holds)]
        listed = None
        if scene.cramped:
            rows = rows_needed(seats, width)
            listed = 2 * rows if height >= 12 + 4 * rows + 2 * buttons else min(rows, 3 + (height >= 16))
        status_rows = notice_rows(self._notice, width)
        if self._arranged != (arranged := (classes, listed, status_rows)):
            self._arranged = arranged
            self.set_classes(classes)
            self._seats["far"].styles.height = listed
            self._status.styles.height = status_rows
        # This changes with every turn, and as a class of the screen would restyle every widget.
        for widget in (self._ladder, self._talk):
            widget.set_class(picking and not scene.chatting and scene.size != "huge", "-picking")

    def _update_after(self, *waits: float | None) -> None:
        """An idle screen has no timer."""
        wait = min((wait for wait in waits if wait is not None), default=None)
        self.wake_in(None if wait is None else wait + _TIMER_SLACK, self.update_content)
