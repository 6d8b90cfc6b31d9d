"""The key by which players recognise this server. It is made once, and never replaced."""

import logging
import os
import tempfile
from pathlib import Path

import asyncssh

from server.home import HostError, file_advice

log = logging.getLogger("mia.ssh")

FILE_NAME = "ssh_host_ed25519_key"


def load_host_key(folder: Path) -> asyncssh.SSHKey:
    path = folder / FILE_NAME
    if not os.path.lexists(path):
        try:
            _create(path)
        except OSError as error:
            raise HostError(f"Cannot make the host key {path}: {file_advice(error)}") from None
    return read_host_key(path)


def read_host_key(path: Path) -> asyncssh.SSHKey:
    try:
        key = asyncssh.import_private_key(path.read_bytes())
        if path.stat().st_mode & 0o077:
            log.warning("others on this machine can read the host key: chmod 600 %s", path)
    except OSError as error:
        raise HostError(f"Cannot use the host key {path}: {file_advice(error)}") from None
    except ValueError:
        raise HostError(
            f"{path} is not a private key without a passphrase. Restore it from a backup, "
            "or delete it to get a new one, about which every player's ssh will warn."
        ) from None
    return key


def _create(path: Path) -> None:
    """Whole or not at all, and with mode 0600 from its first byte."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        try:
            draft.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).rename(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
