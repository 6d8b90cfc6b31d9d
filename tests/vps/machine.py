"""A throwaway Debian machine under systemd-nspawn. Its network is private, and has loopback alone."""

import asyncio
import ctypes
import os
import secrets
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.servers import Server
from tests.support.waiting import eventually, patiently

CLONE_NEWNET = 0x40000000
HAS_SYSTEMD = Path("/run/systemd/system").is_dir()


def join_network(namespace):
    """This thread's sockets and programs are then in the network of that open file."""
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "setns failed")


def new_control_groups(name):
    """Without systemd outside, machines that run side by side would all take the same ones."""
    groups, top = [], Path("/sys/fs/cgroup")
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        mount = {"name=systemd": top / "systemd", "": top / "unified"}.get(controllers)
        if not controllers and (top / "cgroup.controllers").exists():
            mount = top
        if mount and mount.is_dir():
            groups.append(mount / path.lstrip("/") / name)
            groups[-1].mkdir()
    return groups


class Machine(Server):
    """As a Server, it is the Mia inside. While it runs, the test is inside its network too."""

    port = 2222
    process = None

    def __init__(self, root, srv, scratch):
        super().__init__(home=None, scratch=scratch)
        self.root = root
        self._srv = srv
        self._groups = []
        self._outside = Path("/proc/thread-self/ns/net").open()  # noqa: SIM115

    async def boot(self):
        name, console = f"mia-test-{secrets.token_hex(4)}", self.scratch / "console.log"
        self._groups = [] if HAS_SYSTEMD else new_control_groups(name)
        enter_groups = "".join(f"echo $$ >{group}/cgroup.procs; " for group in self._groups)
        with console.open("w") as output:
            self.process = await asyncio.create_subprocess_exec(
                *("sh", "-ec", f'{enter_groups}exec "$@"', "sh"),
                *("systemd-nspawn", "--boot", "--private-network", "--register=no", "--console=read-only"),
                *("--link-journal=no", "--resolv-conf=off", f"--machine={name}"),
                *(f"--directory={self.root}", f"--bind-ro={self._srv}:/srv"),
                *([] if HAS_SYSTEMD else ["--keep-unit"]),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self._init = await eventually(lambda: self._find_init(console), console.read_text)
        with Path(f"/proc/{self._init}/ns/net").open() as inside:
            join_network(inside)
        await self.until("systemctl is-active multi-user.target")

    def _find_init(self, console):
        assert self.process.returncode is None, console.read_text()
        with suppress(psutil.Error):
            return next(
                (
                    each.pid
                    for each in psutil.Process(self.process.pid).children()
                    if each.name() == "systemd"
                ),
                None,
            )
        return None

    def as_root(self, *words):
        """A command line that runs these words on the machine."""
        clean = ("env", "-i", "PATH=/usr/local/sbin:/usr/sbin:/usr/bin", "HOME=/root", "TERM=xterm")
        return ["nsenter", "--all", f"--target={self._init}", *clean, *words]

    async def attempt(self, command):
        """Returns the exit status, and all that was printed."""
        result = await self.pipe(self.as_root("bash", "-ec", f"exec 2>&1; cd; {command}"))
        return result.returncode, result.stdout + result.stderr

    async def shell(self, command, status=0):
        actual, output = await self.attempt(command)
        print(f"# {command}\n{output}", flush=True)
        assert actual == status, output + (await self.attempt("journalctl -n 40 -u 'mia*' -u caddy"))[1]
        return output.strip()

    async def until(self, command):
        async def repeat():
            while (await self.attempt(command))[0]:
                assert self.process.returncode is None, "the machine has stopped"
                await asyncio.sleep(0.3)

        await patiently(repeat())

    async def power_off(self):
        join_network(self._outside)
        if self.process and self.process.returncode is None:
            self.process.send_signal(signal.SIGTERM)  # which nspawn turns into an orderly shutdown
            await patiently(self.process.wait())
        for group in self._groups:
            for folder, _, _ in os.walk(group, topdown=False):
                with suppress(OSError):
                    Path(folder).rmdir()

    async def close(self):
        await super().close()
        await self.power_off()
        self._outside.close()
