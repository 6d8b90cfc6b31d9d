"""The database's layout, as the migrations that build it. A released migration never changes."""

import json
import sqlite3
from collections.abc import Callable, Sequence

from engine.text import fold
from server.storage import third_format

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


def _index_tables(connection: sqlite3.Connection) -> None:
    """Fills the columns and rows by which a table is found without reading its state."""
    names = set()
    for row, name, state, set_aside in connection.execute(
        "SELECT id, CAST(name AS BLOB), CAST(state AS BLOB), set_aside FROM tables ORDER BY id DESC"
    ).fetchall():
        folded = fold(name.decode(errors="replace"))
        if set_aside is None:
            set_aside = "a newer table has its name" if folded in names else None
            names.add(folded)
        try:
            table = json.loads(state)
            game, opened_by = f"{table['game_id']} 0", str(table["opened_by"])
            holders = {str(seat["holder"]) for seat in table["chairs"] if seat["holder"]}
        except (ValueError, LookupError, TypeError):  # it is set aside when it is first read
            game, opened_by, holders = None, None, set()
        connection.execute(
            """INSERT INTO new_tables (id, name, folded_name, set_aside, opened_by, game, state)
            SELECT id, name, ?, ?, ?, ?, state FROM tables WHERE id = ?""",
            (folded, set_aside, opened_by, game, row),
        )
        connection.executemany("INSERT INTO holders VALUES (?, ?)", [(row, each) for each in holders])


_SECOND: Migration = (
    # The state comes last, so that reading another column never follows it into overflow pages.
    """CREATE TABLE new_tables (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        folded_name TEXT NOT NULL,
        set_aside TEXT,
        kept INTEGER NOT NULL DEFAULT 0,
        opened_by TEXT,
        kept_by TEXT,
        kept_from TEXT,
        visited_at REAL NOT NULL DEFAULT 0,
        game TEXT,
        digest BLOB,
        state TEXT NOT NULL
    )""",
    """CREATE TABLE holders (
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        player TEXT NOT NULL,
        PRIMARY KEY (table_id, player)
    ) WITHOUT ROWID""",
    _index_tables,
    "DROP TABLE tables",
    "ALTER TABLE new_tables RENAME TO tables",
    "CREATE UNIQUE INDEX tables_by_name ON tables (folded_name) WHERE set_aside IS NULL",
    "CREATE INDEX tables_by_visit ON tables (kept, visited_at, folded_name, set_aside)",
    "CREATE INDEX tables_by_opener ON tables (opened_by)",
    "CREATE INDEX tables_by_keeper ON tables (kept_by)",
    "CREATE INDEX tables_by_origin ON tables (kept_from)",
    "CREATE INDEX tables_set_aside ON tables (id) WHERE set_aside IS NOT NULL",
    "CREATE INDEX tables_with_game ON tables (id) WHERE kept AND game NOT LIKE 'None %'",
    "CREATE INDEX holders_by_player ON holders (player)",
    """CREATE TABLE members (
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        member INTEGER NOT NULL,
        PRIMARY KEY (table_id, member)
    ) WITHOUT ROWID""",
    """CREATE TABLE evenings (
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        number INTEGER NOT NULL,
        began_at REAL NOT NULL,
        ended_at REAL NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (table_id, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE scores (
        table_id INTEGER NOT NULL,
        evening INTEGER NOT NULL,
        member INTEGER NOT NULL,
        score TEXT NOT NULL,
        PRIMARY KEY (table_id, evening, member),
        FOREIGN KEY (table_id, evening) REFERENCES evenings ON DELETE CASCADE,
        FOREIGN KEY (table_id, member) REFERENCES members ON DELETE CASCADE
    ) WITHOUT ROWID""",
    "CREATE INDEX scores_by_member ON scores (table_id, member)",
    """CREATE TABLE devices (
        device TEXT PRIMARY KEY,
        account TEXT NOT NULL,
        own_account TEXT NOT NULL,
        label TEXT NOT NULL,
        added_at REAL NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX devices_by_account ON devices (account, added_at)",
    """CREATE TRIGGER last_player_gone AFTER DELETE ON players
    WHEN NOT EXISTS (SELECT 1 FROM players WHERE key = old.key)
    BEGIN
        DELETE FROM devices WHERE account = old.key AND own_account = device;
        UPDATE devices SET account = own_account, label = '', added_at = 0 WHERE account = old.key;
    END""",
    # AUTOINCREMENT never uses a number twice: hosts type these, and guests' codes refer to admissions.
    """CREATE TABLE invitations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        token_hash TEXT NOT NULL UNIQUE,
        table_name TEXT,
        note TEXT NOT NULL,
        expires_at REAL NOT NULL,
        uses INTEGER NOT NULL,
        used INTEGER NOT NULL DEFAULT 0 CHECK (used <= uses),
        revoked INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE admissions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        invitation INTEGER NOT NULL REFERENCES invitations,
        device TEXT,
        name TEXT NOT NULL,
        admitted_at REAL NOT NULL,
        revoked INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX admissions_by_device ON admissions (device)",
    "CREATE INDEX admissions_by_invitation ON admissions (invitation)",
    "ALTER TABLE totals ADD COLUMN checks INTEGER NOT NULL DEFAULT 0",
)

_THIRD: Migration = (
    "ALTER TABLE players ADD COLUMN uid TEXT",
    "ALTER TABLE players ADD COLUMN renames INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE players ADD COLUMN same_as TEXT",
    "ALTER TABLE players ADD COLUMN linked INTEGER NOT NULL DEFAULT 0",
    "UPDATE players SET uid = lower(hex(randomblob(8)))",
    "CREATE UNIQUE INDEX players_by_uid ON players (uid)",
    "CREATE INDEX players_by_same_as ON players (same_as) WHERE same_as IS NOT NULL",
    "DROP INDEX players_by_rank",
    """CREATE INDEX players_by_rank ON players (ranked_wins DESC, ranked_games)
    WHERE ranked_games > 0 AND same_as IS NULL""",
    """CREATE TABLE browsers (
        device TEXT PRIMARY KEY,
        player TEXT NOT NULL REFERENCES players (uid) ON DELETE CASCADE
    ) WITHOUT ROWID""",
    "CREATE INDEX browsers_by_player ON browsers (player)",
    """INSERT INTO browsers SELECT device, uid FROM (
        SELECT device, uid, max(seen_at) FROM players JOIN (
            SELECT device, account FROM devices
            UNION SELECT key, key FROM players WHERE key NOT IN (SELECT device FROM devices)
        ) ON key = account WHERE device LIKE 'browser:%' GROUP BY device
    )""",
    "ALTER TABLE plays RENAME COLUMN name TO seat",
    "ALTER TABLE plays ADD COLUMN notes TEXT",
    """CREATE TABLE guests (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        person TEXT NOT NULL,
        guest TEXT,
        name TEXT NOT NULL,
        PRIMARY KEY (game, person)
    ) WITHOUT ROWID""",
    "CREATE INDEX guests_by_person ON guests (person)",
    "CREATE INDEX guests_by_guest ON guests (guest)",
    """CREATE TABLE people (
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        person TEXT NOT NULL,
        PRIMARY KEY (table_id, person)
    ) WITHOUT ROWID""",
    """CREATE TABLE new_scores (
        table_id INTEGER NOT NULL,
        evening INTEGER NOT NULL,
        person TEXT NOT NULL,
        score TEXT NOT NULL,
        PRIMARY KEY (table_id, evening, person),
        FOREIGN KEY (table_id, evening) REFERENCES evenings ON DELETE CASCADE,
        FOREIGN KEY (table_id, person) REFERENCES people ON DELETE CASCADE
    ) WITHOUT ROWID""",
    third_format.rewrite_tables,
    third_format.rewrite_games,
    "DROP TABLE scores",
    "DROP TABLE members",
    "ALTER TABLE new_scores RENAME TO scores",
    "CREATE INDEX scores_by_person ON scores (table_id, person)",
    # An admission belongs to an account. Those of one person share the number of the first in `person`.
    "ALTER TABLE admissions ADD COLUMN account TEXT",
    "ALTER TABLE admissions ADD COLUMN person INTEGER",
    """UPDATE admissions SET account = coalesce(
        (SELECT iif(account LIKE 'account:%' AND admissions.device IN (SELECT account FROM devices),
            admissions.device, account) FROM devices WHERE device = admissions.device),
        device
    )""",
    "CREATE INDEX admissions_by_account ON admissions (account)",
    """UPDATE admissions AS me
    SET person = coalesce((SELECT min(id) FROM admissions WHERE account = me.account AND NOT revoked), id)""",
    "CREATE INDEX admissions_by_person ON admissions (person)",
    "ALTER TABLE invitations ADD COLUMN made_by TEXT",
    "DROP TRIGGER last_player_gone",
    """CREATE TRIGGER last_player_gone AFTER DELETE ON players
    WHEN NOT EXISTS (SELECT 1 FROM players WHERE key = old.key)
    AND NOT EXISTS (SELECT 1 FROM admissions WHERE account = old.key AND NOT revoked)
    BEGIN
        DELETE FROM devices WHERE account = old.key AND own_account = device;
        UPDATE devices SET account = own_account, label = '', added_at = 0 WHERE account = old.key;
    END""",
)

# A database's version is the number of these that it has been through.
MIGRATIONS: Sequence[Migration] = (_FIRST, _SECOND, _THIRD)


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
