"""A throwaway Debian machine under qemu. It can reach nothing, and is reached through ports on loopback."""

import asyncio
import socket
import subprocess

from tests.support.servers import LOOPBACK, Server
from tests.support.waiting import patiently

SSHD, MIA, HTTPS = 22, 2222, 443


def _free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


class Machine(Server):
    """As a Server, it is the Mia inside. `shell` is root at the machine's own sshd."""

    process = None

    def __init__(self, images, scratch):
        super().__init__(home=None, scratch=scratch)
        self._images = images
        self.ports = {port: _free_port() for port in (SSHD, MIA, HTTPS)}
        self.port = self.ports[MIA]

    async def boot(self, image, data, root_key):
        """Nothing is written to `image` or `data`."""
        self._root_key = root_key
        forwards = "".join(f",hostfwd=tcp:{LOOPBACK}:{outer}-:{inner}" for inner, outer in self.ports.items())
        self.process = await asyncio.create_subprocess_exec(
            *(
                "qemu-system-x86_64",
                "-accel",
                "tcg",
                "-m",
                "1024",
                "-nodefaults",
                "-display",
                "none",
                "-snapshot",
            ),
            *("-kernel", self._images / "kernel", "-initrd", self._images / "initrd"),
            *("-append", "root=/dev/vda rw console=ttyS0 mitigations=off"),
            *("-serial", f"file:{self.scratch / 'console.log'}", "-device", "virtio-rng-pci"),
            *("-drive", f"file={self._images / image},format=raw,if=virtio"),
            *("-drive", f"file={data},format=raw,if=virtio"),
            *("-nic", f"user,model=virtio-net-pci,restrict=on,ipv6=off{forwards}"),
            stdin=subprocess.DEVNULL,
        )
        await self.until("test -d /srv/wheels")

    def ssh(self, *flags):
        options = (
            "StrictHostKeyChecking=no",
            "UserKnownHostsFile=/dev/null",
            "LogLevel=ERROR",
            "BatchMode=yes",
        )
        options += ("IdentityAgent=none", "IdentitiesOnly=yes", "ConnectTimeout=30", "ServerAliveInterval=30")
        return [
            *("ssh", "-F", "/dev/null", "-i", str(self._root_key), "-p", str(self.ports[SSHD]), *flags),
            *(f"-o{option}" for option in options),
            f"root@{LOOPBACK}",
        ]

    async def attempt(self, command):
        """Returns the exit status, and all that was printed."""
        result = await self.pipe([*self.ssh(), f"exec 2>&1; set -e; {command}"])
        return result.returncode, result.stdout + result.stderr

    async def shell(self, command, status=0):
        actual, output = await self.attempt(command)
        print(f"# {command}\n{output}", flush=True)
        assert actual == status, output + (await self.attempt("journalctl -n 40 -u 'mia*' -u caddy"))[1]
        return output.strip()

    async def until(self, command):
        async def repeat():
            while (await self.attempt(command))[0]:
                assert self.process.returncode is None, "qemu has ended"
                await asyncio.sleep(3)

        await patiently(repeat())

    async def reboot(self):
        boot = await self.shell("cat /proc/sys/kernel/random/boot_id")
        await self.attempt("systemctl reboot")
        await self.until(f"! grep {boot} /proc/sys/kernel/random/boot_id")

    async def close(self):
        await super().close()
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()
