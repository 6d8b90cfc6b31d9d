import pytest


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
