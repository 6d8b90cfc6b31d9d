"""The bad neighbours: `offenders NAME PORT TABLE SECONDS`, in a process of its own.

Each comes from a loopback address that the server does not trust, watches the normal table if it gets
that far, and starts again if it is dropped. It prints a line as it begins, and at the end what befell it.
"""

import asyncio
import json
import re
import sys
from collections import Counter
from contextlib import suppress
from time import perf_counter

import asyncssh
import uvloop

from tests.bench.crowds import CROWDS
from tests.bench.players import REDRAW, WHOLE_FRAME, Player
from tests.support.servers import LOOPBACK, Server

STRANGER = ("127.0.0.2", 0)
KNOCKS_AT_MOST = 1000
SLOWED_BELOW = 0.9  # of what it asked for
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
LEAVING_SCREEN = b"\x1b[?1049l"
_ROW = re.compile(rb"\x1b\[(\d+);\d+H")
# An unencrypted SSH disconnect: its number, a code, and a text of under 256 bytes before its language.
_DISCONNECT = re.compile(rb"\x01\0\0\0.\0\0\0.([ -~]{10,})\0\0\0", re.DOTALL)


class Offender(Server):
    def __init__(self, port, table, seconds):
        super().__init__(home=None, scratch=None)
        self.port, self.table = port, table
        self.seconds = seconds
        self.end = None
        self.reasons = Counter()  # that the server gave for dropping or refusing it
        self.limits = []  # other ways in which it was held back
        self.notes = []  # what went unchecked

    def begin(self):
        self.end = perf_counter() + self.seconds
        print("begun", flush=True)

    @property
    def has_time(self):
        return self.seconds_left > 0

    @property
    def seconds_left(self):
        return self.end - perf_counter()

    async def connect(self, login, **options):
        reasons = self.reasons

        class Client(asyncssh.SSHClient):
            def connection_lost(self, exc):
                # A lost connection is asyncssh's own finding, and no reason from the server.
                if isinstance(exc, asyncssh.DisconnectError) and not isinstance(exc, asyncssh.ConnectionLost):
                    reasons[exc.reason] += 1

        return await super().connect(login, client_factory=Client, **{"local_addr": STRANGER, **options})

    async def screen(self, name="mallory", table=None, **options):
        player = Player(name, table or self.table)
        await player.arrive(self, **options)
        return player

    async def repeat(self, channel, per_second, send):
        """Until time is up or the channel closes. Returns how often."""
        began, sent = perf_counter(), 0
        while self.has_time and not channel.is_closing():
            while sent < (perf_counter() - began) * per_second:
                send(sent)
                sent += 1
            await asyncio.sleep(1 / per_second)
        return sent

    async def await_farewell(self, player):
        with suppress(TimeoutError):
            await asyncio.wait_for(player.channel.wait_closed(), self.seconds_left)
        self.note_farewell(player)

    def note_farewell(self, player):
        if farewell := player.received.partition(LEAVING_SCREEN)[2].strip():
            self.reasons[farewell.decode().splitlines()[0]] += 1

    async def knock(self, patience):
        """Says hello and no more, until the server hangs up or `patience` seconds have passed."""
        reader, writer = await asyncio.open_connection(LOOPBACK, self.port, local_addr=STRANGER)
        writer.write(b"SSH-2.0-loiterer\r\n")
        heard = b""
        with suppress(OSError):  # a timeout, too
            async with asyncio.timeout(patience):
                while data := await reader.read(4096):
                    heard += data
        writer.close()
        if found := _DISCONNECT.search(heard):
            self.reasons[found[1].decode()] += 1

    def compare(self, served, asked, what):
        slowed = served < asked * SLOWED_BELOW
        (self.limits if slowed else self.notes).append(f"{served} of {asked} {what}")


async def stops_reading(offender):
    while offender.has_time:
        player = await offender.screen(size=(200, 60), window=32 * 1024)
        player.channel.pause_reading()
        await offender.repeat(player.channel, 30, lambda _, player=player: player.type(REDRAW))


async def huge_paste(offender):
    while offender.has_time:
        player = await offender.screen()
        player.type(PASTE_START + "x" * 10_000_000 + PASTE_END)
        await offender.await_farewell(player)
        player.connection.abort()


async def unterminated_paste(offender):
    while offender.has_time:
        player = await offender.screen()
        player.type(PASTE_START)
        await offender.repeat(player.channel, 100, lambda _, player=player: player.type("x" * 200))
        offender.note_farewell(player)


async def held_key(offender):
    """Ctrl+L, the key that costs most, repeating as fast as a keyboard can be set to."""
    player = await offender.screen()
    presses = await offender.repeat(player.channel, 200, lambda _: player.type(REDRAW))
    offender.compare(player.received.count(WHOLE_FRAME) - 1, presses, "keys drawn")
    offender.note_farewell(player)


async def resize_storm(offender):
    player = await offender.screen()
    resize = player.channel.change_terminal_size
    resizes = await offender.repeat(player.channel, 2000, lambda n: resize(80 + n % 211, 24 + n % 73))
    offender.compare(player.received.count(WHOLE_FRAME) - 1, resizes, "sizes drawn")
    offender.note_farewell(player)


async def largest_window(offender):
    side = 2**32 - 1  # the most that SSH can say
    player = await offender.screen(size=(side, side))
    await offender.await_farewell(player)
    offender.compare(max(map(int, _ROW.findall(player.received))), side, "rows drawn")


async def chat_flood(offender):
    client = await offender.api("mallory")
    await client.ask("watch", table=offender.table)
    reader = asyncio.create_task(client.until(type="bye"))
    lines = await offender.repeat(
        client.process.channel, 1000, lambda n: client.send("chat", text=f"spam {n}")
    )
    reader.cancel()
    events = [event for message in client.messages for event in message.get("events", ())]
    offender.compare(sum(event["kind"] == "chat" for event in events), lines, "lines passed on")
    offender.reasons.update(message["message"] for message in client.messages if "message" in message)


async def endless_line(offender):
    client = await offender.api("mallory")
    reader = asyncio.create_task(client.until(type="bye"))
    with suppress(TimeoutError, BrokenPipeError):
        async with asyncio.timeout(offender.seconds_left):
            while offender.has_time:
                client.process.stdin.write(b"x" * 2**16)
                await client.process.stdin.drain()
    reader.cancel()
    offender.reasons.update(message["message"] for message in client.messages if "message" in message)


async def never_logs_in(offender):
    await asyncio.gather(*(offender.knock(offender.seconds_left) for _ in range(200)))


async def connect_and_drop(offender):
    visits = 0
    while offender.has_time:
        with suppress(OSError, asyncssh.Error):
            (await offender.screen()).connection.abort()
            visits += 1
    offender.notes.append(f"{visits} screens opened")
    # A slow machine has not used up its address's allowance yet. The timing is over, so finish it cheaply.
    for _ in range(KNOCKS_AT_MOST):
        if offender.reasons:
            return
        await offender.knock(patience=0.005)


OFFENCES = {
    offence.__name__: offence
    for offence in (
        stops_reading,
        huge_paste,
        unterminated_paste,
        held_key,
        resize_storm,
        largest_window,
        chat_flood,
        endless_line,
        never_logs_in,
        connect_and_drop,
    )
} | CROWDS


async def _offend(name, port, table, seconds):
    offender = Offender(int(port), table, float(seconds))
    if name not in CROWDS:  # which have to gather first
        offender.begin()
    await OFFENCES[name](offender)
    checks = [f"slowed: {limit}" for limit in offender.limits]
    checks += [f'told "{reason}" ({times}x)' for reason, times in offender.reasons.most_common(1)]
    print(json.dumps({"checks": checks, "notes": offender.notes}), flush=True)
    await offender.close()


if __name__ == "__main__":
    uvloop.run(_offend(*sys.argv[1:]))
