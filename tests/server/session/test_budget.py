"""An address's budget, on a clock that the tests move."""

import asyncio
import heapq
import traceback
from itertools import count

import pytest

from server.peer import peer_at
from server.session import budget as module
from server.session.budget import Budgets
from tests.support.servers import new_key

ROUTER = peer_at("192.0.2.1", [])
SHARE = 0.25


class Core:
    """One processor. Jobs ask their budget, wait as they are told, and then hold it."""

    def __init__(self):
        self.now = 0.0
        self.done = []  # (who, began, seconds, waited)
        self._due, self._order = [], count()

    def add(self, budget, at, seconds, again=None):
        heapq.heappush(self._due, (at, next(self._order), at, budget, seconds, again))

    def run(self, until):
        while self._due and self._due[0][0] < until:
            at, _, wanted_at, budget, seconds, again = heapq.heappop(self._due)
            self.now = max(self.now, at)
            if delay := budget.delay():
                heapq.heappush(
                    self._due, (self.now + delay, next(self._order), wanted_at, budget, seconds, again)
                )
                continue
            self.done.append((budget, self.now, seconds, self.now - wanted_at))
            self.now += seconds
            budget.charge(seconds)
            if again is not None:
                self.add(budget, self.now + again, seconds, again)

    @property
    def longest_stretch(self):
        longest = stretch = end = 0
        for _, began, seconds, _ in self.done:
            stretch = seconds + (stretch if began - end < 0.001 else 0)
            longest, end = max(longest, stretch), began + seconds
        return longest


@pytest.fixture
def core(monkeypatch):
    core = Core()
    monkeypatch.setattr(module, "_now", lambda: core.now)
    return core


def test_48_sessions_that_wake_together_get_one_share_in_turn_and_never_hold_the_core(core):
    budgets = Budgets(SHARE)
    sessions = [budgets.of(ROUTER) for _ in range(48)]
    for session in sessions:
        core.add(session, 0, 0.05, again=0.2)
    core.run(until=120)
    used = sum(seconds for _, _, seconds, _ in core.done)
    assert 120 * SHARE <= used <= 120 * SHARE + module.BURST_SECONDS + 0.1
    assert core.longest_stretch == 0.05
    turns = [sum(who is session for who, *_ in core.done) for session in sessions]
    assert max(turns) - min(turns) <= 1


def test_a_debt_lets_sessions_go_one_at_a_time_even_before_they_are_charged(core):
    budgets = Budgets(SHARE)
    sessions = [budgets.of(ROUTER) for _ in range(48)]
    sessions[0].charge(4)
    assert all([session.delay() for session in sessions])  # noqa: C419  (each must ask)
    core.now += 20
    assert [session.delay() == 0 for session in sessions] == [True] + [False] * 47


def test_in_credit_only_a_few_start_together_and_the_next_waits_until_the_last_is_done(core):
    budgets = Budgets(SHARE)
    sessions = [budgets.of(ROUTER) for _ in range(48)]
    started = [session.delay() == 0 for session in sessions]
    assert started == [True] * module.STARTS_AT_ONCE + [False] * (48 - module.STARTS_AT_ONCE)
    at_work, behind = sessions[module.STARTS_AT_ONCE :][:2]
    core.now += 0.003
    assert at_work.delay() == 0
    for _ in range(10):
        core.now += 0.001
        at_work.charge(0.001)
        assert behind.delay()
    core.now += 0.003
    assert behind.delay() == 0


def test_twelve_friends_who_play_chat_and_open_dialogs_never_wait_noticeably(core):
    budgets = Budgets(SHARE)
    for number in range(12):
        friend = budgets.of(ROUTER)
        core.add(friend, number * 0.3, 0.03)  # the screen's start
        core.add(friend, 4, 0.002, again=0.5)  # a frame for each move and chat line, on all screens at once
        core.add(friend, 5 + number * 0.07, 0.003, again=1)  # a key
        core.add(friend, 6 + number * 1.3, 0.06, again=15)  # a dialog
    core.run(until=600)
    waits = sorted(waited for *_, waited in core.done)
    assert waits[len(waits) // 2] < 0.025 and waits[-1] < 0.2


def test_a_session_that_never_comes_back_for_its_turn_holds_nobody_up(core):
    budgets = Budgets(SHARE)
    gone, staying = budgets.of(ROUTER), budgets.of(ROUTER)
    gone.charge(0.1)
    assert gone.delay()
    core.add(staying, 0, 0.001)
    core.run(until=0.3)
    assert len(core.done) == 1


def test_an_hour_of_work_that_could_not_be_held_up_is_soon_forgiven(core):
    flooder = Budgets(SHARE).of(ROUTER)
    for _ in range(36_000):
        core.now += 0.1
        flooder.charge(0.05)
    assert flooder.delay() == pytest.approx(module.LONGEST_DEBT, abs=0.3)


def test_a_debt_is_the_addresss_alone_and_outlives_its_sessions(core):
    budgets = Budgets(SHARE)
    budgets.of(ROUTER).charge(5)
    assert budgets.of(ROUTER).delay() == pytest.approx(16)
    assert budgets.of(peer_at("192.0.2.2", [])).delay() == 0


async def test_a_trusted_address_has_no_budget_and_another_waits_to_log_in_or_to_be_heard(start_server):
    server = await start_server(trusted=["127.0.0.2"])
    context = server.host.context
    ana = await server.api("ana")
    ben = await server.api("ben", local_addr=("127.0.0.2", 0))
    await ben.ask("join", table="kitchen")
    for address in ("127.0.0.1", "127.0.0.2"):
        context.budgets.of(context.peer_at(address)).charge(1000)
    ana.send("join", table="kitchen")
    login = asyncio.create_task(server.connect("cem"))
    for _ in range(100):
        await ben.sync()
    assert len((await ben.ask("chat", text="alone"))["seats"]) == 1 and not login.done()
    login.cancel()


@pytest.fixture
def charges(monkeypatch):
    """Every charge to any address, with the function that made it."""
    made = []

    def note(share, seconds):
        made.append((traceback.extract_stack(limit=6), seconds))

    monkeypatch.setattr(module._Share, "charge", note)
    return lambda path: sum(
        seconds for stack, seconds in made if any(path in each.filename for each in stack)
    )


async def test_logins_requests_news_and_hashing_are_all_charged(start_server, charges):
    server = await start_server(trusted=[])
    ana, ben = await server.api("ana", key=new_key()), await server.api("ben")
    assert charges("ssh/traffic.py") and charges("ssh/workarounds.py")
    for each in (ana, ben):
        await each.ask("join", table="kitchen")
    await ana.ask("options", settings={"password": "secret"})
    await ben.sync()
    assert charges("session/session.py") and charges("api/front_end.py") and charges("engine/lobby/")
