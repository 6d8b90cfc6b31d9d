"""Plain mode's line editor. It needs no escape code: the cursor goes back by backspaces."""

import re

from rich.cells import cell_len

from engine.text import printable

_JOINERS = ("\u200c", "\u200d")  # a key on its own cannot tell whether one belongs; the table can


class LineEditor:
    __slots__ = ("cursor", "limit", "overlong", "text")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.text = ""
        self.cursor = 0
        self.overlong = False  # something did not fit, so the line is not what was typed

    def insert(self, text: str) -> None:
        typed = text if text in _JOINERS else printable(text)
        fitting = typed[: self.limit - len(self.text)]
        self.text = self.text[: self.cursor] + fitting + self.text[self.cursor :]
        self.cursor += len(fitting)
        self.overlong |= fitting != typed

    def press(self, key: str) -> None:
        """`key` is Textual's name of a key that is no character. An unknown one does nothing."""
        match key:
            case "left" | "ctrl+b":
                self.cursor = max(0, self.cursor - 1)
            case "right" | "ctrl+f":
                self.cursor = min(len(self.text), self.cursor + 1)
            case "alt+b" | "alt+left" | "ctrl+left":
                self.cursor = self._word_start()
            case "alt+f" | "alt+right" | "ctrl+right":
                self.cursor = self._word_end()
            case "home" | "ctrl+a":
                self.cursor = 0
            case "end" | "ctrl+e":
                self.cursor = len(self.text)
            case "backspace":
                self._remove(max(0, self.cursor - 1), self.cursor)
            case "delete" | "ctrl+d":
                self._remove(self.cursor, self.cursor + 1)
            case "ctrl+u":
                self._remove(0, self.cursor)
            case "ctrl+k":
                self._remove(self.cursor, len(self.text))
            case "ctrl+w" | "alt+backspace":
                self._remove(self._word_start(), self.cursor)
            case "tab":
                self.insert(" ")

    def _word_start(self) -> int:
        return self.text[: self.cursor].rstrip().rfind(" ") + 1

    def _word_end(self) -> int:
        return len(self.text) - len(re.sub(r"^ *[^ ]*", "", self.text[self.cursor :]))

    def _remove(self, start: int, stop: int) -> None:
        self.text, self.cursor = self.text[:start] + self.text[stop:], start
        self.overlong &= bool(self.text)


class Echo:
    """Keeps the terminal's last line equal to what is being typed, and sends as little as it can.

    A screen reader speaks whatever is sent, so a line is not written again for each key.
    """

    def __init__(self, columns: int) -> None:
        self.columns = columns
        self._left = self._right = ""  # what the terminal shows on each side of its cursor

    def show(self, left: str, right: str = "") -> str:
        old_left, old = self._left, self._left + self._right
        new = left + right
        if max(cell_len(old), cell_len(new)) >= self.columns:
            # A backspace cannot go up a row, so in a line that wraps the cursor stays at the end.
            sent = new[len(old_left) :] if new.startswith(old) else self.erase() + new
            self._left, self._right = new, ""
            return sent
        self._left, self._right = left, right
        same = next((n for n, (a, b) in enumerate(zip(old_left, left, strict=False)) if a != b), None)
        same = min(len(old_left), len(left)) if same is None else same
        while same and not (cell_len(old[same : same + 1] or " ") or new.startswith(old)):
            same -= 1  # a mark goes only with its letter
        back = "\b" * (cell_len(old_left) - cell_len(old_left[:same]))
        if new == old:
            return back + left[same:]
        blanks = " " * (cell_len(old) - cell_len(new))
        return back + new[same:] + blanks + "\b" * cell_len(right + blanks)

    def erase(self) -> str:
        width = cell_len(self._left + self._right)
        self.forget()
        if width >= self.columns:
            return "\r\n"
        return f"\r{' ' * width}\r" if width else ""

    def forget(self) -> None:
        """The terminal has moved on to a new line."""
        self._left = self._right = ""
