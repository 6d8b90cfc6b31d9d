import asyncio

from engine.table.inbox import EVENTS_KEPT, MESSAGES_KEPT, Inbox, LobbyChanged

LAP = "ana rolls, claims 54; ben rolls, claims 54;"


def lagging(room, laps):
    room.start("ana ben", rules={"equal_claims": True}).ben.inbox.drain()
    return room.play(LAP * laps).ben.inbox.drain()


def test_a_viewer_who_lags_gets_fewer_states_but_the_latest_and_every_event(room):
    updates = lagging(room, laps=50)
    assert len(updates) == MESSAGES_KEPT and updates[-1].view == room.ben.handle.view
    assert sum(len(update.events) for update in updates) == 200


def test_a_viewer_who_never_reads_costs_bounded_memory(room):
    assert sum(len(update.events) for update in lagging(room, laps=200)) < MESSAGES_KEPT + EVENTS_KEPT


async def test_a_reader_is_woken_by_a_message_even_after_a_cancelled_wait():
    inbox = Inbox()
    cancelled = asyncio.create_task(inbox.wait())
    await asyncio.sleep(0)
    cancelled.cancel()
    waiting = asyncio.create_task(inbox.wait())
    await asyncio.sleep(0)
    assert not waiting.done()
    inbox.put(LobbyChanged())
    await asyncio.wait_for(waiting, 5)
    assert inbox.drain() == [LobbyChanged()]
