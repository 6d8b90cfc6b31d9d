"""What a restore would change in a home: which settings, and whether more people could enter."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from server.admin.wording import counted
from server.entry import entry_lines, planned_address
from server.home import HostError
from server.session.access import describe_access
from server.settings import Settings
from server.settings_sources import load_settings
from server.ssh.authorized_keys import AuthorizedKeys
from server.storage.files import DATABASE_NAME, connect

KEY_LIST = "keys/authorized_keys"

_ADMISSIONS = (
    "SELECT token_hash, admissions.id FROM admissions JOIN invitations ON invitation = invitations.id"
)
# What keeps somebody out, and what shows that it does not. A query that does not fit a format finds nothing.
_BARRIERS = {
    "ban": ("SELECT target FROM bans", None),
    "revoked invitation": (
        "SELECT token_hash FROM invitations WHERE revoked",
        "SELECT token_hash FROM invitations WHERE NOT revoked",
    ),
    "revoked admission": (
        f"{_ADMISSIONS} WHERE admissions.revoked",
        f"{_ADMISSIONS} WHERE NOT admissions.revoked",
    ),
}


@dataclass(frozen=True)
class HomeSetup:
    """A home's settings and list of keys, with the files in `instead` standing in for its own."""

    settings: Settings | None
    fault: str  # why there are no settings
    listed: frozenset[str] | None

    @classmethod
    def read(cls, home: Path, instead: Mapping[Path, Path]) -> "HomeSetup":
        listed = AuthorizedKeys(instead.get(home / KEY_LIST, home / KEY_LIST)).current()
        try:
            return cls(load_settings({"home": home}, instead), "", listed)
        except HostError as error:
            return cls(None, str(error), listed)

    @property
    def is_open(self) -> bool:
        settings = self.settings
        return (
            settings is not None and not (settings.invite_only or settings.password) and self.listed is None
        )

    def lines(self) -> list[str]:
        if self.settings is None:
            return [f"  The server will not start: {self.fault}"]
        return entry_lines(describe_access(self.settings, self.listed), planned_address(self.settings))


def changes(old: HomeSetup, new: HomeSetup) -> Iterator[str]:
    if old.settings and new.settings:
        before, after = (each.model_dump(mode="json") for each in (old.settings, new.settings))
        for name in before:
            if name != "password" and before[name] != after[name]:
                yield f"{name} from {_shown(before[name])} to {_shown(after[name])}"
        if old.settings.password != new.settings.password:
            yield "password to that of the backup" if new.settings.password else "password to none"
    if old.listed != new.listed:
        were, are = old.listed or frozenset(), new.listed or frozenset()
        yield f"{KEY_LIST} by {counted(len(are - were), 'key')} more and {len(were - are)} fewer"


def _shown(value: object) -> str:
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def newly_let_in(old: HomeSetup, new: HomeSetup) -> Iterator[str]:
    """Settings that cannot be read start no server, and so let nobody in."""
    if old.is_open:
        return
    if new.is_open:
        yield "anybody"
        return
    if new.settings and new.settings.password not in (None, old.settings and old.settings.password):
        yield "anybody with the backup's password"
    if added := (new.listed or frozenset()) - (old.listed or frozenset()):
        yield f"{counted(len(added), 'key')} that {KEY_LIST} does not list now"


def barriers_lost(home: Path, backup: Path) -> Iterator[str]:
    """Whom the host has shut out since the backup was made."""
    for noun, (standing, lifted) in _BARRIERS.items():
        now = _rows(home / DATABASE_NAME, standing)
        if lost := now & _rows(backup, lifted) if lifted else now - _rows(backup, standing):
            yield f"those kept out by {counted(len(lost), noun)}"


def _rows(database: Path, query: str) -> set[object]:
    """A damaged database is the usual reason for a restore, so it must not prevent one."""
    if os.path.lexists(database):
        with suppress(sqlite3.Error), closing(connect(database, read_only=True)) as connection:
            return set(connection.execute(query))
    return set()
