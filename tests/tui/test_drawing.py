import re

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.table.client_info import Preferences
from tests.tui.scenes import SCENES, staged
from tui.arrival import Arrival
from tui.draw import clusters
from tui.draw.canvas import Canvas
from tui.draw.cells import width_of, wrap
from tui.draw.diff import difference
from tui.draw.inks import Ink, palette
from tui.line import Line
from tui.terminal import colours_of, look_for, needs_ascii

TEXT = st.text("ab  界é\u0301●", max_size=14)
STROKES = st.lists(st.tuples(st.integers(0, 13), st.integers(0, 2), TEXT, st.sampled_from(Ink)), max_size=8)


def drawn(strokes):
    canvas = Canvas(12, 3)
    for stroke in strokes:
        canvas.put(*stroke)
    return canvas


def shown(*frames):
    screen = pyte.Screen(12, 3)
    pyte.Stream(screen).feed("\x1b[?7l" + "".join(frames))
    cells = [screen.buffer[y][x] for y in range(3) for x in range(12)]
    return [
        cell if cell.data.strip() else (cell.bg, cell.reverse, cell.underscore) for cell in cells if cell.data
    ]


@given(STROKES, STROKES, st.sampled_from(["truecolor", "256", "16", "none"]))
def test_a_difference_leaves_the_terminal_as_a_whole_frame_would(before, after, colours):
    old, new, pens = drawn(before), drawn(after), palette("dark", colours)
    assert {width_of(new.spelled(row)) for row in new.chars} == {12}
    assert shown(difference(None, old, pens), difference(old, new, pens)) == shown(
        difference(None, new, pens)
    )


def test_an_unchanged_frame_costs_nothing():
    strokes = [(1, 1, "abc", Ink.GOOD)]
    assert difference(drawn(strokes), drawn(strokes), palette("dark", "256")) == ""


@given(st.text("ab 界", max_size=60), st.integers(4, 20), st.sampled_from([0, 2]))
def test_wrapping_loses_nothing_and_fits(text, width, indent):
    lines = wrap(text, width, indent)
    assert max(map(width_of, lines)) <= width
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("name", SCENES)
def test_the_plainest_terminal_gets_only_ascii_and_no_colour(name):
    player = staged(name, (80, 24), "de", term="vt100")
    player.ui.client.set_preferences(Preferences(symbols="ascii"))
    frame = difference(None, player.canvas, player.ui.look.pens)
    assert frame.isascii()
    assert set(";".join(re.findall(r"\x1b\[([\d;]*)m", frame)).split(";")) <= {"0", "1", "4", "7"}


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("colours", ["truecolor", "256", "16"])
def test_no_ink_is_the_colour_of_its_background(theme, colours):
    for pen in palette(theme, colours):
        code, _, rest = pen.foreground.partition(";")
        assert f"{int(code) + 10};{rest}".rstrip(";") != pen.background


@pytest.mark.parametrize(
    ("term", "env", "colours", "is_ascii"),
    [
        ("xterm", {}, "16", False),
        ("xterm-256color", {"LANG": "de_DE.UTF-8"}, "256", False),
        ("xterm-256color", {"COLORTERM": "truecolor", "LANG": "C"}, "truecolor", True),
        ("xterm-256color", {"COLORTERM": "truecolor", "TERM_PROGRAM": "Apple_Terminal"}, "256", False),
        ("xterm-kitty", {"LANG": "C.utf8"}, "truecolor", False),
        ("xterm-kitty", {"NO_COLOR": "1", "LC_ALL": "fr_FR.ISO-8859-1", "LANG": "C.UTF-8"}, "none", True),
        ("vt100", {}, "none", True),
    ],
)
def test_the_client_alone_decides_colours_and_symbols(term, env, colours, is_ascii, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    arrival = Arrival(term=term, env=env)
    assert (colours_of(arrival), needs_ascii(arrival)) == (colours, is_ascii)


@pytest.mark.parametrize(
    ("env", "language"),
    [
        ({}, "en"),
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE", "LC_ALL": "fr_CA"}, "fr"),
        ({"LANG": "ja_JP"}, "en"),
    ],
)
def test_the_locale_picks_the_language(env, language):
    assert look_for(Arrival(env=env), Preferences()).words.language == language


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (["left", "x"], "one twxo"),
        (["ctrl+w"], "one "),
        (["home", "delete"], "ne two"),
        (["ctrl+u"], ""),
        ("123", "one two12"),
    ],
)
def test_a_line_can_be_edited(keys, text):
    line = Line(9, "one two")
    for key in keys:
        line.press(key)
    assert line.text == text


@pytest.mark.parametrize("text", ["สวัสดี", "e\u0301\u0323x", "界\u0301界"])
def test_marks_stay_with_their_letters(text):
    assert text in difference(None, drawn([(0, 0, text, Ink.TEXT)]), palette("dark", "none"))


def test_no_marked_letter_is_mistaken_for_another():
    consonants, vowels, tones = range(0xE01, 0xE2F), range(0xE34, 0xE3A), range(0xE48, 0xE4C)
    rows = ["".join(chr(c) + chr(v) + chr(t) for v in vowels for t in tones) for c in consonants]
    canvas = Canvas(len(vowels) * len(tones), len(rows))
    for y, row in enumerate(rows):
        canvas.put(0, y, row, Ink.TEXT)
    assert [canvas.spelled(row) for row in canvas.chars] == rows


def test_without_a_free_placeholder_a_letter_loses_its_marks_until_one_is_let_go(monkeypatch):
    monkeypatch.setattr(clusters, "_PRIVATE_USE", [0x10FFFE])
    spelling = {}
    only = clusters.placeholder("e\u0301", spelling)
    assert clusters.placeholder("a\u0323", {}) == "a"
    spelling.clear()
    assert clusters.placeholder("a\u0323", spelling) == only
    assert only.translate(spelling) == "a\u0323"
