"""The recordings stay as the release made them, cover what it promised, and do notice a change."""

import hashlib
from copy import deepcopy

import pytest

from tests.released.comparison import EVENT_KINDS, HAPPENINGS, MESSAGE_TYPES, ReleasedClient
from tests.released.conversation import FORMAT_1, RECORDINGS, conversations, read
from tests.released.home import DUMP

# To change a line here is to break a promise to hosts, players and their programs. Lines may be added.
SHA_256 = {
    "format-1.sql": "cc3584dbe4b1bdfb9335127454bd7735d4f603b85ae765561f49af783e568933",
    "home-f659b4d.sql": "565763679d7d832cfbde05c309bacabe4bac1c9f7bcb617dc646d2dbf01335ea",
    "addresses.jsonl": "df0544a0240a1c9dad14dcb19f219a4d746e8bf9644c48ddedb6e74b7e5fefd6",
    "admin.jsonl": "6cd0ff3d1831a4f4f96b9d17b3d0d727b73837a1ef1f8f761d277a78a926247f",
    "api-errors.jsonl": "e7877b882386d814b09901a3cf016b6cc200f19e617309761b1bc24da1a1ece5",
    "api-format-1.jsonl": "65d61c30411569a5d9c61d9a1c26725b4be4d0b62340667a20eea799a6d8834d",
    "api-house-rules.jsonl": "fa13f85d729d66e5a6fdd4bb1dba068c5188877c63bf075262576d2092d34c98",
    "api-mia.jsonl": "64884d6b028cabe547bfd4a391921da95195ce2869e23a3b0e54682aceb9fe03",
    "api-seats.jsonl": "0865825fc1708fd4411662e0e9bcebb1d6647c22e78bf554608eb20bb5ff7d0c",
    "api-time.jsonl": "e7d7092c370fa03f1a73f5f748788e0e3399d08f9774752c634d3feb96b255ae",
    "keys.jsonl": "f9b18c82d541a4585ece6cabb0b2f15272a5758dc1ca2da6a18544442992903a",
    "mia.toml": "834f7bd65e8464f884f21b4ba37d93a69292e4123ea53b4e3e097a8e230f9870",
    "plain-commands.jsonl": "90e520afad01d70ccdf51a1b20c499c67c1665260de3dc6c86b722cbbadb3f2d",
    "plain-seats.jsonl": "1e1a959463538cb9cce4cff5200e5ed945e37cd3f08ed56b54837c161cd9f40d",
    "settings.json": "ff1e2bc8ad3c274edad625b9097a252da548a46830e678de8b97c8185ce376ed",
}
OPS = {
    *("join", "watch", "leave", "move", "chat", "recap", "call_stand_in", "take_over", "start", "end"),
    *("options", "add_bot", "kick", "reorder", "hand_over"),
}
# All but name_taken, which no request of the release can cause.
ERROR_CODES = {
    *("bad_request", "bad_name", "bad_option", "bad_value", "too_long", "not_at_table", "not_seated"),
    *("not_owner", "not_playing", "game_running", "not_your_turn", "stale_step", "illegal_move"),
    *("too_few_players", "table_full", "no_such_table", "no_such_player", "password_needed"),
    *("wrong_password", "wrong_code", "kicked", "not_allowed", "too_fast", "limit_reached", "unavailable"),
}


def test_no_recording_has_changed():
    paths = [FORMAT_1, DUMP, *RECORDINGS.iterdir()]
    # Read as text, so that a checkout with other line endings has the same sums.
    sums = {path.name: hashlib.sha256(path.read_text("utf-8").encode()).hexdigest() for path in paths}
    assert sums == SHA_256


def _messages(steps):
    return [each for step in steps for got in step["got"].get("to", {}).values() for each in got]


def test_the_recordings_cover_the_released_api():
    steps = [step for path in conversations() for step in read(path)]
    messages = _messages(steps)
    events = [event for message in messages for event in message.get("events", ())]
    granted = [
        step["send"]
        for step in steps
        if "send" in step and all(message["type"] != "error" for message in _messages([step]))
    ]

    def values(field, found):
        return {each[field] for each in found if field in each}

    assert values("op", granted) == OPS
    assert len(values("move", granted)) == 8
    assert values("type", messages) == {*MESSAGE_TYPES, "(exit)"}
    assert values("code", [each for each in messages if each["type"] != "state"]) == ERROR_CODES
    assert values("reason", messages) == {"left", "kicked", "replaced", "closed", "expired"}
    assert values("kind", events) == EVENT_KINDS
    assert values("what", events) == HAPPENINGS


def _passes(edit):
    recorded = _messages(read(RECORDINGS / "api-mia.jsonl"))[3:5]
    assert [message["type"] for message in recorded] == ["state", "state"]
    messages = deepcopy(recorded)
    edit(messages)
    return ReleasedClient().sees(messages, recorded) == recorded


@pytest.mark.parametrize(
    "addition",
    [
        lambda got: got[0].update(weather="fine"),
        lambda got: got[0]["seats"][0].update(level=None),
        lambda got: got[0]["events"].insert(0, {"kind": "waved", "by": "ana"}),
        lambda got: got[0]["events"].append({"kind": "table", "by": "ana", "what": "kept"}),
        lambda got: got.insert(1, {"type": "news"}),
        lambda got: got.append(got[1] | {"events": [{"kind": "waved", "by": "ana"}]}),
    ],
)
def test_an_addition_passes(addition):
    assert _passes(addition)


@pytest.mark.parametrize(
    "change",
    [
        lambda got: got[0].pop("owner"),
        lambda got: got[0]["seats"][0].update(lives=2),
        lambda got: got[0]["moves"].append("wave"),
        lambda got: got[0]["events"][0].update(what="arrived"),
        lambda got: got[0]["events"].append({"kind": "chat", "by": "Ada", "text": "hello"}),
        lambda got: got.reverse(),
        lambda got: got.pop(),
        lambda got: got.append(got[1] | {"events": [], "step": 9}),
        lambda got: got.append({"type": "error", "code": "bad_request", "message": "<text>"}),
    ],
)
def test_a_change_fails(change):
    assert not _passes(change)
