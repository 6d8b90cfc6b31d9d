"""Finds and makes rows of `players`."""

import sqlite3
import time

from engine.text import fold

PLAYERS_KEPT = 100_000  # keys and names cost nothing


def find(connection: sqlite3.Connection, key: str | None, name: str) -> int | None:
    found = connection.execute(
        "SELECT id FROM players WHERE key = ? AND folded_name = ?", (key, fold(name))
    ).fetchone()
    return found[0] if found else None


def find_or_add(connection: sqlite3.Connection, key: str, name: str) -> int:
    """At the limit, whoever has played least and has been away longest makes room."""
    if row := find(connection, key, name):
        return row
    if connection.execute("SELECT players FROM totals").fetchone()[0] >= PLAYERS_KEPT:
        connection.execute(
            "DELETE FROM players WHERE id = (SELECT id FROM players ORDER BY games, seen_at LIMIT 1)"
        )
    added = connection.execute(
        "INSERT INTO players (key, folded_name, name, seen_at) VALUES (?, ?, ?, ?)",
        (key, fold(name), name, time.time()),
    )
    assert added.lastrowid
    return added.lastrowid


def note_visit(connection: sqlite3.Connection, row: int, key: str, name: str) -> None:
    """Makes `name` the key's last, even if the system's clock was set back."""
    connection.execute(
        """UPDATE players SET name = ?, folded_name = ?,
        seen_at = max(?, (SELECT max(seen_at) FROM players WHERE key = ?) + 0.001) WHERE id = ?""",
        (name, fold(name), time.time(), key, row),
    )
