"""Stored strategies, and which of them fits which game: duels by score, and rounds that ignore the score."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import msgpack
from msgspec.structs import replace

from engine.bots import files
from engine.bots.scores import Score, essence, solved_preset
from engine.bots.turns import TurnStrategy
from engine.game.dice import Value
from engine.game.rules import Preset, Rules

DUELS, ROUNDS = "duels", "rounds"
DUEL_PRESETS: tuple[Preset, ...] = ("mia", "maya")
HOUSE_RULE_SEATS = (2, 4)  # the presets have a strategy for every size of table

# A turn for the opening, one for each standing claim from low to high, and last the answers to a claim
# made without looking, which do not depend on what stood before.
RoundStrategy = Sequence[TurnStrategy]

_TURN = msgpack.Decoder(TurnStrategy)


def duel_key(preset: Preset, roller: int, other: int) -> str:
    return f"{preset} {roller}:{other}"


def house_rules_key(rules: Rules, seats: int) -> str:
    """For any ranking and any rule on who opens."""
    moves = "".join(f" {key}" for key in ("equal_claims", "reroll", "pass_on") if getattr(rules, key))
    return f"{seats} {rules.truth} {rules.on_top} {rules.top_stakes}{moves}"


def preset_key(rules: Rules, seats: int) -> str:
    return f"{house_rules_key(rules, seats)} {essence(rules).ranking} {rules.opener}"


def find_duel(rules: Rules, score: Score) -> str | None:
    """The key for this score, if two players are left and their game is solved."""
    preset = solved_preset(rules)
    key = duel_key(preset, *score) if preset and len(score) == 2 else None
    return key if key and files.holds(DUELS, key) else None


@lru_cache(maxsize=64)
def find_round(rules: Rules, seats: int) -> str:
    """The key for the nearest rules and size of table."""
    if rules.top_stakes == "all" and rules.lives <= 2 * rules.penalty:
        rules = replace(rules, top_stakes="both")
    if files.holds(ROUNDS, key := preset_key(rules, seats)):
        return key
    pair, several = HOUSE_RULE_SEATS
    return house_rules_key(rules, pair if seats == pair else several)


def misjudges_passes(rules: Rules, seats: int) -> bool:
    """A round for house rules passes badly at a larger table, or beyond two seats with exact claims."""
    fits = seats <= (min if rules.truth == "exact" else max)(HOUSE_RULE_SEATS)
    if fits or not rules.pass_on:
        return False
    # The one preset with the pass plays to the last player standing, and its rounds risk going out early.
    return rules.ending != "last_standing" or find_round(rules, seats) != preset_key(rules, seats)


def misleads(rules: Rules, seats: int) -> bool:
    """In the arena, even the claims of these rounds lose to plain play."""
    all_on_a_guess = rules.truth == "exact" and rules.reroll and rules.top_stakes == "all"
    return seats > 2 and rules.equal_claims and all_on_a_guess


def read(file: str, key: str, rules: Rules, standing: Value | None, *, seen: bool = True) -> TurnStrategy:
    index = -1 if not seen else 0 if standing is None else rules.rank(standing) + 1
    return _TURN.decode(files.read(file, key)[index])
