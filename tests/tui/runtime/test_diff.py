import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style

from tests.support.terminals import Emulator
from tui.runtime.colour import change
from tui.runtime.diff import Diff
from tui.runtime.lines import cropped, joined, line_of, overlaid, runs

WIDTH, HEIGHT = 16, 2
STYLES = [Style.parse(each) for each in ("red on blue", "bold green on blue", "reverse red on black", "none")]
SEGMENTS = st.builds(Segment, st.text("ab ─界é", max_size=7), st.sampled_from(STYLES), st.none())


def row(*segments, cut=0):
    """With a `cut`, the line has been put together from two widgets."""
    whole = line_of(Segment.adjust_line_length(list(segments), WIDTH, STYLES[0]), WIDTH)
    return overlaid(whole, cut, cropped(whole, cut, WIDTH))


ROWS = st.builds(
    lambda segments, cut: row(*segments, cut=cut), st.lists(SEGMENTS, max_size=5), st.integers(0, 9)
)
FRAMES = st.lists(ROWS, min_size=HEIGHT, max_size=HEIGHT)
PLAIN_SEGMENTS = st.builds(
    Segment, st.text("a  ─", min_size=1, max_size=4), st.sampled_from(STYLES), st.none()
)
PLAIN_ROWS = st.lists(PLAIN_SEGMENTS, max_size=8).map(lambda segments: row(*segments))
PLAIN_FRAMES = st.lists(PLAIN_ROWS, min_size=HEIGHT, max_size=HEIGHT)


def seen(*outputs):
    """Each cell as an eye would take it in."""
    terminal = Emulator((WIDTH, HEIGHT))
    terminal.output += ("\x1b[?7l" + "".join(outputs)).encode()
    return terminal.cells


@given(st.lists(FRAMES, min_size=2, max_size=4), st.sampled_from(["256", "16", "none"]), st.booleans())
def test_changes_leave_the_same_picture_as_a_whole_frame(frames, depth, ascii_only):
    diff = Diff(depth, ascii_only=ascii_only)
    changes = [diff.update(frame) for frame in frames]
    assert seen(*changes) == seen(Diff(depth, ascii_only=ascii_only).update(frames[-1]))
    assert not ascii_only or "".join(changes).isascii()


@given(st.lists(PLAIN_FRAMES, min_size=1, max_size=4))
def test_the_shortened_codes_give_the_picture_that_whole_codes_would(frames):
    diff = Diff("16", ascii_only=False)
    in_full = [
        f"\x1b[{y}H" + "".join(change(None, pen, "16", False)[0] + text for text, pen in runs(line))
        for y, line in enumerate(frames[-1], 1)
    ]
    assert seen(*map(diff.update, frames)) == seen(*in_full)


def test_only_what_changed_is_sent():
    diff = Diff("16", ascii_only=False)
    diff.update([row(Segment("ana claims 54", STYLES[0]))])
    assert diff.update([row(Segment("ana claims 54", STYLES[0]))]) == ""
    assert diff.update([row(Segment("ana claims 61", STYLES[0]))]) == "\x1b[1;12H61"


def test_a_letter_that_is_also_a_pen_stays_text():
    pen = row(Segment("x", STYLES[0]))[1]
    frame = [row(Segment(f"a {pen} b", STYLES[0])), row()]
    assert f"a {pen} b" in Diff("none", ascii_only=False).update(frame)


def test_a_few_unchanged_cells_are_written_again_and_more_are_jumped_over():
    diff = Diff("none", ascii_only=False)
    diff.update([row(Segment("1...1....1", STYLES[0]))])
    assert diff.update([row(Segment("2...2....2", STYLES[0]))]) == "\x1b[1H2...2\x1b[4C2"


def test_one_line_is_spelled_anew_for_each_depth():
    shared = [row(Segment("x", Style.parse("#ff0000 on #121212")))]
    codes = {
        depth: Diff(depth, ascii_only=False).update(shared) for depth in ("truecolor", "256", "16", "none")
    }
    assert "48;2;18;18;18" in codes["truecolor"]
    assert "48;5;233" in codes["256"]
    assert re.findall(r"\[([\d;]*)m", codes["16"]) == ["0;31;40", "44"]
    assert re.findall(r"\[([\d;]*)m", codes["none"]) == ["0"]


@pytest.mark.parametrize("name", ["प्रियंका", "👨‍👩‍👧", "می‌خواهم"])
def test_what_follows_letters_of_doubtful_width_is_placed_by_its_column(name):
    name = Segment(name, STYLES[0])
    text = Diff("none", ascii_only=False).update([row(name, Segment("  42", STYLES[1]))])
    blanked, _, after = text.partition(name.text)
    assert " " * WIDTH in re.sub(r"\x1b\[[\d;]*m", "", blanked)
    assert after.startswith(f"\x1b[1;{name.cell_length + 3}H")


def test_no_control_character_in_a_widget_reaches_the_terminal():
    text = Diff("none", ascii_only=False).update([row(Segment("a\x1b]0;b\x07\x9b\u202e", STYLES[0]))])
    assert "a]0;b" in text


def test_a_colour_of_the_256_keeps_its_number():
    assert "48;5;252" in Diff("256", ascii_only=False).update([row(Segment("x", Style(bgcolor="#d0d0d0")))])


def test_a_cut_emoji_does_not_move_the_next_widget():
    cut = Segment("\u200d❤❤a", STYLES[0])
    line = joined([line_of([cut], cut.cell_length), line_of([Segment(" 42", STYLES[1])], 3)])
    text = Diff("none", ascii_only=False).update([line])
    assert f"\x1b[1;{cut.cell_length + 2}H\x1b[1m42" in text
