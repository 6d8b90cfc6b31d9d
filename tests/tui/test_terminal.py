import pytest

from engine.table.client_info import Preferences
from tui.arrival import Arrival
from tui.terminal import colours_of, look_for, needs_ascii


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
    ("zone", "day"),
    [("America/Los_Angeles", "14 Jan"), ("Asia/Calcutta", "15 Jan"), ("../passwd", "15 Jan"), ("", "15 Jan")],
)
def test_a_date_is_the_day_that_it_was_for_the_reader(zone, day):
    evening_in_los_angeles = 1799975880  # 17:18 there
    words = look_for(Arrival(env={"TZ": zone}), Preferences()).words
    assert words.date(evening_in_los_angeles) == f"{day} 2027"
