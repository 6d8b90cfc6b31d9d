"""The API, plain mode, the keys, the addresses and `mia admin --json` answer as they did at each release.

A failure here means that somebody's bot, script or habit has broken. Mend the server, not the recording.
"""

import json
from collections import defaultdict

import pytest

from tests.released.comparison import ReleasedClient, known_fields
from tests.released.conversation import Conversation, read
from tests.released.releases import RELEASES
from tests.support.clock import FakeClock


def _spelled(value):
    """As text, because in Python False equals 0."""
    return json.dumps(value, indent=1, sort_keys=True)


def _without(forgotten, message):
    """A corrected result: the releases went on showing a forgotten player's name."""
    if not forgotten or message["type"] != "state":
        return message
    winners = ["someone" if name in forgotten else name for name in message["winners"]]
    first = {"first": None} if message["settings"]["first"] in forgotten else {}
    return message | {"winners": winners, "settings": message["settings"] | first}


def _pressed_apart(step):
    """A corrected result: `ey` in one packet ended a game, and is now a word."""
    return step | {"press": "e", "confirms": True} if step.get("press") == "ey" else step


@pytest.mark.parametrize(
    ("release", "path"),
    [
        pytest.param(release, path, id=f"{release.commit}-{path.stem}")
        for release in RELEASES
        for path in release.conversations()
    ],
)
async def test_the_server_answers_as_recorded(release, path, home, tmp_path):
    conversation, clients = Conversation(home, tmp_path), defaultdict(lambda: ReleasedClient(release))
    forgotten = set()
    try:
        for number, step in enumerate(read(path), 1):
            recorded = step.pop("got")
            forgotten |= {step["by"]} if step.get("line") == "forget me" else set()
            place = f"{path.name}, line {number}: {step}"
            got = await conversation.play(_pressed_apart(step))
            result = known_fields(got.get("result"), recorded.get("result"))
            assert _spelled(result) == _spelled(recorded.get("result")), place
            for name in {*got.get("to", ()), *recorded.get("to", ())}:
                due = [_without(forgotten, message) for message in recorded.get("to", {}).get(name, [])]
                seen = clients[name].sees(got.get("to", {}).get(name, []), due)
                assert _spelled(seen) == _spelled(due), f"{place}, as sent to {name}"
    finally:
        await conversation.close()


async def test_a_bots_remark_has_the_key_of_its_line(start_server):
    server = await start_server(clock=FakeClock())
    ana, eye = await server.api("ana"), await server.api("eye")
    await ana.ask("join", table="kitchen", rules={"lives": 3}, settings={"bot_chat": True, "turn_seconds": 5})
    await ana.ask("add_bot")
    await eye.ask("watch", table="kitchen")
    for _ in range(20):
        await ana.ask("start")
        while ana.state["phase"] == "playing":
            server.clock.advance(30)
            await ana.sync()
        events = [event for state in await eye.sync() for event in state["events"]]
        if remarks := [event for event in events if event["kind"] == "remarked"]:
            break
    assert remarks
    assert all(each["by"] == "Ada" and each["line"].isidentifier() for each in remarks)
