"""Two dice, the values that they show, and the orders in which values rank."""

import re
import secrets
from collections.abc import Callable
from typing import Literal

from engine.refusal import Code, Refused
from engine.text import fold, quoted

Dice = tuple[int, int]  # the higher die first
Value = str  # such as "54"
Roller = Callable[[], Dice]
Ranking = Literal["standard", "reversed_doubles", "little_meyer"]

TOP: Value = "21"
_PLAIN = tuple(f"{high}{low}" for high in range(3, 7) for low in range(1, high))
DOUBLES = tuple(f"{face}{face}" for face in range(1, 7))

LADDERS: dict[Ranking, tuple[Value, ...]] = {
    "standard": (*_PLAIN, *DOUBLES, TOP),
    "reversed_doubles": (*_PLAIN, *reversed(DOUBLES), TOP),
    "little_meyer": (*_PLAIN[1:], *DOUBLES, "31", TOP),
}

_TOP_NAMES = ("mia", "maya", "meyer", "mäxchen", "maexchen", "kimito")
_TWO_FACES = re.compile(r"([1-6])[ ,-]*([1-6])")
_DOUBLE = re.compile(r"(?:double|pasch) *([1-6])|([1-6])(?:er)?[ -]*pasch")


def ordered(first: int, second: int) -> Dice:
    return max(first, second), min(first, second)


def roll_dice() -> Dice:
    first, second = divmod(secrets.randbelow(36), 6)
    return ordered(first + 1, second + 1)


def value_of(dice: Dice) -> Value:
    return f"{dice[0]}{dice[1]}"


def ways(value: Value) -> int:
    """How many of the 36 rolls show `value`."""
    return 1 if value in DOUBLES else 2


def parse_value(text: str) -> Value:
    """Reads a value as people write it: 54, 45, 5 4, double 3, Mia."""
    typed = fold(text.strip())
    if typed in _TOP_NAMES:
        return TOP
    if faces := _TWO_FACES.fullmatch(typed):
        return value_of(ordered(int(faces[1]), int(faces[2])))
    if double := _DOUBLE.fullmatch(typed):
        return (double[1] or double[2]) * 2
    raise Refused(Code.BAD_VALUE, "{text} is no value. Name two dice, such as 54.", text=quoted(text))
