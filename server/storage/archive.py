"""Finished games.

A game's row holds what was public. Each keyed player's rolls are in their own row of `plays`, so a recap
never loads another's secrets, and deleting a player takes their rolls along.
"""

import sqlite3
import time
import zlib
from collections import defaultdict

import msgspec
from msgspec.structs import replace

from engine.game.state import Entry, Roll
from engine.lobby.records import PastGame
from engine.table.stored import FinishedGame
from engine.text import fold
from server.storage import counting, players

GAMES_KEPT = 100_000
GAMES_KEPT_PER_PLAYER = 50
PRUNED_AT_ONCE = 8
DAY = 24 * 3600

Rolls = dict[int, Roll]  # by the number of the history's entry

_STANDING = ("games", "wins", "good_lifts", "bad_lifts")
_FIGURES = (*_STANDING, *(f"ranked_{figure}" for figure in _STANDING), "claims", "bluffs", "caught")
_ADD_FIGURES = f"UPDATE players SET {', '.join(f'{each} = {each} + ?' for each in _FIGURES)} WHERE id = ?"


class Archive:
    def __init__(self, keep_days: int) -> None:
        self._keep_days = keep_days

    def add(self, connection: sqlite3.Connection, game: FinishedGame) -> None:
        if not any(each.player for each in game.participants):
            return
        if connection.execute("SELECT 1 FROM games WHERE id = ?", (game.id,)).fetchone():
            return
        rows = _count(connection, game)
        if self._keep_days:
            _keep(connection, game, rows)

    def prune(self, connection: sqlite3.Connection) -> bool:
        """Deletes a few games that are too old, and says whether there were any. Totals stay."""
        deleted = connection.execute(
            "DELETE FROM games WHERE number IN (SELECT number FROM games WHERE ended_at < ? LIMIT ?)",
            (time.time() - self._keep_days * DAY, PRUNED_AT_ONCE),
        )
        return deleted.rowcount > 0


def past_games(connection: sqlite3.Connection, player: int | None) -> tuple[PastGame, ...]:
    rows = connection.execute(
        """SELECT id, table_name, ended_at, preset, players, won, lost
        FROM plays JOIN games ON number = game WHERE player = ? ORDER BY game DESC""",
        (player,),
    )
    return tuple(
        PastGame(
            id=id_, table=table, ended_at=at, preset=preset, players=seats, won=bool(won), lost=bool(lost)
        )
        for id_, table, at, preset, seats, won, lost in rows
    )


def past_game(
    connection: sqlite3.Connection, player: int | None, game_id: str
) -> tuple[FinishedGame, str] | None:
    found = connection.execute(
        "SELECT number, record, name FROM games JOIN plays ON game = number WHERE id = ? AND player = ?",
        (game_id, player),
    ).fetchone()
    if found is None:
        return None
    number, record, name = found
    game = msgspec.json.decode(zlib.decompress(record), type=FinishedGame)
    rolls: Rolls = {}
    for (packed,) in connection.execute(
        "SELECT rolls FROM plays WHERE game = ? AND (player = ? OR ?)", (number, player, game.show_rolls)
    ):
        rolls |= msgspec.json.decode(zlib.decompress(packed), type=Rolls)
    history = tuple(
        replace(entry, roll=rolls[entry.number]) if entry.number in rolls else entry for entry in game.history
    )
    return replace(game, history=history), name


def _count(connection: sqlite3.Connection, game: FinishedGame) -> dict[str, int]:
    """Adds the game to its keyed players' totals. Returns their rows, by their names in the game."""
    standings, bluffing, ranked = counting.standings(game), counting.bluffing(game), counting.is_ranked(game)
    rows = {}
    for each in game.participants:
        if each.player is None:
            continue
        # The seat may have a numbered name, or the one from before a change of name.
        key, _, folded = each.player.partition(" ")
        row = players.find_or_add(connection, key, each.name if fold(each.name) == folded else folded)
        figures = standings[each.name] + bluffing[each.name]
        if ranked:
            figures.update({f"ranked_{figure}": figures[figure] for figure in _STANDING})
        connection.execute(_ADD_FIGURES, (*(figures[figure] for figure in _FIGURES), row))
        rows[each.name] = row
    return rows


def _packed(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), level=1)


def _split(game: FinishedGame, keyed: dict[str, int]) -> tuple[FinishedGame, defaultdict[str, Rolls]]:
    """The game without keys or secrets, and each keyed player's rolls. Other hidden rolls are dropped."""
    rolls: defaultdict[str, Rolls] = defaultdict(dict)
    history = []
    for entry in game.history:
        roll = entry.roll
        if roll and roll.by and roll.by in keyed:
            rolls[roll.by][entry.number] = roll
        public = roll is None or (game.show_rolls and roll.by not in keyed)
        history.append(entry if public else Entry(entry.number, entry.event, None, entry.by_stand_in))
    participants = tuple(replace(each, player=None) for each in game.participants)
    return replace(game, participants=participants, history=tuple(history)), rolls


def _keep(connection: sqlite3.Connection, game: FinishedGame, rows: dict[str, int]) -> None:
    public, rolls = _split(game, rows)
    number = connection.execute(
        "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (game.id, game.table, game.ended_at, game.rules.preset, len(game.participants), _packed(public)),
    ).lastrowid
    assert number
    for name, row in rows.items():
        # Selected from `players`, because making room for one of these may have cost another their row.
        connection.execute(
            "INSERT OR IGNORE INTO plays SELECT id, ?, ?, ?, ?, ? FROM players WHERE id = ?",
            (number, name, name in game.winners, name in game.losers, _packed(rolls[name]), row),
        )
        connection.execute(
            """DELETE FROM plays WHERE player = :row AND game <=
            (SELECT game FROM plays WHERE player = :row ORDER BY game DESC LIMIT 1 OFFSET :kept)""",
            {"row": row, "kept": GAMES_KEPT_PER_PLAYER},
        )
    connection.execute("DELETE FROM games WHERE number <= ?", (number - GAMES_KEPT,))
