import asyncio
import json

import pytest

from server.cli import main


class Admin:
    """`mia admin`, in a thread so that the server in this process can answer."""

    def __init__(self, home, capsys):
        self.home = home
        self._capsys = capsys

    async def run(self, *words):
        status = await asyncio.to_thread(main, ["admin", "--home", str(self.home), *map(str, words)])
        return status, *self._capsys.readouterr()

    async def __call__(self, *words):
        status, out, err = await self.run(*words)
        assert (status, err) == (0, "")
        return out

    async def json(self, *words):
        return json.loads(await self(*words, "--json"))

    async def refused(self, *words):
        status, out, err = await self.run(*words)
        assert (status, out, err.count("\n")) == (1, "", 1)
        return err


@pytest.fixture
def admin(home, capsys):
    return Admin(home, capsys)
