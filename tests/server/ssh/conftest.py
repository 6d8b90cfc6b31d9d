import asyncio
import contextvars

import pytest

from server.session import front_ends
from tests.support.waiting import eventually


class Recorder:
    """A terminal's front end that only notes what the session does to it."""

    def __init__(self, mode, client, link, arrival):
        self.mode, self.client, self.link, self.arrival = mode, client, link, arrival
        self.pieces, self.sizes, self.reasons = [], [], []
        self.resumed = 0
        self.input_ended = False
        self.context = None
        self.result = asyncio.get_running_loop().create_future()

    @property
    def typed(self):
        return b"".join(self.pieces)

    def feed(self, data):
        self.pieces.append(data)

    def end_input(self):
        self.input_ended = True

    def resize(self, columns, rows):
        self.sizes.append((columns, rows))

    def resume(self):
        self.resumed += 1

    def stop(self, reason=None):
        self.reasons.append(reason)
        self.link.write(f"stopped: {reason}".encode())
        if not self.result.done():
            self.result.set_result(1)

    async def run(self):
        self.context = contextvars.copy_context()
        return await self.result


@pytest.fixture
def recorded(monkeypatch):
    """`terminal, recorder = await recorded(server, "ana")`. The API stays the real one."""
    made, real = [], front_ends.create

    def create(mode, client, link, arrival, settings):
        if mode == "api":
            return real(mode, client, link, arrival, settings)
        made.append(Recorder(mode, client, link, arrival))
        return made[-1]

    async def connect(server, login, **options):
        before = len(made)
        terminal = await server.terminal(login, **options)
        return terminal, await eventually(
            lambda: len(made) > before and made[before].context is not None and made[before]
        )

    monkeypatch.setattr(front_ends, "create", create)
    return connect
