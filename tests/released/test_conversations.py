"""The API, plain mode, the keys, the addresses and `mia admin --json` answer as they did at the release.

A failure here means that somebody's bot, script or habit has broken. Mend the server, not the recording.
"""

import json
from collections import defaultdict

import pytest

from tests.released.comparison import ReleasedClient, known_fields
from tests.released.conversation import Conversation, conversations, read


def _spelled(value):
    """As text, because in Python False equals 0."""
    return json.dumps(value, indent=1, sort_keys=True)


@pytest.mark.parametrize("path", conversations(), ids=lambda path: path.stem)
async def test_the_server_answers_as_recorded(path, home, tmp_path):
    conversation, clients = Conversation(home, tmp_path), defaultdict(ReleasedClient)
    try:
        for number, step in enumerate(read(path), 1):
            recorded = step.pop("got")
            place = f"{path.name}, line {number}: {step}"
            got = await conversation.play(step)
            result = known_fields(got.get("result"), recorded.get("result"))
            assert _spelled(result) == _spelled(recorded.get("result")), place
            for name in {*got.get("to", ()), *recorded.get("to", ())}:
                due = recorded.get("to", {}).get(name, [])
                seen = clients[name].sees(got.get("to", {}).get(name, []), due)
                assert _spelled(seen) == _spelled(due), f"{place}, as sent to {name}"
    finally:
        await conversation.close()
