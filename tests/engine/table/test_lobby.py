import pytest

from engine.refusal import Code
from engine.table.client_info import Preferences
from engine.table.commands import End, Leave
from engine.table.inbox import Announcement, LobbyChanged
from tests.engine.game.playing import refused
from tests.engine.table.room import DAY, TABLE, Room, departures_of


class TestListings:
    def test_my_seats_come_first_then_open_tables_and_unlisted_ones_never(self, room):
        room.start("ana ben", listed=True)
        room.enter("cem").join("secret")
        room.enter("dora").join("parlour", settings={"listed": True})
        assert [each.name for each in room.enter("eva").listings()] == ["parlour", TABLE]
        assert [(each.name, each.mine) for each in room.ana.listings()] == [(TABLE, True), ("parlour", False)]
        assert room.cem.listings()[0].name == "secret"

    def test_browsers_are_told_once_of_many_changes_and_never_of_moves(self, room):
        room.enter("eva").browsing = True
        room.start("ana ben", listed=True).wait(1)
        assert room.eva.inbox.drain() == [LobbyChanged()]
        room.play("ana rolls, claims 54").wait(1)
        assert room.eva.inbox.drain() == []

    def test_a_listing_follows_its_table(self, room):
        room.start("ana ben", listed=True).ben.handle.do(Leave())
        assert [(each.phase, each.players) for each in room.lobby.listings()] == [("playing", 2)]
        room.ana.handle.do(End())
        assert [(each.phase, each.players) for each in room.lobby.listings()] == [("over", 1)]
        room.table.close("closed")
        assert (room.lobby.listings(), departures_of(room.ana)) == ([], ["closed"])

    def test_the_list_is_whole_when_one_of_my_tables_is_found_to_have_expired(self):
        room = Room(keep_tables_days=1).found().everyone_goes()
        room.wait(DAY - 60)
        room.restart()
        room.wait(120)
        room.enter("cem").join("parlour", settings={"listed": True})
        assert [each.name for each in room.enter("ana").listings()] == ["parlour"]


class TestOpening:
    @pytest.mark.parametrize("name", [None, ""])
    def test_a_table_without_a_name_is_given_one(self, room, name):
        assert room.lobby.find(room.enter("ana").open_table(name).view.name)

    def test_a_name_in_use_is_refused(self, room):
        with refused(Code.NAME_TAKEN):
            room.seat("ana").enter("ben").open_table("Kitchen")

    def test_a_quick_game_starts_at_once_and_closes_when_i_leave(self, room):
        view = room.enter("ana").quick_game("hard", 11, {"preset": "maya"}).view
        assert (view.phase, view.rules.preset) == ("playing", "maya")
        assert [seat.bot for seat in view.seats] == [None, *["hard"] * 11]
        room.ana.handle.do(Leave())
        assert room.lobby.tables == room.journal.tables == {}

    @pytest.mark.parametrize("asked", [{"level": "god"}, {"bots": 0}, {"bots": 12}, {"rules": {"x": 1}}])
    def test_a_refused_quick_game_leaves_me_where_i_was(self, room, asked):
        with refused(Code.BAD_OPTION):
            room.seat("ana").ana.quick_game(**asked)
        assert (list(room.lobby.tables), room.names) == ([TABLE], "ana")

    def test_the_learner_opens_the_guided_game(self, room):
        view = room.guest("ana").guided_game().view
        assert view.guided and view.my_turn


class TestNames:
    def test_someone_without_a_name_chooses_one_first(self, room):
        client, bystander = room.enter("", key="laptop"), room.enter("", key="laptop")
        with refused(Code.BAD_NAME):
            client.join(TABLE)
        client.rename("ana")
        assert (client.join(TABLE).view.you, bystander.info.name) == ("ana", "")

    def test_seats_and_preferences_follow_a_change_of_name(self, room):
        room.seat("ana ben").ana.set_preferences(Preferences(language="fr"))
        with refused(Code.NOT_ALLOWED):
            room.ana.rename("Ben")
        room.ana.handle.drop()
        room.ana.rename("Ben")
        again = room.enter("ben", key=room.ana.info.key)
        assert (again.preferences.language, again.join(TABLE).view.you) == ("fr", "Ben2")

    def test_a_seat_in_a_running_game_takes_the_new_name_and_keeps_its_roll(self, room):
        room.start("ana ben").play("ana rolls 43").ana.handle.drop()
        room.ana.rename("zoe")
        view = room.ana.join(TABLE).view
        assert (view.you, view.game.dice) == ("zoe", (4, 3))

    def test_two_players_of_one_key_cannot_become_one(self, room):
        room.enter("ana", key="laptop").join(TABLE)
        room.ana.close()
        with refused(Code.NAME_TAKEN):
            room.enter("ben", key="laptop").rename("ANA")
        room.ben.rename("Ben")
        assert room.ben.info.name == "Ben"

    def test_only_players_with_keys_have_records(self, room):
        assert room.enter("ana").records().standing.name == "ana"
        with refused(Code.NOT_ALLOWED, "SSH key"):
            room.guest("ana").records()

    def test_forgetting_me_resets_my_preferences(self, room):
        room.enter("ana").set_preferences(Preferences(theme="light"))
        room.ana.forget_me()
        assert room.ana.preferences == Preferences() == room.enter("ana").preferences


def test_an_announcement_reaches_every_client_cleaned(room):
    room.seat("ana").enter("ben")
    room.lobby.announce("back\x07 soon")
    assert room.ana.inbox.drain()[-1] == room.ben.inbox.drain()[-1] == Announcement("back soon")
