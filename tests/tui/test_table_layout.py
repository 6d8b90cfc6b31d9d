"""Every moment of the table at every size: nothing is cut off, and what matters is there.

After a wanted change: `make snapshots`, then read the diff.
"""

import os
import re
from itertools import takewhile
from pathlib import Path
from unittest.mock import patch

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from tests.tui import catalogues
from tests.tui.table_scenes import DOZEN, SCENES, SIZES, staged
from tests.tui.test_translations import Pseudo
from tui import actions
from tui.art.picture import Picture
from tui.art.text import marked, naming
from tui.runtime import ValueWidget
from tui.text import reading
from tui.text.language import LANGUAGES

SNAPSHOTS = Path(__file__).parent / "snapshots"
PHONES = ((43, 34), (75, 19), (40, 16))


def overflows(player):
    """Draws each widget that shows once more, past the runtime's cache."""
    found, lines = [], Picture.lines
    with patch.object(Picture, "lines", lambda picture: found.extend(picture.overflows) or lines(picture)):
        for widget in player.app.screen.query(ValueWidget):
            if widget.region.area and widget in player.app.screen._compositor.visible_widgets:
                width, height = widget.size
                drawn = widget.draw(widget.value, width, height)
                assert [len(line) for line in drawn] == [2 * width] * height
                assert widget.region.bottom <= player.app.size.height
    return found


async def prefer(player, **changes):
    player.client.preferences = replace(player.client.preferences, **changes)
    player.app.request_frame()
    return await player.send("")


def words_in(text):
    return set(re.findall(r"\w+", text))


def missing(player):
    """What this player must be able to read just now, and cannot."""
    view, _ = player.view, player.conversation.look.words
    needed = words_in(" ".join(reading.costs(_, view.game))) if view.game else set()
    if view.my_turn and not player.app.screen.chatting and "..." not in player.text:
        vital = {"lift", "concede"} & set(view.game.choices.moves)
        needed |= {_(actions.BY_NAME[move].label).split()[0] for move in vital}
    if not view.finale:
        needed |= {seat.name[:1] for seat in view.seats}
    return [word for word in needed if word not in player.text]


@pytest.mark.parametrize("name", SCENES)
async def test_a_moment_looks_as_it_did_and_fits_in_every_language(name):
    frames, faults = [], {}
    async with staged(name) as player:
        for mouse, sizes in ((False, SIZES), (True, PHONES)):
            for size in sizes:
                await player.resize(*size)
                for language in reversed(LANGUAGES):
                    text = await prefer(player, language=language, mouse=mouse)
                    if found := overflows(player) + missing(player):
                        faults[size, mouse, language] = found
                if size in ((120, 36), (80, 24), (43, 34), (40, 10)):
                    frames.append(f"=== {size[0]}x{size[1]}\n{text}\n")
    assert not faults, "\n".join(map(str, faults.items()))
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text("".join(frames), encoding="utf-8")
    assert "".join(frames) == path.read_text(encoding="utf-8")


def test_every_snapshot_has_a_scene():
    assert {path.stem for path in SNAPSHOTS.glob("*.txt")} <= set(SCENES)


@pytest.mark.parametrize("name", ["waiting", "facing_21", "cup_rising", "maya_matched", "finale"])
async def test_the_plainest_terminal_gets_only_ascii_and_no_colour(name):
    async with staged(name, (120, 36), "de", "vt100", symbols="ascii") as player:
        await player.resize(80, 24)
        output = player.output.decode()
    assert output.isascii()
    assert "?" not in player.text.replace("? Hilfe", "").replace("?\n", "").replace("? ", "")
    assert set(";".join(re.findall(r"\x1b\[([\d;]*)m", output)).split(";")) <= {"0", "1", "4", "7"}


async def test_no_word_goes_round_the_catalogues():
    pseudo, latin = Pseudo(catalogues.extracted()), set()
    with patch("tui.text.language.catalogue", lambda _language: pseudo):
        for name in SCENES:
            async with staged(name, (120, 36)) as player:
                said = " ".join(message.text for message in player.view.chat)
                own = words_in(f"{said} {' '.join(DOZEN)} {player.view.me} eli fay Ada not falling for it")
                found = re.findall(r"[A-Za-z]{2,}", re.sub(r"ssh -p \S+ \S+|7K2M9QXW4B", "", player.text))
                latin |= {word for word in found if not any(word in each for each in own)}
    assert latin == {"kitchen", "Enter", "Esc", "Tab"}


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("term", ["xterm", "xterm-256color"])
@pytest.mark.parametrize("name", ["twelve_players", "facing_21", "finale_of_twelve"])
async def test_no_letter_has_the_colour_of_its_background(name, term, theme):
    async with staged(name, term=term, theme=theme) as player:
        cells = [
            cell for row in player.screen.buffer.values() for cell in row.values() if cell.data.isalnum()
        ]
    assert len(cells) > 200
    assert [cell.data for cell in cells if cell.fg == cell.bg] == []


async def test_each_of_twelve_players_has_one_colour_on_seat_and_log():
    async with staged("twelve_players", (200, 50)) as player:
        colours = {}
        for y, line in enumerate(player.text.splitlines()):
            for name in DOZEN:
                for found in re.finditer(rf"\b{re.escape(name[:4])}", line) if name.isascii() else ():
                    cell = player.screen.buffer[y][cell_len(line[: found.start()])]
                    colours.setdefault(name, set()).add(cell.fg)
    assert {len(used) for used in colours.values()} == {1}
    assert len(set.union(*colours.values())) == len(colours) == 10


@pytest.mark.parametrize("name", ["twelve_players", "caught_lying", "finale_of_twelve", "invited"])
async def test_odd_sizes_break_nothing(name):
    sizes = [
        (40, 100),
        (300, 10),
        (69, 32),
        (70, 24),
        (109, 60),
        (110, 34),
        (170, 40),
        (41, 15),
        (7, 3),
        (1, 1),
    ]
    async with staged(name, mouse=name != "invited") as player:
        for size in sizes:
            await player.resize(*size)
            overflows(player)
        assert "cem" in await player.resize(80, 24)


@pytest.mark.parametrize("width", [40, 11, 6, 3])
@pytest.mark.parametrize("name", ["Bo", "Bold est", "o"])
def test_a_name_is_coloured_by_its_place_and_not_by_its_letters(name, width):
    lines = naming(f"Boldest: {marked(name)}, so bold", 1, 2).lines(width, 1)
    runs = [run for line in lines for run in line]
    before = "".join(run.text for run in takewhile(lambda run: run.colour == 1, runs))
    assert before.replace(" ", "") == "Boldest:"
    assert "".join(run.text for run in runs if run.colour == 2).replace(" ", "") == name.replace(" ", "")
