"""The rows of `players`. A player's `uid` is the id by which tables and games know them."""

import sqlite3
import time

from engine.text import fold

PLAYERS_KEPT = 100_000  # keys and names cost nothing
RANKED = ("ranked_games", "ranked_wins", "ranked_good_lifts", "ranked_bad_lifts")

# The player, and those in whose row of the leaderboard they are counted.
_COUNTED_IN = """WITH RECURSIVE up(uid) AS (
    SELECT :uid UNION SELECT same_as FROM players JOIN up USING (uid) WHERE same_as IS NOT NULL
) SELECT uid FROM up"""


def add(connection: sqlite3.Connection, uid: str, account: str, name: str) -> None:
    """At the limit, room is made by whoever is at no table, has played least and was away longest."""
    if connection.execute("SELECT players FROM totals").fetchone()[0] >= PLAYERS_KEPT:
        spare = """SELECT uid FROM players WHERE NOT EXISTS (SELECT 1 FROM holders WHERE player = uid)
        ORDER BY games, seen_at LIMIT 1"""
        for (other,) in connection.execute(spare).fetchall():
            delete(connection, other)
    connection.execute(
        "INSERT OR IGNORE INTO players (uid, key, folded_name, name, seen_at) VALUES (?, ?, ?, ?, ?)",
        (uid, account, fold(name), name, time.time()),
    )


def note_visit(connection: sqlite3.Connection, uid: str, name: str) -> None:
    """Makes `name` the account's last, even if the system's clock was set back."""
    connection.execute(
        """UPDATE players AS me SET name = ?, folded_name = ?,
        seen_at = max(?, (SELECT max(seen_at) FROM players WHERE key = me.key) + 0.001) WHERE uid = ?""",
        (name, fold(name), time.time(), uid),
    )


def delete(connection: sqlite3.Connection, uid: str) -> None:
    merge(connection, uid, None)
    connection.execute("UPDATE players SET same_as = NULL, linked = 0 WHERE same_as = ?", (uid,))
    connection.execute("DELETE FROM players WHERE uid = ?", (uid,))


# The leaderboard. A row's figures include those of everyone who is `same_as` its player.


def counted_in(connection: sqlite3.Connection, uid: str | None) -> list[str]:
    return [each for (each,) in connection.execute(_COUNTED_IN, {"uid": uid})]


def add_ranked(connection: sqlite3.Connection, uid: str | None, figures: list[int]) -> None:
    update = f"UPDATE players SET {', '.join(f'{each} = {each} + ?' for each in RANKED)} WHERE uid = ?"
    connection.executemany(update, [(*figures, each) for each in counted_in(connection, uid)])


def merge(connection: sqlite3.Connection, uid: str, same_as: str | None, *, linked: bool = False) -> None:
    """With None, the player has a row of their own again. `linked` says that a device code has proven it."""
    found = connection.execute(
        f"SELECT same_as, {', '.join(RANKED)} FROM players WHERE uid = ?", (uid,)
    ).fetchone()
    is_stored = connection.execute("SELECT 1 FROM players WHERE uid = ?", (same_as,)).fetchone()
    if found and (same_as is None or is_stored) and uid not in counted_in(connection, same_as):
        before, *figures = found
        add_ranked(connection, before, [-each for each in figures])
        add_ranked(connection, same_as, figures)
        connection.execute("UPDATE players SET same_as = ?, linked = ? WHERE uid = ?", (same_as, linked, uid))
