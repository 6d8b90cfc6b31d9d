"""The buttons, the field and the chat that the app sends to the page, read from the socket."""

import re

import pytest

from tests.support.dice import ScriptedDice
from tests.support.servers import new_key
from tests.support.waiting import eventually
from tui import actions

PHONE = {"size": (43, 28), "touch": True}


@pytest.fixture
async def duel(start_web, web):
    """ana has a phone, and faces 42 from ben, who is a program."""
    server = await start_web(dice=ScriptedDice())
    ben = await server.api("ben", key=new_key())
    await ben.ask("join", table="kitchen", rules={"preset": "maexchen"}, settings={"first": "ben"})
    ana = await web.enter(server, name="ana", table="kitchen", **PHONE)
    await ana.until("ana sits down")
    await ben.ask("start")
    server.dice.load("31", "54")
    await ben.move("roll")
    await ben.move("claim", "42")
    await ana.button("believe")
    return server, ana, ben


async def settled(page):
    """Waits until the app has dealt with all that was sent before."""
    page.messages.pop("answer", None)
    page.send("line", {"field": "chat", "text": "\u200b"})
    await eventually(lambda: "answer" in page.messages)


async def test_every_action_that_is_on_offer_has_a_button(duel):
    server, ana, _ = duel
    [view] = [client.handle.view for client in server.host.lobby.clients if client.info.name == "ana"]
    names = {button["name"] for button in ana.buttons().values() if "id" in button}
    on_offer = {action.name for action in actions.offered(view) if action.key}
    assert on_offer - names == {"talk", "react", "chat", "more"}


async def test_the_moves_and_the_values_keep_their_places(duel):
    _, ana, ben = duel
    assert [*ana.buttons("moves")] == ["believe", "lift", "roll blind", "pass", "give up"]
    await ana.press("lift")
    await ana.until("ben loses")
    await ben.sync()
    await ben.move("roll")
    await ben.move("claim", "21")
    await eventually(lambda: "id" in ana.buttons().get("give up", ()))
    moves = ana.buttons("moves")
    assert [*moves] == ["roll", "lift", "roll blind", "pass", "give up"]
    assert ["id" in move for move in moves.values()] == [False, True, False, False, True]


async def test_a_press_counts_only_for_what_was_shown(duel):
    server, ana, _ = duel
    table = server.host.lobby.find("kitchen")
    believe, blind = [ana.buttons()[label]["id"] for label in ("believe", "roll blind")]
    step = table.step
    for press in (believe, believe, blind, "lift", ""):
        ana.send("press", press)
    truth = (await ana.button("claim 54"))["id"]
    values = ana.buttons("values")
    assert len(values) == 21
    assert [label for label, value in values.items() if "id" not in value] == ["31", "32", "41", "42"]
    await ana.press("66")
    ana.send("press", truth)
    await settled(ana)
    assert table.step == step + 1
    await ana.press("claim 66 (a bluff)")
    await ana.until("ana claims 66")


async def test_a_second_press_on_close_does_not_close_the_dialog_below(duel):
    _, ana, _ = duel
    await ana.press("preferences")
    await ana.until("My preferences")
    ana.type("\x1b[F\r")
    await eventually(lambda: ana.controls["depth"] == 3)
    for _ in range(2):
        ana.send("press", ana.controls["back"])
    await settled(ana)
    await eventually(lambda: ana.controls["depth"] == 2)


async def test_hidden_dice_are_not_marked_among_the_values(duel):
    _, ana, _ = duel
    await ana.press("believe")
    assert (await ana.button("54"))["style"] == "picked truth"
    await ana.press("hide")
    await ana.button("claim 43")
    assert "style" not in ana.buttons()["54"]


async def test_chat_is_sent_once_and_stays_off_the_canvas(duel):
    _, ana, ben = duel
    await ben.ask("chat", text="first 🩷")
    await ana.said("first 🩷")
    ana.send("line", {"field": "chat", "text": "second"})
    await ana.said("second")
    assert [line["text"] for line in ana.messages["chat"]["lines"]] == ["second"]
    assert ([line["by"] for line in ana.chat], ana.messages["answer"]) == (["ben", "ana"], {"accepted": True})
    assert "first" not in ana.text
    ana.send("line", {"field": "chat", "text": "x" * 201})
    await ana.until("200 characters")
    assert ana.messages["answer"] == {"accepted": False}


async def test_a_line_goes_only_to_the_question_that_it_answers(server, web):
    page = await web.enter(server, **PHONE)
    field = await eventually(lambda: page.controls.get("field"))
    for line in ({"field": "Password", "text": "sesame"}, {"field": field["id"], "text": "Zoé\x1b"}):
        page.send("line", line)
    await page.place(name="Zoé")
    await page.press("name")
    await eventually(lambda: (page.controls["field"] or {}).get("text") == "Zoé")


async def test_no_dialog_names_a_key_on_a_touch_screen(duel):
    _, ana, _ = duel
    ana.resize(60, 100)
    await ana.until(lambda text: len(text.rstrip().splitlines()) > 90)
    screens = [ana.text]
    for label in ("help", "options", "players", "standings", "preferences", "invite", "coach"):
        await ana.press(label)
        await ana.button("close")
        await settled(ana)
        screens.append(ana.text)
        await ana.press("close")
        await ana.button("believe")
    assert re.findall(r"\b(?:Enter|Esc|Tab|PgUp|Ctrl|[Pp]ress)\b.*", "\n".join(screens)) == []


async def test_dates_are_in_the_browsers_time_zone(server, web):
    await server.api("ana", key=new_key())
    [ana] = server.host.lobby.clients
    days = set()
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # 25 hours apart
        page = await web.enter(server, plain=True, zone=zone, device=ana.device_code().code)
        await page.place()
        page.type("devices\n")
        days.add(re.search(r"since (\d+)", await page.until("since"))[1])
    assert len(days) == 2


async def test_a_listed_table_can_be_watched_by_touch(server, web):
    await (await server.api("ben")).ask("join", table="kitchen", settings={"listed": True})
    page = await web.enter(server, name="ana", **PHONE)
    await page.press("watch kitchen")
    await page.until("ana is watching")
