import zlib

import pytest

from engine.game.moves import Move
from engine.lobby.records import Bluffing, PlayerScore
from engine.refusal import Code, Refused
from engine.table.client_info import Preferences
from engine.table.commands import AskStandings, End, Leave, Start
from server.storage import archive, players, profiles
from tests.server.storage.world import act, key_of


def records(world, name):
    return world.enter(name).records()


def board(world, viewer="nobody"):
    return [(each.name, each.games, each.wins) for each in world.enter(viewer).leaderboard()]


def dice_in_recap(client, game_id):
    return [(line.event.by, line.dice) for line in client.past_recap(game_id).lines if line.dice]


def three_rolls(world, **settings):
    """ana rolls 31, the guest 42 and ben 53, and nobody lifts."""
    seats = world.game("ana", world.enter("gus", key=None), "ben", settings=settings)
    world.dice.load("31", "42", "53")
    for seat, value in zip(seats, ["61", "62", "63"], strict=True):
        act(seat, "roll", f"claim {value}")
    seats[0].do(End())
    table = world.lobby.find("kitchen")
    table.close("closed")
    return table.match.notes.id


async def test_a_finished_game_counts_for_its_keyed_players(world):
    ana, ben = world.game("ana", "ben", lives=2)
    world.dice.load("31", "65", "41")
    act(ana, "roll", "claim 54")
    act(ben, "lift", "roll", "claim 54")
    act(ana, "lift")
    await world.restart()
    ana, ben = records(world, "ana"), records(world, "ben")
    assert ana.standing == PlayerScore(name="ana", games=1, bad_lifts=1, mine=True)
    assert ben.standing == PlayerScore(name="ben", games=1, wins=1, good_lifts=1, mine=True)
    assert (ana.bluffing, ben.bluffing) == (Bluffing(claims=1, bluffs=1, caught=1), Bluffing(claims=1))
    assert [(game.table, game.preset, game.players, game.won, game.lost) for game in ana.past_games] == [
        ("kitchen", "mia", 2, False, True)
    ]


@pytest.mark.parametrize(
    ("rules", "dice", "moves", "figures"),
    [
        ({}, "65", "roll, claim 54, lift", (1, 0, 0)),
        ({"truth": "exact"}, "65", "roll, claim 54, lift", (1, 1, 1)),
        ({}, "31", "roll, claim 54, roll", (1, 1, 0)),
        ({}, "31", "roll, claim 21, concede", (1, 1, 0)),
        ({}, "31", "roll_blind, claim 54, lift", (0, 0, 0)),
        ({}, "31", "roll_blind, peek, claim 54, lift", (1, 1, 1)),
        ({"reroll": True}, "65 31", "roll, reroll, claim 54, lift", (0, 0, 0)),
        ({"pass_on": True}, "31", "roll, claim 54, pass 54, lift", (1, 1, 0)),
        ({"pass_on": True}, "31", "roll, claim 54, pass 54, pass 61, lift", (1, 1, 0)),
        ({}, "31 65 41", "roll, claim 54, roll, claim 61, roll_blind, claim 62, lift", (1, 1, 0)),
    ],
)
async def test_a_bluff_is_an_untrue_claim_made_having_seen_the_dice(world, rules, dice, moves, figures):
    ana, ben = world.game("ana", "ben", **rules)
    world.dice.load(*dice.split())
    for move in moves.split(", "):
        act(ana if ana.view.my_turn else ben, move)
    ana.do(End())
    bluffing = records(world, "ana").bluffing
    assert (bluffing.claims, bluffing.bluffs, bluffing.caught) == figures


async def test_what_a_stand_in_does_is_not_the_players_doing(world, monkeypatch):
    moves = iter([Move("roll"), Move("claim", "61"), Move("lift")])
    monkeypatch.setattr("engine.bots.choose", lambda *_: next(moves))
    ana, ben = world.game("ana", "ben", lives=1)
    ana.do(Leave())
    world.clock.advance(10)
    act(ben, "roll", "claim 62")
    world.clock.advance(10)
    ana = records(world, "ana")
    assert (ana.standing.games, ana.standing.good_lifts, ana.standing.bad_lifts) == (1, 0, 0)
    assert ana.bluffing == Bluffing()


async def test_an_unlifted_roll_moves_no_figure_but_its_rollers_own(world):
    seen = []
    for hidden in "31", "21":
        ana, ben = world.game("ana", "ben", lives=1)
        world.dice.load(hidden)
        act(ana, "roll", "claim 21")
        act(ben, "concede")
        world.lobby.find("kitchen").close("closed")
        seen.append((world.enter("ben").leaderboard(), records(world, "ben").bluffing))
        for name in "ana", "ben":
            world.enter(name).forget_me()
    assert seen[0] == seen[1]


async def test_a_game_ended_early_counts_alike_everywhere_once_somebody_has_paid(world):
    ana, ben = world.game("ana", "ben")
    ana.do(End())
    ana.do(Start())
    act(ana, "roll", "claim 31")
    act(ben, "lift")
    ana.do(End())
    assert records(world, "ana").standing == PlayerScore(name="ana", games=1, wins=1, mine=True)
    assert [game.won for game in records(world, "ana").past_games] == [True, False]
    at_the_table = [(row.name, row.total.games, row.total.wins) for row in ana.do(AskStandings()).rows]
    assert board(world) == at_the_table == [("ana", 1, 1), ("ben", 1, 0)]


async def test_an_endless_game_counts_once_a_round_was_played(world):
    ana, ben = world.game("ana", "ben", preset="maya", glasses=0)
    ana.do(End())
    assert board(world) == []
    ana.do(Start())
    world.dice.load("31")
    act(ana, "roll", "claim 31")
    act(ben, "lift")
    ana.do(End())
    assert board(world) == [("ana", 1, 1), ("ben", 1, 0)]


async def test_a_game_against_bots_alone_is_in_my_records_but_not_on_the_leaderboard(world):
    (ana,) = world.game("ana", bots=1, lives=1)
    act(ana, "roll", "claim 21")
    world.clock.advance(60)
    assert records(world, "ana").standing.games == 1
    assert board(world) == []


async def test_a_game_of_guests_leaves_no_record(world):
    world.duel(world.enter("gus", key=None), world.enter("gil", key=None))
    assert world.count("players") == world.count("games") == 0


async def test_the_leaderboard_ranks_by_wins_then_fewest_games(world, monkeypatch):
    monkeypatch.setattr(profiles, "LEADERBOARD_LENGTH", 3)
    for winner, loser in ("ana", "dora"), ("ben", "ana"), ("cem", "dora"), ("cem", "dora"):
        world.duel(winner, loser)
    assert board(world) == [("cem", 2, 2), ("ben", 1, 1), ("ana", 2, 1)]
    assert [each.mine for each in world.enter("ben").leaderboard()] == [False, True, False]
    assert not any(each.mine for each in world.enter("ben", key=None).leaderboard())


async def test_two_keys_with_one_name_are_told_apart(world):
    game_id = world.duel("ana", world.enter("Ana", key="other"))
    assert board(world) == [("ana#2", 1, 1), ("Ana#1", 1, 0)]
    assert world.enter("Ana", key="other").past_recap(game_id).you == "Ana2"


async def test_a_recap_shows_me_my_own_rolls_and_a_stranger_nothing(world):
    game_id = three_rolls(world)
    assert dice_in_recap(world.enter("ana"), game_id) == [("ana", (3, 1))]
    assert dice_in_recap(world.enter("ben"), game_id) == [("ben", (5, 3))]
    for stranger, asked in (world.enter("ana", key="other"), game_id), (world.enter("ana"), "\ud800"):
        with pytest.raises(Refused, match="no longer kept"):
            stranger.past_recap(asked)
    assert b'"dice"' not in zlib.decompress(world.sql("SELECT record FROM games")[0][0])


async def test_a_table_that_chose_to_show_rolls_shows_all_but_the_forgotten(world):
    game_id, ben = three_rolls(world, show_rolls_after=True), world.enter("ben")
    assert dice_in_recap(ben, game_id) == [("ana", (3, 1)), ("gus", (4, 2)), ("ben", (5, 3))]
    world.enter("ana").forget_me()
    assert dice_in_recap(ben, game_id) == [("gus", (4, 2)), ("ben", (5, 3))]


async def test_forget_me_removes_my_key_rolls_and_records_and_leaves_the_others(world):
    three_rolls(world)
    world.duel("ana", world.enter("gus", key=None))
    ana = world.enter("ana")
    ana.set_preferences(Preferences(theme="light"))
    ana.forget_me()
    assert world.store.profiles.last_name(ana.info.key) is None
    assert (world.count("plays"), world.sql("SELECT name FROM players")) == (1, [("ben",)])
    ((record,),) = world.sql("SELECT record FROM games")
    assert b"SHA256" not in zlib.decompress(record)
    again = world.enter("ana")
    assert (again.preferences, again.records().past_games, board(world)) == (Preferences(), (), [])


async def test_a_new_name_takes_everything_along(world):
    game_id, ana = world.duel("ana", "ben"), world.enter("ana")
    ana.set_preferences(Preferences(language="fr"))
    ana.rename("Anna")
    await world.restart()
    assert world.store.profiles.last_name(key_of("ana")) == "Anna"
    anna = world.enter("Anna", key="ana")
    assert (anna.preferences.language, anna.records().standing.wins) == ("fr", 1)
    assert dice_in_recap(anna, game_id) == [("Anna", (5, 4))]
    assert records(world, "ana").standing.games == 0


async def test_a_game_that_ends_after_a_change_of_name_counts_for_the_new_one(world):
    client = world.enter("ana")
    ana, ben = world.game(client, "ben", lives=1)
    act(ana, "roll", "claim 31")
    ana.do(Leave())
    client.rename("Anna")
    act(ben, "lift")
    assert board(world) == [("Anna", 1, 1), ("ben", 1, 0)]


async def test_a_name_is_taken_only_by_another_player_of_the_same_key(world):
    ana = world.enter("ana")
    world.enter("ben", key="ana")
    world.enter("cem")
    with pytest.raises(Refused) as refusal:
        ana.rename("BEN")
    assert refusal.value.code == Code.NAME_TAKEN
    for name in "cem", "Cem":
        ana.rename(name)
        assert world.store.profiles.last_name(ana.info.key) == name


async def test_the_last_name_is_the_last_even_if_the_clock_went_back(world):
    world.enter("ana")
    world.sql("UPDATE players SET seen_at = seen_at + 3600")
    world.enter("ben", key="ana")
    assert world.store.profiles.last_name(key_of("ana")) == "ben"


@pytest.mark.parametrize("stored", ["not json", '{"theme": "plaid"}'])
async def test_unreadable_preferences_give_the_defaults(world, stored, caplog):
    world.enter("ana")
    world.sql("UPDATE players SET preferences = ?", stored)
    assert world.enter("ana").preferences == Preferences()
    assert not caplog.messages


async def test_an_outage_keeps_nobody_out_and_refuses_only_what_must_be_stored(world):
    world.duel("ana", "ben")
    world.enter("ana").set_preferences(Preferences(theme="light"))
    with world.locked():
        ana = world.enter("ana")
        assert (ana.preferences.theme, ana.records().standing.wins) == ("light", 1)
        world.enter("newcomer").set_preferences(Preferences(theme="light"))
        for request in ana.forget_me, lambda: ana.rename("anna"):
            with pytest.raises(Refused) as refusal:
                request()
            assert refusal.value.code == Code.UNAVAILABLE


async def test_a_flood_of_names_is_bounded_and_spares_those_who_play(world, monkeypatch):
    monkeypatch.setattr(players, "PLAYERS_KEPT", 4)
    world.duel("ana", "ben")
    for number in range(10):
        world.enter(f"x{number}")
    assert world.sql("SELECT name FROM players ORDER BY name") == [("ana",), ("ben",), ("x8",), ("x9",)]


@pytest.mark.parametrize("limit", ["GAMES_KEPT", "GAMES_KEPT_PER_PLAYER"])
async def test_past_games_are_bounded_and_the_totals_stay(world, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 2)
    played = [world.duel("ana", "ben") for _ in range(4)]
    ana = records(world, "ana")
    assert [game.id for game in ana.past_games] == [played[3], played[2]]
    assert (ana.standing.wins, world.count("games"), world.count("plays")) == (4, 2, 4)


async def test_nobody_elses_rolls_are_even_loaded_for_my_recap(world):
    game_id = three_rolls(world)
    past = world.store.profiles.past_game(world.enter("ana").info, game_id)
    assert [entry.roll.dice for entry in past.game.history if entry.roll] == [(3, 1)]
