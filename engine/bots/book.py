"""The tables that `engine.solver` writes and `hard` reads: their format, and which fits which game.

They are read once, at import, and stay packed. A move unpacks only the one page that it needs.
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Raw, Struct, msgpack
from msgspec.structs import replace

from engine.game.dice import Value
from engine.game.public import Player
from engine.game.rules import PRESETS, Preset, Rules

FOLDER = Path(__file__).with_name("tables")
DUEL_PRESETS: tuple[Preset, ...] = ("mia", "maya")
HOUSE_RULE_SEATS = (2, 4)  # the presets have a chapter for every size of table

# Values are stored as their distance from the top, so that a row leaves out the claims that are too low.
REROLL_KEY = -1
UNSEEN_PAGE = -1

Weights = dict[int, int]


class Page(Struct, frozen=True, array_like=True):
    """A turn that starts by rolling against one standing claim, and the answers to what is claimed next."""

    whole: int  # the weight of a certainty
    claims: tuple[Weights, ...]  # by the dice held; the last row serves all lower dice too
    unseen: int  # the claim to make without having looked
    lifts: tuple[tuple[int, ...], ...]  # by passes so far, then by claim
    passes: tuple[tuple[int, ...], ...] = ()  # likewise
    worth: int = 0  # the ordinary losses that the roller gains, in a round on its own

    def claims_with(self, depth: int) -> Weights:
        return self.claims[min(depth, len(self.claims) - 1)]


# A page for the opening, one for each standing claim from low to high, and last the answers to a claim
# made without looking, which do not depend on what stood before.
Chapter = Sequence[Page]


def depth(rules: Rules, value: Value) -> int:
    return len(rules.ladder) - 1 - rules.rank(value)


def page_number(rules: Rules, standing: Value | None) -> int:
    return 0 if standing is None else rules.rank(standing) + 1


def reserve(rules: Rules, player: Player) -> int:
    """The lives or sips that `player` can still lose, over all glasses."""
    if rules.stakes == "lives" or player.out:
        return player.lives
    return player.lives + rules.lives * (rules.glasses - player.glasses - 1)


def duel_title(preset: Preset, roller: int, other: int) -> str:
    return f"{preset} {roller}:{other}"


def house_title(rules: Rules, seats: int) -> str:
    """For any ranking and any rule on who opens."""
    moves = "".join(f" {key}" for key in ("equal_claims", "reroll", "pass_on") if getattr(rules, key))
    return f"{seats} {rules.truth} {rules.on_top} {rules.top_stakes}{moves}"


def preset_title(rules: Rules, seats: int) -> str:
    return f"{house_title(rules, seats)} {_essence(rules).ranking} {rules.opener}"


@lru_cache(maxsize=64)
def _essence(rules: Rules) -> Rules:
    """`rules` without what changes nothing in a duel at a given score."""
    return replace(
        rules,
        preset="mia",
        lives=rules.lives if rules.stakes == "sips" else 1,
        glasses=0 if rules.endless else 1,
        ending="first_out",
        ranking="standard" if rules.ranking == "reversed_doubles" else rules.ranking,
        blind=True,
        direction="clockwise",
    )


_DUELS = {_essence(PRESETS[preset]): preset for preset in DUEL_PRESETS}


def find_duel(rules: Rules, roller: Player, other: Player) -> str | None:
    """The chapter for the last two players at this score, if their game is solved."""
    preset = _DUELS.get(_essence(rules))
    title = preset and duel_title(preset, reserve(rules, roller), reserve(rules, other))
    return title if title in _CHAPTERS else None


def find_round(rules: Rules, seats: int) -> str:
    """The chapter for the nearest rules and size of table."""
    if rules.top_stakes == "all" and rules.lives <= 2 * rules.penalty:
        rules = replace(rules, top_stakes="both")
    if (title := preset_title(rules, seats)) in _CHAPTERS:
        return title
    pair, crowd = HOUSE_RULE_SEATS
    return house_title(rules, pair if seats == pair else crowd)


def misjudges_passes(rules: Rules, seats: int) -> bool:
    """A chapter for house rules passes badly at a larger table, or in any crowd if claims must be exact."""
    fits = seats <= (min if rules.truth == "exact" else max)(HOUSE_RULE_SEATS)
    # The one preset with the pass plays to the last player standing, and its chapters risk going out early.
    has_its_own = rules.ending == "last_standing" and find_round(rules, seats) == preset_title(rules, seats)
    return rules.pass_on and not fits and not has_its_own


def misleads(rules: Rules, seats: int) -> bool:
    """In the arena, even the claims of these chapters lose to plain play."""
    all_on_a_guess = rules.truth == "exact" and rules.reroll and rules.top_stakes == "all"
    return seats > 2 and rules.equal_claims and all_on_a_guess


def read(title: str, number: int) -> Page:
    return _PAGE.decode(_PAGES.decode(_CHAPTERS[title])[number])


def pack(chapters: Mapping[str, Chapter]) -> bytes:
    return zlib.compress(msgpack.encode(chapters), level=9)


def unpack(packed: bytes) -> dict[str, Raw]:
    return msgpack.decode(zlib.decompress(packed), type=dict[str, Raw])


_PAGES = msgpack.Decoder(list[Raw])
_PAGE = msgpack.Decoder(Page)
_CHAPTERS = {title: raw for path in FOLDER.glob("*.bin") for title, raw in unpack(path.read_bytes()).items()}
