"""Seeded games under random combinations of house rules, played to the end."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine.game import play, stakes
from engine.game.events import Lifted, Lost
from engine.game.moves import Move
from engine.game.state import Game
from engine.game.view import view
from engine.refusal import Refused
from tests.engine.game.playing import ALL_MOVES, legal_moves, random_move, random_rules
from tests.support.dice import ScriptedDice

ROUNDS_OF_AN_ENDLESS_GAME = 20


def no_dice():
    raise AssertionError("a refused move threw dice")


def random_game(seed):
    """Each state with the move made in it, the next state and its events."""
    rng, dice = Random(seed), ScriptedDice(seed=seed)
    names = [f"p{number}" for number in range(2 + seed % 11)]
    rules = random_rules(rng)
    game, _ = play.start(replace(rules, glasses=min(rules.glasses, 3)), names, None, dice)
    while game.turn and not (game.rules.endless and game.round > ROUNDS_OF_AN_ENDLESS_GAME):
        move = random_move(play.choices(game, game.turn), rng)
        after, events = play.apply(game, game.turn, move, dice)
        yield game, move, after, events
        game = after


def payers(before, move, events):
    if move == Move("claim", "21") and before.rules.on_top == "show":
        still_in = [player.name for player in before.players if not player.out]
        if before.cup.dice != (2, 1):
            return {before.turn}
        if before.rules.top_hits == "everyone":
            return set(still_in) - {before.turn}
        step = 1 if before.direction == "clockwise" else -1
        return {still_in[(still_in.index(before.turn) + step) % len(still_in)]}
    if isinstance(events[0], Lifted) and not events[0].truthful:
        return {before.claim.by}
    return {before.turn} if move.kind in ("lift", "concede") else set()


def check_payment(before, move, after, events):
    losses = [event for event in events if isinstance(event, Lost)]
    changed = {new.name for old, new in zip(before.players, after.players, strict=True) if old != new}
    assert sorted(loss.by for loss in losses) == sorted(changed) == sorted(payers(before, move, events))
    for loss in losses:
        old, new = before.player(loss.by), after.player(loss.by)
        assert 1 <= loss.amount == (old.lives if loss.emptied else old.lives - new.lives)
        assert 0 <= new.lives <= after.rules.lives
        assert not old.out and new.out == loss.out == (new.lives == 0)
        assert (after.claim, after.cup) == (None, None)


def check_ending(game):
    out = [player.name for player in game.players if player.out]
    together = sum(loss.out for loss in game.outcome.losses)
    assert list(game.losers) == out != []
    assert len(out) == (together if game.rules.ending == "first_out" else len(game.players) - 1)
    assert game.winners and not set(game.winners) & set(out)
    best = max(map(stakes.standing, game.players))
    assert all(stakes.standing(game.player(name)) == best for name in game.winners)


@pytest.mark.parametrize("batch", range(4))
def test_every_combination_of_house_rules_plays_to_a_proper_end(batch):
    for seed in range(batch * 66, (batch + 1) * 66):
        for before, move, after, events in random_game(seed):
            assert not before.player(before.turn).out and not before.winners
            assert events[0].by == before.turn
            if before.claim and after.claim:
                assert after.rules.rank(after.claim.value) >= after.rules.rank(before.claim.value)
            check_payment(before, move, after, events)
        if not after.rules.endless:
            check_ending(after)


def sampled_states(seeds, every):
    for seed in seeds:
        for number, (game, *_) in enumerate(random_game(seed)):
            if (number + seed) % every == 0:
                yield game


def test_what_is_among_the_choices_is_accepted_and_all_else_is_refused():
    dice = ScriptedDice()
    for game in sampled_states(range(60), every=23):
        bystander = next(player.name for player in game.players if player.name != game.turn)
        assert not play.choices(game, bystander).moves
        assert play.choices(game, game.turn).plainest in legal_moves(play.choices(game, game.turn))
        for name in (game.turn, bystander):
            legal = legal_moves(play.choices(game, name))
            for move in ALL_MOVES:
                if move in legal:
                    assert play.apply(game, name, move, dice)[0] != game
                else:
                    with pytest.raises(Refused):
                        play.apply(game, name, move, no_dice)


def test_other_dice_under_the_cup_change_no_view_but_that_of_whoever_has_seen_them():
    for game in sampled_states(range(60), every=7):
        if game.cup:
            twin = replace(game, cup=replace(game.cup, dice=(6, 6) if game.cup.dice != (6, 6) else (3, 1)))
            viewers = [None, *(player.name for player in game.players)]
            differing = [name for name in viewers if view(game, name) != view(twin, name)]
            assert differing == ([game.cup.by] if game.cup.seen else [])


def test_a_game_survives_being_stored_at_any_point():
    for game in sampled_states(range(60), every=7):
        assert msgspec.json.decode(msgspec.json.encode(game), type=Game) == game


def test_any_player_can_be_withdrawn_at_any_point():
    for game in sampled_states(range(60), every=23):
        for player in game.players:
            after, _ = play.withdraw(game, player.name)
            assert after.players == tuple(each for each in game.players if each != player)
            if after.turn is None:
                assert len(after.winners) == 1
            else:
                assert not after.player(after.turn).out
                assert after.claim is None or after.claim.by not in (player.name, after.turn)
