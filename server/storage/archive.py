"""Finished games.

A game's row holds what was public, with ids in place of names. Each keyed player's rolls, and the notes
made from them, are in their own row of `plays`, and each guest's name in `guests`. So a recap never loads
another's secrets, and whoever is forgotten takes their name, their rolls and their tells along.
"""

import sqlite3
import time
import zlib
from collections import defaultdict

import msgspec
from msgspec.structs import replace

from engine.advice import review
from engine.game.state import Roll
from engine.lobby.records import PastGame, PastPlay
from engine.table.client_info import is_guest
from engine.table.people import SOMEONE
from engine.table.score import Score, tally
from engine.table.stored import FinishedGame, Participant
from engine.text import unused_name
from server.storage import players
from server.storage.bluffing import bluffing

GAMES_KEPT = 100_000
GAMES_KEPT_PER_PLAYER = 50
PRUNED_AT_ONCE = 8
DAY = 24 * 3600

Rolls = dict[int, Roll]  # by the number of the history's entry

FIGURES = ("games", "wins", "good_lifts", "bad_lifts", "claims", "bluffs", "caught")
_ADD_FIGURES = f"UPDATE players SET {', '.join(f'{each} = {each} + ?' for each in FIGURES)} WHERE uid = ?"
_ROW = "(SELECT id FROM players WHERE uid = :uid)"


class Archive:
    def __init__(self, keep_days: int) -> None:
        self._keep_days = keep_days

    def add(self, connection: sqlite3.Connection, game: FinishedGame) -> None:
        if connection.execute("SELECT 1 FROM games WHERE id = ?", (game.id,)).fetchone():
            return
        keyed = _count(connection, game)
        if keyed and self._keep_days:
            _keep(connection, game, keyed)

    def prune(self, connection: sqlite3.Connection) -> bool:
        """Deletes a few games that are too old, and says whether there were any. Totals stay."""
        deleted = connection.execute(
            "DELETE FROM games WHERE number IN (SELECT number FROM games WHERE ended_at < ? LIMIT ?)",
            (time.time() - self._keep_days * DAY, PRUNED_AT_ONCE),
        )
        return deleted.rowcount > 0


def forget_guest(connection: sqlite3.Connection, guest: str) -> None:
    connection.execute("DELETE FROM guests WHERE person = :guest OR guest = :guest", {"guest": guest})


def past_games(connection: sqlite3.Connection, player: str | None) -> tuple[PastGame, ...]:
    rows = connection.execute(
        f"""SELECT id, table_name, ended_at, preset, players, won, lost
        FROM plays JOIN games ON number = game WHERE player = {_ROW} ORDER BY game DESC""",
        {"uid": player},
    )
    return tuple(
        PastGame(
            id=id_, table=table, ended_at=at, preset=preset, players=seats, won=bool(won), lost=bool(lost)
        )
        for id_, table, at, preset, seats, won, lost in rows
    )


def past_game(connection: sqlite3.Connection, player: str | None, game_id: str) -> PastPlay | None:
    found = connection.execute(
        f"""SELECT number, record, seat FROM games JOIN plays ON game = number
        WHERE id = :id AND player = {_ROW}""",
        {"id": game_id, "uid": player},
    ).fetchone()
    if found is None:
        return None
    number, record, seat = found
    game = msgspec.json.decode(zlib.decompress(record), type=FinishedGame)
    rolls: Rolls = {}
    for (packed,) in connection.execute(
        "SELECT rolls FROM plays WHERE game = ? AND (seat = ? OR ?)", (number, seat, game.show_rolls)
    ):
        rolls |= msgspec.json.decode(zlib.decompress(packed), type=Rolls)
    history = tuple(
        replace(entry, roll=rolls[entry.number]) if entry.number in rolls else entry for entry in game.history
    )
    return PastPlay(replace(game, history=history), seat, _names(connection, number, game))


def notes(connection: sqlite3.Connection, player: str | None, before: str | None) -> list[review.Notes]:
    """Games from before notes were taken have none."""
    rows = connection.execute(
        f"""SELECT notes FROM plays WHERE player = {_ROW} AND notes IS NOT NULL
        AND game < coalesce((SELECT number FROM games WHERE id = :before), game + 1) ORDER BY game DESC""",
        {"uid": player, "before": before},
    )
    return [msgspec.json.decode(text, type=review.Notes) for (text,) in rows]


def _names(connection: sqlite3.Connection, number: int, game: FinishedGame) -> dict[str, str]:
    guests = dict(connection.execute("SELECT person, name FROM guests WHERE game = ?", (number,)))
    names: dict[str, str] = {}
    for each in sorted(game.participants, key=lambda each: each.id not in game.seats):
        found = connection.execute("SELECT name FROM players WHERE uid = ?", (each.player,)).fetchone()
        name = found[0] if found else each.name or guests.get(each.id, SOMEONE)
        names[each.id] = unused_name(name, names.values())
    return names


def _is_keyed(participant: Participant) -> bool:
    return participant.player is not None and not is_guest(participant.player)


def _count(connection: sqlite3.Connection, game: FinishedGame) -> dict[str, str]:
    """Adds the game to the totals of its players who are stored, and returns those by seat."""
    finishers = [each for each in game.participants if each.id in game.seats]
    result, lifts, bluffs, keyed = game.results(), tally(game.history), bluffing(game), {}
    # Wins against bots alone can be had by the thousand, so the leaderboard leaves them out.
    is_ranked = bool(result) and sum(each.bot is None for each in finishers) > 1
    for each in filter(_is_keyed, finishers):
        score: Score = result[each.id] + lifts[each.id]
        public = [score.games, score.wins, score.good_lifts, score.bad_lifts]
        private = [bluffs[each.id][figure] for figure in FIGURES[len(public) :]]
        if each.player and connection.execute(_ADD_FIGURES, (*public, *private, each.player)).rowcount:
            keyed[each.id] = each.player
            if is_ranked:
                players.add_ranked(connection, each.player, public)
    return keyed


def _packed(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), level=1)


def _split(game: FinishedGame) -> tuple[FinishedGame, defaultdict[str, Rolls]]:
    """The game without guests' names or hidden rolls, and those rolls by seat."""
    keyed = {each.id for each in game.participants if _is_keyed(each)}
    rolls: defaultdict[str, Rolls] = defaultdict(dict)
    history = []
    for entry in game.history:
        if roll := entry.roll:
            rolls[entry.event.by][entry.number] = roll
        public = game.show_rolls and entry.event.by not in keyed
        history.append(entry if public else replace(entry, roll=None))
    participants = tuple(
        each if each.bot else Participant(id=each.id, player=each.player if each.id in keyed else None)
        for each in game.participants
    )
    return replace(game, participants=participants, history=tuple(history)), rolls


def _keep(connection: sqlite3.Connection, game: FinishedGame, keyed: dict[str, str]) -> None:
    (public, rolls), result = _split(game), game.results()
    number = connection.execute(
        "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (game.id, game.table, game.ended_at, game.rules.preset, len(game.seats), _packed(public)),
    ).lastrowid
    assert number
    guests = (each for each in game.participants if each.name and not (each.bot or _is_keyed(each)))
    connection.executemany(
        "INSERT INTO guests VALUES (?, ?, ?, ?)",
        [(number, each.id, each.player, each.name) for each in guests],
    )
    for seat, player in keyed.items():
        values = {
            "uid": player,
            "game": number,
            "seat": seat,
            "won": result[seat].wins,
            "lost": result[seat].losses,
            "notes": msgspec.json.encode(review.notes(game.played_by(seat))).decode(),
        }
        connection.execute(
            f"""INSERT OR IGNORE INTO plays (player, game, seat, won, lost, rolls, notes)
            VALUES ({_ROW}, :game, :seat, :won, :lost, :rolls, :notes)""",
            {**values, "rolls": _packed(rolls[seat])},
        )
        connection.execute(
            f"""DELETE FROM plays WHERE player = {_ROW} AND game <=
            (SELECT game FROM plays WHERE player = {_ROW} ORDER BY game DESC LIMIT 1 OFFSET :kept)""",
            {"uid": player, "kept": GAMES_KEPT_PER_PLAYER},
        )
    connection.execute("DELETE FROM games WHERE number <= ?", (number - GAMES_KEPT,))
