"""`mia admin allow`: adds public keys to keys/authorized_keys. It needs no running server."""

import fcntl
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from engine.text import printable
from server.admin.client import home_nearby
from server.admin.messages import AdminError, Row
from server.admin.owner import as_owner_of
from server.home import decode_text, read_text
from server.ssh.authorized_keys import parse_entry

import asyncssh  # isort: skip

LARGEST_INPUT = 2**20
COMMENT_LENGTH = 100

# Neither needs a line of its own: `cat` joins files that have no final newline.
_BLOCK = (
    r"---- BEGIN SSH2 PUBLIC KEY ----.*?---- END SSH2 PUBLIC KEY ----|-----BEGIN .*?-----END [A-Z ]+-----"
)
_KEY_START = r"(?:sk-)?(?:ssh-(?:rsa|dss|ed25519|ed448)|ecdsa-sha2-)\S*[ \t]+AAAA"
_KEY_LINE = rf"[^\n]*?{_KEY_START}[^\n]*?(?={_KEY_START}|-----? ?BEGIN |\n|$)"
_ENTRY = re.compile(rf"#[^\n]*|(?P<block>{_BLOCK})|(?P<line>{_KEY_LINE}|\S[^\n]*)", re.DOTALL)
_PRIVATE = re.compile(r"BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File")


def allow(home: Path, files: Sequence[str]) -> tuple[list[Row], bool]:
    """Adds all the keys or none. Returns a row for each, and whether the list is new."""
    pasted = " ".join(files)  # a key that is pasted without quotes comes in pieces
    if re.match(_KEY_START, pasted.replace("\xa0", " ").lstrip()) or _PRIVATE.search(pasted):
        keys = _keys_in(os.fsencode(pasted), "The command line")
    else:
        keys = [key for file in files for key in _read_keys(file)]
    if not home.is_dir():
        advice = home_nearby(home) or "Name the server's --home."
        raise AdminError(f"There is no home {home}. {advice}")
    with as_owner_of(home), ExitStack() as held:
        (home / "keys").mkdir(mode=0o700, exist_ok=True)
        folder = os.open(home / "keys", os.O_RDONLY)
        held.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)  # against another `allow`
        path = (home / "keys" / "authorized_keys").resolve()
        is_new = not path.exists()
        lines = [] if is_new else read_text(path).removesuffix("\n").split("\n")
        listed, rows = set(_fingerprints(lines)), []
        for key in keys:
            fingerprint, comment = key.get_fingerprint(), _comment(key)
            row: Row = {"key": fingerprint, "comment": comment, "added": fingerprint not in listed}
            rows.append(row)
            if fingerprint not in listed:
                listed.add(fingerprint)
                key.set_comment(comment or None)
                lines.append(key.export_public_key().decode().strip())
        if any(row["added"] for row in rows):
            _replace(path, "\n".join(lines) + "\n")
    return rows, is_new


def _read_keys(file: str) -> list[asyncssh.SSHKey]:
    if file == "-":
        return _keys_in(sys.stdin.buffer.read(LARGEST_INPUT + 1), "standard input")
    with Path(file).open("rb") as source:
        return _keys_in(source.read(LARGEST_INPUT + 1), file)


def _keys_in(data: bytes, name: str) -> list[asyncssh.SSHKey]:
    if len(data) > LARGEST_INPUT:
        raise AdminError(f"{name} is too large to be a list of keys. Nothing was added.")
    text = decode_text(data).replace("\xa0", " ")  # as mail and chat programs pass spaces on
    if _PRIVATE.search(text) or _reads_as_private(data):
        raise AdminError(
            f"{name} holds a private key, which its owner must keep to themselves. "
            "Ask for the public key: the .pub file, or PuTTYgen's 'Save public key'. Nothing was added."
        )
    if data.startswith(b"\x30"):  # DER, the one binary form
        with suppress(ValueError):
            return [asyncssh.import_public_key(data)]
    keys = []
    for entry in _ENTRY.finditer(text):
        try:
            if entry["block"]:
                keys.append(asyncssh.import_public_key(re.sub(r"\n\s+", "\n", entry["block"]).encode()))
            elif entry["line"]:
                keys.extend(_key_on(entry["line"].strip()))
        except ValueError as error:
            number = text.count("\n", 0, entry.start()) + 1
            reason = "that is not a whole public key" if entry["block"] else error
            raise AdminError(f"{name} line {number}: {reason}. Nothing was added.") from None
    if not keys:
        raise AdminError(f"There is no public key in {name}.")
    return keys


def _key_on(line: str) -> Iterator[asyncssh.SSHKey]:
    if line.startswith("#"):
        return
    parse_entry(line)  # refuses what the server would, such as an option that it does not enforce
    start = re.search(_KEY_START, line)
    assert start
    yield asyncssh.import_public_key(line[start.start() :].encode())


def _reads_as_private(data: bytes) -> bool:
    with suppress(ValueError):
        return bool(asyncssh.import_private_key(data))
    return False


def _comment(key: asyncssh.SSHKey) -> str:
    return printable((key.get_comment(errors="replace") or "")[:COMMENT_LENGTH])


def _fingerprints(lines: list[str]) -> Iterator[str]:
    for line in lines:
        with suppress(ValueError):
            if not line.lstrip().startswith("#"):
                yield parse_entry(line.strip())


def _replace(path: Path, text: str) -> None:
    """A running server reads the old list or the new one, never half of one."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
