"""The database's layout, as the migrations that build it. A released migration never changes."""

import sqlite3
from collections.abc import Callable, Sequence

APPLICATION_ID = int.from_bytes(b"Mia!")

# A step is one SQL statement, or a function for what SQL cannot say.
Migration = Sequence[str | Callable[[sqlite3.Connection], None]]

_FIRST: Migration = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    """CREATE TABLE tables (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        state TEXT NOT NULL,
        set_aside TEXT
    )""",
    """CREATE TABLE history (
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (table_id, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL,
        folded_name TEXT NOT NULL,
        name TEXT NOT NULL,
        seen_at REAL NOT NULL DEFAULT 0,
        preferences TEXT NOT NULL DEFAULT '{}',
        games INTEGER NOT NULL DEFAULT 0,
        wins INTEGER NOT NULL DEFAULT 0,
        good_lifts INTEGER NOT NULL DEFAULT 0,
        bad_lifts INTEGER NOT NULL DEFAULT 0,
        ranked_games INTEGER NOT NULL DEFAULT 0,
        ranked_wins INTEGER NOT NULL DEFAULT 0,
        ranked_good_lifts INTEGER NOT NULL DEFAULT 0,
        ranked_bad_lifts INTEGER NOT NULL DEFAULT 0,
        claims INTEGER NOT NULL DEFAULT 0,
        bluffs INTEGER NOT NULL DEFAULT 0,
        caught INTEGER NOT NULL DEFAULT 0,
        UNIQUE (key, folded_name)
    )""",
    "CREATE INDEX players_by_visit ON players (key, seen_at)",
    "CREATE INDEX players_by_use ON players (games, seen_at)",
    "CREATE INDEX players_by_rank ON players (ranked_wins DESC, ranked_games) WHERE ranked_games > 0",
    # count(*) reads a whole index, which is too slow for the event loop.
    "CREATE TABLE totals (players INTEGER NOT NULL)",
    "INSERT INTO totals VALUES (0)",
    "CREATE TRIGGER player_added AFTER INSERT ON players BEGIN UPDATE totals SET players = players + 1; END",
    "CREATE TRIGGER player_gone AFTER DELETE ON players BEGIN UPDATE totals SET players = players - 1; END",
    """CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        table_name TEXT NOT NULL,
        ended_at REAL NOT NULL,
        preset TEXT NOT NULL,
        players INTEGER NOT NULL,
        record BLOB NOT NULL
    )""",
    "CREATE INDEX games_by_age ON games (ended_at)",
    """CREATE TABLE plays (
        player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        name TEXT NOT NULL,
        won INTEGER NOT NULL,
        lost INTEGER NOT NULL,
        rolls BLOB NOT NULL,
        PRIMARY KEY (player, game)
    )""",
    "CREATE INDEX plays_by_game ON plays (game)",
    """CREATE TRIGGER last_play_gone AFTER DELETE ON plays
    WHEN NOT EXISTS (SELECT 1 FROM plays WHERE game = old.game)
    BEGIN DELETE FROM games WHERE number = old.game; END""",
    "CREATE TABLE bans (target TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID",
)

# A database's version is the number of these that it has been through.
MIGRATIONS: Sequence[Migration] = (_FIRST,)


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, migrations: Sequence[Migration]) -> None:
    """Runs all that are due, or none. Foreign keys must be off, so that a table can be rebuilt."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for migration in migrations[version_of(connection) :]:
            for step in migration:
                if isinstance(step, str):
                    connection.execute(step)
                else:
                    step(connection)
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.IntegrityError("a row refers to one that is missing")
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
