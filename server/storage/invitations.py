"""Invitations to the server, and those whom they have admitted. Only a token's hash is stored."""

import json
import sqlite3
from collections.abc import Callable, Sequence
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
PLAYERS_SHARE = 0.5  # of both, so that players cannot leave the host without room
DAY = 24 * 3600
WEEK_DAYS = 7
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
    made_by: str | None  # None for the host's. See `maker`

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
    account: str | None
    person: int  # the same for all admissions of one person
    revoked: bool


_ADMISSIONS = "SELECT id, invitation, device, name, admitted_at, account, person, revoked FROM admissions"
_INVITATIONS = "SELECT id, table_name, note, expires_at, uses, used, revoked, made_by FROM invitations"
_BY_ADMISSION = "admission:"
# Every way to write the person whom :maker stands for.
_SAME_MAKER = f"""(SELECT :maker UNION SELECT '{_BY_ADMISSION}' || id FROM admissions WHERE person =
    (SELECT person FROM admissions WHERE id = :admission))"""


def maker(admission: int) -> str:
    """What `made_by` holds for an admitted player. For one who is on the list of keys, it holds that key."""
    return f"{_BY_ADMISSION}{admission}"


def admission_in(made_by: str) -> int | None:
    return int(made_by.removeprefix(_BY_ADMISSION)) if made_by.startswith(_BY_ADMISSION) else None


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
            count = "SELECT count(*) FROM admissions WHERE person = ?"
            if connection.execute(count, (person,)).fetchone()[0] < ADMISSIONS_OF_A_PERSON:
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

    def with_token(self, token: str) -> Invitation | None:
        with self._database.reading() as connection:
            return _with_token(connection, token)

    def admission(self, admission: int) -> Admission | None:
        with self._database.reading() as connection:
            found = connection.execute(f"{_ADMISSIONS} WHERE id = ?", (admission,)).fetchone()
        return Admission(*found) if found else None

    def latest_of(self, account: str) -> Admission | None:
        """Revoked or not."""
        with self._database.reading() as connection:
            query = f"{_ADMISSIONS} WHERE account = ? ORDER BY id DESC"
            found = connection.execute(query, (account,)).fetchone()
        return Admission(*found) if found else None

    def _usable(self, connection: sqlite3.Connection, token: str, device: str | None) -> Invitation:
        if (invitation := _with_token(connection, token)) is None:
            raise Refused(
                Code.NOT_ALLOWED, "This server knows no such invitation. Check that it is complete."
            )
        state = invitation.state(self.now())
        # Someone who was shut out must not walk back in on the invitation that they still have.
        used_before = "SELECT 1 FROM admissions WHERE (device = ? OR account = ?) AND invitation = ?"
        account = device and devices.account_of(connection, device)
        if state == "revoked" or connection.execute(used_before, (device, account, invitation.id)).fetchone():
            raise Refused(Code.NOT_ALLOWED, "That invitation has been revoked. Ask the host for a new one.")
        if state == "used up":
            raise Refused(Code.NOT_ALLOWED, "That invitation is used up. Ask the host for a new one.")
        if state == "expired":
            raise Refused(Code.NOT_ALLOWED, "That invitation has expired. Ask the host for a new one.")
        return invitation

    # For players who invite

    def brought_this_week(self, made_by: str) -> int:
        query = f"""SELECT count(*) FROM admissions WHERE id = person AND admitted_at > :since
        AND invitation IN (SELECT id FROM invitations WHERE made_by IN {_SAME_MAKER})"""
        return self._count(query, made_by, self.now() - WEEK_DAYS * DAY)

    def unexpired_of(self, made_by: str) -> int:
        query = f"SELECT count(*) FROM invitations WHERE expires_at > :since AND made_by IN {_SAME_MAKER}"
        return self._count(query, made_by, self.now())

    def _count(self, query: str, made_by: str, since: float) -> int:
        with self._database.reading() as connection:
            values = {"maker": made_by, "admission": admission_in(made_by), "since": since}
            return int(connection.execute(query, values).fetchone()[0])

    # For the host. A ValueError's message is for them.

    def create(
        self, table: str | None, *, uses: int, days: float, note: str = "", made_by: str | None = None
    ) -> tuple[Invitation, str]:
        """Returns the token too, which cannot be had again."""
        token, now = new_code() + new_code(), self.now()
        with self._database.writing() as connection:
            _clear_out(connection, now)
            if has_room := _has_room(connection, now, uses, PLAYERS_SHARE if made_by else 1):
                added = connection.execute(
                    "INSERT INTO invitations (token_hash, table_name, note, expires_at, uses, made_by) "
                    "VALUES (?, ?, ?, ?, ?, ?)",
                    (hash_code(token), table, note, now + days * DAY, uses, made_by),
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

    def admitted(self, *, revoked_too: bool = False) -> list[Admission]:
        with self._database.reading() as connection:
            rows = connection.execute(f"{_ADMISSIONS} WHERE ? OR NOT revoked ORDER BY id", (revoked_too,))
            return [Admission(*row) for row in rows]

    def admit_known(self, people: Sequence[tuple[str | None, str]], note: str) -> list[int]:
        """Admits each account, or guest, by an invitation that nobody has. Takes their names too."""
        invitation, _ = self.create(None, uses=len(people), days=0, note=note)
        with self._database.writing() as connection:
            connection.execute("UPDATE invitations SET used = uses WHERE id = ?", (invitation.id,))
            return [
                _admit(connection, invitation.id, account, name, self.now(), account=account)
                for account, name in people
            ]

    def revoke(self, invitation: int, *, admitted: bool) -> list[int]:
        """With `admitted`, also shuts out everyone who has come through it. Returns their admissions."""
        self.find(invitation)
        with self._database.writing() as connection:
            connection.execute("UPDATE invitations SET revoked = 1 WHERE id = ?", (invitation,))
            if not admitted:
                return []
            theirs = connection.execute("SELECT person FROM admissions WHERE invitation = ?", (invitation,))
            return _shut_out(connection, {person for (person,) in theirs}, invited_too=True)

    def revoke_admission(self, admission: int, *, invited_too: bool = False) -> list[int]:
        """Shuts out that person on every device. Returns the admissions that ended."""
        found = self.admission(admission)
        if found is None or (found.revoked and not invited_too):
            raise ValueError(f"Nobody is admitted as number {admission}. `mia admin admitted` lists them.")
        with self._database.writing() as connection:
            return _shut_out(connection, {found.person}, invited_too=invited_too)


def _with_token(connection: sqlite3.Connection, token: str) -> Invitation | None:
    found = connection.execute(f"{_INVITATIONS} WHERE token_hash = ?", (hash_code(token),)).fetchone()
    return Invitation(*found) if found else None


def _admit(
    connection: sqlite3.Connection,
    invitation: int,
    device: str | None,
    name: str,
    now: float,
    person: int | None = None,
    *,
    account: str | None = None,
) -> int:
    added = connection.execute(
        "INSERT INTO admissions (invitation, device, account, name, admitted_at) VALUES (?, ?, ?, ?, ?)",
        (invitation, device, account or (device and devices.account_of(connection, device)), name, now),
    ).lastrowid
    assert added
    connection.execute("UPDATE admissions SET person = ? WHERE id = ?", (person or added, added))
    return added


def _shut_out(connection: sqlite3.Connection, people: set[int], *, invited_too: bool) -> list[int]:
    """The invitations that they have made end too."""
    ended: list[int] = []
    seen: set[int] = set()
    while people := people - seen:
        seen |= people
        theirs = "SELECT id, revoked FROM admissions WHERE person IN (SELECT value FROM json_each(?))"
        rows = connection.execute(theirs, (json.dumps(list(people)),)).fetchall()
        ended += [row for row, revoked in rows if not revoked]
        makers = (json.dumps([maker(row) for row, _ in rows]),)
        made = "made_by IN (SELECT value FROM json_each(?))"
        connection.execute(f"UPDATE invitations SET revoked = 1 WHERE {made}", makers)
        if invited_too:
            invited = (
                f"SELECT person FROM admissions WHERE invitation IN (SELECT id FROM invitations WHERE {made})"
            )
            people = {person for (person,) in connection.execute(invited, makers)}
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
    """Deletes what can let nobody in any more. While there is room, it stays known who was shut out."""
    admissions = connection.execute("SELECT count(*) FROM admissions").fetchone()[0]
    invitations = connection.execute("SELECT count(*) FROM invitations").fetchone()[0]
    crowded = invitations >= INVITATIONS_KEPT * PLAYERS_SHARE or admissions >= ADMISSIONS_KEPT * PLAYERS_SHARE
    connection.execute(
        """DELETE FROM admissions WHERE revoked AND :crowded
        AND invitation IN (SELECT id FROM invitations WHERE revoked OR expires_at <= :now)""",
        {"crowded": crowded, "now": now},
    )
    connection.execute(
        """DELETE FROM invitations
        WHERE (expires_at <= :old OR (:crowded AND (revoked OR expires_at <= :now)))
        AND NOT EXISTS (SELECT 1 FROM admissions WHERE invitation = invitations.id)""",
        {"old": now - EXPIRED_SECONDS_KEPT, "crowded": crowded, "now": now},
    )


def _has_room(connection: sqlite3.Connection, now: float, uses: int, share: float) -> bool:
    """Uses that are left count as admissions, so that an invitation is never refused for lack of room."""
    invitations, promised, admissions = connection.execute(
        """SELECT count(*), total(CASE WHEN NOT revoked AND expires_at > ? THEN uses - used END),
        (SELECT count(*) FROM admissions) FROM invitations""",
        (now,),
    ).fetchone()
    return bool(
        invitations < INVITATIONS_KEPT * share and admissions + promised + uses <= ADMISSIONS_KEPT * share
    )
