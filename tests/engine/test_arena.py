import argparse
from collections import Counter
from itertools import islice
from math import comb
from random import Random

import pytest

from engine.arena import Pairing, Result, results, score, seatings, wilson
from engine.game.rules import PRESETS
from server.commands import arena


@pytest.fixture
def mia_arena(capsys):
    def run(line):
        parser = argparse.ArgumentParser()
        arena.add_arguments(parser)
        status = arena.run(parser.parse_args(line.split()))
        return status, *capsys.readouterr()

    return run


def rows(printed):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines() if "|" in line][
        2:
    ]


@pytest.mark.parametrize("seats", [2, 3, 4, 6, 7])
def test_each_level_has_each_seat_equally_often_in_every_arrangement(seats):
    arrangements = comb(seats, seats // 2)
    cycle = list(
        islice(seatings(Pairing(PRESETS["mia"], seats, ("easy", "hard")), Random(1)), 2 * arrangements)
    )
    cycle = [tuple(seating.values()) for seating in cycle]
    assert [sum(seat) for seat in zip(*cycle, strict=True)] == [arrangements] * seats
    assert len(set(cycle)) == arrangements * (1 + seats % 2)
    assert len(set(Counter(cycle).values())) == 1


def test_wilsons_interval_matches_known_values():
    rate = wilson(50, 100)
    assert (rate.low, rate.mean, rate.high) == pytest.approx((0.4038, 0.5, 0.5962), abs=5e-5)
    assert (wilson(0, 10).low, wilson(0, 10).high) == pytest.approx((0, 0.2775), abs=5e-5)


def test_a_lone_entrant_has_each_seat_in_turn_and_keeps_its_name():
    match = Pairing(PRESETS["mia"], 4, ("hard", "easy"), alone=True)
    cycle = list(islice(seatings(match, Random(1)), 4))
    assert sorted(list(seating).index("a1") for seating in cycle) == [0, 1, 2, 3]
    assert all(seating == {"a1": 0, "b1": 1, "b2": 1, "b3": 1} for seating in cycle)


def test_the_net_is_wins_less_losses_and_a_few_games_prove_nothing():
    won, lost, neither = Result(1, 0, False), Result(0, 1, True), Result(0, 0, False)
    net = score([won] * 300 + [lost] * 100 + [neither] * 600).net
    assert (net.low, net.mean, net.high) == pytest.approx((0.162, 0.2, 0.237), abs=1e-3)
    assert score([won] * 3).net.low < 0


def test_more_than_two_entrants_play_a_round_robin_and_are_ranked(mia_arena):
    status, out, _ = mia_arena("easy hard normal --preset maexchen --games 200")
    pairs, ranking, _ = out.split("\n\n")
    assert [row[2:4] for row in rows(pairs)] == [["easy", "hard"], ["easy", "normal"], ["hard", "normal"]]
    assert [row[:3] for row in rows(ranking)] == [
        ["1", "hard", "400"],
        ["2", "normal", "400"],
        ["3", "easy", "400"],
    ]
    assert status == 0 and sum(float(row[4].split()[0]) for row in rows(ranking)) == pytest.approx(0, abs=0.2)


def test_tied_winners_share_a_win():
    match = Pairing(PRESETS["mia"].changed({"lives": 1}), 4, ("easy", "easy"))
    # With one life each, the three who are not out all win.
    assert set(results(match, 40, seed=1)) == {Result(1 / 3, 1, True), Result(2 / 3, 0, False)}


def test_the_same_seed_plays_the_same_games():
    match = Pairing(PRESETS["maexchen"], 3, ("hard", "normal"))
    assert list(results(match, 20, 5)) == list(results(match, 20, 5)) != list(results(match, 20, 6))


@pytest.mark.parametrize("levels", [("hard", "normal"), ("normal", "easy")])
def test_each_level_beats_the_one_below(levels):
    assert score(results(Pairing(PRESETS["maexchen"], 2, levels), 300, seed=1)).wins.low > 0.5


def test_the_command_prints_rates_under_house_rules(mia_arena):
    status, out, err = mia_arena(
        "easy hard --preset maexchen --seats 4 --rule lives=2 --rule reroll=False --games 300"
    )
    ((rules, seats, level, against, wins, _, _, stronger),) = rows(out)
    assert (status, err) == (0, "")
    assert (rules, seats, level, against, stronger) == (
        "maexchen lives=2 reroll=false",
        "4",
        "easy",
        "hard",
        "hard",
    )
    assert float(wins.split()[0]) < 50


def test_all_covers_every_preset_and_size_and_can_be_narrowed(mia_arena):
    everything = rows(mia_arena("--all --games 1")[1])
    assert len({tuple(row[:4]) for row in everything}) == len(PRESETS) * 3 * 2
    assert {row[-1] for row in everything} == {"unclear"}
    narrowed = rows(mia_arena("--all --games 1 --preset maya --seats 4")[1])
    assert narrowed == [row for row in everything if row[:2] == ["maya", "4"]]


def test_an_interrupted_run_prints_the_rows_that_it_finished(mia_arena, monkeypatch):
    def until_four_seats(match, games, seed):
        if match.seats == 4:
            raise KeyboardInterrupt
        return results(match, games, seed)

    monkeypatch.setattr(arena, "results", until_four_seats)
    status, out, err = mia_arena("--all --games 1")
    assert (status, len(rows(out))) == (130, 1)
    assert "1 of 24" in err


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("--preset maya --rule glasses=0", "never ends"),
        ("--all --rule glasses=0", "never ends"),
        ("--rule lives=13", "1-12"),
        ("--rule blind=maybe", "false, true"),
        ("--rule preset=poker", "mia, maya"),
        ("--rule colour=red", "no option 'colour'"),
        ("--rule lives", "KEY=VALUE"),
        ("--seats 1", "2-12"),
        ("--seats 0", "2-12"),
        ("--games 0", "one game or more"),
        ("hard", "two levels"),
        ("hard easy hard", "only once"),
        ("hard easy normal --alone", "two levels"),
        ("--bot mine", "NAME=COMMAND"),
        ("--bot =true", "NAME=COMMAND"),
        ("--bot hard=true", "taken"),
        ("--bot a=true --bot a=true", "taken"),
        ("--bot mine=no-such-program", "no such program"),
        ("--bot mine='true", "quotation"),
        ("--move-seconds nan", "more than 0"),
        ("hard expert", "easy, normal, hard"),
    ],
)
def test_bad_input_is_refused_in_one_line(mia_arena, line, complaint):
    status, out, err = mia_arena(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err
