"""Every screen, each as a function from a Stage to the player who sees it.

`python -m tests.tui.scenes FOLDER` draws them all as pictures.
"""

import sys
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from tests.support.pictures import picture, sheet
from tests.support.stage import Stage
from tui.text.language import LANGUAGES

SIZES = ((40, 16), (80, 24), (140, 45))
LOCALES = {language: f"{language}.UTF-8" for language in LANGUAGES}
DOZEN = (
    "ana",
    "ben",
    "cem",
    "dora",
    "Maximiliane-Luis",
    "小林さくら",
    "gus",
    "hedy",
    "ivo",
    "juno",
    "kai",
    "léa",
)
SCENES = {}


def scene(build):
    SCENES[build.__name__] = build
    return build


def staged(name, size, language, **details):
    stage = Stage(size, {"LANG": LOCALES[language]}, **details)
    with (
        patch("engine.table.credentials.new_code", lambda: "7K2M9QXW4B"),
        patch("engine.lobby.client.new_table_name", lambda: "bakotu-rimena"),
        patch("tui.table.animation.Animation.affordable", lambda _: True),
    ):
        return SCENES[name](stage)


def _mid_game(stage, **options):
    """The second round, with cem to move."""
    ana, ben, cem, dora = players = stage.table("ana", "ben", "cem", "dora", guests=["cem"], **options)
    for roller, lifter in ((ana, ben), (ben, cem), (cem, dora)):
        stage.turn(roller, "41", "63")
        lifter.type("l")
    dora.type("tnever again\r")
    stage.turn(dora, "32", "43")
    stage.turn(ana, "53", "53")
    stage.turn(ben, "31", "62")
    ana.type("tben cannot keep a straight face\r")
    stage.settle(*players)
    return players


def _finished(stage):
    ana, ben, cem = stage.table("ana", "ben", "cem", rules={"lives": 2})
    stage.turn(ana, "32", "41")
    stage.turn(ben, "54", "54")
    stage.turn(cem, "21", "21")
    ana.type("l")
    stage.settle(ana, ben, cem)
    return ana, ben, cem


@scene
def lobby(stage):
    stage.table("ana", "ben")[0].ui.client.close()
    stage.client("cem").join("friday", rules={"preset": "maexchen"}, settings={"listed": True})
    stage.client("dora").join("garden", rules={"preset": "maya"}, settings={"listed": True, "password": "x"})
    return stage.player("ana")


@scene
def name_question(stage):
    return stage.player("", "kitchen", guest=True).type("an a\r")


@scene
def password_question(stage):
    stage.table("ana", settings={"password": "sesame"}, start=False)
    return stage.player("ben", "kitchen").type("sesa")


@scene
def new_table(stage):
    return stage.player("ana").type("o")


@scene
def join_by_name(stage):
    return stage.player("ana").type("jkitchen")


@scene
def quick_game(stage):
    return stage.player("ana").type("p")


@scene
def preferences(stage):
    return stage.player("ana").type("m")


@scene
def guided_game(stage):
    stage.dice.load("52")
    ana = stage.player("ana").type("lr")
    stage.settle(ana)
    return ana


@scene
def waiting(stage):
    return stage.table("ana", "ben", guests=["ana"], settings={"first": None}, start=False)[0].type("a")


@scene
def waiting_with_house_rules(stage):
    rules = {"preset": "maya", "pass_on": True, "direction": "counterclockwise"}
    return stage.table(*DOZEN[:5], rules=rules, settings={"turn_seconds": 30}, start=False)[1]


@scene
def options(stage):
    return stage.table("ana", "ben", start=False)[0].type("o↑↑↑↑↑")


@scene
def people(stage):
    ana = stage.table("ana", "ben", start=False)[0].type("a")
    stage.client("cem").watch("kitchen")
    return ana.type("k")


@scene
def hand_over(stage):
    ana, ben = stage.table("ana", "ben", guests=["ben"])
    ben.ui.client.close()
    stage.player("cem", "kitchen")
    return ana.type("k↓\r")


@scene
def facing_a_claim(stage):
    return _mid_game(stage, rules={"pass_on": True}, settings={"turn_seconds": 60})[2]


@scene
def choosing_a_claim(stage):
    cem = _mid_game(stage)[2]
    stage.dice.load("53")
    stage.settle(cem.type("r→"))
    return cem


@scene
def dice_hidden(stage):
    return choosing_a_claim(stage).type("h")


@scene
def refused(stage):
    return choosing_a_claim(stage).type("41\r")


@scene
def coach(stage):
    stage.dice.load("66")
    return stage.table("ana", "ben", rules={"blind": False})[0].type("c")


@scene
def typing(stage):
    return _mid_game(stage)[0].type("tlift it, cem")


@scene
def chat_history(stage):
    return typing(stage).type("↑")


@scene
def cup_rising(stage):
    cem = _mid_game(stage)[2].type("l")
    stage.clock.advance(0.42)
    return cem


@scene
def caught_lying(stage):
    cem = _mid_game(stage)[2].type("l")
    stage.settle(cem)
    return cem


@scene
def given_up(stage):
    ana, ben = stage.table("ana", "ben")
    stage.turn(ana, "31", "21")
    return ben.type("g")


@scene
def maya_matched(stage):
    ana, ben, cem = stage.table("ana", "ben", "cem", rules={"preset": "maya", "penalty": 2})
    stage.turn(ana, "65", "54")
    ben.type("l")
    stage.turn(ana, "21", "21")
    stage.turn(ben, "42", "21")
    return cem


@scene
def twelve_players(stage):
    players = stage.table(*DOZEN, rules={"preset": "maexchen"}, guests=["ana"])
    for player, value in zip(players, ("32", "42", "51", "54", "11"), strict=False):
        stage.turn(player, "41", value)
    players[7].ui.client.close()
    players[9].type("q")
    players[5].type("tこんにちは、みなさん\r")
    return players[0]


@scene
def watching(stage):
    _mid_game(stage)[2].ui.client.close()
    stage.clock.advance(52)
    return stage.player("eve", "kitchen")


@scene
def help_page(stage):
    return stage.table("ana", "ben", rules={"preset": "meyer"})[0].type("?")


@scene
def end_early(stage):
    return stage.table("ana", "ben")[0].type("e")


@scene
def game_over(stage):
    return _finished(stage)[0]


@scene
def recap(stage):
    return _finished(stage)[0].type("v")


@scene
def records(stage):
    return _finished(stage)[0].type("qr")


@scene
def forget_me(stage):
    return records(stage).type("↑\r")


@scene
def leaderboard(stage):
    return _finished(stage)[0].type("qb")


@scene
def kicked(stage):
    ana, ben = stage.table("ana", "ben", start=False)
    ana.ui.handle.kick("ben")
    stage.lobby.announce("Back in a minute.")
    return ben


def _looks(size):
    for term, preferences in (
        ("xterm-direct", {"theme": "light"}),
        ("xterm-256color", {}),
        ("xterm-256color", {"theme": "light"}),
        ("xterm", {}),
        ("xterm", {"theme": "light"}),
        ("vt100", {}),
    ):
        cem = staged("choosing_a_claim", size, "en", term=term)
        cem.ui.client.set_preferences(replace(cem.ui.client.preferences, **preferences))
        yield cem


def draw_all(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for size, across, down in zip(SIZES, (4, 2, 2), (3, 3, 2), strict=True):
        sets = {language: [staged(name, size, language) for name in SCENES] for language in LOCALES}
        for label, players in {**sets, "looks": list(_looks(size))}.items():
            for start in range(0, len(players), across * down):
                pictures = [picture(player.screen) for player in players[start : start + across * down]]
                sheet(pictures, across).save(folder / f"{label}-{size[0]}-{start // (across * down) + 1}.png")


if __name__ == "__main__":
    draw_all(Path(sys.argv[1]))
