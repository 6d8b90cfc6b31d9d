"""Whole games with real SSH clients on pseudo-terminals, played from what their screens show."""

import re
from contextlib import asynccontextmanager

import pytest

from engine.game.length import length_of
from engine.game.rules import PRESETS
from tests.support.programs import environment
from tests.support.servers import MIA, ROOT, new_key
from tests.support.terminals import ESCAPE, ProgramTerminal
from tests.support.waiting import eventually

NAMES = ("ana", "ben", "cem")
SHORT_GAME = "\x1b[B\x1b[C"  # in the options


def latest_play(text):
    log = text.splitlines()[-6:-2]
    return next((line[:39].strip() for line in reversed(log) if line[:39].strip()), "")


async def next_up(terminals):
    """The name of the one player whose screen says that it is their turn, or None at the end."""

    def found():
        if all("Game over" in each.text for each in terminals.values()):
            return [None]
        on_turn = [name for name, each in terminals.items() if "Your turn" in each.text]
        agreed = len({latest_play(each.text) for each in terminals.values()}) == 1
        return on_turn if agreed and len(on_turn) == 1 else None

    return (await eventually(found, lambda: "\n".join(each.text for each in terminals.values())))[0]


async def play_to_the_end(terminals):
    """Everyone claims what the screen suggests, and lifts on anything from 61 up. Returns the lifts."""
    lifts = 0
    while name := await next_up(terminals):
        me, before = terminals[name], terminals[name].text
        if re.search(r"believe (6|(\d)\2|M)|must lift|or give up", before):
            lifts += 1
            me.type("l")
            round_line = re.search(r"round \d+\s", before)[0]
            for each in terminals.values():
                await each.until(
                    lambda text, old=round_line: old not in text and f"{name} lifts the cup:" in text
                )
            continue
        me.type("r")
        await me.until("only you see")
        offer = re.compile(r"Enter claim (\d\d)")
        value = offer.search(await me.until(offer.search))[1]
        for other in terminals.values():
            await other.until(lambda text: latest_play(text) == f"{name} rolls")
            assert ("only you see" in other.text) == (other is me)
        me.type("\r")
        for each in terminals.values():
            await each.until(lambda text, said=f"{name} claims {value}": latest_play(text).startswith(said))
    return lifts


async def sit_down(server, clients):
    terminals = {}
    for name, (program, *flags) in zip(NAMES, clients, strict=True):
        key = None if name == "cem" else new_key()
        terminals[name] = await server.program(program, f"{name}+kitchen", *flags, key=key)
        await terminals[name].until(f"{name} sits down")
    return terminals


@pytest.mark.parametrize("preset", PRESETS)
async def test_three_openssh_clients_play_a_whole_game_and_start_another(server, preset, monkeypatch):
    monkeypatch.setattr("tui.input.pauses.BEAT_SECONDS", 0.02)  # the next test plays with the real one
    terminals = await sit_down(server, [["openssh"], ["openssh", "-C"], ["openssh"]])
    ana = terminals["ana"]
    ana.type("o" + "\x1b[C" * list(PRESETS).index(preset))
    await terminals["ben"].until(f"{preset.replace('ae', 'ä').title()}, ")
    ana.type(SHORT_GAME + ESCAPE + "s")
    await ana.until("opens")
    assert await play_to_the_end(terminals) >= 1
    table = server.host.lobby.find("kitchen")
    assert (table.rules.preset, length_of(table.rules)) == (preset, "short")
    for winner in map(table.people.names().get, table.match.game.winners):
        # A pseudo-terminal hands a long frame over in pieces, and "Game over" may be in the first.
        await terminals["cem"].until(re.compile(f" 1 {winner} .* 1-0").search)
    ana.type("s")
    await terminals["cem"].until("round 1")
    for each in terminals.values():
        each.type("\x03")
        assert await each.exit_status() == 0


async def test_openssh_plink_and_dbclient_play_together(server):
    terminals = await sit_down(server, [["plink", "-t"], ["dbclient", "-t"], ["openssh"]])
    terminals["ana"].type("o" + SHORT_GAME + ESCAPE + "s")
    await terminals["ana"].until("opens")
    assert await play_to_the_end(terminals) >= 1


@pytest.mark.parametrize("program", ["openssh", "plink", "dbclient"])
async def test_without_a_terminal_a_whole_game_is_lines_of_text(server, program):
    server.dice.load("43")
    ben = await server.api("ben")
    await ben.ask("join", table="kitchen", rules={"lives": 1}, settings={"first": "ana"})
    ana = await server.program(program, "ana+kitchen", "-T")
    await ana.until("You are ana")
    await ben.ask("start")
    ana.type("roll\n45\n")
    await ben.until(turn="ben")
    await ben.move("lift")
    await eventually(lambda: b"Game over. ben wins!" in ana.output, lambda: ana.text)
    assert b"ana claims 54" in ana.output
    assert b"ben lifts the cup" in ana.output
    assert b"\x1b" not in ana.output


@asynccontextmanager
async def mia_play(home, *flags):
    terminal = ProgramTerminal((80, 24))
    await terminal.start([*MIA, "play", "--name", "ana", *flags], environment(home, PYTHONPATH=str(ROOT)))
    try:
        yield terminal
    finally:
        await terminal.close()


async def test_mia_play_gives_the_log_the_place_of_the_chat(tmp_path):
    async with mia_play(tmp_path) as terminal:
        await terminal.until("New here?")
        terminal.type(ESCAPE)
        await terminal.until(lambda text: re.search("Play log ─{60}", text))


async def test_mia_play_is_a_game_in_this_terminal(tmp_path):
    async with mia_play(tmp_path, "--learn") as terminal:
        await terminal.until("Your turn")
        terminal.type("r53\r")
        await terminal.until("ana claims 53")
        await terminal.until("Round 2")
        terminal.resize(30, 10)
        await terminal.until("Please make")
        terminal.type("\x03")
        assert await terminal.exit_status() == 0
        assert b"\x1b[?1049l" in terminal.output
        assert list(tmp_path.iterdir()) == []


async def test_mia_play_seats_several_people_at_one_terminal(tmp_path):
    async with mia_play(tmp_path, "--players", "ana,ben", "--plain") as terminal:
        await terminal.until("Pass the device to")
        terminal.type("ready\nroll\n21\nconcede\n")
        await terminal.until("loses a life")


async def test_mia_play_in_plain_mode_begins_at_the_full_table(tmp_path):
    async with mia_play(tmp_path, "--plain") as terminal:
        await terminal.until("Round 1")
        assert b"for 3 players" in terminal.output and b"Type: quick" not in terminal.output
