"""Lets through the input that a player meant. It has no clock: a `Pause` tells it that a burst has ended.

1. A word is chat. At the table, a key that would change something is held until the burst ends, and is
   never pressed if it turns out to begin a word. The lobby and questions hold every letter, and drop a word.
2. Input counts only for what the player has seen. If the table comes into view during a burst, or the
   device changes hands, the rest of the burst makes no move. If a question opens or the table is lost, the
   rest does nothing at all. A key that was held counts from when it is pressed.
3. A second tap in the same place does nothing if the first one has changed what is there.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from textual import events
from textual.geometry import Offset
from textual.message import Message

from tui.input import words
from tui.input.pauses import Pause

SAME_PLACE = Offset(4, 2)  # cells that a thumb strays between two taps
_TAKING_BACK = ("escape", "backspace")

Taker = Literal["table", "text", "lobby", "question", "menu"]


class Focus(NamedTuple):
    """What would take the next key."""

    taker: Taker
    screen: int  # its id
    table: str | None = None
    seat: str | None = None  # whose eyes the screen is for, where several people share it
    step: int = 0
    buttons: object = None  # differs when other buttons show on the same screen, at the same step

    def shows_the_same_as(self, other: "Focus") -> bool:
        return self._replace(step=other.step, buttons=other.buttons) == other


@dataclass
class Word(Message):
    """For the chat line, in place of `replaces` at its end."""

    text: str
    replaces: str = ""


@dataclass
class Dropped(Message):
    """A key came before the player could have seen what it would act on, or as part of a word."""

    digit: bool = False


def _printed(key: events.Key) -> str:
    """The character, or "" for keys such as Tab and the arrows."""
    return (key.character or "") if key.is_printable or key.key == "joiner" else ""


def _works_anywhere(key: events.Key) -> bool:
    return key.key.startswith("ctrl+")


class Gate:
    def __init__(self) -> None:
        self._end_burst()

    def _end_burst(self) -> None:
        self._focus: Focus | None = None
        self._typed = ""  # at the table, since the last key that is no character
        self._held: list[events.Key] = []
        self._held_at_step = 0
        self._unseen = self._ignoring = self._second_tap = False
        self._tap: tuple[Offset, Focus] | None = None

    @property
    def held(self) -> str:
        """The key that is going to be pressed at the table, unless a word follows."""
        return _printed(self._held[0]).lower() if self._held and self._typed and not self._unseen else ""

    def end_burst_if_empty(self) -> bool:
        """Does what a `Pause` would, unless that has something to hand on. Says whether it did."""
        if is_empty := not (self._held or words.needs_its_t(self._typed, "")):
            self._end_burst()
        return is_empty

    def expect_blind_input(self) -> None:
        """The player has only just connected, and may be in the middle of a sentence."""
        self._end_burst()
        self._unseen = True

    def ignore_rest(self) -> None:
        """A letter meant nothing to a menu, so those that follow it are not meant for it either."""
        self._ignoring = self._focus is not None and not self._typed  # unless the burst is over

    def take(self, event: Message, focus: Focus, *, beat: bool = True) -> list[Message]:
        """Returns what the app is to handle, in order. Without the `beat`, a word is a row of keys."""
        self._follow(focus)
        if isinstance(event, Pause):
            meant = self._restore_t("") or self._release(focus)
            self._end_burst()
            self._focus = focus if meant else None
            return meant
        if isinstance(event, events.MouseEvent):
            return self._take_tap(event, focus)
        if isinstance(event, events.Paste) and focus.taker == "table":
            return self._as_chat(event.text)
        if not isinstance(event, events.Key):  # such as the press of a button
            self._typed = ""
            return [*self._release(focus), event]
        if self._typed[:1] in ("t", "T") and focus.taker == "text":
            return self._take_after_t(event)
        if self._typed or (focus.taker == "table" and not self._ignoring):
            return self._take_at_table(event, focus, beat=beat)
        if event.key == "escape":
            self._ignoring = False
        if self._ignoring and focus.taker != "text" and not _works_anywhere(event):
            return [Dropped()] if focus.taker == "question" else []
        if beat and focus.taker in ("lobby", "question"):
            return self._take_choice(event, focus)
        return [event]

    def _follow(self, focus: Focus) -> None:
        before, self._focus = self._focus, focus
        if before and before.buttons != focus.buttons and self._typed.isdigit():
            self._typed = ""  # the digit has chosen from a submenu
        if before is None or focus.shows_the_same_as(before):
            return
        self._held = []
        if focus.taker == "question" or (before.table and not focus.table):
            self._typed, self._ignoring = "", True
        elif focus.taker == "table" and not self._typed:
            self._unseen, self._ignoring = True, False

    # Keys

    def _take_at_table(self, key: events.Key, focus: Focus, *, beat: bool) -> list[Message]:
        if not (character := _printed(key)):
            return self._end_typing(key, focus, beat=beat)
        if not beat:
            self._typed = character if focus.taker == "table" and words.is_move(character) else ""
            return self._checked([key])
        reading = words.read(self._typed + character)
        if reading == "chat":
            return self._as_chat(character)
        self._typed += character
        if not self._held:
            self._held_at_step = focus.step
        self._held.append(key)
        return self._release(focus) if reading == "keys" else []

    def _take_choice(self, key: events.Key, focus: Focus) -> list[Message]:
        held, self._held = self._held, []
        if held and _printed(key):
            self._ignoring = True
            return [Dropped()]
        if _printed(key).isalpha():
            self._held = [key]
            return []
        if held and key.key in _TAKING_BACK:
            return []
        if held and focus.taker == "question" and not _works_anywhere(key):
            return [*held]  # it only hurried the answer
        return [*held, key]

    def _end_typing(self, key: events.Key, focus: Focus, *, beat: bool) -> list[Message]:
        typed = self._typed if beat else ""
        if key.key == "enter" and words.read_at_enter(typed) == "chat":
            return [*self._as_chat(""), key]
        self._typed = ""
        if self._held and key.key in _TAKING_BACK:
            self._held = []
            return []
        meant = self._release(focus)
        if focus.taker != "table":
            return [*meant, key]
        if not words.is_claim(typed) and (key.key == "enter" or (meant and not _works_anywhere(key))):
            return meant  # it only hurried the letter before it, which may open a question
        return [*meant, *self._checked([key])]

    def _release(self, focus: Focus) -> list[Message]:
        held, self._held = self._held, []
        if held and focus.taker == "table" and focus.step != self._held_at_step:
            self._unseen |= words.is_move(_printed(held[0]))
        return self._checked(held)

    def _checked(self, keys: list[events.Key]) -> list[Message]:
        if self._unseen and keys and (keys[0].key == "enter" or words.is_move(_printed(keys[0]))):
            return [Dropped(digit=any(_printed(key) in set(words.DIGITS) for key in keys))]
        return list(keys)

    def _as_chat(self, ending: str) -> list[Message]:
        text, self._typed, self._held = self._typed + ending, "", []
        return [Word(text)]

    def _take_after_t(self, key: events.Key) -> list[Message]:
        character = _printed(key)
        if character.isalpha():
            self._typed += character
            return [key]
        restored, self._typed = self._restore_t(character), ""
        return [*restored, key]

    def _restore_t(self, after: str) -> list[Message]:
        word = self._typed
        return [Word(word, replaces=word[1:])] if words.needs_its_t(word, after) else []

    # Taps

    def _take_tap(self, event: events.MouseEvent, focus: Focus) -> list[Message]:
        if isinstance(event, events.MouseDown):
            place, before = self._tap or (event.screen_offset, focus)
            x, y = event.screen_offset - place
            self._second_tap = before != focus and abs(x) <= SAME_PLACE.x and abs(y) <= SAME_PLACE.y
            if not self._second_tap:
                self._tap = event.screen_offset, focus
        self._typed = ""
        return [] if self._second_tap else [*self._release(focus), event]
