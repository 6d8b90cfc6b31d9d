"""`mia arena --bot`, with real child processes."""

import shlex
import sys
from pathlib import Path

import psutil
import pytest

from server.arena import program
from server.cli import main

EXAMPLE = Path(__file__).parents[2] / "docs/examples/bot.py"

# Plays legally, without ever joining. ON_TURN and AT_THE_END are where a test puts its own code.
PROGRAM = """
import json, os, sys, time
def send(**request): print(json.dumps(request), flush=True)
answered = None
for state in map(json.loads, sys.stdin):
    if state["type"] != "state" or state["step"] == answered:
        continue
    if state["moves"]:
        answered = state["step"]
        ON_TURN
        if state["claims"]:
            send(op="move", move="claim", value=state["claims"][0])
        else:
            send(op="move", move="lift" if state["claim"] else "roll")
    elif any(event.get("what") == "won" for event in state["events"]):
        AT_THE_END
"""


@pytest.fixture
def arena(capfd, tmp_path):
    def run(line, on_turn="pass", at_the_end="pass", path=None):
        if path is None:
            path = tmp_path / "my bot.py"
            path.write_text(PROGRAM.replace("ON_TURN", on_turn).replace("AT_THE_END", at_the_end))
        before = set(psutil.Process().children())
        status = main(
            ["arena", "--bot", "mine=" + shlex.join([sys.executable, "-S", str(path)]), *line.split()]
        )
        assert set(psutil.Process().children()) <= before
        return status, *capfd.readouterr()

    return run


def wins(printed):
    return float(printed.splitlines()[2].split("|")[5].split()[0])


@pytest.mark.parametrize(
    "line",
    [
        "mine hard --rule lives=2",
        "shark mine --seats 3 --preset maya --rule glasses=1",
        "mine mine --seats 4 --preset maexchen --rule lives=1",
    ],
)
def test_the_example_bot_plays_in_the_arena(arena, line):
    status, out, err = arena(f"{line} --games 12", path=EXAMPLE)
    assert (status, err) == (0, "")
    assert 0 < wins(out) < 100 and "forfeited" not in out


def test_a_program_is_ranked_beside_the_levels_and_the_seed_repeats_its_games(arena):
    first, second = (arena("mine easy normal --games 10 --rule lives=2") for _ in range(2))
    assert first == second
    assert "| Place" in first[1] and first[1].count(" mine ") == 3


@pytest.mark.parametrize(
    ("on_turn", "told"),
    [
        ("1 / 0", "It exited with status 1."),
        ("os.kill(os.getpid(), 9)", "It exited on signal 9."),
        ("sys.exit()", "It left in the middle of the game."),
        ("send(op='leave')", "It left in the middle of the game."),
        ("send(op='move', move='pass', value='21')", "This table's rules do not have that move."),
        ("send(op='move', move='claim', value='77')", "'77' is no value."),
        ("send(op='dance')", "dance"),
        ("print('thinking\\x1b[2J')", "Print anything else to standard error."),
        ("print('x' * 10**6)", "more than 8,192 bytes"),
    ],
)
def test_a_fault_loses_the_game_and_is_explained(arena, on_turn, told):
    status, out, err = arena("mine easy --games 2", on_turn)
    assert (status, wins(out)) == (0, 0)
    assert "mine forfeited 2 of its games" in out
    assert "mine loses game 2. " in err and told in err and "\x1b" not in err


@pytest.mark.parametrize(
    "on_turn", ["time.sleep(60)", "while True: print(flush=True)", "os.close(1); time.sleep(60)"]
)
def test_a_program_that_hangs_loses_and_is_stopped(arena, monkeypatch, on_turn):
    monkeypatch.setattr(program, "START_SECONDS", 0)
    _, out, err = arena("easy mine --games 1 --move-seconds 0.3", on_turn)
    assert wins(out) == 100 and "no move for 0.3 s" in err


def test_after_a_crash_the_program_is_started_anew_and_its_traceback_is_shown(arena, tmp_path):
    mark = str(tmp_path / "crashed")
    _, out, err = arena("mine easy --games 4", f"os.path.exists({mark!r}) or os.mkdir({mark!r}) or 1 / 0")
    assert "forfeited 1 of" in out and err.count("ZeroDivisionError") == 1


@pytest.mark.parametrize("at_the_end", ["sys.exit()", "send(op='leave')", "send(op='start')"])
def test_a_program_may_quit_or_ask_for_more_after_each_game(arena, at_the_end):
    assert arena("mine easy --games 4", at_the_end=at_the_end) == arena("mine easy --games 4")


@pytest.mark.parametrize(
    ("line", "crashes", "ends"),
    [("mine easy", False, 4), ("mine mine", False, 8), ("mine easy", True, 3)],
)
def test_a_program_is_told_the_end_of_each_of_its_games_once(arena, tmp_path, line, crashes, ends):
    """After a crash, the next run does not hear how that game ended."""
    path, mark = tmp_path / "counting.py", str(tmp_path / "crashed")
    on_turn = f"os.path.exists({mark!r}) or os.mkdir({mark!r}) or os._exit(1)" if crashes else "pass"
    counting = """
    if state.get("phase") == "over":
        os.write(2, b"won\\n" if any(each.get("what") == "won" for each in state["events"]) else b"again\\n")
    if state["type"]"""
    source = PROGRAM.replace("ON_TURN", on_turn).replace("AT_THE_END", "pass")
    path.write_text(source.replace('\n    if state["type"]', counting))
    _, _, err = arena(f"{line} --games 4 --rule lives=2", path=path)
    assert [word for word in err.splitlines() if word in ("won", "again")] == ["won"] * ends


def test_a_command_is_split_into_words_and_run_without_a_shell_once_for_a_match(capfd, tmp_path):
    path = tmp_path / "bot.py"
    playing = PROGRAM.replace("ON_TURN", "pass").replace("AT_THE_END", "pass")
    path.write_text(f"import os, sys; print(os.getcwd(), sys.argv[1:], file=sys.stderr){playing}")
    command = f"{shlex.join([sys.executable, '-S', str(path)])} 'two words' $HOME ~ | cat"
    assert main(["arena", "--bot", f"mine={command}", "mine", "easy", "--games", "3"]) == 0
    assert capfd.readouterr().err == f"{Path.cwd()} ['two words', '$HOME', '~', '|', 'cat']\n"


def test_a_program_cannot_use_its_place_as_the_tables_owner(arena):
    meddling = "send(op='end'); send(op='kick', name=state['seats'][0]['name']); send(op='join', table='x')"
    assert arena("mine easy --games 4", meddling) == arena("mine easy --games 4")


def test_a_program_that_never_finishes_a_game_ends_its_row_early(arena):
    _, out, err = arena("mine easy --games 2000", "sys.exit(3)")
    assert "forfeited 10 of" in out
    assert "stopped after 10 games" in err and err.count("loses game") == 5


def test_a_file_that_cannot_be_run_is_named(capfd, tmp_path):
    script = tmp_path / "bot"
    script.write_text("no first line says how to run this")
    script.chmod(0o755)
    assert main(["arena", "--bot", f"mine={script}"]) == 2
    assert f"Cannot run {script}" in capfd.readouterr().err
