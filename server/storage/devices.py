"""Which SSH keys and browsers are one player.

A device is a key's fingerprint, or the hash of a browser's secret. Players are stored under an account,
which is the device that they first came with. A device without a row here is its own account.
"""

import secrets
import sqlite3

from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo

DEVICES_PER_ACCOUNT = 16
DEVICES_KEPT = 200_000
LABEL_LENGTH = 64
_FRESH_ACCOUNT = "account:"  # for a device that was removed from the account that is named after it


def account_of(connection: sqlite3.Connection, device: str) -> str:
    found = connection.execute("SELECT account FROM devices WHERE device = ?", (device,)).fetchone()
    return str(found[0]) if found else device


def of_account(connection: sqlite3.Connection, account: str) -> list[tuple[str, str, float]]:
    """Each device, its label and when it was linked, oldest first. The first device has neither."""
    rows = connection.execute(
        "SELECT device, label, added_at FROM devices WHERE account = ? ORDER BY added_at", (account,)
    ).fetchall()
    has_row = connection.execute("SELECT 1 FROM devices WHERE device = ?", (account,)).fetchone()
    return rows if has_row or account.startswith(_FRESH_ACCOUNT) else [(account, "", 0.0), *rows]


def note_browser(connection: sqlite3.Connection, info: ClientInfo) -> None:
    """A browser is one player, even if its account has several."""
    if info.in_browser:
        connection.execute("INSERT OR REPLACE INTO browsers VALUES (?, ?)", (info.device, info.player))


def link(connection: sqlite3.Connection, account: str, device: str, label: str, now: float) -> None:
    if account_of(connection, device) == account:
        return
    if len(of_account(connection, account)) >= DEVICES_PER_ACCOUNT:
        raise Refused(
            Code.LIMIT_REACHED,
            "One player can have {limit} devices at most. Remove one first.",
            limit=DEVICES_PER_ACCOUNT,
        )
    if connection.execute("SELECT count(*) FROM devices").fetchone()[0] >= DEVICES_KEPT:
        raise Refused(Code.LIMIT_REACHED, "This server has no room for more devices.")
    connection.execute(
        """INSERT INTO devices VALUES (:device, :account, :device, :label, :now)
        ON CONFLICT (device) DO UPDATE SET account = :account, label = :label, added_at = :now""",
        {"device": device, "account": account, "label": label[:LABEL_LENGTH], "now": now},
    )


def unlink(connection: sqlite3.Connection, account: str, device: str) -> None:
    """The device is again who it was before it was linked. If that is this account, it is somebody new."""
    if device not in (each for each, _, _ in of_account(connection, account)):
        raise Refused(Code.BAD_REQUEST, "That is not one of your devices.")
    found = connection.execute("SELECT own_account FROM devices WHERE device = ?", (device,)).fetchone()
    own = found[0] if found else device
    if own == account:
        own = _FRESH_ACCOUNT + secrets.token_hex(16)
    connection.execute("DELETE FROM devices WHERE device = ?", (device,))
    if own != device:
        connection.execute("INSERT INTO devices VALUES (?, ?, ?, '', 0)", (device, own, own))
