import pytest
from msgspec.structs import replace

from engine.table.commands import SetOptions


async def test_the_list_has_my_tables_first_then_listed_tables_and_no_others(stage):
    stage.client("cem").join("hideout")
    stage.client("ben").join("agora", settings={"listed": True})
    earlier = stage.client("ana")
    earlier.join("kitchen")
    earlier.close()
    text = (await stage.player("ana")).text
    assert text.index("kitchen") < text.index("agora")
    assert "hideout" not in text


async def test_the_cursor_stays_on_its_table_while_the_list_changes(stage):
    stage.client("ben").join("zoo", settings={"listed": True})
    ana = await stage.player("ana")
    await ana.type("↑↑↑")
    stage.client("cem").join("agora", settings={"listed": True})
    await stage.advance(1)
    assert "agora" in ana.text
    await ana.type("w")
    assert (ana.view.name, ana.view.you) == ("zoo", None)
    await ana.type("j")
    assert ana.view.you == "ana"


async def test_enter_picks_nothing_when_the_table_under_the_cursor_has_gone(stage):
    zoo = stage.client("ben").join("zoo", settings={"listed": True})
    stage.client("cem").join("agora", settings={"listed": True})
    ana = await stage.player("ana")
    assert "► zoo" in await ana.type("↑↑↑")
    zoo.do(SetOptions(settings={"listed": False}))
    await stage.advance(1)
    assert "Choose with the arrows" in await ana.type("\r")
    assert ana.client.handle is None


async def test_a_mistyped_table_name_opens_no_table(stage):
    ana = await stage.player("ana")
    assert "There is no table called kitchn." in await ana.type("jkitchn\r")
    assert not stage.lobby.tables


async def test_a_password_is_asked_until_it_is_right_and_not_again(stage):
    ana = await stage.player("ana", "kitchen")
    await ana.type("o↓↓↓↓\rsesame\r")
    await ana.until(lambda text: "Type a password" not in text)
    ben = await stage.player("ben")
    await ben.type("jKITCHEN\rwrong\r")
    await ben.until("not the table's password")
    assert "sesame" not in await ben.type("sesame")
    await ben.type("\r")
    await ben.until("ben sits down")
    ben.client.close()
    assert (await stage.player("ben", "kitchen")).view.you == "ben"


@pytest.mark.parametrize(("typed", "name"), [("zoe", "zoe"), ("Oma Gerda", "Oma_Gerda")])
async def test_the_invitation_asks_for_a_name_and_then_seats(stage, typed, name):
    stranger = await stage.player("", "kitchen", guest=True)
    await stranger.type(f"{typed}\r")
    assert stranger.view.you == name


async def test_whoever_gives_no_name_is_let_go(stage):
    stranger = await stage.player("", "kitchen", guest=True)
    await stranger.type("\x1b")
    await stranger.until("Thanks for playing")


async def test_a_wrong_code_is_explained_in_the_lobby(stage):
    await stage.table("ana", "ben")
    assert "That code opens no seat" in (await stage.player("ben", "kitchen", guest=True, code="WRONG")).text


async def test_a_guest_can_return_from_the_lobby_by_code(stage):
    _ana, ben = await stage.table("ana", "ben", guests=["ben"])
    code = ben.view.code
    ben.client.close()
    again = await stage.player("who", guest=True)
    await again.type(f"jkitchen+{code.lower()}\r")
    assert again.view.you == "ben"


async def test_preferences_stay_with_a_key_and_follow_a_new_name(stage):
    ana = await stage.player("ana")
    dark = ana.screen.buffer[20][0].bg
    await ana.type("m↓→\x1bn\b\b\bzoe\r")
    assert ana.client.info.name == "zoe"
    assert ana.screen.buffer[20][0].bg != dark
    assert stage.lobby.enter(ana.client.info).preferences.theme == "light"


async def test_the_language_can_be_switched_at_once(stage):
    ana = await stage.player("ana")
    assert "Sprache" in await ana.type("m→→")
    assert "Quick game" not in await ana.type("\x1b")


async def test_a_quick_game_is_running_after_two_keys(stage):
    ana = await stage.player("ana")
    await ana.send("p\r")
    assert (ana.view.phase, [seat.bot for seat in ana.view.seats]) == ("playing", [None, "normal", "normal"])


async def test_forget_me_asks_first(stage):
    ana, ben = await stage.table("ana", "ben", rules={"lives": 1})
    await stage.turn(ana, "66", "54")
    await ben.type("l")
    await stage.advance(5)
    assert "Games: 1" in await ana.type("qr↑\r\r")
    assert "You are forgotten" in await ana.type("\ry")
    assert "Games: 0" in await ana.type("r")


async def test_below_the_smallest_size_no_key_acts(stage):
    ana, ben = await stage.table("ana", "ben")
    await stage.turn(ana, "66", "54")
    assert "at least 40" in await ben.resize(39, 16)
    await ben.type("lq\r")
    assert "54" in await ben.resize(80, 24)
    assert ben.view.game.claim.value == "54"


async def test_the_look_follows_whatever_changes_the_preferences(stage):
    ana = await stage.player("ana")
    await ana.type("m→→\x1b")
    again = await stage.player(
        "", client=stage.lobby.enter(replace(ana.client.info, name="", connection="again"))
    )
    assert "Quick game" not in await again.type("ana\r")
    again.client.forget_me()
    assert "Quick game" in await again.type("↓")


async def test_the_hosts_message_shows_on_arrival_until_esc(stage):
    ana = await stage.player("ana", motd="[b]Fridays[/x] at eight")
    assert "[b]Fridays[/x] at eight" in ana.text
    assert "Fridays" not in await ana.type("\x1b")


async def test_the_hosts_message_goes_by_itself(stage, monkeypatch):
    monkeypatch.setattr("tui.app.ANNOUNCEMENT_SECONDS", 3600)
    ana = await stage.player("ana", "kitchen", motd="Fridays at eight")
    assert "Fridays" in ana.text
    monkeypatch.setattr("tui.app.ANNOUNCEMENT_SECONDS", 0.01)  # which may be over before it is drawn
    stage.lobby.announce("Fridays at nine")
    await ana.until(lambda text: "Fridays" not in text)


async def test_enter_starts_a_quick_game_from_any_row(stage):
    ana = await stage.player("ana")
    await ana.type("p↑←\r")
    assert {seat.bot for seat in ana.view.seats} == {None, "easy"}
