import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tui.plain.line import Echo, LineEditor

EDITING = [
    "left",
    "right",
    "home",
    "end",
    "backspace",
    "delete",
    "alt+b",
    "alt+f",
    "ctrl+w",
    "ctrl+u",
    "ctrl+k",
]


def typed(*keys, limit=40):
    line = LineEditor(limit)
    for key in keys:
        line.press(key[1:-1]) if key.startswith("<") else line.insert(key)
    return line


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (["say no way", "<alt+b>", "good "], "say no good way"),
        (["say no way", "<home>", "<alt+f>", "<ctrl+right>", ","], "say no, way"),
        (["say no way", "<alt+backspace>", "<backspace>"], "say no"),
        (["say no way", "<ctrl+left>", "<ctrl+k>", "pe", "<left>", "<left>", "<backspace>"], "say nope"),
        (["l", "<alt+x>", "<f5>", "<escape>", "<up>", "ift"], "lift"),
        (["می", "\u200c", "خواهم"], "می\u200cخواهم"),
        (["say one\ntwo\x1b"], "say one two"),
    ],
)
def test_keys_edit_the_line(keys, text):
    assert typed(*keys).text == text


def test_a_line_that_lost_letters_is_marked_until_it_is_cleared():
    assert typed("x" * 41, "<backspace>").overlong
    assert not typed("x" * 41, "<ctrl+u>", "roll").overlong


def test_typing_at_the_end_sends_only_the_new_letter():
    echo = Echo(80)
    assert [echo.show(text) for text in ("> ", "> r", "> ro", "> ro", "> r")] == ["> ", "r", "o", "", "\b \b"]


@given(st.lists(st.sampled_from(["a", "bc", " ", "é", *(f"<{key}>" for key in EDITING)]), max_size=30))
def test_the_terminal_shows_the_line_with_the_cursor_in_its_place(keys):
    screen, echo = pyte.Screen(80, 2), Echo(80)
    for count in range(len(keys) + 1):
        line = typed(*keys[:count])
        left = "> " + line.text[: line.cursor]
        pyte.Stream(screen).feed(echo.show(left, line.text[line.cursor :]))
        assert (screen.display[0].rstrip(), screen.cursor.x) == (f"> {line.text}".rstrip(), cell_len(left))


@pytest.mark.parametrize(
    ("before", "after", "sent"),
    [("> 小林", "> 小", "\b\b  \b\b"), ("> e\u0301", "> e", "\be"), ("> e", "> e\u0301", "\u0301")],
)
def test_wide_and_marked_letters_are_erased_whole(before, after, sent):
    echo = Echo(80)
    echo.show(before)
    assert echo.show(after) == sent


def test_a_line_that_has_wrapped_is_written_again_below():
    echo = Echo(10)
    assert echo.show("> say hello") + echo.show("> say hello!") == "> say hello!"
    assert echo.show("> say hell") == "\r\n> say hell"
