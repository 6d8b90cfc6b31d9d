"""Servers on a loopback port, and every kind of client for them. The fixtures in conftest.py start these."""

import asyncio
import os
import random
import re
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import asyncssh

from server.host import Host
from server.settings import Settings
from server.settings_sources import load_settings
from tests.support import programs
from tests.support.api_client import ApiClient
from tests.support.dice import ScriptedDice
from tests.support.terminals import ProgramTerminal, Terminal
from tests.support.waiting import eventually, patiently

ROOT = Path(__file__).parents[2]
LOOPBACK = "127.0.0.1"
MIA = (sys.executable, "-m", "server")


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


class Server:
    """Has `port`, `fingerprint` and `home`. `login` is what stands before the @; no `key` means a guest."""

    def __init__(self, home, scratch):
        self.home = home
        self.scratch = scratch
        self._clients = AsyncExitStack()

    async def connect(self, login, *, key=None, **options):
        """An asyncssh connection."""
        options = {"password": "", "client_keys": [key] if key else None, **options}
        isolated = {"known_hosts": None, "agent_path": None, "config": None, "x509_trusted_certs": None}
        connection = await patiently(
            asyncssh.connect(LOOPBACK, self.port, username=login, gss_host=None, **isolated, **options)
        )
        self._clients.push_async_callback(connection.wait_closed)
        self._clients.callback(connection.abort)
        return connection

    async def api(self, login, *, greeted=True, **options):
        """An ApiClient that has read its hello."""
        connection = await self.connect(login, **options)
        client = ApiClient(connection, await connection.create_process("api", encoding=None))
        if greeted:
            assert (await client.receive())["type"] == "hello"
        return client

    async def terminal(self, login, *, term="xterm-256color", size=(80, 24), env=(), command=None, **options):
        """A Terminal. With `term=None` it has no PTY."""
        connection = await self.connect(login, **options)

        class Session(Terminal):
            def connection_made(self, channel):
                channel.set_extra_info(pty=term is not None)
                super().connection_made(channel)

        _, terminal = await connection.create_session(
            lambda: Session(size), command, term_type=term, term_size=size, env=dict(env), encoding=None
        )
        return terminal

    async def run(self, login, command, *, input="", env=(), **options):
        """Runs a command to its end. The result has `stdout`, `stderr` and `exit_status`."""
        connection = await self.connect(login, **options)
        process = await connection.create_process(command, env=dict(env))
        if not process.channel.is_closing():
            process.stdin.write(input)
            process.stdin.write_eof()
        return await patiently(process.wait())

    def command_line(self, program, login, *flags, key=None, keys=()):
        """For "openssh", "plink" or "dbclient"."""
        words = programs.command_line(program, self, self.scratch, [key] if key else keys)
        return [*words, *flags, f"{login}@{LOOPBACK}"]

    async def program(self, program, login, *flags, command=(), size=(80, 24), env=(), **keys):
        """A ProgramTerminal with a real client in it."""
        words = [*self.command_line(program, login, *flags, **keys), *command]
        terminal = ProgramTerminal(size)
        self._clients.push_async_callback(terminal.close)
        await terminal.start(words, programs.environment(self.scratch, **dict(env)))
        return terminal

    async def pipe(self, words, input=b""):
        """Runs a command line with no terminal, and returns a CompletedProcess with text in it."""
        process = await asyncio.create_subprocess_exec(
            *words,
            env=programs.environment(self.scratch),
            start_new_session=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
        )
        self._clients.push_async_callback(_end, process)
        out, err = await patiently(process.communicate(input))
        return subprocess.CompletedProcess(words, process.returncode, out.decode(), err.decode())

    async def close(self):
        await self._clients.aclose()


class InProcessServer(Server):
    """Also has `host`, `dice` (load it to script the rolls) and `clock`."""

    def __init__(self, home, scratch, *, clock=None, dice=None, **settings):
        super().__init__(home, scratch)
        settings = {"host": LOOPBACK, "port": 0, "trusted": ["127.0.0.0/8"], **settings}
        self.dice = dice or ScriptedDice()
        self.host = Host(
            Settings(home=home, **settings),
            read_settings=lambda: load_settings({"home": home, **settings}),
            clock=clock,
            roll=self.dice,
            rng=random.Random(0),
        )
        self.clock = self.host.clock

    @property
    def port(self):
        return self.host.port

    @property
    def fingerprint(self):
        return self.host.fingerprint

    async def close(self):
        await super().close()
        await self.host.stop()


class ServerProcess(Server):
    """Also has `process` (asyncio's), `welcome` (what it printed) and `log`."""

    process = None

    async def start(self, *flags, env=(), trusted=True, mia=MIA):
        output = self.scratch / f"serve-{id(self)}.out"
        self._log = output.with_suffix(".log")
        flags = [*(["--trusted", "127.0.0.0/8"] if trusted else []), *map(str, flags)]
        with output.open("w") as stdout, self._log.open("w") as stderr:
            self.process = await asyncio.create_subprocess_exec(
                *(*mia, "serve", "--home", self.home, "--host", LOOPBACK, "--port", "0", *flags),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                cwd=ROOT,
                env={**os.environ, **dict(env)},
            )
        await eventually(lambda: "Home:" in output.read_text() or self.process.returncode is not None)
        assert self.process.returncode is None, self.log
        self.welcome = output.read_text()
        self.port = int(re.search(r"port (\d+)", self.welcome)[1])
        self.fingerprint = re.search(r"SHA256:\S+", self.welcome)[0]

    @property
    def log(self):
        return self._log.read_text()

    async def stop(self, signal_number):
        """Returns the exit status."""
        self.process.send_signal(signal_number)
        return await patiently(self.process.wait())

    async def close(self):
        await super().close()
        if self.process:
            await _end(self.process)


async def _end(process):
    if process.returncode is None:
        process.kill()
    await process.wait()
