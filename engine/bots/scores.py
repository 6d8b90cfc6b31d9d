"""Play by the score at three seats or more: stored payoffs, from which a turn is solved when it comes up."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from msgspec import msgpack
from msgspec.structs import replace

from engine.bots import equilibrium, files
from engine.bots.equilibrium import Payoffs
from engine.bots.turns import TurnStrategy, turn_against
from engine.game.dice import Value
from engine.game.public import Player
from engine.game.rules import PRESETS, Direction, Preset, Rules
from engine.game.view import GameView

# What each player who is still in can lose, in the order of play, starting with the roller.
Score = tuple[int, ...]

# By preset and seats: the most that any player has to lose in the stored scores.
SOLVED: dict[tuple[Preset, int], int] = {
    ("mia", 3): 6,
    ("mia", 4): 6,
    ("mia", 5): 6,
    ("mia", 6): 6,
    ("maya", 3): 18,
    ("maya", 4): 12,
}
UNIT = 1 / 8192  # of a game: what stored payoffs are rounded to
_MOST_MIA_SEATS = max(seats for preset, seats in SOLVED if preset == "mia")


def reserve(rules: Rules, player: Player) -> int:
    """The lives or sips that `player` can still lose, over all glasses."""
    if rules.stakes == "lives" or player.out:
        return player.lives
    return player.lives + rules.lives * (rules.glasses - player.glasses - 1)


def in_order_of_play(view: GameView) -> list[Player]:
    """The players who are still in, starting with the one on turn."""
    return in_order(view.players, view.direction, view.turn)


def in_order(players: Sequence[Player], direction: Direction, first: str | None) -> list[Player]:
    seated = [player for player in players if not player.out]
    if direction != "clockwise":
        seated.reverse()
    seat = [player.name == first for player in seated].index(True)
    return seated[seat:] + seated[:seat]


def essence(rules: Rules) -> Rules:
    """`rules` without what changes nothing between two players, once the score is given."""
    return replace(
        rules,
        preset="mia",
        lives=rules.lives if rules.stakes == "sips" else 1,
        glasses=0 if rules.endless else 1,
        ending="first_out",
        ranking="standard" if rules.ranking == "reversed_doubles" else rules.ranking,
        blind=True,
        top_hits="next",
        top_reverses=False,
        direction="clockwise",
    )


@lru_cache(maxsize=64)
def solved_preset(rules: Rules) -> Preset | None:
    """The preset with tables by score that plays just as `rules` do."""
    return next((preset for preset, _ in SOLVED if essence(PRESETS[preset]) == essence(rules)), None)


def _stored_preset(rules: Rules) -> Preset | None:
    """Where 21 is shown at once, the scores for giving up to it still do better than ignoring the score."""
    return solved_preset(replace(rules, on_top="concede") if rules.on_top == "show" else rules)


def nearest(rules: Rules, score: Score) -> Score | None:
    """`score` if it is stored, or else a stored one that stands in for it."""
    preset = _stored_preset(rules)
    if preset is None or rules.ending != "first_out":
        return None
    if preset == "mia" and len(score) > _MOST_MIA_SEATS:
        score = _shortened(score, _MOST_MIA_SEATS)
    if (most := SOLVED.get((preset, len(score)))) is None:
        return None
    if rules.stakes == "sips" and max(score) > most:
        return _with_fewer_glasses(score, most, rules.lives)
    return score if max(score) <= most else None


def _with_fewer_glasses(score: Score, most: int, glass: int) -> Score:
    """Drops glasses from everyone alike while it can, and then from the leaders. The sips in each stay."""
    while max(score) > most:
        kept = 0 if min(score) > glass else most
        score = tuple(left - glass if left > kept else left for left in score)
    return score


def _shortened(score: Score, seats: int) -> Score:
    """Of the seats beyond the two who play the turn, the weakest and the strongest decide how a game ends."""
    others = range(2, len(score))
    weakest, strongest = min(others, key=score.__getitem__), max(others, key=score.__getitem__)
    ranked = dict.fromkeys([2, weakest, strongest, others[-1], *others])
    return (*score[:2], *(score[seat] for seat in sorted(list(ranked)[: seats - 2])))


def payoffs(row: Sequence[int]) -> Payoffs:
    """A row holds: caught, doubted, the same two for the top claim, and then believed for each claim."""
    caught, doubted, caught_on_top, doubted_on_top, *believed = row
    lower = len(believed) - 1
    return Payoffs([caught_on_top] + [caught] * lower, [doubted_on_top] + [doubted] * lower, believed)


def stored_payoffs(rules: Rules, score: Score) -> tuple[Payoffs, Payoffs]:
    """The roller's and the next player's, for a score that `nearest` gave."""
    preset = _stored_preset(rules)
    assert preset
    key, index = _place(preset, score)
    roller, answerer = msgpack.decode(files.read(file_name(preset, len(score)), key)[index])
    return payoffs(list(accumulate(roller))), payoffs(list(accumulate(answerer)))


@lru_cache(maxsize=256)
def strategies(rules: Rules, score: Score, standing: Value | None) -> tuple[TurnStrategy, TurnStrategy]:
    """For a roller who has looked, and for one who has not."""
    return equilibrium.strategies(turn_against(rules, standing), *stored_payoffs(rules, score))


def file_name(preset: Preset, seats: int) -> str:
    return f"{preset}-{seats}"


def pack(preset: Preset, rows: Iterable[tuple[Score, list[list[int]]]]) -> bytes:
    """Neighbouring payoffs are close, so their differences compress better."""
    lists: dict[str, list[object]] = {}
    for score, sides in sorted(rows):
        differences = [[second - first for first, second in pairwise([0, *row])] for row in sides]
        lists.setdefault(_place(preset, score)[0], []).append(differences)
    return files.pack(lists)


def _place(preset: Preset, score: Score) -> tuple[str, int]:
    return ":".join(map(str, score[:-2])), (score[-2] - 1) * SOLVED[preset, len(score)] + score[-1] - 1
