"""Names, preferences, records and devices of players with keys."""

import sqlite3
import time
from collections import Counter
from contextlib import suppress

import msgspec

from engine.lobby.records import Bluffing, Device, Records, Standing
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo, Preferences
from engine.table.stored import FinishedGame
from server.storage import archive, devices, invitations, players
from server.storage.backlog import Backlog
from server.storage.database import Database, unavailable

LEADERBOARD_LENGTH = 20


class SqliteProfiles:
    def __init__(self, database: Database, backlog: Backlog) -> None:
        self._database = database
        self._backlog = backlog

    def last_name(self, key: str) -> str | None:
        with suppress(Refused), self._database.reading() as connection:
            latest = "SELECT name FROM players WHERE key = ? ORDER BY seen_at DESC LIMIT 1"
            if found := connection.execute(latest, (key,)).fetchone():
                return str(found[0])
        return None

    def arrive(self, info: ClientInfo) -> Preferences:
        if info.admission is not None:
            with suppress(Refused), self._database.writing() as connection:
                invitations.note_name(connection, info.admission, info.name)
        if info.key is None:
            return Preferences()
        with suppress(Refused), self._database.writing() as connection:
            row = players.find_or_add(connection, info.key, info.name)
            players.note_visit(connection, row, info.key, info.name)
        # Apart from the write, since a full or locked database can still be read.
        with suppress(Refused), self._database.reading() as connection, suppress(msgspec.DecodeError):
            known = players.find(connection, info.key, info.name)
            if found := connection.execute(
                "SELECT preferences FROM players WHERE id = ?", (known,)
            ).fetchone():
                return msgspec.json.decode(found[0], type=Preferences)
        return Preferences()

    def save_preferences(self, info: ClientInfo, preferences: Preferences) -> None:
        if info.key is None:
            return
        with suppress(Refused), self._database.writing() as connection:
            row = players.find_or_add(connection, info.key, info.name)
            connection.execute(
                "UPDATE players SET preferences = ? WHERE id = ?",
                (msgspec.json.encode(preferences).decode(), row),
            )

    def rename(self, info: ClientInfo, renamed: ClientInfo) -> None:
        if info.key is None:
            return
        self._write_games_first(info)
        with self._database.writing() as connection:
            row = players.find_or_add(connection, info.key, info.name)
            if players.find(connection, info.key, renamed.name) not in (None, row):
                raise Refused(
                    Code.NAME_TAKEN,
                    "Your key already has a player called {name}. Connect under that name to be them.",
                    name=renamed.name,
                )
            players.note_visit(connection, row, info.key, renamed.name)

    def records(self, info: ClientInfo) -> Records:
        self._backlog.flush_games_of(info.id)
        with self._database.reading() as connection:
            row = players.find(connection, info.key, info.name)
            figures = connection.execute(
                "SELECT games, wins, good_lifts, bad_lifts, claims, bluffs, caught FROM players WHERE id = ?",
                (row,),
            ).fetchone()
            past_games = archive.past_games(connection, row)
        games, wins, good, bad, claims, bluffs, caught = figures or (0,) * 7
        return Records(
            standing=Standing(
                name=info.name, games=games, wins=wins, good_lifts=good, bad_lifts=bad, mine=True
            ),
            bluffing=Bluffing(claims=claims, bluffs=bluffs, caught=caught),
            past_games=past_games,
        )

    def leaderboard(self, viewer: ClientInfo) -> tuple[Standing, ...]:
        """Most wins first, then fewest games. Namesakes get their row's number, which nobody can choose."""
        with self._database.reading() as connection:
            mine = players.find(connection, viewer.key, viewer.name)
            rows = connection.execute(
                """SELECT id, folded_name, name,
                ranked_games, ranked_wins, ranked_good_lifts, ranked_bad_lifts
                FROM players WHERE ranked_games > 0 ORDER BY ranked_wins DESC, ranked_games, id LIMIT ?""",
                (LEADERBOARD_LENGTH,),
            ).fetchall()
        uses = Counter(row[1] for row in rows)
        return tuple(
            Standing(
                name=name if uses[folded] == 1 else f"{name}#{row}",
                games=games,
                wins=wins,
                good_lifts=good,
                bad_lifts=bad,
                mine=row == mine,
            )
            for row, folded, name, games, wins, good, bad in rows
        )

    def past_game(self, info: ClientInfo, game_id: str) -> tuple[FinishedGame, str] | None:
        if not game_id.isascii():
            return None
        with self._database.reading() as connection:
            return archive.past_game(connection, players.find(connection, info.key, info.name), game_id)

    def _write_games_first(self, info: ClientInfo) -> None:
        """A game that came late would bring back a player's old name, or one who was forgotten."""
        if not self._backlog.flush_games_of(info.id):
            raise unavailable()

    def forget(self, info: ClientInfo) -> None:
        self._write_games_first(info)
        with self._database.writing() as connection:
            row = players.find(connection, info.key, info.name)
            connection.execute("DELETE FROM players WHERE id = ?", (row,))
        # Also for a guest, whose tables are about to forget them.
        self._database.holds_forgotten = True

    def account_of(self, device: str) -> str:
        with suppress(Refused), self._database.reading() as connection:
            return devices.account_of(connection, device)
        return device

    def devices(self, info: ClientInfo) -> tuple[Device, ...]:
        assert info.key
        with self._database.reading() as connection:
            return tuple(
                Device(id=device, label=label, added_at=added_at, current=device == _device(info))
                for device, label, added_at in devices.of_account(connection, info.key)
            )

    def link(self, info: ClientInfo, device: str, label: str) -> None:
        assert info.key
        with self._database.writing() as connection:
            _check_still_linked(connection, info)
            players.find_or_add(connection, info.key, info.name)  # the links go with the last player
            devices.link(connection, info.key, device, label, time.time())

    def unlink(self, info: ClientInfo, device: str) -> None:
        assert info.key
        if device == _device(info):
            raise Refused(Code.NOT_ALLOWED, "You are using that device. Remove it from another one.")
        with self._database.writing() as connection:
            _check_still_linked(connection, info)
            devices.unlink(connection, info.key, device)


def _device(info: ClientInfo) -> str:
    return info.device or info.key or ""


def _check_still_linked(connection: sqlite3.Connection, info: ClientInfo) -> None:
    """A removed device may still be connected, or have left a link code behind."""
    if devices.account_of(connection, _device(info)) != info.key:
        raise Refused(Code.NOT_ALLOWED, "That device has been removed. Connect again.")
