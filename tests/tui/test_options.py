"""The options' two pages, and the choice of a length."""

import pytest

from engine.game.rules import PRESETS
from tests.tui.plain_stage import Stage as PlainStage
from tui.text.rulebook import RULES
from tui.text.settings import SETTINGS


def rows(player):
    return [item.id for item in player.app.screen.items()]


async def test_the_first_page_is_short_and_both_pages_together_have_everything(stage):
    ana = await stage.player("ana", "kitchen")
    await ana.type("a\x1bo")
    assert len(rows(ana)) <= 7
    await ana.type("→↓↓→→")  # Maya has glasses, and a shown 21 hits somebody
    first = rows(ana)
    await ana.type("↑↑↑\r")
    assert not set(first) & set(rows(ana))
    assert {*first, *rows(ana)} >= {*RULES, *SETTINGS}


async def test_what_does_not_apply_is_hidden(stage):
    ana = await stage.player("ana", "kitchen", address=None)
    await ana.type("o")
    first = rows(ana)
    await ana.type("↑\r")
    assert not {*first, *rows(ana)} & {"glasses", "top_hits", "bot_seconds", "listed", "password"}


async def test_a_short_game_stays_short_when_the_game_changes(stage):
    ana, ben = await stage.table("ana", "ben", start=False)
    assert "Mia, 6 lives. About 6 minutes for 2 players." in ben.text
    assert "short game, 3 min" in await ana.type("o↓→")
    assert "Mia, 3 lives. About 3 minutes for 2 players." in ben.text
    await ana.type("↑→")
    assert ana.view.rules == PRESETS["maya"].changed({"glasses": 1})
    await ana.type("↓→")
    assert ana.view.rules == PRESETS["maya"]


@pytest.mark.parametrize(("keys", "lives"), [("o\r", 6), ("o\t\r", 3), ("o\t\t\r", 6), ("p↓↓→\r", 3)])
async def test_the_lobby_offers_a_short_game(stage, keys, lives):
    ana = await stage.player("ana")
    assert " min" in await ana.type(keys[:-1])
    await ana.type("\r")
    assert ana.view.rules.lives == lives


def test_plain_mode_offers_a_short_game():
    ana = PlainStage().player("ana", "kitchen")
    assert "length = full: Everyone starts with 6 lives. About 10 minutes for 4 players." in ana("options")
    assert "Allowed for length: full, short." in ana("set length 3")
    ana("set length short")
    assert "Mia, 3 lives." in ana("status")
    ana("leave")
    assert "Maya, 1 glass of 6 sips." in ana("quick short maya")
