"""Runs a match in which one entrant or both are programs. Levels play as the table's own bots."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from itertools import groupby, islice
from random import Random

from msgspec import Struct, structs

from engine.arena import Pairing, Result, Seating, seatings, seeded_roller
from engine.lobby.lobby import Lobby
from engine.table.client_info import ClientInfo
from engine.table.commands import AddBot, End, Reorder, SetOptions, Start
from engine.table.handle import TableHandle
from server.arena.program import Fault, Program
from server.clock import SystemClock
from server.storage import Store

TABLE = "arena"
_SETTINGS = {"bot_seconds": 0, "bot_chat": False, "keep": False}
HOPELESS_AFTER = 10  # a program that has forfeited so many games and finished none ends its match


class Forfeit(Struct, frozen=True):
    entrant: str
    reason: str


class Referee:
    def __init__(
        self,
        commands: Mapping[str, Sequence[str]],
        move_seconds: float,
        on_game: Callable[[Result, Forfeit | None], None],
    ) -> None:
        self._commands, self._move_seconds, self._on_game = commands, move_seconds, on_game

    async def play(self, match: Pairing, games: int, seed: int) -> None:
        """An odd table is shared in two ways, and each has its own table, so that nobody has to leave."""
        rng = Random(seed)
        planned = sorted(islice(seatings(match, rng), games), key=sorted)
        finished = forfeited = 0
        for _, group in groupby(planned, key=sorted):
            same_players = list(group)
            async with AsyncExitStack() as stack:
                table = self._open(match, same_players[0], rng, stack)
                for seating in same_players:
                    result, forfeit = await table.play(seating)
                    self._on_game(result, forfeit)
                    finished, forfeited = finished + (not forfeit), forfeited + bool(forfeit)
                    if forfeited >= HOPELESS_AFTER and not finished:
                        return

    def _open(self, match: Pairing, seating: Seating, rng: Random, stack: AsyncExitStack) -> "_Table":
        store = Store.in_memory()
        stack.push_async_callback(store.close)
        lobby = Lobby(SystemClock(), store.journal, store.profiles, roll=seeded_roller(rng), rng=rng)
        entrants = {seat: match.entrants[side] for seat, side in sorted(seating.items())}
        names, programs, handles = {}, {}, []
        for seat, entrant in entrants.items():
            if entrant in self._commands:
                client = lobby.enter(ClientInfo(name=seat, key=seat, connection=seat, trusted=True))
                stack.callback(client.close)
                handles.append(client.join(TABLE, rules=structs.asdict(match.rules), settings=_SETTINGS))
                names[seat] = seat
                programs[seat] = Program(self._commands[entrant], client, self._move_seconds)
                stack.push_async_callback(programs[seat].stop)
        owner = handles[0]
        for seat, entrant in entrants.items():
            if seat not in programs:
                owner.do(AddBot(entrant))
                names[seat] = owner.view.seats[-1].name
        return _Table(match, owner, names, programs)


class _Table:
    def __init__(
        self, match: Pairing, owner: TableHandle, names: Mapping[str, str], programs: Mapping[str, Program]
    ) -> None:
        self._match, self._owner, self._names, self._programs = match, owner, names, programs

    async def play(self, seating: Seating) -> tuple[Result, Forfeit | None]:
        owner, sides = self._owner, {self._names[seat]: side for seat, side in seating.items()}
        for program in self._programs.values():
            await program.prepare()
        owner.do(Reorder(list(sides)))
        owner.do(SetOptions(settings={"first": next(iter(sides))}))
        owner.do(Start())
        first_out = None
        while game := owner.view.game:
            first_out = first_out or next((player.name for player in game.players if player.out), None)
            if game.turn is None:
                break
            try:
                await (self._programs[game.turn].move() if game.turn in self._programs else asyncio.sleep(0))
            except Fault as fault:
                owner.do(End())
                side = sides[game.turn]
                return Result.forfeited_by(side), Forfeit(self._match.entrants[side], str(fault))
        assert game and first_out
        return Result.of(sides, game.winners, game.losers, first_out), None
