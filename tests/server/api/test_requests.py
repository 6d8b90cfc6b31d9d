"""Requests that are wrong in every way."""

import asyncio
import json
import re
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.game.rules import Rules
from engine.lobby.lobby import Lobby
from engine.refusal import Code
from engine.table.client_info import ClientInfo
from engine.table.commands import Start
from engine.table.events import Note, TableEvent
from engine.table.settings import TableSettings
from engine.table.views import AwardKind
from server.api import ApiFrontEnd
from server.api.lines import Lines
from server.api.requests import OPS
from server.storage import Store
from tests.support.clock import FakeClock
from tests.support.dice import ScriptedDice
from tests.support.servers import ROOT
from tests.support.text import only_shows

BAD_LINES = [
    (b"hello", "bad_request", "one JSON object"),
    (b"[1]", "bad_request", "one JSON object"),
    (b'{"op": "chat", "text": "\xff"}', "bad_request", "UTF-8"),
    (b'{"op": "chat", "text": "\\ud800"}', "bad_request", "UTF-8"),
    (b'{"op":' + b"[" * 4000 + b"]" * 4000 + b"}", "bad_request", ""),
    (b'{"op": ["join"]}', "bad_request", "join, watch"),
    (b'{"op": "join"}', "bad_request", "`table`"),
    (b'{"op": "join", "table": "a", "tabel\\u001b": 1}', "bad_request", "`tabel`"),
    (b'{"op": "join", "table": "a b"}', "bad_name", "1 to 24"),
    (b'{"op": "join", "table": "new", "rules": {"lives": 99}}', "bad_option", "lives: 1-12"),
    (b'{"op": "move", "move": "dance"}', "bad_request", "roll, roll_blind"),
    (b'{"op": "move", "move": "claim", "value": 54}', "bad_request", "`str"),
    (b'{"op": "move", "move": "claim", "value": "77"}', "bad_value", "such as 54"),
    (b'{"op": "move", "move": "roll", "step": true}', "bad_request", "step"),
    (b'{"op": "move", "move": "roll"}', "not_playing", ""),
    (b'{"op": "add_bot", "level": "god"}', "bad_option", "easy, normal, hard"),
    (b'{"op": "chat", "text": "' + b"x" * 201 + b'"}', "too_long", "200"),
    (b"x" * 8193, "too_long", "8192"),
]

ANSWERS = ("hello", "state", "error", "left", "recap", "standings", "evenings", "advice", "review")


async def test_each_bad_line_gets_one_error_and_changes_nothing(server):
    ana = await server.api("ana")
    await ana.ask("join", table="kitchen")
    for line, code, words in BAD_LINES:
        ana.process.stdin.write(line + b"\n")
        error = await ana.receive()
        assert (error["type"], error["code"]) == ("error", code), line
        assert words in error["message"], line
    assert await ana.sync() == []
    assert list(server.host.lobby.tables) == ["kitchen"]


async def test_a_bom_crlf_blank_lines_and_a_missing_last_newline_are_fine(server):
    requests = '\ufeff{"op": "join", "table": "Küche"}\r\n\r\n  \n{"op": "chat", "text": "\\u001b[2Jhi"}'
    done = await server.run("ana", "api", input=requests)
    _, joined, said = map(json.loads, done.stdout.splitlines())
    assert (done.exit_status, joined["table"]) == (0, "Küche")
    assert said["events"] == [{"kind": "chat", "by": "ana", "text": "[2Jhi"}]


@given(st.lists(st.text("ab\n", max_size=12).map(str.encode)))
def test_lines_do_not_depend_on_where_the_stream_is_cut(pieces):
    lines = Lines(limit=4)
    found = [line for piece in [*pieces, b"\n"] for line in lines.split(piece)]
    assert found == [line if len(line) <= 4 else None for line in b"".join(pieces).split(b"\n")]


WORDS = st.sampled_from(["kitchen", "ana", "ben", "54", "21", "roll", "claim", "lift", "maya", "hard", ""])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | WORDS
OPTION_KEYS = st.sampled_from([*Rules.__struct_fields__, *TableSettings.__struct_fields__, "password", "x"])
VALUES = WORDS | SCALARS | st.lists(SCALARS, max_size=3) | st.dictionaries(OPTION_KEYS, SCALARS, max_size=2)
REQUESTS = st.one_of(
    st.fixed_dictionaries({"op": st.just(op)}, optional=dict.fromkeys(kind.__struct_fields__, VALUES))
    for op, kind in OPS.items()
)
KINDS = [event.__struct_config__.tag for event in get_args(TableEvent)]
LINES = REQUESTS.map(lambda request: json.dumps(request).encode()) | st.binary(max_size=40)


class Collected(bytearray):
    stalled = False
    write = bytearray.extend


@given(st.booleans(), st.lists(st.tuples(st.integers(0, 1), LINES), max_size=12))
def test_any_requests_are_answered_in_json_and_raise_nothing(playing, lines):
    async def converse():
        store, links = Store.in_memory(), [Collected(), Collected()]
        lobby = Lobby(FakeClock(), store.journal, store.profiles, roll=ScriptedDice())
        clients = [lobby.enter(ClientInfo(name=name, key=None, connection=name)) for name in ("ana", "ben")]
        owner, _ = [client.join("kitchen") for client in clients]
        if playing:
            owner.do(Start())
        front_ends = [ApiFrontEnd(*pair, line_bytes=8192) for pair in zip(clients, links, strict=True)]
        for who, line in lines:
            front_ends[who].feed(line + b"\n")
        await store.close()
        return b"".join(links)

    for message in map(json.loads, asyncio.run(converse()).splitlines()):
        assert message["type"] in ANSWERS
        assert only_shows(message.get("message", ""))


@pytest.mark.parametrize(
    "names",
    [
        OPS,
        Code,
        ["take_seat", "enter_code"],
        get_args(Note),
        get_args(AwardKind),
        KINDS,
    ],
    ids=["ops", "codes", "actions", "notes", "awards", "events"],
)
def test_the_manual_has_every_name(names):
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/api.md").read_text()))
    assert set(names) <= documented
