"""Names, preferences and records of players with keys."""

from collections import Counter
from contextlib import suppress

import msgspec

from engine.lobby.records import Bluffing, Records, Standing
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo, Preferences
from engine.table.stored import FinishedGame
from server.storage import archive, players
from server.storage.database import Database

LEADERBOARD_LENGTH = 20


class SqliteProfiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def last_name(self, key: str) -> str | None:
        with suppress(Refused), self._database.reading() as connection:
            latest = "SELECT name FROM players WHERE key = ? ORDER BY seen_at DESC LIMIT 1"
            if found := connection.execute(latest, (key,)).fetchone():
                return str(found[0])
        return None

    def arrive(self, person: ClientInfo) -> Preferences:
        if person.key is None:
            return Preferences()
        with suppress(Refused), self._database.writing() as connection:
            row = players.find_or_add(connection, person.key, person.name)
            players.note_visit(connection, row, person.key, person.name)
        # Apart from the write, since a full or locked database can still be read.
        with suppress(Refused), self._database.reading() as connection, suppress(msgspec.DecodeError):
            known = players.find(connection, person.key, person.name)
            if found := connection.execute(
                "SELECT preferences FROM players WHERE id = ?", (known,)
            ).fetchone():
                return msgspec.json.decode(found[0], type=Preferences)
        return Preferences()

    def save_preferences(self, person: ClientInfo, preferences: Preferences) -> None:
        if person.key is None:
            return
        with suppress(Refused), self._database.writing() as connection:
            row = players.find_or_add(connection, person.key, person.name)
            connection.execute(
                "UPDATE players SET preferences = ? WHERE id = ?",
                (msgspec.json.encode(preferences).decode(), row),
            )

    def rename(self, person: ClientInfo, renamed: ClientInfo) -> None:
        if person.key is None:
            return
        with self._database.writing() as connection:
            row = players.find_or_add(connection, person.key, person.name)
            if players.find(connection, person.key, renamed.name) not in (None, row):
                raise Refused(
                    Code.NAME_TAKEN,
                    "Your key already has a player called {name}. Connect under that name to be them.",
                    name=renamed.name,
                )
            players.note_visit(connection, row, person.key, renamed.name)

    def records(self, person: ClientInfo) -> Records:
        with self._database.reading() as connection:
            row = players.find(connection, person.key, person.name)
            figures = connection.execute(
                "SELECT games, wins, good_lifts, bad_lifts, claims, bluffs, caught FROM players WHERE id = ?",
                (row,),
            ).fetchone()
            past_games = archive.past_games(connection, row)
        games, wins, good, bad, claims, bluffs, caught = figures or (0,) * 7
        return Records(
            standing=Standing(
                name=person.name, games=games, wins=wins, good_lifts=good, bad_lifts=bad, mine=True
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

    def past_game(self, person: ClientInfo, game_id: str) -> tuple[FinishedGame, str] | None:
        if not game_id.isascii():
            return None
        with self._database.reading() as connection:
            return archive.past_game(connection, players.find(connection, person.key, person.name), game_id)

    def forget(self, person: ClientInfo) -> None:
        with self._database.writing() as connection:
            row = players.find(connection, person.key, person.name)
            connection.execute("DELETE FROM players WHERE id = ?", (row,))
            self._database.holds_forgotten |= row is not None
