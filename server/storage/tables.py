"""The rows of one table: its state, its history, who has a place there, and its past evenings."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

import msgspec

from engine.game.state import Entry
from engine.table.group import StoredEvening
from engine.table.score import Score
from engine.table.stored import StoredTable
from engine.text import fold

SET_ASIDE_KEPT = 10_000
EVENINGS_KEPT = 1000  # twenty years of weekly games

NAMED = "folded_name = ? AND set_aside IS NULL"
KEPT_WITH_GAME = "kept AND game NOT LIKE 'None %'"  # as its index spells it
_LAST_ENTRY = "(SELECT coalesce(max(number), 0) FROM history WHERE table_id = tables.id)"

_encode = msgspec.json.Encoder().encode
_decode_table = msgspec.json.Decoder(StoredTable).decode
_decode_entry = msgspec.json.Decoder(Entry).decode
_decode_score = msgspec.json.Decoder(Score).decode


class Unreadable(Exception):
    """Its message quotes no data, and so no hidden roll."""


def write(
    connection: sqlite3.Connection,
    table: StoredTable,
    history: Sequence[Entry],
    evenings: Sequence[StoredEvening],
) -> None:
    """Writes only what differs from the stored rows, so a move costs the same in a game of any length."""
    name, group, notes = fold(table.name), table.group, table.notes
    holders, people = (
        {each.player for each in table.people if each.player},
        [each.id for each in table.people],
    )
    columns = {
        "game": f"{notes.id} {notes.erasures}" if notes else "None 0",
        "digest": hashlib.sha256(_encode((sorted(holders), people, evenings, group.first_evening))).digest(),
        "kept": group.kept,
        "opened_by": table.opened_by,
        "kept_by": table.kept_by,
        "kept_from": table.opened_from if group.kept else None,
        "visited_at": table.visited_at,
    }
    select = f"SELECT id, {_LAST_ENTRY}, {', '.join(columns)} FROM tables WHERE {NAMED}"
    if (found := connection.execute(select, (name,)).fetchone()) is None:
        connection.execute(
            "INSERT INTO tables (name, folded_name, state) VALUES (?, ?, '')", (table.name, name)
        )
        found = connection.execute(select, (name,)).fetchone()
    row, last, *stored = found
    # Setting a column rewrites its indexes, even to the same value.
    changed = {key: new for (key, new), old in zip(columns.items(), stored, strict=True) if new != old}
    connection.execute(
        f"UPDATE tables SET {''.join(f'{key} = ?, ' for key in changed)}state = ? WHERE id = ?",
        (*changed.values(), _encode(table).decode(), row),
    )
    if "digest" in changed:
        _write_set(connection, "holders", "player", row, holders)
        _write_set(connection, "people", "person", row, set(people))
        _write_evenings(connection, row, evenings, group.first_evening)
    if "game" in changed:
        connection.execute("DELETE FROM history WHERE table_id = ?", (row,))
        last = 0
    _append_history(connection, row, history, last)


def _write_set(connection: sqlite3.Connection, table: str, column: str, row: int, wanted: set[str]) -> None:
    stored = {
        each for (each,) in connection.execute(f"SELECT {column} FROM {table} WHERE table_id = ?", (row,))
    }
    connection.executemany(
        f"DELETE FROM {table} WHERE table_id = ? AND {column} = ?", [(row, each) for each in stored - wanted]
    )
    connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", [(row, each) for each in wanted - stored])


def _write_evenings(
    connection: sqlite3.Connection, row: int, evenings: Sequence[StoredEvening], first: int
) -> None:
    for evening in evenings:
        connection.execute("DELETE FROM evenings WHERE table_id = ? AND number = ?", (row, evening.number))
        connection.execute(
            "INSERT INTO evenings VALUES (?, ?, ?, ?, ?)",
            (row, evening.number, evening.began_at, evening.ended_at, evening.games),
        )
        connection.executemany(
            "INSERT INTO scores SELECT table_id, ?, person, ? FROM people WHERE table_id = ? AND person = ?",
            [(evening.number, _encode(score).decode(), row, id_) for id_, score in evening.scores.items()],
        )
        first = max(first, evening.number - EVENINGS_KEPT + 1)
    connection.execute("DELETE FROM evenings WHERE table_id = ? AND number < ?", (row, first))


def _append_history(connection: sqlite3.Connection, row: int, history: Sequence[Entry], last: int) -> None:
    if not history:
        return
    if history[0].number > 1:
        connection.execute("DELETE FROM history WHERE table_id = ? AND number < ?", (row, history[0].number))
    new = list(takewhile(lambda entry: entry.number > last, reversed(history)))
    connection.executemany(
        "INSERT INTO history VALUES (?, ?, ?)",
        [(row, entry.number, _encode(entry).decode()) for entry in reversed(new)],
    )


def delete(connection: sqlite3.Connection, name: str) -> None:
    connection.execute(f"DELETE FROM tables WHERE {NAMED}", (name,))


def set_aside(connection: sqlite3.Connection, name: str, reason: str) -> None:
    connection.execute(f"UPDATE tables SET set_aside = ? WHERE {NAMED}", (reason, name))
    connection.execute(
        """DELETE FROM tables WHERE id IN
        (SELECT id FROM tables WHERE set_aside IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        (SET_ASIDE_KEPT,),
    )


def exists(connection: sqlite3.Connection, name: str) -> bool:
    return connection.execute(f"SELECT 1 FROM tables WHERE {NAMED}", (name,)).fetchone() is not None


def read_state(connection: sqlite3.Connection, name: str) -> StoredTable | None:
    """Raises Unreadable."""
    found = connection.execute(f"SELECT CAST(state AS BLOB) FROM tables WHERE {NAMED}", (name,)).fetchone()
    try:
        return _decode_table(found[0]) if found else None
    except (msgspec.DecodeError, ValueError) as error:
        raise _unreadable(error) from None


def read_history(connection: sqlite3.Connection, name: str) -> list[Entry]:
    """Raises Unreadable."""
    entries = connection.execute(
        f"""SELECT CAST(entry AS BLOB) FROM history
        WHERE table_id = (SELECT id FROM tables WHERE {NAMED}) ORDER BY number""",
        (name,),
    ).fetchall()
    try:
        return [_decode_entry(entry) for (entry,) in entries]
    except (msgspec.DecodeError, ValueError) as error:
        raise _unreadable(error) from None


def read_evenings(connection: sqlite3.Connection, name: str, limit: int) -> list[StoredEvening]:
    """The latest first."""
    of_table = f"table_id = (SELECT id FROM tables WHERE {NAMED})"
    evenings = connection.execute(
        f"""SELECT number, began_at, ended_at, games FROM evenings
        WHERE {of_table} ORDER BY number DESC LIMIT ?""",
        (name, limit),
    ).fetchall()
    if not evenings:
        return []
    scores: dict[int, dict[str, Score]] = defaultdict(dict)
    for number, person, score in connection.execute(
        f"SELECT evening, person, score FROM scores WHERE {of_table} AND evening BETWEEN ? AND ?",
        (name, evenings[-1][0], evenings[0][0]),
    ).fetchall():
        scores[number][person] = _decode_score(score)
    return [
        StoredEvening(number=number, began_at=began, ended_at=ended, games=games, scores=scores[number])
        for number, began, ended, games in evenings
    ]


def _unreadable(error: Exception) -> Unreadable:
    _, found, field = str(error).rpartition(" - at ")
    if found and isinstance(error, msgspec.ValidationError):
        return Unreadable(f"bad value at {field}")
    return Unreadable(type(error).__name__)
