"""Rewrites what formats 1 and 2 stored under names, so that it stands under ids.

It treats JSON as plain data, since the engine's types will move on.
"""

import hashlib
import json
import secrets
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from engine.text import fold

Json = dict[str, Any]

_NAME_FIELDS = {"by", "claimant", "origin", "name", "turn", "winners", "losers"}
_NAME_LENGTH = 16
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, zlib.error)


def _new_id() -> str:
    return "#" + secrets.token_hex(6)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _with_ids(value: Any, id_of: Callable[[str], str], *, is_name: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _with_ids(each, id_of, is_name=key in _NAME_FIELDS) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_ids(each, id_of, is_name=is_name) for each in value]
    return id_of(value) if is_name and isinstance(value, str) else value


# Finished games


def rewrite_games(connection: sqlite3.Connection) -> None:
    for (number,) in connection.execute("SELECT number FROM games").fetchall():
        with suppress(*_UNREADABLE):  # its recap could not be read before, either
            _rewrite_game(connection, number)


def _rewrite_game(connection: sqlite3.Connection, number: int) -> None:
    def packed(value: object) -> bytes:
        return zlib.compress(json.dumps(value).encode(), level=1)

    (record,) = connection.execute("SELECT record FROM games WHERE number = ?", (number,)).fetchone()
    game, ids = json.loads(zlib.decompress(record)), defaultdict[str, str](_new_id)
    bots = {each["name"]: each["bot"] for each in game.pop("participants")}
    seats = [ids[name] for name in bots]
    game = _with_ids(game, ids.__getitem__)
    plays = connection.execute(
        "SELECT seat, uid, player, rolls FROM plays JOIN players ON player = id WHERE game = ?", (number,)
    ).fetchall()
    for name, _, row, rolls in plays:
        connection.execute(
            "UPDATE plays SET seat = ?, rolls = ? WHERE player = ? AND game = ?",
            (ids[name], packed(_with_ids(json.loads(zlib.decompress(rolls)), ids.__getitem__)), row, number),
        )
    players, participants = {name: uid for name, uid, _, _ in plays}, []
    for name, id_ in ids.items():
        is_bot = bool(bots.get(name))
        participants.append(
            {"id": id_, "player": players.get(name), "name": name * is_bot, "bot": bots.get(name)}
        )
        if not is_bot and name not in players:
            connection.execute("INSERT INTO guests VALUES (?, ?, NULL, ?)", (number, id_, name))
    record = packed(game | {"seats": seats, "participants": participants})
    connection.execute("UPDATE games SET record = ? WHERE number = ?", (record, number))


# Tables


def rewrite_tables(connection: sqlite3.Connection) -> None:
    """Runs before `rewrite_games`, while `plays` still has names."""
    connection.execute("DELETE FROM holders")
    for row, state in connection.execute("SELECT id, CAST(state AS BLOB) FROM tables").fetchall():
        with suppress(*_UNREADABLE):  # it is set aside when it is first read
            _Table(connection, row, json.loads(state)).rewrite()


class _Table:
    def __init__(self, connection: sqlite3.Connection, row: int, old: Json) -> None:
        self._connection, self._row, self._old = connection, row, old
        self._people: list[Json] = []
        self._by_member: dict[int, str] = {}
        self._by_name: dict[str, str] = {}  # the name in the game
        self._accounts: dict[str, str] = {}  # by id

    def rewrite(self) -> None:
        old, connection, row = self._old, self._connection, self._row
        if not old.get("members_made"):
            self._add_first_formats_members()
        chairs, sitting = {chair["member"]: chair for chair in old["chairs"]}, {}
        for member in old["members"]:
            sitting[member["id"]] = self._add_member(member, chairs.get(member["id"]))
        seats = [{**sitting[chair["member"]], "left": chair["left"]} for chair in old["chairs"]]
        select = "SELECT number, entry FROM history WHERE table_id = ?"
        history = [
            (json.dumps(_with_ids(json.loads(entry), self._id_of)), row, number)
            for number, entry in connection.execute(select, (row,)).fetchall()
        ]
        game = _with_ids(old["game"], self._id_of)
        notes = game and self._notes()
        owners = [
            seat["id"]
            for seat, chair in zip(seats, old["chairs"], strict=True)
            if chair["name"] == old["owner"]
        ]
        group, opened_by = self._group(), _digest(old["opened_by"])
        kept_by = self._accounts.get(group["founder"], opened_by) if group["kept"] else None
        same = ("name", "rules", "password_hash", "solo", "step", "games")
        new = {key: old[key] for key in same} | {
            "opened_by": opened_by,
            "opened_from": old.get("opened_from"),
            "kept_by": kept_by,
            "visited_at": old.get("visited_at", 0),
            "settings": self._settings(old["settings"]),
            "borrowed": group["kept"] and self._is_borrowed(),
            "people": self._people,
            "group": group,
            "seats": seats,
            "owner": owners[0] if owners else None,
            "game": game,
            "notes": notes,
        }
        connection.executemany("UPDATE history SET entry = ? WHERE table_id = ? AND number = ?", history)
        connection.execute(
            "UPDATE tables SET state = ?, opened_by = ?, kept_by = ?, digest = NULL WHERE id = ?",
            (json.dumps(new), opened_by, kept_by, row),
        )
        players = {each["player"] for each in self._people if each.get("player")}
        connection.executemany("INSERT INTO holders VALUES (?, ?)", [(row, each) for each in players])
        for member, id_ in self._by_member.items():
            connection.execute("INSERT INTO people VALUES (?, ?)", (row, id_))
            connection.execute(
                """INSERT INTO new_scores SELECT table_id, evening, ?, score FROM scores
                WHERE table_id = ? AND member = ?""",
                (id_, row, member),
            )

    def _add_first_formats_members(self) -> None:
        """Format 1 had no members, and counted only wins and losses, for each seat."""
        old, rows = self._old, []
        old["members"] = []
        for number, chair in enumerate(old["chairs"], 1):
            wins, losses, chair["member"], chair["colour"] = (
                chair["wins"],
                chair["losses"],
                number,
                number - 1,
            )
            total = {"games": wins + losses, "wins": wins, "losses": losses}
            holders = [chair["holder"]] if chair["holder"] else []
            old["members"].append(
                chair | {"id": number, "holders": holders, "total": total, "regular": wins + losses > 0}
            )
            old["founder"] = number if chair["name"] == old["owner"] else old.get("founder")
            rows += [{"member": number, "score": total}] * (wins + losses > 0)
        if rows:
            (now,) = self._connection.execute("SELECT CAST(strftime('%s') AS REAL)").fetchone()
            old["evening"] = {"number": 0, "began_at": now, "ended_at": now, "games": 0, "rows": rows}

    def _player(self, holder: str, name: str) -> tuple[str, str]:
        """The id and the name of "key name". A member whose row had made room for others gets a new one."""
        key, _, folded = holder.partition(" ")
        self._connection.execute(
            "INSERT OR IGNORE INTO players (uid, key, folded_name, name) VALUES (?, ?, ?, ?)",
            (secrets.token_hex(8), key, folded, name if fold(name) == folded else folded),
        )
        select = "SELECT uid, name FROM players WHERE key = ? AND folded_name = ?"
        uid, name = self._connection.execute(select, (key, folded)).fetchone()
        return uid, name

    def _add_member(self, member: Json, chair: Json | None) -> Json:
        """Adds one person for each key and for the code. Returns the seat of the one who sat last."""
        name, holders, code = member["name"], member.get("holders", []), member.get("code_hash")
        keys = [each for each in holders if not each.startswith("guest ")]
        players = [self._player(each, name) for each in keys]
        persons: list[Json] = [{"id": _new_id(), "player": uid} for uid, _ in players]
        by_holder = dict(zip(keys, persons, strict=True))
        if code or not persons:
            # A guest needs some id to count as able to come back.
            guest = f"guest {_new_id()}" if code or holders else None
            persons.append({"id": _new_id(), "player": guest, "name": name, "codes": [code] if code else []})
            persons[-1]["admission"] = member.get("admission")
        first, holder = persons[0], by_holder.get(chair["holder"]) if chair else None
        sitter = holder or (persons[-1] if chair and chair["code_hash"] else first)
        for rank, person in enumerate(persons):
            person["colour"] = (chair or member).get("colour", 0)
            if rank:
                person |= {"same_as": first["id"], "proof": "word", "rank": rank}
        if (
            holder and chair and chair["code_hash"] and code
        ):  # the key came with the code: both open its rolls
            persons[-1] |= {"same_as": holder["id"], "proof": "code"}
        first |= {key: member[key] for key in ("bot", "seen_at", "missed_place", "total") if key in member}
        first |= {
            "name": name,
            "member": bool(member.get("regular") and not (member.get("outsider") or member.get("bot"))),
        }
        for uid, own_name in players:
            number = name[len(own_name[: _NAME_LENGTH - 1]) :]
            if fold(name) == fold(own_name) or (
                number.isdecimal() and fold(name).startswith(fold(own_name[: _NAME_LENGTH - 1]))
            ):
                first |= {
                    "named_after": uid,
                    "name": "",
                    "number": 0 if fold(name) == fold(own_name) else int(number),
                }
        self._people += persons
        self._by_member[member["id"]] = first["id"]
        if keys:
            self._accounts[first["id"]] = _digest(keys[0].partition(" ")[0])
        if played_as := (chair or {}).get("played_as") or member.get("played_as"):
            self._by_name[played_as] = sitter["id"]
        return {"id": sitter["id"], "person": sitter["id"]}

    def _id_of(self, name: str) -> str:
        """Somebody who has gone is known only from the game: by their play of it, or as a name."""
        if name not in self._by_name:
            found = self._connection.execute(
                """SELECT uid FROM games JOIN plays ON game = number JOIN players ON player = players.id
                WHERE games.id = ? AND seat = ?""",
                (self._old["game_id"], name),
            ).fetchone()
            known = {"player": found[0], "named_after": found[0]} if found else {"name": name}
            self._people.append({"id": self._by_name.setdefault(name, _new_id()), **known})
        return self._by_name[name]

    def _notes(self) -> Json:
        old, notes, id_of = self._old, self._old.get("notes", {}), self._id_of
        new = {
            "id": old["game_id"],
            "show_rolls": old["show_rolls"],
            "erasures": old.get("history_version", 0),
            "ended_early": notes.get("ended_early", False),
            "dealt_in": {id_of(name): first for name, first in notes.get("dealt_in", {}).items()},
            "successors": {id_of(name): id_of(now) for name, now in notes.get("renamed", {}).items()},
            "bluffs": _with_ids(notes.get("bluffs", []), id_of),
            "seated": list(self._by_name.values()),
        }
        return new | {"calls": {id_of(name): counts for name, counts in notes.get("calls", {}).items()}}

    def _settings(self, settings: Json) -> Json:
        first = fold(settings["first"] or "")
        named = [self._by_member[each["id"]] for each in self._old["members"] if fold(each["name"]) == first]
        return settings | {"first": named[0] if named else settings["first"]}

    def _is_borrowed(self) -> bool:
        old = self._old
        members = {
            each["id"]
            for each in old["members"]
            if each.get("regular") and not (each.get("outsider") or each.get("bot"))
        }
        is_running = old["game"] and old["game"]["turn"]
        return not (is_running and any(chair["member"] in members for chair in old["chairs"]))

    def _group(self) -> Json:
        old, ids = self._old, self._by_member
        usual, evening = old.get("usual") or old, old.get("evening")
        chairs = (
            each
            for each in old["chairs"]
            if each["bot"] and each["member"] <= (usual.get("members_made") or 0)
        )
        setup = {
            "rules": usual["rules"],
            "settings": self._settings(usual["settings"]),
            "bots": {ids[each["member"]]: each["bot"] for each in chairs},
        }
        if evening:
            rows = evening.pop("rows")
            evening["scores"] = {ids[each["member"]]: each["score"] for each in rows if each["member"] in ids}
        return {
            "kept": old.get("kept", False),
            "founder": ids.get(old.get("founder") or 0),
            "setup": setup if old.get("kept") else None,
            "evening": evening,
            "first_evening": old.get("first_evening", 0),
        }
