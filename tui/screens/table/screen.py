"""The table's widgets, and how views, keys and time reach them. Their places are in `table.tcss`."""

from contextlib import suppress

from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult

from engine.bots.company import Reaction
from engine.refusal import Refused
from engine.table.commands import Say
from engine.table.inbox import TableUpdate
from engine.table.score import Score
from engine.text import CHAT_LENGTH, printable
from tui import actions
from tui.conversation import Conversation
from tui.input.gate import Word
from tui.input.words import DIGITS
from tui.news import PreferencesChanged
from tui.runtime import Alarm, Box, LineInput, QuickVar
from tui.screens.table import bars, felt, hints, log, people
from tui.screens.table.keys import TableKeys
from tui.screens.table.motion import STILL, Motion
from tui.screens.table.scene import Scene, SizeClass, in_suspense, seat_colours, seat_layout, size_class
from tui.widgets.bars import Header, Status, notice_rows
from tui.widgets.felt import Felt
from tui.widgets.finale import FinaleBoard
from tui.widgets.key_bar import KeyBar
from tui.widgets.ladder import Ladder
from tui.widgets.places import SIDES, rows_needed
from tui.widgets.seats import Seats
from tui.widgets.talk import Talk

_ROWS_SPARED, _ROWS_SPARED_UPRIGHT = 3, 8


class Part:
    """What a watcher may put out of date, as bits. `Flag` would cost a twentieth of a move."""

    NOTHING = 0
    TIME = 1
    LAYOUT = 2
    HEADER = 4
    SEATS = 8
    FELT = 16  # or the finale, in its place
    LADDER = 32
    TALK = 64
    STATUS = 128
    KEYS = 256
    ALL = TIME | LAYOUT | HEADER | SEATS | FELT | LADDER | TALK | STATUS | KEYS


class TableScreen(TableKeys):
    """Each watcher names the parts that depend on its reactive. They are rebuilt once, before the frame."""

    AUTO_FOCUS = ""

    refusal = QuickVar("", init=False)
    held = QuickVar("", init=False)  # a key that waits for its beat
    announcement = QuickVar("", init=False)
    newcomer = QuickVar(False, init=False)
    _scene: Scene
    keys_scene: Scene  # from which the keys on offer were last worked out

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._stale: int = Part.ALL
        self._header, self._felt, self._finale, self._ladder = Header(), Felt(), FinaleBoard(), Ladder()
        self._talk, self._status, self._keys = Talk(), Status(), KeyBar()
        self._seats = {side: Seats(id=side) for side in SIDES}
        self._chat_line: LineInput | None = None  # made when it is first needed
        self._motion, self._alarm = Motion(), Alarm(self.tick)
        self.frame, self._reactions = STILL, dict[str, Reaction]()
        self._seconds_left: int | None = None
        self._last_view = view = conversation.table
        self._arranged: tuple[object, ...] = ()
        known = conversation.arrival.code or any(
            s.name == view.you and s.record != Score() for s in view.seats
        )
        self.hidden = conversation.hidden
        self.newcomer = not known and not self.client.preferences.rules_offered

    @property
    def _size_class(self) -> SizeClass:
        """A page has the keys and the chat outside the terminal, so each layout needs fewer rows."""
        width, height = self.remote.size
        if self.conversation.arrival.page:
            upright = size_class(width, height + _ROWS_SPARED_UPRIGHT) == "upright"
            height += _ROWS_SPARED_UPRIGHT if upright else _ROWS_SPARED
        return size_class(width, height)

    def compose(self) -> ComposeResult:
        self.before_frame()
        yield self._header
        yield self._seats["far"]
        yield Box(self._seats["left"], self._felt, self._seats["right"], id="middle")
        yield from (self._seats["near"], self._finale, self._ladder, self._talk, self._status, self._keys)

    # News

    def follow(self, news: TableUpdate) -> None:
        before, view = self._last_view, news.view
        self._last_view = view
        if view.step != before.step:
            self.picker.clear()
            self.new_bot, self.refusal = None, ""
        if view.my_turn and (view.step != before.step or not before.my_turn):
            self.key_page = 0
        if (before.my_turn and view.step != before.step) or view.me != before.me:
            self._know_the_rules()
        gliding = self._size_class in ("huge", "large", "upright")
        moving = self.client.preferences.animation
        self._motion.follow(before, view, news.events, self.client.now(), moving=moving, gliding=gliding)
        self._outdate(Part.ALL)

    def _know_the_rules(self) -> None:
        if self.newcomer:
            self.newcomer = False
            with suppress(Refused):  # then they are offered once more next time
                self.client.set_preferences(replace(self.client.preferences, rules_offered=True))

    def notice(self, text: str) -> None:
        self.refusal = text

    def announce(self, text: str) -> None:
        self.announcement = text

    # Watchers

    def _outdate(self, parts: int) -> None:
        self._stale |= parts
        self.remote.mark_changed()

    @on(events.Resize)
    @on(PreferencesChanged)
    def _outdate_all(self) -> None:
        self._outdate(Part.ALL)

    def watch_hidden(self) -> None:
        self._outdate(Part.ALL)

    def watch_picker(self) -> None:
        self._outdate(Part.LAYOUT | Part.LADDER | Part.KEYS)

    def watch_chatting(self) -> None:
        self._outdate(Part.LAYOUT | Part.TALK | Part.STATUS | Part.KEYS)

    def watch_key_page(self) -> None:
        self._outdate(Part.KEYS)

    def watch_new_bot(self) -> None:
        self._outdate(Part.STATUS | Part.KEYS)

    def watch_refusal(self) -> None:
        """A refused key may also have put the pick in doubt."""
        self._outdate(Part.LAYOUT | Part.STATUS | Part.LADDER | Part.KEYS)

    def watch_held(self, key: str) -> None:
        action = actions.for_key(self.view, key)
        if action in actions.MOVES and self.client.preferences.animation:
            self._motion.anticipate()
        self._outdate(Part.TIME | Part.STATUS)

    def watch_announcement(self) -> None:
        self._outdate(Part.TALK)

    def watch_newcomer(self) -> None:
        self._outdate(Part.FELT | Part.TALK)

    # Input

    def on_key(self, event: events.Key) -> None:
        """Before the key's own action, which may open them again."""
        self._close_submenus(more=event.key == "tab", digit=(event.character or " ") in DIGITS)

    async def take_key(self, event: events.Key) -> bool:
        """A move's keys go straight to the bindings. Textual would send three messages on the way."""
        if self.focused or not (event.is_printable or event.key == "enter"):
            return False
        self.on_key(event)
        await self.remote.on_key(event)
        return True

    async def on_key_bar_pressed(self, event: KeyBar.Pressed) -> None:
        self._close_submenus(more=event.action == "more", digit=event.action.startswith("digit"))
        await self.run_action(event.action)

    def _close_submenus(self, *, more: bool, digit: bool) -> None:
        if not more:
            self.key_page = 0
        if not digit:
            self.new_bot = None

    def on_ladder_picked(self, event: Ladder.Picked) -> None:
        if self.view.game and event.value in self.picker.values(self.view.game):
            self.picker.pick(event.value)
            self.mutate_reactive(TableKeys.picker)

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
            self.mutate_reactive(TableKeys.picker)
            self._know_the_rules()

    async def action_talk(self) -> None:
        if self._chat_line is None:
            self._chat_line = LineInput(limit=CHAT_LENGTH, clean=printable)
            await self.mount(self._chat_line, before=self._keys)
        self._chat_line.placeholder = self._("Say:")
        self.chatting = True
        self.before_frame()  # a line that is not displayed cannot have the focus
        self.set_focus(self._chat_line, scroll_visible=False)

    async def take_word(self, word: Word) -> None:
        if word.text[:1] in DIGITS:
            self.doubt_the_pick()
        self._close_submenus(more=False, digit=False)
        await self.action_talk()
        assert self._chat_line
        self._chat_line.extend(word.text, instead_of=word.replaces)

    def drop_draft(self) -> None:
        if self._chat_line and self._chat_line.value:
            self._chat_line.clear()

    def action_send(self) -> None:
        assert self._chat_line
        if self._chat_line.value.strip():
            self.handle.do(Say(self._chat_line.value))
        else:
            self.action_cancel()
        self._chat_line.clear()

    def on_input_submitted(self) -> None:
        self.action_send()

    # Drawing

    def before_frame(self) -> None:
        if not self._stale or self.conversation.view is None:  # or the lobby is about to take over
            return
        only_time = self._stale == Part.TIME
        if self._stale & Part.TIME:
            self._follow_time()
        stale, self._stale = self._stale, Part.NOTHING
        if only_time and stale == Part.TIME | Part.FELT and not self._scene.shows_finale:  # a frame of motion
            self._scene.frame = self.frame
            self._felt.show(felt.moved(self._felt.value, self._scene))
            return
        scene = self._scene = self._new_scene()
        if stale & Part.LAYOUT:
            self._arrange(scene)
        if stale & Part.HEADER:
            self._header.show(bars.header(scene))
        if scene.view.finale and scene.shows_finale:
            if stale & Part.FELT:
                self._finale.show(people.ending(scene, scene.view.finale))
        else:
            if stale & Part.SEATS:
                for value in people.seats(scene):
                    self._seats[value.side].show(value)
            if stale & Part.FELT:
                self._felt.show(felt.felt(scene))
            if stale & Part.LADDER:
                self._ladder.show(bars.ladder(scene))
        if stale & Part.TALK:
            self._talk.show(log.talk(scene))
        if stale & Part.STATUS:
            self._status.show(bars.status_line(scene, self.refusal, self.held))
        if stale & Part.KEYS:
            self.keys_scene = scene
            if not scene.arrival.page:  # which makes buttons of its own from the scene
                self._keys.show(hints.key_bar(scene, self.key_page))

    def _follow_time(self) -> None:
        """Notes what time has changed, and sets an alarm for its next change. An idle screen has none."""
        sparing = self.remote.busy
        frame, frame_ends = self._motion.current(sparing=sparing)
        reactions, reaction_ends = self._motion.reactions()
        seconds_left, tick = bars.countdown(self.conversation.table, self.client.now(), sparing=sparing)
        if frame != self.frame:
            held_back = frame.kind != self.frame.kind and (frame.holds_back or self.frame.holds_back)
            self._stale |= Part.ALL if held_back else Part.FELT
        if reactions != self._reactions:
            self._stale |= Part.SEATS
        if seconds_left != self._seconds_left:
            self._stale |= Part.STATUS | Part.SEATS * bars.awaits_stand_in(self.conversation.table)
        self.frame, self._reactions, self._seconds_left = frame, reactions, seconds_left
        self._alarm.set(min(filter(None, (frame_ends, reaction_ends, tick)), default=None))

    def on_unmount(self) -> None:
        self._alarm.close()

    def tick(self) -> None:
        if not self.remote.quick_frame(self._note_time):
            self._note_time()

    def _note_time(self) -> None:
        self._outdate(Part.TIME)

    def _new_scene(self) -> Scene:
        conversation, view, frame, size = self.conversation, self.view, self.frame, self._size_class
        if frame.kind == "lift" and self._motion.before:
            view = in_suspense(view, self._motion.before)
        colours = seat_colours(view.seats)
        return Scene(
            look=conversation.look,
            view=view,
            arrival=conversation.arrival,
            size=size,
            now=self.client.now(),
            frame=frame,
            reactions=self._reactions,
            picker=self.picker,
            hidden=conversation.hidden,
            hiding_dice=conversation.hidden and self.view.game != conversation.table.game,
            coach=view.settings.coach and self.client.preferences.coach,
            newcomer=self.newcomer,
            chatting=self.chatting,
            new_bot=self.new_bot,
            announcement=self.announcement,
            colours=colours,
            layout=seat_layout(colours, view.you, size),
        )

    def _arrange(self, scene: Scene) -> None:
        """A new layout costs more than all the drawing, so a move needs none."""
        (width, height), seats, listed = self.remote.size, len(scene.view.seats), None
        if scene.cramped:
            rows = rows_needed(seats, width)
            listed = 2 * rows if height >= 12 + 4 * rows else min(rows, 3 + (height >= 16))
        classes = {
            f"-{scene.size}": True,
            "-waiting": scene.view.game is None,
            "-finale": scene.shows_finale,
            "-in-page": scene.arrival.page is not None,
            "-chatting": scene.chatting,
            "-crowded": seats > 6,
        }
        status_rows = notice_rows(self.refusal, width)
        if self._arranged != (arranged := (classes, listed, status_rows)):
            self._arranged = arranged
            self.set_classes([name for name, holds in classes.items() if holds])
            self._seats["far"].styles.height = listed
            self._status.styles.height = status_rows
