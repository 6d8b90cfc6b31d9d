"""A line being typed, for the screens' prompts and for plain mode."""

from engine.text import printable


class Line:
    __slots__ = ("cursor", "limit", "text")

    def __init__(self, limit: int, text: str = "") -> None:
        self.limit = limit
        self.text = text
        self.cursor = len(text)

    def insert(self, text: str) -> bool:
        """Says whether all of it fitted."""
        typed = printable(text)
        fitting = typed[: self.limit - len(self.text)]
        self.text = self.text[: self.cursor] + fitting + self.text[self.cursor :]
        self.cursor += len(fitting)
        return fitting == typed

    def press(self, key: str) -> bool:
        """Says whether the key, if it was a character, fitted."""
        if len(key) == 1:
            return self.insert(key)
        match key:
            case "left":
                self.cursor = max(0, self.cursor - 1)
            case "right":
                self.cursor = min(len(self.text), self.cursor + 1)
            case "home" | "ctrl+a":
                self.cursor = 0
            case "end" | "ctrl+e":
                self.cursor = len(self.text)
            case "backspace":
                self._remove(max(0, self.cursor - 1), self.cursor)
            case "delete":
                self._remove(self.cursor, self.cursor + 1)
            case "ctrl+u":
                self._remove(0, self.cursor)
            case "ctrl+w":
                self._remove(self.text[: self.cursor].rstrip().rfind(" ") + 1, self.cursor)
        return True

    def _remove(self, start: int, stop: int) -> None:
        self.text, self.cursor = self.text[:start] + self.text[stop:], start
