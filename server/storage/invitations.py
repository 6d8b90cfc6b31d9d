"""Invitations to the server, and those whom they have admitted. Only a token's hash is stored."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

from engine.refusal import Code, Refused
from engine.table.credentials import CODE_LENGTH, hash_code, new_code, spelled
from server.storage import devices
from server.storage.database import Database

TOKEN_LENGTH = 2 * CODE_LENGTH  # 100 bits
INVITATIONS_KEPT = 10_000
ADMISSIONS_KEPT = 100_000
ADMISSIONS_OF_A_PERSON = 32
DAY = 24 * 3600
EXPIRED_SECONDS_KEPT = 90 * DAY  # for so long, an invitation that nobody used is still refused as expired

State = Literal["open", "expired", "used up", "revoked"]


class Invitation(NamedTuple):
    id: int
    table: str | None
    note: str
    expires_at: float
    uses: int
    used: int
    revoked: bool

    def state(self, now: float) -> State:
        if self.revoked:
            return "revoked"
        if self.used >= self.uses:
            return "used up"
        return "expired" if now >= self.expires_at else "open"


class Admission(NamedTuple):
    id: int
    invitation: int
    device: str | None  # None for a guest
    name: str
    admitted_at: float


_INVITATIONS = "SELECT id, table_name, note, expires_at, uses, used, revoked FROM invitations"


def is_token(text: str) -> bool:
    """Tells a token from a rejoin code, even with a few characters lost or added."""
    return len(spelled(text)) > (CODE_LENGTH + TOKEN_LENGTH) // 2


class Invitations:
    """What a fault prevents is refused as UNAVAILABLE, so a fault never lets anybody in."""

    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._database = database
        self.now = now

    # Getting in

    def check(self, token: str, device: str | None = None) -> None:
        """Refuses as `redeem` would, and uses nothing up."""
        with self._database.reading() as connection:
            if _admission_of(connection, device) is None:
                self._usable(connection, token, device)

    def redeem(self, token: str, device: str | None, name: str) -> int:
        """Returns the admission's id. `device` must be proven. One that is admitted already uses nothing."""
        if (known := self.admission_of(device)) is not None:
            return known
        self.check(token, device)  # so that a wrong token gets its reason though the database is locked
        with self._database.writing() as connection:
            invitation = self._usable(connection, token, device)
            connection.execute("UPDATE invitations SET used = used + 1 WHERE id = ?", (invitation.id,))
            return _admit(connection, invitation.id, device, name, self.now())

    def extend(self, admission: int, device: str) -> int:
        """Admits a key or a browser that came with the code of an admitted person, as that same person."""
        with suppress(Refused), self._database.writing() as connection:
            select = "SELECT invitation, name, person FROM admissions WHERE id = ?"
            invitation, name, person = connection.execute(select, (admission,)).fetchone()
            if (
                connection.execute("SELECT count(*) FROM admissions WHERE person = ?", (person,)).fetchone()[
                    0
                ]
                < ADMISSIONS_OF_A_PERSON
            ):
                return _admit(connection, invitation, device, name, self.now(), person)
        return admission

    def admission_of(self, device: str | None) -> int | None:
        """That of its account."""
        with suppress(Refused), self._database.reading() as connection:
            return _admission_of(connection, device)
        return None

    def is_admitted(self, admission: int) -> bool:
        with suppress(Refused), self._database.reading() as connection:
            query = "SELECT 1 FROM admissions WHERE id = ? AND NOT revoked"
            return connection.execute(query, (admission,)).fetchone() is not None
        return False

    def _usable(self, connection: sqlite3.Connection, token: str, device: str | None) -> Invitation:
        found = connection.execute(f"{_INVITATIONS} WHERE token_hash = ?", (hash_code(token),)).fetchone()
        if found is None:
            raise Refused(
                Code.NOT_ALLOWED, "This server knows no such invitation. Check that it is complete."
            )
        invitation = Invitation(*found)
        state = invitation.state(self.now())
        # Someone who was shut out must not walk back in on the invitation that they still have.
        used_before = "SELECT 1 FROM admissions WHERE (device = ? OR account = ?) AND invitation = ?"
        account = device and devices.account_of(connection, device)
        if state == "revoked" or connection.execute(used_before, (device, account, invitation.id)).fetchone():
            raise Refused(Code.NOT_ALLOWED, "The host has revoked that invitation.")
        if state == "used up":
            raise Refused(Code.NOT_ALLOWED, "That invitation is used up. Ask the host for a new one.")
        if state == "expired":
            raise Refused(Code.NOT_ALLOWED, "That invitation has expired. Ask the host for a new one.")
        return invitation

    # For the host. A ValueError's message is for them.

    def create(self, table: str | None, *, uses: int, days: float, note: str = "") -> tuple[Invitation, str]:
        """Returns the token too, which cannot be had again."""
        token, now = new_code() + new_code(), self.now()
        with self._database.writing() as connection:
            _clear_out(connection, now)
            if has_room := _has_room(connection, now, uses):
                added = connection.execute(
                    "INSERT INTO invitations (token_hash, table_name, note, expires_at, uses) "
                    "VALUES (?, ?, ?, ?, ?)",
                    (hash_code(token), table, note, now + days * DAY, uses),
                )
        if not has_room:
            raise ValueError(
                f"A server keeps {INVITATIONS_KEPT} invitations and {ADMISSIONS_KEPT} admissions at most. "
                "Make room with `mia admin revoke`."
            )
        assert added.lastrowid
        return self.find(added.lastrowid), token

    def find(self, invitation: int) -> Invitation:
        with self._database.reading() as connection:
            found = connection.execute(f"{_INVITATIONS} WHERE id = ?", (invitation,)).fetchone()
        if found is None:
            raise ValueError(f"There is no invitation {invitation}. `mia admin invitations` lists them.")
        return Invitation(*found)

    def all(self) -> list[Invitation]:
        with self._database.reading() as connection:
            return [Invitation(*row) for row in connection.execute(f"{_INVITATIONS} ORDER BY id")]

    def admitted(self) -> list[Admission]:
        query = (
            "SELECT id, invitation, device, name, admitted_at FROM admissions WHERE NOT revoked ORDER BY id"
        )
        with self._database.reading() as connection:
            return [Admission(*row) for row in connection.execute(query)]

    def revoke(self, invitation: int, *, admitted: bool) -> list[int]:
        """With `admitted`, also shuts out those whom it let in. Returns their admissions."""
        self.find(invitation)
        with self._database.writing() as connection:
            connection.execute("UPDATE invitations SET revoked = 1 WHERE id = ?", (invitation,))
            if not admitted:
                return []
            return _shut_out(connection, "invitation", invitation)

    def revoke_admission(self, admission: int) -> tuple[Invitation, list[int]]:
        """Shuts out that person on every device. Returns their invitation and their admissions."""
        with self._database.writing() as connection:
            query = "SELECT invitation FROM admissions WHERE id = ? AND NOT revoked"
            found = connection.execute(query, (admission,)).fetchone()
            ended = _shut_out(connection, "id", admission)
        if found is None:
            raise ValueError(f"Nobody is admitted as number {admission}. `mia admin admitted` lists them.")
        return self.find(found[0]), ended


def _admit(
    connection: sqlite3.Connection,
    invitation: int,
    device: str | None,
    name: str,
    now: float,
    person: int | None = None,
) -> int:
    added = connection.execute(
        "INSERT INTO admissions (invitation, device, account, name, admitted_at) VALUES (?, ?, ?, ?, ?)",
        (invitation, device, device and devices.account_of(connection, device), name, now),
    ).lastrowid
    assert added
    connection.execute("UPDATE admissions SET person = ? WHERE id = ?", (person or added, added))
    return added


def _shut_out(connection: sqlite3.Connection, column: Literal["id", "invitation"], value: int) -> list[int]:
    theirs = f"NOT revoked AND person IN (SELECT person FROM admissions WHERE {column} = ? AND NOT revoked)"
    ended = [row for (row,) in connection.execute(f"SELECT id FROM admissions WHERE {theirs}", (value,))]
    connection.executemany("UPDATE admissions SET revoked = 1 WHERE id = ?", [(row,) for row in ended])
    return ended


def note_name(connection: sqlite3.Connection, admission: int | None, name: str) -> None:
    """An invitation's line has no name in it. The host knows each person by the first that they give."""
    connection.execute("UPDATE admissions SET name = ? WHERE id = ? AND name = ''", (name, admission))


def forget_name(connection: sqlite3.Connection, admission: int | None, account: str | None) -> None:
    theirs = "SELECT person FROM admissions WHERE id = ? OR account = ?"
    connection.execute(f"UPDATE admissions SET name = '' WHERE person IN ({theirs})", (admission, account))


def move_admissions(connection: sqlite3.Connection, old: str, new: str) -> None:
    """Two accounts have become one, and so one person."""
    connection.execute("UPDATE admissions SET account = ? WHERE account = ?", (new, old))
    theirs = "FROM admissions WHERE account = :new AND NOT revoked"
    connection.execute(
        f"""UPDATE admissions SET person = (SELECT min(person) {theirs})
        WHERE person IN (SELECT person {theirs})""",
        {"new": new},
    )


def _admission_of(connection: sqlite3.Connection, device: str | None) -> int | None:
    query = "SELECT min(id) FROM admissions WHERE account = ? AND NOT revoked"
    admission: int | None = connection.execute(
        query, (device and devices.account_of(connection, device),)
    ).fetchone()[0]
    return admission


def _clear_out(connection: sqlite3.Connection, now: float) -> None:
    """Deletes what can let nobody in, and keeps nobody out, any more."""
    connection.execute(
        """DELETE FROM admissions WHERE revoked
        AND invitation IN (SELECT id FROM invitations WHERE revoked OR expires_at <= ?)""",
        (now,),
    )
    crowded = connection.execute("SELECT count(*) FROM invitations").fetchone()[0] >= INVITATIONS_KEPT
    connection.execute(
        """DELETE FROM invitations
        WHERE (expires_at <= :old OR (:crowded AND (revoked OR expires_at <= :now)))
        AND NOT EXISTS (SELECT 1 FROM admissions WHERE invitation = invitations.id)""",
        {"old": now - EXPIRED_SECONDS_KEPT, "crowded": crowded, "now": now},
    )


def _has_room(connection: sqlite3.Connection, now: float, uses: int) -> bool:
    """Uses that are left count as admissions, so that an invitation is never refused for lack of room."""
    invitations, promised, admissions = connection.execute(
        """SELECT count(*), total(CASE WHEN NOT revoked AND expires_at > ? THEN uses - used END),
        (SELECT count(*) FROM admissions) FROM invitations""",
        (now,),
    ).fetchone()
    return bool(invitations < INVITATIONS_KEPT and admissions + promised + uses <= ADMISSIONS_KEPT)
