"""Text measured in terminal cells, where a character takes none, one or two."""

from functools import lru_cache

from rich.cells import get_character_cell_size

cell_size = get_character_cell_size


def width_of(text: str) -> int:
    return len(text) if text.isascii() else _measured(text)


@lru_cache(maxsize=4096)
def _measured(text: str) -> int:
    return sum(map(cell_size, text))


def head(text: str, width: int) -> str:
    """As much of the start of `text` as fits."""
    used = 0
    for index, char in enumerate(text):
        used += cell_size(char)
        if used > width:
            return text[:index]
    return text


def tail(text: str, width: int) -> str:
    return head(text[::-1], width)[::-1]


def cut(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return head(text, width - 1) + "…" if width > 0 else ""


def first_fit(width: int, *variants: str) -> str:
    """The first variant that fits, or else the last."""
    return next((text for text in variants if width_of(text) <= width), variants[-1])


@lru_cache(maxsize=4096)
def wrap(text: str, width: int, indent: int = 0) -> tuple[str, ...]:
    """Breaks at spaces, and inside a word only if it is wider than a line."""
    width = max(width, indent + 2)
    lines = []
    while width_of(text) > width:
        fitting = head(text, width)
        space = text.rfind(" ", indent + 1, len(fitting) + 1)
        end = space if space > 0 else len(fitting)
        lines.append(text[:end].rstrip(" "))
        text = " " * indent + text[end:].lstrip(" ")
    return (*lines, text) if text.strip() or not lines else tuple(lines)
