import hashlib
import re
import threading

import asyncssh
import pytest

from tests.support.waiting import patiently


@pytest.mark.parametrize("how", [{"term": None}, {"term": "dumb"}, {"command": "plain"}])
async def test_plain_mode_has_no_escape_codes(server, how):
    ana = await server.terminal("ana+kitchen", **how)
    ana.type("bot\r\nset first ana\r\nSTART\r\nroll\r\n5 4\r\nsay hi\x1b[31m\r\n")
    await ana.until("<ana> hi")
    assert b"ana claims 54" in ana.output
    assert b"\x1b" not in ana.output


async def test_piped_lines_are_all_answered_even_without_a_last_newline(server):
    done = await server.run("ana+kitchen", None, input="bot\nsay one\nsay two")
    assert (done.exit_status, "\r" in done.stdout) == (0, False)
    assert "Ada sits down\n" in done.stdout
    assert "<ana> one\n<ana> two\n" in done.stdout


async def test_with_a_pty_the_line_is_echoed_edited_and_kept_when_news_arrives(server):
    ana = await server.terminal("ana+kitchen", term="dumb")
    ana.type("say helpp")
    await ana.until("> say helpp")
    ana.type("\x7f\x7flo")
    await ana.until("> say hello")
    await server.terminal("ben+kitchen")
    assert (await ana.until("ben sits down")).rstrip().endswith("> say hello")
    ana.type("\r")
    await ana.until("<ana> hello")


async def test_a_password_is_not_echoed(server):
    owner = await server.api("ana")
    await owner.ask("join", table="kitchen", settings={"password": "sesame"})
    ben = await server.terminal("ben+kitchen", term="dumb")
    await ben.until("Type the password")
    ben.type("sesame\r")
    await ben.until("You are ben")
    assert b"sesame" not in ben.output


async def test_an_overlong_line_is_refused_whole(server):
    done = await server.run("ana+kitchen", None, input="leave" + " " * 500 + "x\nsay still here\n")
    assert "The limit is 400 characters.\n<ana> still here" in done.stdout


async def test_nothing_is_echoed_on_a_pty_whose_echo_is_off(server):
    connection = await server.connect("ana+kitchen")
    process = await connection.create_process("plain", term_type="dumb", term_modes={asyncssh.PTY_ECHO: 0})
    output, _errors = await patiently(process.communicate("say hi\rquit\r"))
    assert "\r\n<ana> hi\r\n" in output
    assert "say hi" not in output


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("no way\x1bbgood ", "no good way"),
        ("no way\x1b[1;5Dgood ", "no good way"),
        ("no\x1bl\x1bx\x1b\r way", "no way"),
        ("no\x1bOP\x1b[15~\x1b]11;rgb:0/0/0\x07\x1b[<0;3;4M way", "no way"),
        ("\x1b[200~no\rleave\r\x1b[201~", "no leave"),
        ("می\u200cخواهم", "می\u200cخواهم"),
    ],
)
async def test_alt_keys_and_sequences_become_neither_text_nor_commands(server, keys, said):
    ben = await server.api("ben")
    await ben.ask("join", table="kitchen")
    ana = await server.terminal("ana+kitchen", term="dumb")
    ana.type(f"say {keys}\r")
    state = await ben.until(lambda message: message["events"][0]["kind"] == "chat")
    assert state["events"][0]["text"] == said


async def test_lines_behind_a_password_wait_for_it_and_keep_their_order(server):
    done = await server.run("ana+kitchen", None, input="set password sesame\nsay one\nsay two")
    assert "Password: on.\n<ana> one\n<ana> two\n" in done.stdout
    done = await server.run("ben+kitchen", None, input="guess\nsesame\nsay in\n")
    assert re.search(r"not the table's password.*You are ben.*<ben> in", done.stdout, re.DOTALL)


async def test_a_password_is_hashed_off_the_loop(server, monkeypatch):
    threads, scrypt = [], hashlib.scrypt

    def noting_its_thread(*arguments, **options):
        threads.append(threading.current_thread())
        return scrypt(*arguments, **options)

    monkeypatch.setattr(hashlib, "scrypt", noting_its_thread)
    await server.run("ana+kitchen", None, input="set password sesame\n")
    await server.run("ben+kitchen", None, input="sesame\n")
    assert [thread is threading.current_thread() for thread in threads] == [False, False]
