"""Each screen's text at each size. After a wanted change: `make snapshots`, then read the diff."""

import os
from pathlib import Path

import pytest

from tests.tui.scenes import SCENES, SIZES, staged

FOLDER = Path(__file__).parent / "snapshots"


@pytest.mark.parametrize("name", SCENES)
def test_a_screen_looks_as_it_did(name):
    frames = [f"=== {size[0]}x{size[1]}\n{staged(name, size, 'en').text}\n" for size in SIZES]
    path = FOLDER / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text("".join(frames), encoding="utf-8")
    assert "".join(frames) == path.read_text(encoding="utf-8")


def test_every_snapshot_has_a_scene():
    assert {path.stem for path in FOLDER.iterdir()} <= set(SCENES)
