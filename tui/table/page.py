"""The table's keys, and the little that the screen remembers between views."""

from collections.abc import Callable
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from engine.bots import LEVELS
from engine.game.events import Lifted, Rerolled, Rolled
from engine.game.moves import Move, MoveKind
from engine.refusal import Code, Refused
from engine.table.inbox import TableUpdate
from engine.table.views import TableView
from engine.text import CHAT_LENGTH
from tui.draw import chrome
from tui.draw.canvas import Box, Canvas, Run
from tui.draw.chrome import Chrome
from tui.draw.inks import Ink
from tui.line import Line
from tui.pages.help import help_page
from tui.pages.menu import Confirm
from tui.pages.options import Options
from tui.pages.page import Page
from tui.pages.people import People
from tui.pages.preferences import PreferencesDialog
from tui.pages.prompt import draw_line, too_long
from tui.pages.reader import Reader, plain
from tui.pages.records import recap_page
from tui.table.animation import FRAME_SECONDS, Animation, in_suspense
from tui.table.felt import revealed
from tui.table.hints import hints
from tui.table.picker import Picker
from tui.table.scene import Scene
from tui.table.screen import HURRY_SECONDS, draw_clock, draw_table
from tui.text import coach
from tui.text.events import describe

if TYPE_CHECKING:
    from tui.ui import Ui

_STEPS = {"left": -1, "down": -1, "right": 1, "up": 1, "home": -99, "end": 99}


class _Drawn(NamedTuple):
    scene: Scene
    canvas: Canvas
    clock: Box
    hints: list[chrome.Hint]


class TablePage(Page):
    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self._picker = Picker()
        self._step = -1  # of the view for which the picker was made
        self._draft: Line | None = None
        self._new_bot: str | None = None  # whose level the next digit sets
        self._animation: Animation | None = None
        self._drawn: _Drawn | None = None

    def updated(self, update: TableUpdate) -> None:
        view = update.view
        if view.step != self._step:
            self._step = view.step
            self._picker.clear()
            self._new_bot = None
            if not (view.game and revealed(view.game)):
                self._animation = None
        if not self.ui.client.preferences.animation:
            return
        for event in update.events:
            mine = isinstance(event, Rolled | Rerolled) and event.by == view.you
            if mine or isinstance(event, Lifted):
                animation = Animation("shake" if mine else "lift", self.ui.client.now())
                self._animation = animation if animation.affordable() else None

    # Keys

    def press(self, key: str) -> None:
        new_bot, self._new_bot = self._new_bot, None
        if key == "pageup":
            self._show_chat()
        elif self._draft:
            self._type(self._draft, key)
        elif new_bot and key in ("1", "2", "3"):
            self.ui.handle.set_level(new_bot, LEVELS[int(key) - 1])
        elif key in _STEPS or key in ("enter", "backspace") or (key.isascii() and key.isdigit()):
            self._pick(key)
        elif action := self._actions().get(key.lower()):
            action()
        else:
            self.ui.say(self._("That key does nothing here. Press ? for help."))

    def _actions(self) -> dict[str, Callable[[], object]]:
        ui, view = self.ui, self.ui.table
        seat, rolled = ui.handle, bool(view.game and view.game.rolled)
        return {
            "r": ui.roll_or_look,
            "b": lambda: self._act("reroll" if rolled and view.rules.reroll else "roll_blind"),
            "l": lambda: self._act("lift"),
            "g": lambda: self._act("concede"),
            "p": self._begin_pass,
            "escape": self._picker.clear,
            "t": self._begin_chat,
            "h": self._toggle_hidden,
            "c": self._ask_coach,
            "s": seat.start,
            "a": self._add_bot,
            "e": self._end,
            "i": seat.call_stand_in,
            "u": seat.take_over,
            "j": self._ask_for_seat,
            "o": lambda: ui.open(Options(ui)),
            "k": lambda: ui.open(People(ui)),
            "m": lambda: ui.open(PreferencesDialog(ui)),
            "v": lambda: ui.open(recap_page(ui, seat.recap())),
            "?": lambda: ui.open(help_page(ui)),
            "q": seat.leave,
        }

    def _act(self, kind: MoveKind) -> None:
        self.ui.handle.act(Move(kind), self.ui.table.step)

    def _pick(self, key: str) -> None:
        game, picker = self._shown_view().game, self._picker
        if game is None or not picker.values(game):
            self._act("claim")  # there is nothing to claim, so this is refused, with the reason
        elif key == "enter":
            self.ui.handle.act(picker.submit(game), self.ui.table.step)
        elif key == "backspace":
            picker.erase()
        elif key in _STEPS:
            picker.step(game, _STEPS[key])
        else:
            picker.type(key)

    def _begin_pass(self) -> None:
        game = self.ui.table.game
        if game and game.choices.passes:
            self._picker.passing = True
        else:
            self._act("pass")  # refused, with the reason

    def _toggle_hidden(self) -> None:
        self.ui.hidden = not self.ui.hidden
        if self.ui.hidden:
            self._picker.clear()  # arrows start from the truth, so where they stopped is a hint

    def _ask_coach(self) -> None:
        advice = plain(*coach.advice(self._, self.ui.table, hidden=self.ui.hidden))
        self.ui.open(
            Reader(self.ui, self._("Coach"), advice, width=56, closed_by="qc", passes_on="rblgp123456")
        )

    def _add_bot(self) -> None:
        self.ui.handle.add_bot()
        self._new_bot = self.ui.handle.view.seats[-1].name

    def _end(self) -> None:
        _, view = self._, self.ui.table
        if view.i_own and view.phase == "playing":
            question = _("End it now? Those with most left win.")
            self.ui.open(Confirm(self.ui, _("End the game"), question, self.ui.handle.end))
        else:
            self.ui.handle.end()  # refused, with the reason

    def _ask_for_seat(self) -> None:
        if self.ui.table.you:
            raise Refused(Code.NOT_ALLOWED, "You have a seat.")
        self.ui.client.join(self.ui.table.name)

    # Chat

    def _begin_chat(self) -> None:
        self._draft = Line(CHAT_LENGTH)

    def _type(self, draft: Line, key: str) -> None:
        if key == "up":
            self._show_chat()
        elif key in ("enter", "escape"):
            if key == "enter" and draft.text.strip():
                self.ui.handle.say(draft.text)
            self._draft = None
        elif not draft.press(key):
            raise too_long(draft)

    def paste(self, text: str) -> None:
        if self._draft is None:
            self.ui.say(self._("Press t to talk, then paste."))
        elif not self._draft.insert(text):
            raise too_long(self._draft)

    def _show_chat(self) -> None:
        def paragraphs() -> list[Run]:
            view = self.ui.table
            said = [(describe(self._, view.rules, message), Ink.TEXT) for message in view.chat]
            return said or plain(self._("Nobody has said anything yet."))

        self.ui.open(Reader(self.ui, self._("Chat"), paragraphs, at_end=True, closed_by=""))

    # Drawing

    def _seconds_left(self, now: float) -> float | None:
        deadline = self.ui.table.deadline
        return None if deadline is None else max(0.0, deadline - now)

    def repaint_in(self, now: float) -> float | None:
        """Seconds until the picture changes by itself."""
        if self._animation and self._animation.position(now) is not None:
            return FRAME_SECONDS - (now - self._animation.began) % FRAME_SECONDS
        left = self._seconds_left(now)
        if not left:
            return None
        return left % 1 or 1 if self.ui.table.my_turn or left <= HURRY_SECONDS else left - HURRY_SECONDS

    def _shown_view(self) -> TableView:
        view = self.ui.table
        if not self.ui.hidden:
            return view
        game = replace(view.game, dice=None) if view.game else None
        return replace(view, game=game, code=view.code and "*" * len(view.code))

    def _scene(self) -> Scene:
        ui, view, picker, animation = self.ui, self._shown_view(), self._picker, self._animation
        game = view.game
        position = animation.position(ui.drawn_at) if animation else None
        lifting = animation is not None and animation.kind == "lift"
        return Scene(
            words=self._,
            view=in_suspense(view) if lifting and position is not None else view,
            arrival=ui.arrival,
            hidden=ui.hidden,
            hiding_dice=game != ui.table.game,
            coach=view.settings.coach and ui.client.preferences.coach,
            pickable=picker.values(game) if game else (),
            picked=picker.value(game) if game else None,
            typed=picker.typed,
            passing=picker.passing,
            new_bot=self._new_bot,
            shake=0 if lifting else int(position or 0),
            cup_raised=position if lifting else None,
        )

    def draw(self, canvas: Canvas, frame: Chrome) -> None:
        """A tick of the clock, or a key in the chat line or a dialog, finds the table already drawn."""
        scene, drawn = self._scene(), self._drawn
        if drawn is None or drawn.scene != scene or drawn.canvas.area != canvas.area:
            fresh = Canvas(canvas.area.width, canvas.area.height, ascii_only=canvas.ascii_only)
            clock = draw_table(fresh, frame, scene, self._picker.pick)
            drawn = self._drawn = _Drawn(scene, fresh, clock, hints(scene))
        canvas.become(drawn.canvas)
        left = self._seconds_left(self.ui.drawn_at)
        if left is not None and (self.ui.table.my_turn or left <= HURRY_SECONDS):
            draw_clock(canvas, drawn.clock, self._, ceil(left))

    def draw_keys(self, canvas: Canvas, frame: Chrome) -> None:
        if self._draft is None:
            chrome.keys(canvas, frame.keys, self._drawn.hints if self._drawn else [], self.ui.press)
            return
        row = frame.keys.row(0)
        send = [chrome.Hint("Enter", self._("send")), chrome.Hint("Esc", self._("cancel"))]
        room = sum(hint.width + 2 for hint in send) if frame.keys.height == 1 else 0
        beside = row.columns(row.width - room, room) if room else frame.keys.row(1)
        chrome.keys(canvas, beside, send, self.ui.press)
        x = canvas.put(row.x, row.y, f" {self._('Say:')} ", Ink.BAR_ACCENT)
        draw_line(canvas, Box(x, row.y, row.right - room - x), self._draft)
