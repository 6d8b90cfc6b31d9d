"""Names and chat are cleaned here, once, as they enter the engine."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import count

from engine.refusal import Code, Refused

PLAYER_NAME_LENGTH = 16
TABLE_NAME_LENGTH = 24
CHAT_LENGTH = 200
MARKS_IN_A_ROW = 3

_LONGEST_SPELLING = TABLE_NAME_LENGTH * 8  # of a valid name, in any Unicode form
_NAME_PUNCTUATION = "-_."
_JOINERS = "\u200c\u200d"  # Persian spelling and joined emoji need them
# Letters and marks by category that draw nothing, so one name could pass for another.
_INVISIBLE = frozenset(
    map(
        chr,
        [
            *(0x034F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x3164, 0xFFA0),
            *range(0x180B, 0x1810),
            *range(0x2060, 0x2070),
            *range(0xFE00, 0xFE10),
            *range(0xFFF0, 0xFFF9),
            *range(0xE0000, 0xE1000),
        ],
    )
)
_AS_EMOJI = "\ufe0f"  # makes a red heart of the black one
# One character, or an emoji with the invisible ones that belong to it: a flag such as Scotland's, or a sign
# that is to be drawn in colour.
_UNIT = re.compile(
    f"\U0001f3f4[\U000e0061-\U000e007a]{{5}}\U000e007f|[#*0-9©®\u203c-\u3299\U0001f000-\U0001faff]{_AS_EMOJI}|.",
    re.DOTALL,
)


def fold(name: str) -> str:
    """The form in which names are compared: without case, width or composition."""
    # Cut first, because normalising a long run of marks takes quadratic time.
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name[:_LONGEST_SPELLING]).casefold())


def _joins_with(char: str) -> str | None:
    """What a joiner may tie `char` to: letters to letters, and emoji to emoji."""
    category = unicodedata.category(char)
    return "letter" if category[0] in "LM" else "emoji" if category in ("So", "Sk", "Sm", "Cn") else None


def _shows(char: str) -> bool:
    """What this Python has as unassigned (Cn) may be an emoji or a letter that is newer than it."""
    return unicodedata.category(char) not in ("Cc", "Cf", "Cs", "Co") and char not in _INVISIBLE


def _visible(text: str) -> Iterator[str]:
    marks, last, joiner = 0, " ", ""
    for unit in _UNIT.findall(text):
        char = unit[0]
        if char in _JOINERS:
            joiner = char
        elif char.isspace():
            marks, last, joiner = 0, " ", ""
            yield " "
        elif _shows(char):
            marks = marks + 1 if unicodedata.category(char)[0] == "M" else 0
            if marks <= MARKS_IN_A_ROW:
                if joiner and not marks and _joins_with(last) and _joins_with(last) == _joins_with(char):
                    yield joiner
                yield unit
                last = char
            joiner = ""


def printable(text: str) -> str:
    """`text` without anything that a terminal would obey rather than show."""
    return "".join(_visible(text))


def quoted(text: str, limit: int = 32) -> str:
    """Someone's input, made safe to repeat in a message."""
    return f"'{printable(text[:limit])}'"


def clean_chat(text: str) -> str:
    if len(text) > CHAT_LENGTH:
        raise Refused(Code.TOO_LONG, "A message can have {limit} characters at most.", limit=CHAT_LENGTH)
    cleaned = " ".join(printable(unicodedata.normalize("NFC", text)).split())[:CHAT_LENGTH].rstrip(_JOINERS)
    if not cleaned:
        raise Refused(Code.BAD_REQUEST, "There is nothing to say.")
    return cleaned


def _is_name_character(char: str) -> bool:
    category = unicodedata.category(char)
    return (category[0] in "LM" and char != _AS_EMOJI) or category == "Nd" or char in _NAME_PUNCTUATION


def tidy_name(text: str, limit: int = PLAYER_NAME_LENGTH) -> str:
    """The nearest valid name, or "" when nothing of `text` can be kept."""
    words = printable(text[:_LONGEST_SPELLING]).split()
    kept = "".join(filter(_is_name_character, "_".join(words)))
    name = printable(unicodedata.normalize("NFC", kept))
    while name and not name[0].isalnum():
        name = name[1:]
    return name[:limit]


def _checked_name(text: str, limit: int) -> str:
    name = unicodedata.normalize("NFC", text[:_LONGEST_SPELLING])
    if not name or tidy_name(name, limit) != name:
        raise Refused(
            Code.BAD_NAME,
            "A name has 1 to {limit} letters, digits, '-', '_' or '.', and starts with a letter or digit.",
            limit=limit,
        )
    return name


def player_name(text: str) -> str:
    return _checked_name(text, PLAYER_NAME_LENGTH)


def table_name(text: str) -> str:
    return _checked_name(text, TABLE_NAME_LENGTH)


def typed_name(text: str) -> str:
    """A player's name from a prompt, tidied as a login's is. It is refused if nothing is left."""
    return player_name(tidy_name(text))


def typed_table_name(text: str) -> str:
    return table_name(tidy_name(text, TABLE_NAME_LENGTH))


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, or else the first free one of wanted2, wanted3 and so on."""
    folded = {fold(name) for name in taken}
    numbers = count(2)
    name = wanted
    while fold(name) in folded:
        number = str(next(numbers))
        name = wanted[: PLAYER_NAME_LENGTH - len(number)] + number
    return name
