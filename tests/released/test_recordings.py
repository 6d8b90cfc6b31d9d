"""The recordings stay as the releases made them, cover what those promised, and do notice a change."""

import hashlib
from copy import deepcopy

import pytest

from tests.released.comparison import ReleasedClient
from tests.released.conversation import FORMAT_1, read
from tests.released.home import DUMP
from tests.released.releases import FIRST, SECOND

# To change a line here is to break a promise to hosts, players and their programs. Lines may be added.
FIRST_SUMS = {
    "format-1.sql": "cc3584dbe4b1bdfb9335127454bd7735d4f603b85ae765561f49af783e568933",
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
SECOND_SUMS = {
    "home-f659b4d.sql": "565763679d7d832cfbde05c309bacabe4bac1c9f7bcb617dc646d2dbf01335ea",
    "addresses.jsonl": "85daab71c793b5dc0e4ecf432e9d594115051456c2cf9b7b1ea1e42eed84bc46",
    "admin.jsonl": "0057d228440599a1da2bef8ea32dfe4939797f42b8068f2e82f08eaab0777e8c",
    "api-game.jsonl": "c56aec02e148c1ee4d5f95cba6d4de8cebdd0bee14bb033b98ab552eb1416cf7",
    "api-kept-table.jsonl": "5d9490158825e09c4a246563a1e32c29533f4d7f2847bc5c76e85b52443bdb4d",
    "api-latecomer.jsonl": "0a0ee466fc74e36fcdad457afdcc52d376db4ec7b2a9ce69214a122048d21046",
    "api-not-kept.jsonl": "401c17aeae00e3fd28f22ed800f3604f0d85b79def2afa2c02ba75990393cd83",
    "api-way-back.jsonl": "3e813421ec7ff7899f82bd8a7e896969423d1b6af73700536127001bcf406471",
    "keys.jsonl": "f2e8dec5373193488ea6904ba128fee362bbc6dfcef941de0c9f8e5d9bdb946d",
    "mia.toml": "857fc1db0a97b581623046af8b887c02951c24bb215313fb550ab9f31fa316cf",
    "plain-coming-back.jsonl": "314ff1d2746efa0eb76211b4828b8722467d0e77e03f29effdeee9db4b832f5c",
    "plain-commands.jsonl": "61de60d977d0f0b6572076d27f8f53d7c5ab08de4402b382e647e6f370fb37b3",
    "settings.json": "ce6c7478ab84a8320694fc4df0f0d89c9f3b4e3385e802c629e93d079bf1d4bf",
}
OPS = {
    *("join", "watch", "leave", "move", "chat", "recap", "call_stand_in", "take_over", "start", "end"),
    *("options", "add_bot", "kick", "reorder", "hand_over"),
}
ADDED_OPS = {
    *("react", "call", "show_bluff", "standings", "evenings", "deal_in", "ask_owner", "answer"),
    *("pass_table", "remove_member", "reset_standings", "delete_table"),
}
# All but name_taken, which no request of these releases can cause.
ERROR_CODES = {
    *("bad_request", "bad_name", "bad_option", "bad_value", "too_long", "not_at_table", "not_seated"),
    *("not_owner", "not_playing", "game_running", "not_your_turn", "stale_step", "illegal_move"),
    *("too_few_players", "table_full", "no_such_table", "no_such_player", "password_needed"),
    *("wrong_password", "wrong_code", "kicked", "not_allowed", "too_fast", "limit_reached", "unavailable"),
}


@pytest.mark.parametrize(
    ("release", "dump", "expected"), [(FIRST, FORMAT_1, FIRST_SUMS), (SECOND, DUMP, SECOND_SUMS)]
)
def test_no_recording_has_changed(release, dump, expected):
    paths = [dump, *(path for path in release.recordings.iterdir() if path.is_file())]
    # Read as text, so that a checkout with other line endings has the same sums.
    sums = {path.name: hashlib.sha256(path.read_text("utf-8").encode()).hexdigest() for path in paths}
    assert sums == expected


def _messages(steps):
    return [each for step in steps for got in step["got"].get("to", {}).values() for each in got]


def _recorded(release):
    """The requests that were granted, all messages, and their events."""
    steps = [step for path in release.conversations() for step in read(path)]
    messages = _messages(steps)
    events = [event for message in messages for event in message.get("events", ())]
    granted = [
        step["send"]
        for step in steps
        if "send" in step and all(message["type"] != "error" for message in _messages([step]))
    ]
    return granted, messages, events


def values(field, found):
    return {each[field] for each in found if field in each}


def test_the_recordings_cover_the_first_api():
    granted, messages, events = _recorded(FIRST)
    assert values("op", granted) == OPS
    assert len(values("move", granted)) == 8
    assert values("type", messages) == {*FIRST.message_types, "(exit)"}
    assert values("code", [each for each in messages if each["type"] != "state"]) == ERROR_CODES
    assert values("reason", messages) == {"left", "kicked", "replaced", "closed", "expired"}
    assert values("kind", events) == FIRST.event_kinds
    assert values("what", events) == FIRST.happenings["table"]


def test_the_recordings_cover_what_the_second_api_added():
    granted, messages, events = _recorded(SECOND)
    assert values("op", granted) >= ADDED_OPS
    assert values("type", messages) >= SECOND.message_types - FIRST.message_types
    # Bots remark at random, which test_conversations.py tries without a recording.
    assert values("kind", events) >= SECOND.event_kinds - FIRST.event_kinds - {"remarked"}
    assert values("what", events) >= SECOND.happenings["noted"]
    states = [message for message in messages if message["type"] == "state"]
    assert {field for field in states[0] if not any(state[field] for state in states)} == {
        "passes",
        "unsaved",
    }


def _passes(edit):
    recorded = _messages(read(FIRST.recordings / "api-mia.jsonl"))[3:5]
    assert [message["type"] for message in recorded] == ["state", "state"]
    messages = deepcopy(recorded)
    edit(messages)
    return ReleasedClient(FIRST).sees(messages, recorded) == recorded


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


@pytest.mark.parametrize(
    ("edit", "passes"),
    [
        (lambda state: state["actions"].insert(0, "wave"), True),
        (lambda state: state["events"].append({"kind": "noted", "by": "ana", "what": "waved"}), True),
        (lambda state: state["actions"].remove("chat"), False),
        (lambda state: state["events"].append({"kind": "noted", "by": "ana", "what": "kept"}), False),
        (lambda state: state["seats"][0]["record"].update(lies=1), False),
    ],
)
def test_the_second_release_notices_changes_to_what_it_added(edit, passes):
    recorded = _messages(read(SECOND.recordings / "api-game.jsonl"))[3]
    state = deepcopy(recorded)
    edit(state)
    assert (ReleasedClient(SECOND).sees([state], [recorded]) == [recorded]) == passes
