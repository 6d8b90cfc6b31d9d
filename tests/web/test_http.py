"""The page, its files and /health."""

import asyncio
import logging
import re
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import quote

import pytest

from server.home import HostError
from server.web.login import device_label
from tests.support.clock import FakeClock
from tests.support.servers import LOOPBACK, ROOT
from tests.support.waiting import eventually, patiently


def tags_of(page):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.feed(page)
    return tags


async def test_a_preview_of_a_link_takes_no_seat_and_opens_no_table(server, web):
    page = await web.get(server, "/t/kitchen?name=ana")
    assert ("meta", {"property": "og:title", "content": "Mia at the table kitchen"}) in tags_of(page.body)
    assert server.host.lobby.find("kitchen") is None
    assert not server.host.lobby.clients


async def test_a_name_in_the_address_stays_text(server, web):
    name = '"><script src=x>$static</script>'
    usual, page = [
        tags_of((await web.get(server, path)).body) for path in ("/", f"/t/{quote(name, safe='')}")
    ]
    assert dict(page)["body"]["data-table"] == name
    assert [tag for tag in page if tag[0] != "body"] == [tag for tag in usual if tag[0] != "body"]


@pytest.mark.parametrize("path", ["/", "/t/kitchen", "/health", "/missing", "/socket"])
async def test_every_answer_has_a_strict_policy(server, web, path):
    policy = (await web.get(server, path)).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    own_socket = {f"ws://{LOOPBACK}:{server.host.web_port}"} if path in ("/", "/t/kitchen") else set()
    assert sources == {"'none'", "'self'", *own_socket}


async def test_a_made_up_host_cannot_add_to_the_policy(server, web):
    page = await web.get(server, "/", {"Host": "here; script-src *"})
    assert "*" not in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/t/kitchen.", "/t/kitchen).", "/t/kitchen/", "/t/kitchen%E3%80%82"])
async def test_punctuation_after_a_link_is_not_in_its_preview(server, web, path):
    assert "<title>Mia at the table kitchen</title>" in (await web.get(server, path)).body
    assert (await web.get(server, "/).")).status == 200


async def test_the_files_are_ours_cached_and_compressed(server, web):
    tags = tags_of((await web.get(server, "/")).body)
    paths = [details.get("src") or details["href"] for name, details in tags if name in ("link", "script")]
    folder = paths[0].rpartition("/")[0]
    for path in reversed(paths):
        file = await web.get(server, path)
        assert (file.status, file.headers["Content-Encoding"]) == (200, "gzip")
        assert "immutable" in file.headers["Cache-Control"]
    assert "window.onload" not in file.body and "WebglAddon" not in file.body
    assert (await web.get(server, path, {"Accept-Encoding": "identity"})).body == file.body
    for path in (f"{folder}/..%2Fpage.html", "/static/older/page.js"):
        assert (await web.get(server, path)).status == 404


@pytest.mark.parametrize(
    ("wishes", "language"),
    [("de-CH,de;q=0.9,en;q=0.8", "de"), ("sv, fr;q=0.5", "fr"), ("*", "en"), (";,", "en")],
)
async def test_the_language_follows_the_browser(server, web, wishes, language):
    page = await web.get(server, "/", {"Accept-Language": wishes})
    assert dict(tags_of(page.body))["html"]["lang"] == language


async def test_the_cookie_is_private_and_lasts(server, web):
    cookie = (await web.get(server, "/")).cookies["mia"]
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Lax", "")
    assert int(cookie["max-age"]) > 365 * 86400
    for sent, kept in ((cookie.value, True), ("made-up", False)):
        renewed = (await web.get(server, "/", {"Cookie": f"mia={sent}"})).cookies["mia"]
        assert (renewed.value == sent) == kept


@pytest.mark.parametrize(
    ("settings", "headers", "secure"),
    [
        ({"proxies": [LOOPBACK]}, {"X-Forwarded-Proto": "https"}, True),
        ({}, {"X-Forwarded-Proto": "https"}, False),
        ({"public_url": "https://dice.example"}, {"Host": "dice.example"}, True),
        ({"public_url": "https://dice.example"}, {}, False),
    ],
)
async def test_the_cookie_is_secure_behind_https(start_web, web, settings, headers, secure):
    [cookie] = (await web.get(await start_web(**settings), "/", headers)).cookies.values()
    assert (cookie.key, bool(cookie["secure"])) == ("__Host-mia" if secure else "mia", secure)


async def test_health_follows_the_storage(server, web, monkeypatch):
    assert (await web.get(server, "/health")).status == 200
    monkeypatch.setattr(server.host.store.database, "fault", "database is locked")
    assert (await web.get(server, "/health")).status == 503


async def test_the_login_check_enters_a_closed_server_and_leaves_nothing(start_web):
    server = await start_web(invite_only=True, trusted=[], connections_per_minute=1)
    for _ in range(3):
        await server.host.check_login()
    await eventually(lambda: not server.host.lobby.clients)
    assert not server.host.lobby.tables


async def test_the_login_check_fails_when_browsers_cannot_enter(server, monkeypatch):
    monkeypatch.setattr("server.web.login.arrival_for", None)
    with pytest.raises(HostError, match="Browsers cannot enter"):
        await server.host.check_login()


async def test_too_many_requests_are_refused_for_that_address_alone(start_web, web):
    server = await start_web(clock=FakeClock(), trusted=[], proxies=[LOOPBACK], connections_per_minute=1)
    answers = [await web.get(server, "/", {"X-Forwarded-For": "192.0.2.1"}) for _ in range(5)]
    assert [answer.status for answer in answers] == [200] * 4 + [429]
    assert "Try again in a minute" in answers[-1].body
    assert (await web.get(server, "/", {"X-Forwarded-For": "192.0.2.2"})).status == 200


async def test_silent_connections_make_way_and_time_out(start_web, web):
    server = await start_web(clock=FakeClock(), trusted=[], logins_per_address=2)
    silent = [await asyncio.open_connection(LOOPBACK, server.host.web_port) for _ in range(2)]
    await eventually(lambda: len(server.host.connections) == 2)
    assert (await web.get(server, "/")).status == 200
    assert await patiently(silent[0][0].read()) == b""
    server.clock.advance(server.host.settings.login_seconds)
    assert await patiently(silent[1][0].read()) == b""
    for _, writer in silent:
        writer.close()


async def test_a_malformed_request_is_answered_and_not_copied_to_the_log(server, caplog):
    caplog.set_level(logging.DEBUG)
    reader, writer = await asyncio.open_connection(LOOPBACK, server.host.web_port)
    writer.write(b"GET / HTTP/1.1\r\nCookie: mia=hush\0\r\n\r\n")
    assert re.match(rb"HTTP/1\.\d 400", await patiently(reader.read()))
    writer.close()
    assert "not an HTTP request" in caplog.text
    assert "hush" not in caplog.text


async def test_other_programs_cookies_do_not_hide_ours(server, web):
    ours = (await web.get(server, "/")).cookies["mia"].value
    others = "; ".join(f"app{number}={'x' * 3000}" for number in range(6))
    for jar in (f"{others}; mia={ours}", f'a={{"b": [1, "c"]}}; nameless; d=e f; mia={ours}'):
        assert (await web.get(server, "/", {"Cookie": jar})).cookies["mia"].value == ours


@pytest.mark.parametrize("header", ["Upgrade", "Connection", "Sec-WebSocket-Key", "Sec-WebSocket-Version"])
async def test_a_handshake_that_is_not_text_is_a_bad_request(server, caplog, header):
    headers = {
        "Host": "here",
        "Origin": "http://here",
        "Upgrade": "websocket",
        "Connection": "upgrade",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Version": "13",
        header: "\xff",
    }
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    reader, writer = await asyncio.open_connection(LOOPBACK, server.host.web_port)
    writer.write(f"GET /socket HTTP/1.1\r\n{lines}\r\n".encode("latin-1"))
    assert re.match(rb"HTTP/1\.\d 400", await patiently(reader.readline()))
    writer.close()
    assert "failed" not in caplog.text


async def test_a_port_in_use_is_named(server, start_web, tmp_path_factory):
    with pytest.raises(HostError, match="--web-port"):
        await start_web(home=tmp_path_factory.mktemp("b"), web_port=server.host.web_port)


def test_a_server_without_the_port_imports_none_of_this(home):
    script = f"""
import asyncio, sys
import server.cli, server.commands.serve
from server.host import Host
from server.settings import Settings

async def main():
    host = Host(Settings(home={str(home)!r}, host="127.0.0.1", port=0))
    await host.start()
    print(host.web_port, [name for name in sys.modules if name.startswith(("aiohttp", "server.web"))])
    await host.stop()

asyncio.run(main())
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout == "None []\n"


@pytest.mark.parametrize(
    ("user_agent", "label"),
    [
        (
            "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Safari/604.1",
            "Safari (iPhone)",
        ),
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/120.0 Mobile Safari/537.36", "Chrome (Android)"),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/120.0 Safari/537.36 Edg/120.0", "Edge (Windows)"),
        ("[@click=app.quit]", "Browser"),
    ],
)
def test_a_device_is_named_in_our_own_words(user_agent, label):
    assert device_label(user_agent) == label
