"""Names, preferences, records and devices of players with a key or a browser."""

import json
import secrets
import sqlite3
import time
from collections import Counter
from collections.abc import Collection
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from engine.advice.review import Notes
from engine.lobby.records import Bluffing, Device, PastPlay, PlayerScore, Records
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo, Preferences, Profile
from engine.text import fold
from server.storage import archive, devices, invitations, players
from server.storage.backlog import Backlog
from server.storage.database import Database

LEADERBOARD_LENGTH = 20


class SqliteProfiles:
    """Implements `engine.lobby.records.Profiles`."""

    def __init__(self, database: Database, backlog: Backlog) -> None:
        self._database = database
        self._backlog = backlog

    # Who is this?

    def account_of(self, device: str) -> str:
        with suppress(Refused), self._database.reading() as connection:
            return devices.account_of(connection, device)
        return device

    def last_name(self, account: str) -> str | None:
        with suppress(Refused), self._database.reading() as connection:
            latest = "SELECT name FROM players WHERE key = ? ORDER BY seen_at DESC LIMIT 1"
            if found := connection.execute(latest, (account,)).fetchone():
                return str(found[0])
        return None

    def recognise(self, info: ClientInfo) -> ClientInfo:
        if (device := info.device or info.key) is None:
            return info
        info = replace(info, device=device, key=self.account_of(device), player=None, renames=0)
        found = None
        with suppress(Refused), self._database.reading() as connection:
            select = "SELECT uid, name, renames FROM players WHERE key = ? AND "
            found = connection.execute(f"{select} folded_name = ?", (info.key, fold(info.name))).fetchone()
            own = f"{select} uid = (SELECT player FROM browsers WHERE device = ?)"
            found = found or connection.execute(own, (info.key, device)).fetchone()
        if found:
            return replace(
                info, player=found[0], name=found[1] if info.in_browser else info.name, renames=found[2]
            )
        for new in self._backlog.players.values():
            if new.device == device and (info.in_browser or fold(new.name) == fold(info.name)):
                return replace(info, player=new.player, name=new.name)
        return info

    def arrive(self, info: ClientInfo) -> tuple[ClientInfo, Preferences]:
        info = self.recognise(info)
        if info.key and info.name and not info.player:
            info = replace(info, player=secrets.token_hex(8))
            self._backlog.add_player(info)
        if info.name and (info.player or info.admission is not None):
            with suppress(Refused), self._backlog.writing() as connection:
                invitations.note_name(connection, info.admission, info.name)
                if info.player:
                    players.note_visit(connection, info.player, info.name)
                    devices.note_browser(connection, info)
        # Apart from the write, since a full or locked database can still be read.
        with suppress(Refused), self._database.reading() as connection, suppress(msgspec.DecodeError):
            select = "SELECT preferences FROM players WHERE uid = ?"
            if found := connection.execute(select, (info.player,)).fetchone():
                return info, msgspec.json.decode(found[0], type=Preferences)
        return info, Preferences()

    def look_up(self, wanted: Collection[str]) -> dict[str, Profile | None]:
        with self._database.reading() as connection:
            rows = connection.execute(
                """WITH wanted(uid) AS (SELECT value FROM json_each(?))
                SELECT uid, name, renames, key, iif(linked, same_as, NULL) FROM players WHERE uid IN
                (SELECT uid FROM wanted
                UNION SELECT same_as FROM players JOIN wanted USING (uid) WHERE linked)""",
                (json.dumps(list(wanted)),),
            ).fetchall()
        unsaved = {uid: info.profile for uid, info in self._backlog.players.items() if uid in wanted}
        return dict.fromkeys(wanted) | unsaved | {uid: Profile(*rest) for uid, *rest in rows}

    # Changing a player

    def save_preferences(self, info: ClientInfo, preferences: Preferences) -> None:
        with suppress(Refused), self._backlog.writing() as connection:
            connection.execute(
                "UPDATE players SET preferences = ? WHERE uid = ?",
                (msgspec.json.encode(preferences).decode(), info.player),
            )

    def rename(self, info: ClientInfo, name: str) -> None:
        if info.player is None:
            with suppress(Refused), self._database.writing() as connection:
                invitations.note_name(connection, info.admission, name)
            return
        with self._backlog.writing() as connection:
            other = "SELECT 1 FROM players WHERE key = ? AND folded_name = ? AND uid != ?"
            if connection.execute(other, (info.key, fold(name), info.player)).fetchone():
                raise Refused(
                    Code.NAME_TAKEN,
                    "Your key already has a player called {name}. Connect under that name to be them.",
                    name=name,
                )
            players.note_visit(connection, info.player, name)
            connection.execute("UPDATE players SET renames = renames + 1 WHERE uid = ?", (info.player,))
            invitations.note_name(connection, info.admission, name)

    def forget(self, info: ClientInfo) -> None:
        """With the players that their linked devices once were."""
        with self._backlog.writing() as connection:
            invitations.forget_name(connection, info.admission, info.key)
            archive.forget_guest(connection, info.id)
            linked = connection.execute(
                "SELECT uid FROM players WHERE same_as = ? AND linked", (info.player,)
            )
            for uid in [*(each for (each,) in linked.fetchall()), info.id]:
                players.delete(connection, uid)
        self._backlog.forget_guest(info.id)
        self._database.holds_forgotten = True

    def forget_guest(self, guest: str) -> None:
        self._backlog.forget_guest(guest)
        with suppress(Refused), self._database.writing() as connection:
            archive.forget_guest(connection, guest)

    def merge(self, player: str, same_as: str | None) -> None:
        with suppress(Refused), self._backlog.writing() as connection:
            if not connection.execute("SELECT 1 FROM players WHERE uid = ? AND linked", (player,)).fetchone():
                players.merge(connection, player, same_as)

    # Records

    def records(self, info: ClientInfo) -> Records:
        self._backlog.flush_games_of(info.id)
        with self._database.reading() as connection:
            figures = connection.execute(
                f"SELECT {', '.join(archive.FIGURES)} FROM players WHERE uid = ?",
                (info.player,),
            ).fetchone()
            past_games = archive.past_games(connection, info.player)
            notes = archive.notes(connection, info.player, None)
        games, wins, good, bad, claims, bluffs, caught = figures or (0,) * 7
        return Records(
            standing=PlayerScore(
                name=info.name, games=games, wins=wins, good_lifts=good, bad_lifts=bad, mine=True
            ),
            bluffing=Bluffing(claims=claims, bluffs=bluffs, caught=caught),
            past_games=past_games,
            notes=tuple(notes),
        )

    def notes(self, player: str, *, before: str | None = None) -> list[Notes]:
        with self._database.reading() as connection:
            return archive.notes(connection, player, before)

    def leaderboard(self, viewer: ClientInfo) -> tuple[PlayerScore, ...]:
        """Most wins first, then fewest games. Namesakes get their row's number, which nobody can choose."""
        with self._database.reading() as connection:
            mine = players.counted_in(connection, viewer.player)
            rows = connection.execute(
                f"""SELECT id, uid,
                (SELECT name FROM players WHERE uid = top.uid OR same_as = top.uid ORDER BY seen_at DESC),
                {", ".join(players.RANKED)} FROM players AS top WHERE ranked_games > 0 AND same_as IS NULL
                ORDER BY ranked_wins DESC, ranked_games, id LIMIT ?""",
                (LEADERBOARD_LENGTH,),
            ).fetchall()
        uses = Counter(fold(row[2]) for row in rows)
        return tuple(
            PlayerScore(
                name=name if uses[fold(name)] == 1 else f"{name}#{row}",
                games=games,
                wins=wins,
                good_lifts=good,
                bad_lifts=bad,
                mine=uid in mine,
            )
            for row, uid, name, games, wins, good, bad in rows
        )

    def past_game(self, info: ClientInfo, game_id: str) -> PastPlay | None:
        if not game_id.isascii():
            return None
        with self._database.reading() as connection:
            return archive.past_game(connection, info.player, game_id)

    # Devices

    def devices(self, info: ClientInfo) -> tuple[Device, ...]:
        assert info.key
        with self._database.reading() as connection:
            return tuple(
                Device(id=device, label=label, added_at=added_at, current=device == info.device)
                for device, label, added_at in devices.of_account(connection, info.key)
            )

    def link(self, owner: ClientInfo, newcomer: ClientInfo, label: str) -> None:
        assert owner.key and owner.player and newcomer.device
        with self._backlog.writing() as connection:
            _check_still_linked(connection, owner)
            before = devices.account_of(connection, newcomer.device)
            was_alone = before != owner.key and len(devices.of_account(connection, before)) == 1
            devices.link(connection, owner.key, newcomer.device, label, time.time())
            devices.note_browser(connection, replace(newcomer, player=owner.player))
            if was_alone:  # or else that account lives on, with its other devices
                invitations.move_admissions(connection, before, owner.key)
                players.merge(connection, newcomer.id, owner.player, linked=True)

    def unlink(self, info: ClientInfo, device: str) -> list[str]:
        assert info.key
        if device == info.device:
            raise Refused(Code.NOT_ALLOWED, "You are using that device. Remove it from another one.")
        with self._backlog.writing() as connection:
            _check_still_linked(connection, info)
            devices.unlink(connection, info.key, device)
            account = devices.account_of(connection, device)
            own = connection.execute(
                "SELECT uid, linked FROM players WHERE key = ? ORDER BY seen_at", (account,)
            ).fetchall()
            connection.execute("DELETE FROM browsers WHERE device = ?", (device,))
            for uid, linked in own:
                devices.note_browser(connection, replace(info, device=device, player=uid))
                if linked:
                    players.merge(connection, uid, None)
        return [uid for uid, linked in own if linked]


def _check_still_linked(connection: sqlite3.Connection, info: ClientInfo) -> None:
    """A removed device may still be connected, or have left a link code behind."""
    if devices.account_of(connection, info.device or "") != info.key:
        raise Refused(Code.NOT_ALLOWED, "That device has been removed. Connect again.")
