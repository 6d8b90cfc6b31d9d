"""A game between two real OpenSSH clients, for tests of an installed server, which they cannot look into.

ana has a key and ben is a guest. A third client watches through the API, to learn what their keys did.
"""

import re

from tests.support.servers import new_key

TABLE = "kitchen"


class Duel:
    def __init__(self, server, key=None):
        self.server = server
        self.key = key or new_key()
        self.terminals = {}

    async def sit_down(self, ana=f"+{TABLE}", ben=f"+{TABLE}"):
        """`ana` and `ben` are what follows each name in the login."""
        for name, rest, key in (("ana", ana, self.key), ("ben", ben, None)):
            self.terminals[name] = await self.server.program("openssh", name + rest, key=key, size=(120, 36))
            await self.terminals[name].until(lambda text, name=name: TABLE in text and name in text)
        self.watcher = await self.server.api("cem", key=self.key)
        self.watcher.send("watch", table=TABLE)  # `ask` relies on wording that version 0.1.0 lacks
        await self.watcher.until(type="state")
        await self._until(lambda state: [seat["away"] for seat in state["seats"]] == [False, False])

    async def come_back(self):
        """After the server has stopped, with the line that ben was left."""
        for terminal in self.terminals.values():
            await terminal.exit_status()
        await self.sit_down(
            ben=re.findall(rf"ben(\+{TABLE}\+[\w-]+)@", self.terminals["ben"].output.decode())[-1]
        )

    @property
    def position(self):
        state = self.watcher.state
        return [state[field] for field in ("step", "turn", "claim")], [
            seat["lives"] for seat in state["seats"]
        ]

    async def start(self):
        self.terminals["ana"].type("s")
        await self._until(lambda state: state["phase"] == "playing")

    async def take_turn(self):
        """The opener claims 21, and the other lifts."""
        before = self.watcher.state
        terminal = self.terminals[before["turn"]]
        # Whoever lifts may open the next round too, so a turn is known by its hints as well.
        await terminal.until(
            lambda text: "Your turn" in text and ("lift" in _keys(text)) == bool(before["claim"])
        )
        await terminal.type_after_a_pause("l" if before["claim"] else "r21\r")
        await self._until(
            lambda state: bool(state["claim"]) != bool(before["claim"]) or state["phase"] == "over"
        )

    async def play_to_the_end(self):
        while self.watcher.state["phase"] == "playing":
            await self.take_turn()
        assert sorted(self.watcher.state["winners"] + self.watcher.state["losers"]) == ["ana", "ben"]
        for terminal in self.terminals.values():
            terminal.type("\x03")
            assert await terminal.exit_status() == 0

    async def _until(self, holds):
        while not holds(self.watcher.state):
            await self.watcher.receive()


def _keys(text):
    return text.splitlines()[-1].lower()
