"""Six people do all that can change who they are, and the table must agree with a plain model of that.

The model is a row of games, wins and losses for each device. Devices that were shown to be one person share
their row.
"""

from collections import Counter
from contextlib import nullcontext
from itertools import count
from random import Random
from unittest.mock import patch

from engine.game.rules import Rules
from engine.lobby.directory import Directory
from engine.refusal import Code
from engine.table.commands import (
    AddBot,
    AnswerRequest,
    AskOwner,
    AskStandings,
    ConfirmNewcomer,
    DeleteTable,
    Kick,
    Leave,
    NewCode,
    Play,
    SetOptions,
    Start,
)
from tests.engine.game.playing import refused
from tests.engine.table.room import DAY, TABLE, Room
from tests.engine.table.test_people import stored_bytes


class Row:
    """One member, as the model has them."""

    def __init__(self, name):
        self.name, self.games, self.wins, self.losses, self.code = name, 0, 0, 0, None

    @property
    def score(self):
        return self.games, self.wins, self.losses


class Friend:
    def __init__(self, device, row):
        self.device, self.row = device, row  # that they use now
        self.lost = None  # an earlier device and its row, until the two are shown to be one person
        self.client = None

    @property
    def handle(self):
        return self.client.handle if self.client else None


class Weeks:
    def __init__(self, seed):
        self.rng, self.numbers, self.done = Random(seed), count(), Counter()
        self.room = Room(seed, table_changes_per_minute=10**6, chat_per_minute=10**6)
        self.friends = [Friend(self.device(), Row(self.name())) for _ in range(6)]
        self.abandoned = []  # rows whose friend has since been forgotten under another device
        self.forgotten = []
        for friend in self.friends:
            self.come(friend)
        self.owner.handle.do(SetOptions({"lives": 1}))
        self.play(None)

    def device(self):
        return self.rng.choice(["browser:", "SHA256:"]) + str(next(self.numbers))

    def name(self):
        return f"n{next(self.numbers)}x"

    @property
    def present(self):
        return [each for each in self.friends if each.handle]

    @property
    def owner(self):
        return next((each for each in self.present if each.handle.view.i_own), None)

    def connect(self, friend):
        self.go(friend)
        friend.client = self.room.enter(friend.row.name, key=friend.device)
        return friend.client

    def crashing(self):
        """Half of the time, the server dies between the player's own row and the tables."""
        dies = self.rng.random() < 0.5
        return dies, patch.object(Directory, "follow", lambda *_, **__: None) if dies else nullcontext()

    # What can happen. Each returns whether it did.

    def come(self, friend):
        return self.connect(friend).join(TABLE)

    def go(self, friend):
        if friend.handle and self.rng.random() < 0.5:
            friend.handle.do(Leave())
        if friend.client:
            friend.client.close()
        friend.client = None
        return True

    def kill(self, _friend):
        self.room.restart(downtime=self.rng.choice([0, 60, 7 * DAY]))
        for friend in self.friends:
            friend.client = None
        return True

    def play(self, _friend):
        if len(self.present) < 2 or not any(each.row.games or not self.done for each in self.present):
            return False
        if self.owner is None:
            self.room.wait(61)
        self.owner.handle.do(Start())
        first = next(each for each in self.present if each.handle.view.my_turn)
        self.room.dice.load("31")
        first.handle.do(Play("roll"))
        first.handle.do(Play("claim", "54"))
        next(each for each in self.present if each.handle.view.my_turn).handle.do(Play("lift"))
        for friend in self.present:
            friend.row.games += 1
            friend.row.wins += friend is not first
            friend.row.losses += friend is first
        return True

    def rename(self, friend):
        if friend.lost:
            return False
        dies, crash = self.crashing()
        with crash:
            self.connect(friend).rename(name := self.name())
        friend.row.name = name
        return self.kill(friend) if dies else True

    def save_link(self, friend):
        if friend.handle and friend.row.games and not friend.lost:
            friend.row.code = friend.handle.do(NewCode())
        return friend.row.code

    def lose_device(self, friend):
        if friend.lost or not friend.row.games:
            return False
        self.go(friend)
        friend.lost, friend.device, friend.row = (
            (friend.device, friend.row),
            self.device(),
            Row(friend.row.name),
        )
        return self.come(friend)

    def merge(self, friend):
        (_, earlier), later, friend.lost = friend.lost, friend.row, None
        earlier.games, earlier.wins, earlier.losses = map(sum, zip(earlier.score, later.score, strict=True))
        friend.row = earlier
        return True

    def use_link(self, friend):
        if not (friend.lost and friend.lost[1].code):
            return False
        self.connect(friend).join(TABLE, code=friend.lost[1].code)
        return self.merge(friend)

    def ask(self, friend):
        if not (friend.lost and self.members_besides(friend)):
            return False
        self.vouch(self.come(friend))
        friend.lost[1].code = None
        return self.merge(friend)

    def members_besides(self, friend):
        return [each for each in self.present if each is not friend and each.row.games]

    def vouch(self, asker):
        asker.do(AskOwner())
        (answerer,) = [each for each in self.present if each.handle.view.requests]
        assert answerer.row.games, "only members vouch"
        answerer.handle.do(AnswerRequest(asker.view.me, True))

    def link_devices(self, friend):
        """Finds the lost device again, or else adds a new one."""
        old = friend.lost[0] if friend.lost else friend.device
        code = self.room.enter(friend.row.name, key=old).device_code().code
        if friend.lost is None:
            friend.device = self.device()
        dies, crash = self.crashing()
        with crash:
            self.connect(friend).link_device(code, "")
        if friend.lost:
            self.merge(friend)
        return self.kill(friend) if dies else True

    def kick(self, friend):
        owner = self.owner
        if not (owner and owner.row.games and friend.handle and friend.row.games) or owner is friend:
            return False
        if friend.handle.view.founder == friend.handle.view.me:
            return False
        owner.handle.do(Kick(friend.handle.view.me))
        self.room.restart()
        for each in self.friends:
            each.client = None
        with refused(Code.KICKED):
            self.come(friend)
        self.room.wait(300)
        return True

    def forget(self, friend):
        if sum(each.row.games > 0 for each in self.friends) < 4:
            return False
        self.go(friend)
        self.room.wait(DAY)  # whoever was let in on another's word takes the whole member along only then
        self.connect(friend).rename(name := self.name())
        dies, crash = self.crashing()
        with crash:
            friend.client.forget_me()
        self.go(friend)
        self.forgotten.append(name)
        self.abandoned += [friend.lost[1]] if friend.lost else []
        friend.device, friend.row, friend.lost = self.device(), Row(self.name()), None
        return self.kill(friend) if dies else True

    def strangers(self, friend):
        """Two of them, one under a member's name, try what they can at the empty table."""
        for each in self.friends:
            self.go(each)
        eve = self.room.enter(self.name(), key=self.rng.choice([None, self.device()]))
        double = self.room.guest(friend.row.name)
        eve.join(TABLE)
        self.room.wait(61)  # for the role of the owner
        double.join(TABLE)
        with refused(Code.NOT_ALLOWED):
            double.handle.do(AskOwner())
        with refused(Code.NOT_OWNER):
            eve.handle.do(DeleteTable())
        eve.handle.do(SetOptions({"preset": "maya", "lives": 1, "glasses": 1}, {"turn_seconds": 1}))
        eve.handle.do(AddBot())
        eve.handle.do(Start())
        self.room.wait(self.rng.choice([0, 120]))
        eve.close(), double.close()
        # A member's visit clears their game away.
        member = next(each for each in self.friends if each.row.games)
        assert self.come(member).view.rules == Rules(lives=1)
        return True

    def impostor(self, friend):
        """A member is fooled into a yes, and the real one comes back."""
        if friend.lost or not friend.row.games or not self.members_besides(friend):
            return False
        self.go(friend)
        impostor = self.room.enter(friend.row.name, key=self.device())
        self.vouch(impostor.join(TABLE))
        friend.row.code = None
        assert "delete_table" not in impostor.handle.view.actions
        self.come(friend).do(ConfirmNewcomer(False))
        assert impostor.handle is None
        assert not any(row.mine and row.total.games for row in impostor.watch(TABLE).do(AskStandings()).rows)
        impostor.close()
        return True

    def go_on(self):
        weights = {
            self.come: 30,
            self.play: 16,
            self.ask: 12,
            self.use_link: 12,
            self.save_link: 10,
            self.go: 6,
        }
        weights |= dict.fromkeys([self.lose_device, self.rename, self.link_devices, self.impostor], 4)
        weights |= dict.fromkeys([self.kick, self.forget, self.strangers, self.kill], 2)
        (step,) = self.rng.choices(list(weights), list(weights.values()))
        self.done[step.__name__] += bool(step(self.rng.choice(self.friends)))
        self.check()

    def check(self):
        eye = self.room.guest("eye")
        rows, view = eye.watch(TABLE).do(AskStandings()).rows, eye.handle.view
        eye.close()
        model = [each.row for each in self.friends] + [each.lost[1] for each in self.friends if each.lost]
        at_table = [(row.name.partition("x")[0] + "x", *score(row)) for row in rows if row.total.games]
        assert sorted(at_table) == sorted(
            (row.name, *row.score) for row in [*model, *self.abandoned] if row.games
        )
        assert len({row.name for row in rows}) == len(rows) and sum(row.founder for row in rows) == 1
        assert view.kept and (view.rules, len([seat for seat in view.seats if seat.bot])) == (
            Rules(lives=1),
            0,
        )
        for friend in self.present:
            mine = [row for row in friend.handle.do(AskStandings()).rows if row.mine]
            assert [score(row) for row in mine] == [friend.row.score] or not (mine or friend.row.games)
            assert friend.handle.view.me.startswith(friend.row.name)


def score(row):
    return row.total.games, row.total.wins, row.total.losses


def test_nobody_is_doubled_lost_or_impersonated():
    done = Counter()
    for seed in range(8):
        weeks = Weeks(seed)
        for _ in range(120):
            weeks.go_on()
        stored = stored_bytes(weeks.room)
        assert not [name for name in weeks.forgotten if name.encode() in stored]
        done += weeks.done
    assert len(done) == 14 and min(done.values()) >= 3, done
