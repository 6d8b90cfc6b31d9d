"""Moves go before dialogs and arrivals, which still get their turn."""

import asyncio

from tests.support.stage import Player
from tui.runtime import priority
from tui.runtime.activity import Meter, Metered


async def test_a_move_overtakes_dialogs_and_arrivals_that_began_before_it(stage, monkeypatch):
    monkeypatch.setattr(priority, "PATIENCE_SECONDS", 99)
    ana, ben = await stage.table("ana", "ben")
    await ana.type("r54")
    readers, writes = [await stage.player(f"reader{number}") for number in range(3)], []
    steps_between = []
    for reader in readers:
        reader.front_end.feed(b"?")
    newcomer = Player(stage, stage.client("new"), stage.arrival())
    stage.players.append(newcomer)
    for player in stage.players:
        player.write = lambda _data, player=player: writes.append(player)
    for _ in range(8):  # by which time the dialogs are being built
        await asyncio.sleep(0)
    for player in (*readers, newcomer):
        player.app.meter.charge = lambda _seconds: len(writes) < 2 and steps_between.append(1)
    ana.front_end.feed(b"\r")
    await stage.settle()
    assert set(writes[:2]) == {ana, ben}
    assert len(steps_between) <= 3  # those that had been let go already
    assert set(writes[2:]) == {*readers, newcomer}


async def test_work_that_has_waited_too_long_goes_on_beside_endless_moves(monkeypatch):
    steps = {"urgent": 0, "patient": 0}

    async def work(name):
        while True:
            steps[name] += 1
            await asyncio.sleep(0)

    async def patient_steps_in(rounds):
        before = steps["patient"]
        for _ in range(rounds):
            await asyncio.sleep(0)
        return steps["patient"] - before

    urgent, patient = Meter(lambda _seconds: None), Meter(lambda _seconds: None)
    urgent.patient_since = None
    monkeypatch.setattr(priority, "PATIENCE_SECONDS", 99)
    tasks = [
        asyncio.create_task(Metered(work("urgent"), urgent)),
        asyncio.create_task(Metered(work("patient"), patient)),
    ]
    assert await patient_steps_in(30) == 0
    monkeypatch.setattr(priority, "PATIENCE_SECONDS", 0)
    assert await patient_steps_in(30) >= 5
    for task in tasks:
        task.cancel()
