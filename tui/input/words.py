"""Tells keys from chat, by what has been typed at the table without a pause."""

import re
from typing import Literal

from tui.actions import ACTIONS, BY_NAME, MOVES

# Without Shift, the row of digits on a French or Belgian keyboard gives the other characters.
DIE_DIGITS = {"1": "1&", "2": "2é", "3": '3"', "4": "4'", "5": "5(", "6": "6-§"}
OTHER_DIGITS = "7890è_çà"
DIGITS = "".join(DIE_DIGITS.values()) + OTHER_DIGITS

Reading = Literal["keys", "unsure", "chat"]

# These only show something, which is taken back if they turn out to begin a word.
_SHOWING = (
    "help",
    "options",
    "people",
    "preferences",
    "standings",
    "invite",
    "my_link",
    "recap",
    "react",
)
_HARMLESS = {BY_NAME[name].key for name in (*_SHOWING, "talk")}
_BOUND = {action.key for action in ACTIONS}
_MOVING = {action.key for action in (*MOVES, BY_NAME["call_true"], BY_NAME["call_lie"])} | set(DIGITS)

_DIGIT, _ROLL = f"[{re.escape(DIGITS)}]", "(?:r|b|p|rb|br)"
_BOT = f"(?:a{_DIGIT}?)"
_KEYS = re.compile(rf"{_DIGIT}+|r[0-9]|{_ROLL}{_DIGIT}{{2,}}")
_UNSURE = re.compile(rf".|qq|{_ROLL}{_DIGIT}?|{_BOT}+s?", re.DOTALL)
_BOTS = re.compile(rf"{_BOT}{{2,}}s|a[1-4]s?")

# `t` opens the chat line, so "thello" says "hello". In these words it is the first letter too. Neither timing
# nor spelling tells them apart: "tok" and "tyes" begin as "too" and "typisch" do.
_T_WORDS = frozenset(
    re.split(
        r"\s+",
        """take taking talk tell terrible test thank thanks thanx that thats the them then there these they
        think thinking this those though thought three thx time to today told tonight too totally tough tricky
        true truly trust truth try turn twice two ty
        tag tja toll top trau traue traurig traust trink trotzdem tschau tschuldigung tschüss tut typisch
        tais tant tiens tkt toi ton toujours tous tout toute très triche tricheur tricheuse trois trop tu""",
    )
)


def read(typed: str) -> Reading:
    """What is "unsure" may yet become a word, and is keys if nothing follows."""
    typed = typed.lower()
    if typed in _HARMLESS or _KEYS.fullmatch(typed):
        return "keys"
    return "unsure" if _UNSURE.fullmatch(typed) else "chat"


def read_at_enter(typed: str) -> Reading:
    typed = typed.lower()
    return "keys" if is_claim(typed) or typed in _BOUND or _BOTS.fullmatch(typed) else "chat"


def is_claim(typed: str) -> bool:
    """Whether an Enter after it is meant as a claim."""
    return bool(re.fullmatch(f"{_ROLL}?", typed.lower()) or _KEYS.fullmatch(typed.lower()))


def is_move(key: str) -> bool:
    """Takes a key as it is printed on a keyboard."""
    return key in _MOVING or key.lower() in _MOVING


def needs_its_t(word: str, after: str) -> bool:
    """Whether the t that opened the chat line belongs to `word`, which the character `after` has ended."""
    is_capitalised = word[:1] == "T" and word[1:].islower()
    return is_capitalised or word.lower() in _T_WORDS or (word + after).lower() == "t'"
