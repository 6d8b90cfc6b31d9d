import asyncio
import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events
from textual._xterm_parser import XTermParser

from tui.runtime.keyboard import PASTE_KEPT, Keyboard

PAUSE = object()


def typed(*packets):
    """The events' names, once nothing more is coming."""

    async def feed():
        seen = []
        keyboard = Keyboard(seen.append)
        for packet in packets:
            keyboard.give_up() if packet is PAUSE else keyboard.feed(packet)
        keyboard.give_up()
        keyboard.close()
        return seen

    return [_name(event) for event in asyncio.run(feed())]


def _name(event):
    if isinstance(event, events.Key):
        return event.key
    return f"paste {event.text}" if isinstance(event, events.Paste) else type(event).__name__


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        (b"r5\r", ["r", "5", "enter"]),
        (b"\r\n\r\0\n", ["enter", "enter", "enter"]),
        (b"\x1b[A\x1bOD\x1b[5~\x7f\x08", ["up", "left", "pageup", "backspace", "backspace"]),
        (b"\x1b", ["escape"]),
        (b"\x1b\x1b", ["escape", "escape"]),
        (b"\x1bb\x1bl\x1b\r\x1b\x7f", ["alt+b", "alt+l", "alt+enter", "alt+backspace"]),
        (b"\x1b\x1b[C", ["alt+right"]),
        (b"\x1b\x03", ["escape", "ctrl+c"]),
        (b"?", ["question_mark"]),
        ("\u200c\u202f".encode(), ["joiner", "space"]),
        ("\U0001faff".encode(), ["joiner"]),
        ("é界".encode(), ["é", "界"]),
        (b"\xff\xc3a", ["a"]),
        (b"\x1b[<0;3;4M", ["MouseDown"]),
        (b"\x1b[200~r\r\x1b[A\x1b[201~l", ["paste r\r\x1b[A", "l"]),
        (b"\x1b[200~never ends\x03", ["paste never ends", "ctrl+c"]),
        (b"\x1b[200~never ends", ["paste never ends"]),
    ],
)
def test_keys_come_out_the_same_however_the_bytes_are_split(data, keys):
    assert typed(data) == typed(*(bytes([byte]) for byte in data)) == keys


@pytest.mark.parametrize(
    "odd",
    [
        b"\x1b[108u",
        b"\x1bOq",
        b"\x1b]52;c;" + b"blr" * 500 + b"\x07",
        b"\x1bP" + b"lift" * 500 + b"\x1b\\",
        b"\x1b[97:65u",
        b"\x1b[1114112u",
        b"\x1b[55296u",
        b"\x1b[48;24;80;0;0t",
        b"\x1b[48;9999;9999;1;1t",
        b"\x1b[?25l",
        b"\x1b[?1;2c",
        b"\x1b[12;40R",
        b"\x1b]11;rgb:1111/2222/3333\x07",
        b"\x1b[" + b"1;" * 500 + b"l",
    ],
)
def test_an_odd_sequence_types_nothing_and_breaks_nothing(odd):
    assert typed(odd, b"\x1b[<0;3;4Mr") == ["MouseDown", "r"]
    assert typed(*(bytes([byte]) for byte in odd), b"r") == ["r"]


@pytest.mark.parametrize("rest", [b"[B", b"OB"])
def test_the_late_rest_of_an_arrow_is_the_arrow(rest):
    assert typed(b"\x1b", PAUSE, rest) == ["escape", "down"]


def test_a_letter_some_time_after_esc_is_a_letter():
    assert typed(b"\x1b", PAUSE, b"b") == ["escape", "b"]


def test_a_paste_is_cut():
    assert typed(b"\x1b[200~", *[b"x" * 1000] * 100, b"\x1b[201~") == ["paste " + "x" * PASTE_KEPT]


PIECES = st.binary(max_size=6) | st.sampled_from(
    [
        b"\x1b",
        b"\x1b[",
        b"\x1bO",
        b"\x1b]",
        b"[200~",
        b"[201~",
        b"<",
        b";",
        b":",
        b"99999",
        b"48",
        b"u",
        b"M",
        b"t",
        b"~",
    ]
)


@given(st.lists(PIECES, max_size=30))
def test_after_any_bytes_ctrl_c_still_gets_through(pieces):
    assert typed(*pieces, b"\x03")[-1] == "ctrl+c"


def test_no_parser_outlives_its_key():
    assert typed(b"\x1b[27u") == ["escape"]
    gc.collect()
    assert not [each for each in gc.get_objects() if isinstance(each, XTermParser)]
