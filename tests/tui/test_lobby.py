import pytest
from msgspec.structs import replace

from tests.support.stage import Player, Stage
from tui.ui import Ui


@pytest.fixture
def stage():
    return Stage()


def test_the_list_has_my_seats_first_then_listed_tables_and_no_others(stage):
    stage.client("cem").join("hideout")
    stage.client("ben").join("agora", settings={"listed": True})
    stage.player("ana", "kitchen").ui.client.close()
    text = stage.player("ana").text
    assert text.index("kitchen") < text.index("agora")
    assert "hideout" not in text


def test_the_cursor_stays_on_its_table_while_the_list_changes(stage):
    stage.client("ben").join("zoo", settings={"listed": True})
    ana = stage.player("ana").type("↑↑↑")
    stage.client("cem").join("agora", settings={"listed": True})
    assert ana.type("w").ui.table.name == "zoo"
    assert ana.ui.table.you is None
    assert ana.type("j").ui.table.you == "ana"


def test_a_mistyped_table_name_opens_no_table(stage):
    assert "There is no table called kitchn." in stage.player("ana").type("jkitchn\r").text
    assert not stage.lobby.tables


def test_a_password_is_asked_until_it_is_right_and_not_again(stage):
    stage.table("ana", "cem", settings={"password": "sesame"}, start=False)
    ben = stage.player("ben").type("jKITCHEN\rwrong\r")
    assert "not the table's password" in ben.text
    assert "sesame" not in ben.type("sesame").text
    assert ben.type("\r").ui.table.you == "ben"
    ben.ui.client.close()
    assert stage.player("ben", "kitchen").ui.table.you == "ben"


def test_the_invitation_asks_for_a_name_and_then_seats(stage):
    stranger = stage.player("", "kitchen", guest=True)
    assert stranger.type("zoe\r").ui.table.you == "zoe"


def test_a_wrong_code_is_explained_in_the_lobby(stage):
    stage.table("ana", "ben")
    assert "That code opens no seat" in stage.player("ben", "kitchen", guest=True, code="WRONG").text


def test_a_guest_can_return_from_the_lobby_by_code(stage):
    _ana, ben = stage.table("ana", "ben", guests=["ben"])
    code = ben.ui.handle.view.code
    ben.ui.client.close()
    assert stage.player("who", guest=True).type(f"jkitchen+{code.lower()}\r").ui.table.you == "ben"


def test_preferences_stay_with_a_key_and_follow_a_new_name(stage):
    ana = stage.player("ana").type("m↓→\x1bn\b\b\bzoe\r")
    assert ana.ui.client.info.name == "zoe"
    again = stage.lobby.enter(ana.ui.client.info)
    assert again.preferences.theme == "light"


def test_the_language_can_be_switched_at_once(stage):
    ana = stage.player("ana")
    english = ana.text
    assert ana.type("m→→\x1b").ui.look.words.language == "de"
    assert ana.text != english


def test_a_quick_game_is_running_after_two_keys(stage):
    view = stage.player("ana").type("p\r").ui.table
    assert (view.phase, [seat.bot for seat in view.seats]) == ("playing", [None, "normal", "normal"])


def test_the_guided_game_has_a_tip_at_every_step_and_ends_within_minutes(stage):
    ana, began = stage.player("ana").type("l"), stage.clock.now()
    while ana.ui.handle.view.phase == "playing":
        stage.settle(ana)
        assert ana.text.splitlines()[17][41:].strip() or "lifts the cup..." in ana.text
        game = ana.ui.table.game
        if game.turn == "ana":
            ana.type(
                "\r"
                if game.rolled
                else "l"
                if game.claim and game.rules.rolls_above(game.claim.value) < 12
                else "r"
            )
    assert stage.clock.now() - began < 120


def test_forget_me_asks_first(stage):
    ana, ben = stage.table("ana", "ben", rules={"lives": 1})
    stage.turn(ana, "66", "54")
    ben.type("l")
    assert "Games: 1" in ana.type("qr↑\r\r").text
    assert "Games: 0" in ana.type("\ryr").text


def test_below_the_smallest_size_there_is_a_note_and_keys_still_work(stage):
    ana = stage.player("ana")
    ana.size = (39, 16)
    assert "at least 40" in ana.text
    assert ana.type("q").ui.farewell


def test_the_look_follows_whatever_changes_the_preferences(stage):
    person = stage.player("ana").type("m→→\x1b").ui.client.info
    ui = Ui(stage.lobby.enter(replace(person, name="", connection="again")), stage.arrival())
    ui.begin()
    assert Player(ui, stage.size).type("ana\r").ui.look.words.language == "de"
    ui.client.forget_me()
    assert ui.look.words.language == "en"
