"""keys/authorized_keys, in OpenSSH's format. A fault here shuts people out, and never lets them in."""

import logging
import os
import re
from contextlib import suppress
from pathlib import Path

import asyncssh

from engine.text import quoted
from server.home import read_text

log = logging.getLogger("mia.access")

# These only take away what nobody gets here.
_ALWAYS_MET = frozenset({"no-port-forwarding", "no-agent-forwarding", "no-x11-forwarding", "no-user-rc"})
_KEY_TYPE = r"(?:ssh|ecdsa|sk)-[\w.@-]+"
_ENTRY = re.compile(
    rf'(?:(?P<options>(?:[^\s"]|"(?:\\.|[^"\\])*")+)\s+)??(?P<type>{_KEY_TYPE})\s+(?P<data>[A-Za-z0-9+/=]+)'
)
_PUTTY_BEGIN = "---- BEGIN SSH2 PUBLIC KEY ----"
_PUTTY_REST = re.compile(rf"(?<={_PUTTY_BEGIN})[^\0]{{0,8192}}?---- END SSH2 PUBLIC KEY ----")
_OWN_LINE = "give each its own line, as `mia admin allow FILE` does"
_KEY_DATA = re.compile(r"\sAAAA[A-Za-z0-9+/]{40}")
_LOOKALIKE = re.compile(r"authori[sz]ed.?key.*|(?!ssh_host_).*\.pub", re.IGNORECASE)
_OPTION_NAME = re.compile(r'([^,=]+)(?:=(?:"(?:\\.|[^"\\])*"|[^,]*))?')


def parse_entry(line: str) -> str:
    """The fingerprint of the key on `line`. A ValueError says why it does not count."""
    entry = _ENTRY.match(line)
    if entry:
        for option in _OPTION_NAME.findall(entry["options"] or ""):
            if option.lower() not in _ALWAYS_MET:
                raise ValueError(f"Mia does not enforce the option {quoted(option)}; remove it")
        with suppress(ValueError):
            return asyncssh.import_public_key(f"{entry['type']} {entry['data']}").get_fingerprint()
    if line.startswith(_PUTTY_BEGIN):
        raise ValueError("this is PuTTY's format; add that key with `mia admin allow FILE`")
    raise ValueError("expected a public key on one line, such as ssh-ed25519 AAAA...")


class AuthorizedKeys:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._version: object = None
        self._keys: frozenset[str] | None = None

    def current(self) -> frozenset[str] | None:
        """Fingerprints, or None if there has been no list. A list that vanishes is an empty one."""
        try:
            status = self._path.stat()
        except OSError as error:
            if (
                self._keys is None
                and isinstance(error, FileNotFoundError)
                and not os.path.lexists(self._path)
            ):
                return None
            return self._unreadable(error)
        version = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if version != self._version:
            try:
                text = read_text(self._path)
            except OSError as error:
                return self._unreadable(error)
            self._version, self._keys = version, self._parse(text)
        return self._keys

    def check(self) -> None:
        """Logs what the host should put right."""
        if self.current() is None:
            self._warn_of_lookalikes()

    def _warn_of_lookalikes(self) -> None:
        """A list under the wrong name leaves open a server that its host believes closed."""
        for folder in (self._path.parent, self._path.parent.parent):
            with suppress(OSError):
                for path in folder.iterdir():
                    if _LOOKALIKE.fullmatch(path.name):
                        log.warning("%s is ignored: friends' keys belong in %s", path, self._path)

    def _unreadable(self, error: OSError) -> frozenset[str]:
        if self._version != error.errno:
            log.warning(
                "cannot read %s (%s), so no key gets in; to open the server, remove it and restart",
                self._path,
                error.strerror,
            )
        self._version, self._keys = error.errno, frozenset()
        return self._keys

    def _parse(self, text: str) -> frozenset[str]:
        keys = set()
        text = _PUTTY_REST.sub(lambda rest: "\n" * rest[0].count("\n"), text)  # one warning for each such key
        for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
            if line and not line.startswith("#"):
                try:
                    keys.add(parse_entry(line))
                except ValueError as error:
                    log.warning("%s line %d lets nobody in: %s", self._path, number, error)
                if len(_KEY_DATA.findall(line)) > 1:  # `cat` of a file with no final newline
                    log.warning("%s line %d has several keys: %s", self._path, number, _OWN_LINE)
        log.log(logging.INFO if keys else logging.WARNING, "read %s keys=%d", self._path, len(keys))
        return frozenset(keys)
