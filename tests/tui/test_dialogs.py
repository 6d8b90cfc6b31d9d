import pytest

from engine.game.rules import PRESETS
from engine.table.commands import AskStandings, RemoveMember, ResetStandings
from tui.arrival import PublicAddress
from tui.controls.menu import stepped


async def lose_a_game(stage, **options):
    """ben lifts a true claim, and loses his only life."""
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1}, **options)
    await stage.turn(ana, "66", "54")
    await ben.type("l")
    await stage.advance(5)
    return ana, ben


@pytest.mark.parametrize("keys", ["wow\r", "o\r", "o→", "o\r\r"])
async def test_house_rules_are_not_lost_without_a_question(stage, keys):
    ana, _ben = await stage.table("ana", "ben", rules={"lives": 4}, start=False)
    await ana.type(keys)
    assert (ana.view.rules.preset, ana.view.rules.lives) == ("mia", 4)


async def test_the_game_can_be_changed_after_that_question(stage):
    ana, _ben = await stage.table("ana", "ben", rules={"lives": 4}, start=False)
    await ana.type("o→y")
    assert ana.view.rules == PRESETS["maya"]


@pytest.mark.parametrize(
    ("now", "step", "then"), [(100, 1, 120), (100, -1, 90), (90, 1, 120), (900, -1, 120)]
)
def test_a_number_steps_to_its_neighbour(now, step, then):
    assert stepped((0, 90, 120), now, step) == then


async def test_right_on_a_turn_clock_of_100_goes_up(stage):
    ana, _ben = await stage.table("ana", "ben", settings={"turn_seconds": 100}, start=False)
    await ana.type("o↓↓↓↓↓→")
    assert ana.view.settings.turn_seconds == 120


async def test_a_list_that_changes_under_the_cursor_never_picks_for_me(stage):
    ana, ben = await stage.table("ana", "ben", guests=["ben"])
    code = ben.view.code
    ben.client.close()
    await stage.player("cem", "kitchen")
    assert "► Give the seat to cem" in await ana.type("k↓\r↓")
    await stage.player("ben", "kitchen", guest=True, code=code)
    assert "The list has changed" in await ana.type("\r")
    assert [seat.name for seat in ana.view.seats] == ["ana", "ben"]


async def test_removing_someone_asks(stage):
    ana, ben = await stage.table("ana", "ben", start=False)
    assert "Remove ben from the table?" in await ana.type("k↓\r↑\r")
    await ana.type("\r")
    assert ben.client.handle
    await ana.type("\ry")
    assert "You were removed from kitchen" in ben.text


async def test_a_removed_guest_is_not_told_that_the_seat_is_kept(stage):
    ana, ben = await lose_a_game(stage, guests=["ben"])
    await ana.type("k↓\r↑↑\ry")
    assert "You were removed from kitchen" in ben.text
    assert "Your seat is kept" not in ben.text


async def test_only_what_the_table_would_allow_is_offered_about_a_person(stage):
    ana, ben = await lose_a_game(stage)
    cem = await stage.player("cem", "kitchen")
    members = await ana.type("wk")
    assert ("Pass the table to ben" in members, "Pass the table to cem" in members) == (True, False)
    assert ("Remove ben" in members, "Remove cem" in members) == (True, False)
    ana.client.close()
    ben.client.close()
    await stage.advance(61)
    assert cem.view.owner == "cem"
    about_ana = await cem.type("k\r")
    assert ("Mute" in about_ana, "Remove" in about_ana) == (True, False)


async def test_a_member_is_shown_how_to_end_a_game_of_strangers(stage):
    for player in await lose_a_game(stage):
        await player.type("q")
    sam = await stage.player("sam", "kitchen")
    await sam.type("as")
    ana = await stage.player("ana", "kitchen")
    assert "You can end this game" in ana.text and "e end the game" in ana.text


async def test_a_player_who_can_do_nothing_about_somebody_is_told_so(stage):
    ana, ben = await stage.table("ana", "ben", start=False)
    await ana.type("a")
    assert "nothing that you can change for ben" in await ben.type("k↓\r")
    assert "nothing that you can change for Ada" in await ben.type("↓\r")
    assert "easy bot" in await ana.type("k↓↓\r")


async def test_a_dialog_says_when_my_turn_comes_and_the_table_goes_on_around_it(stage):
    ana, ben = await stage.table("ana", "ben")
    before = await ben.type("m")
    assert "Your turn" not in before
    await stage.turn(ana, "66", "54")
    assert "Your turn!" in ben.text
    assert "ana claims 54" in await ben.type("\x1b")


async def test_text_typed_into_a_list_goes_nowhere(stage):
    ana, ben = await stage.table("ana", "ben")
    await stage.turn(ana, "66", "54")
    await ben.type("m")
    assert "Press Esc to close this first" in await ben.send("hello there\r\r")
    assert ben.client.preferences.language == "auto"


async def test_a_paste_that_is_too_long_keeps_what_fits_and_says_so(stage):
    ana = await stage.player("ana")
    text = await ana.send("o\x1b[200~one\ntwo" + "x" * 30 + "\x1b[201~")
    assert "one two" + "x" * 17 in text
    assert "The limit is 24 characters" in text


async def test_alt_b_goes_back_a_word(stage):
    ana = await stage.player("ana")
    await ana.type("o")
    assert "no Xway" in await ana.send("no way\x1bbX")


async def test_standings_show_tonight_all_time_and_past_evenings(stage):
    ana, _ben = await lose_a_game(stage)
    rows = [line.split() for line in (await ana.type("w")).splitlines()]
    assert any(row[-9:-4] == ["►", "ana", "1", "1", "0"] for row in rows)
    assert "kitchen: All time" in await ana.type("\t")
    assert "Past evenings" in await ana.type("e")
    assert " ben " in await ana.type("\r")


async def test_the_founder_is_asked_before_the_standings_are_reset(stage):
    ana, ben = await lose_a_game(stage)
    assert "Members" not in await ben.type("wk")
    await ana.type("wk↑↑\r\r")
    assert ana.client.handle.do(AskStandings()).rows[0].total.games == 1
    await ana.type("\ry")
    assert {row.total.games for row in ana.client.handle.do(AskStandings()).rows} <= {0}


async def test_the_founder_can_delete_the_table(stage):
    ana, ben = await lose_a_game(stage)
    await ana.type("wk↑\ry")
    assert stage.lobby.find("kitchen") is None
    assert "Lobby" in ben.text


async def test_the_leaderboard_and_a_past_recap_open_from_the_lobby(stage):
    ana, _ben = await lose_a_game(stage)
    assert "► ana" in await ana.type("qb")
    assert "Recap" in await ana.type("\x1br↓\r")


async def test_a_very_long_recap_has_pages_that_leave_nothing_out(stage, monkeypatch):
    monkeypatch.setattr("tui.dialogs.recap.TURNS_ON_A_PAGE", 2)
    monkeypatch.setattr("tui.dialogs.recap.TURNS_IN_A_PARAGRAPH", 2)
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    for player, claim in ((ana, "41"), (ben, "42"), (ana, "43")):
        await stage.turn(player, "31", claim)
    await ben.type("l")
    first, second = await ben.type("v←"), await ben.type("→→")
    words = ("page 1 of 2", "ana said 41", "bluffed 42", "page 2 of 2", "bluffed 43", "lifted and found")
    assert [word in first for word in words] == [True] * 3 + [False] * 3
    assert [word in second for word in words] == [False] * 3 + [True] * 3
    assert await ben.type("←") == first


async def test_a_code_makes_another_device_the_same_player_in_mid_game(stage):
    ana, _ben = await stage.table("ana", "ben")
    phone = await stage.player("phone")
    code = ana.client.device_code().code
    await phone.type(f"m↑\r↓\r{code}\r")
    assert phone.view.you == "ana"
    await ana.until("another terminal")


async def test_a_devices_code_fits_a_usual_window_as_a_qr_code(stage):
    ana = await stage.player("ana", address=PublicAddress("dice.example", 22, "https://dice.example"))
    text = await ana.type("m↑\r\r")
    assert "A larger window" not in text
    assert sum("▄" in line for line in text.splitlines()) > 14


async def test_with_the_mouse_on_a_list_and_the_footer_take_clicks(stage):
    ana = await stage.player("ana")
    await ana.click("Quick game")
    assert "Level" not in ana.text
    ana.client.set_preferences(type(ana.client.preferences)(mouse=True))
    await ana.type("↓")
    assert "Level" in await ana.click("Quick game")
    assert "Level" not in await ana.click("close")


async def test_open_standings_follow_a_reset(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "43", "54")
    await ben.type("l")

    def figures():
        return next(line for line in ben.text.splitlines() if "► ben" in line).split("│")[1].split()[2:]

    await ben.type("w")
    assert figures()[:2] == ["1", "1"]
    ana.client.handle.do(ResetStandings())
    await stage.settle()
    assert figures()[:2] == ["0", "0"]


async def test_open_evenings_and_members_follow_the_table(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "43", "54")
    await ben.type("l")
    assert "1 game" in await ben.type("we")
    ana.client.handle.do(ResetStandings())
    assert "Remove ben" in await ana.type("wk")
    assert "1 game" not in ben.text
    ana.client.handle.do(RemoveMember("ben"))
    await stage.settle()
    assert "Remove ben" not in ana.text


async def test_the_coach_takes_back_its_advice_when_the_turn_has_gone(stage):
    ana, _ben = await stage.table("ana", "ben", settings={"turn_seconds": 10})
    await ana.type("rc")
    advice = ana.app.screen.paragraphs()[0].text
    assert advice in ana.text
    await stage.advance(11)
    assert "Coach" in ana.text
    assert advice not in ana.text
