"""What a client's terminal can show. Nothing is read from the host's environment, and nothing is asked."""

import re
from functools import lru_cache

from msgspec import Struct

from engine.table.client_info import Colours, Preferences
from tui.arrival import Arrival
from tui.text.language import Words, language_of, zone_of

SMALLEST = (40, 10)
LARGEST = (300, 100)  # a larger window is drawn at this size

_TRUECOLOR = re.compile(r"direct|truecolor|kitty|ghostty|alacritty|wezterm|^foot")
_MONOCHROME = re.compile(r"^vt\d+|-mono$|-m$")


class Look(Struct, frozen=True, cache_hash=True, gc=False):
    words: Words
    ascii_only: bool
    theme: str
    colours: Colours
    mouse: bool
    touch: bool


def look_for(arrival: Arrival, preferences: Preferences) -> Look:
    ascii_only = needs_ascii(arrival) if preferences.symbols == "auto" else preferences.symbols == "ascii"
    language = language_of(arrival.env) if preferences.language == "auto" else preferences.language
    colours = colours_of(arrival) if preferences.colours == "auto" else preferences.colours
    words = Words(language, ascii_only=ascii_only, zone=zone_of(arrival.env))
    mouse = preferences.mouse or arrival.browser
    return _shared(Look(words, ascii_only, preferences.theme, colours, mouse, arrival.touch))


@lru_cache(maxsize=256)
def _shared(look: Look) -> Look:
    """A look is in the key of every cached drawing, and one object compares faster than two equal ones."""
    return look


def colours_of(arrival: Arrival) -> Colours:
    term, env = arrival.term or "", arrival.env
    if env.get("NO_COLOR") or _MONOCHROME.search(term):
        return "none"
    claimed = env.get("COLORTERM") in ("truecolor", "24bit") or _TRUECOLOR.search(term)
    if claimed and env.get("TERM_PROGRAM") != "Apple_Terminal":
        return "truecolor"
    return "256" if "256" in term else "16"


def needs_ascii(arrival: Arrival) -> bool:
    """Only on evidence: many clients with Unicode send no locale at all."""
    env = arrival.env
    locale = (env.get("LC_ALL") or env.get("LC_CTYPE") or env.get("LANG", "")).lower()
    if "utf" in locale:
        return False
    return locale in ("c", "posix") or "." in locale or (arrival.term or "").startswith("vt")


def has_title(arrival: Arrival) -> bool:
    """The others print the sequence that sets one."""
    return not (arrival.term or "").startswith(("vt", "linux", "ansi", "cons"))


def usable_size(columns: int, rows: int) -> tuple[int, int]:
    """SSH allows any size, and sends 0 for unknown."""
    return min(columns or 80, LARGEST[0]), min(rows or 24, LARGEST[1])
