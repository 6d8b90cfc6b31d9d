"""Server processes with a probe in them, and what they and the load generator use over a stretch of time."""

import asyncio
import gc
import json
import signal
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path
from time import perf_counter, process_time
from types import SimpleNamespace

import psutil

from tests.bench.heartbeat import Heartbeat
from tests.support.servers import ROOT, ServerProcess
from tests.support.waiting import eventually

SPARE_SESSIONS = 50
MEMORY_SAMPLE_SECONDS = 0.25


class Mia(ServerProcess):
    label = "Mia"
    module = "server"
    python, checkout = sys.executable, ROOT

    async def launch(self, sessions, env=()):
        """Only 127.0.0.1 is trusted, so that other loopback addresses can play strangers."""
        self._socket = self.scratch / "probe"
        self._socket.unlink(missing_ok=True)
        await self.start(
            *("--trusted", "127.0.0.1/32", "--max-sessions", sessions + SPARE_SESSIONS),
            env={**dict(env), "PYTHONPATH": str(self.checkout)},
            trusted=False,
            mia=(self.python, "-P", ROOT / "tests/bench/probe.py", self._socket, self.module),
        )
        self.vitals = psutil.Process(self.process.pid)
        self.process.send_signal(signal.SIGUSR1)
        await eventually(self._socket.exists, lambda: f"the probe did not start:\n{self.log}")

    async def ask(self, question):
        """Calls that method of the probe."""
        reader, writer = await asyncio.open_unix_connection(self._socket)
        writer.write(f"{question}\n".encode())
        answer = await reader.read()
        writer.close()
        return json.loads(answer)

    @property
    def commit(self):
        """Without git, the folder's name has to do."""
        asked = subprocess.run(
            ["git", "-C", self.checkout, "rev-parse", "HEAD"], capture_output=True, text=True
        )
        return asked.stdout.strip() or self.checkout.name

    @property
    def megabytes(self):
        return self.vitals.memory_info().rss / 1e6

    @property
    def cpu_seconds(self):
        if threads := list(Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")):  # in nanoseconds
            return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
        times = self.vitals.cpu_times()
        return times.user + times.system

    @property
    def starved_seconds(self):
        """Ready to run while other programs had the cores. Only Linux tells."""
        statistics = Path(f"/proc/{self.process.pid}/schedstat")
        return int(statistics.read_text().split()[1]) / 1e9 if statistics.exists() else None

    @property
    def errors(self):
        return [line for line in self.log.splitlines() if " ERROR " in line or "Traceback" in line]

    async def open_table(self, name, owner, key, rules, **settings):
        """Returns the owner's API client."""
        client = await self.api(owner, key=key)
        await client.ask("join", table=name, rules=rules, settings={"first": owner, **settings})
        return client

    def keys_for(self, action):
        return action.key


def other_build(folder):
    """The Mia of another checkout, which has a `.venv` of its own."""

    class Other(Mia):
        label = folder.name
        python, checkout = folder / ".venv/bin/python", folder

    return Other


class Bare(Mia):
    label = "bare asyncssh"
    module = "tests.bench.bare"

    async def open_table(self, name, owner, key, rules, **settings):
        return None

    def keys_for(self, action):
        return f"{action.shows}\n"


@asynccontextmanager
async def running(kind, sessions, env=()):
    with tempfile.TemporaryDirectory(prefix="mia-bench-") as folder:
        server = kind(Path(folder, "home"), Path(folder))
        try:
            await server.launch(sessions, env)
            yield server
        finally:
            await server.close()


@asynccontextmanager
async def watched(server):
    """What it yields is filled in at the end. Meanwhile, this process collects no garbage."""
    usage = SimpleNamespace(peak_mb=server.megabytes)

    async def sample_memory():
        while True:
            await asyncio.sleep(MEMORY_SAMPLE_SECONDS)
            usage.peak_mb = max(usage.peak_mb, server.megabytes)

    await server.ask("start_heartbeat")
    gc.disable()
    heartbeat, sampler = Heartbeat(), asyncio.create_task(sample_memory())
    began, server_cpu, own_cpu = perf_counter(), server.cpu_seconds, process_time()
    starved = server.starved_seconds
    try:
        yield usage
    finally:
        sampler.cancel()
        usage.generator_stall_ms = heartbeat.stop()["stall_ms"]
        gc.enable()
    usage.seconds = perf_counter() - began
    usage.cpu_percent = (server.cpu_seconds - server_cpu) / usage.seconds * 100
    usage.starved_percent = (
        None if starved is None else (server.starved_seconds - starved) / usage.seconds * 100
    )
    usage.generator_cpu_percent = (process_time() - own_cpu) / usage.seconds * 100
    usage.peak_mb = max(usage.peak_mb, server.megabytes)
    vars(usage).update(await server.ask("stop_heartbeat"))
