"""The baseline: asyncssh with no game, screen or journal. It is started like `mia serve`.

A line is shown to everyone at the sender's table, and any other key is echoed to the sender.
"""

from collections import defaultdict

import asyncssh
import uvloop

CLEAR = b"\x1b[2J\x1b[H"

_tables = defaultdict(set)


class _AnyKey(asyncssh.SSHServer):
    def public_key_auth_supported(self):
        return True

    def validate_public_key(self, username, key):
        return True

    def session_requested(self):
        return _Relay()


class _Relay(asyncssh.SSHServerSession):
    def connection_made(self, channel):
        self._channel = channel
        self._table = _tables[channel.get_extra_info("username").partition("+")[2]]

    def shell_requested(self):
        return True

    def session_started(self):
        self._table.add(self._channel)
        self._channel.write(CLEAR)

    def data_received(self, data, datatype):
        if b"\x03" in data:
            self._table.discard(self._channel)
            self._channel.exit(0)
        elif data.endswith(b"\n"):
            for channel in self._table:
                channel.write(CLEAR + data)
        else:
            self._channel.write(data)

    def connection_lost(self, exc):
        self._table.discard(self._channel)


async def _serve():
    key = asyncssh.generate_private_key("ssh-ed25519")
    listener = await asyncssh.listen(
        "127.0.0.1",
        0,
        server_factory=_AnyKey,
        server_host_keys=[key],
        encryption_algs=["aes128-gcm@openssh.com", "aes256-gcm@openssh.com"],  # as Mia prefers
        compression_algs=["none"],
        encoding=None,
        line_editor=False,
    )
    print(f"On port {listener.get_port()} with {key.get_fingerprint()}. Home: none", flush=True)
    await listener.wait_closed()


if __name__ == "__main__":
    uvloop.run(_serve())
