"""The house rules in words. Help, the options dialog and `mia rules` are all made from this."""

from collections.abc import Mapping
from textwrap import wrap
from typing import NamedTuple

from engine.game.rules import PRESETS, Rules
from tui.text.language import N_, Words
from tui.text.length import reserve
from tui.text.values import PRESET_NAMES, amount, game_name, labelled, on_off


class Wording(NamedTuple):
    label: str
    # For each value: its name ("" for on and off), and what it means. Under None, any number.
    values: Mapping[object, tuple[str, str]]


RULES: dict[str, Wording] = {
    "preset": Wording(
        N_("Game"),
        {
            "mia": (PRESET_NAMES["mia"], N_("The German game: play for lives, and roll blind if you dare.")),
            "maya": (
                PRESET_NAMES["maya"],
                N_("The French game: play for sips, and only exact claims are true."),
            ),
            "maexchen": (
                PRESET_NAMES["maexchen"],
                N_("The German pub game: a second roll, the unseen pass, and the last one in wins."),
            ),
            "meyer": (
                PRESET_NAMES["meyer"],
                N_("The Danish pub game: equal claims, the little Meyer, and the last one in wins."),
            ),
        },
    ),
    "stakes": Wording(
        N_("Stakes"),
        {
            "lives": (N_("lives"), N_("Whoever is wrong loses lives, and is out when none is left.")),
            "sips": (N_("sips"), N_("Whoever is wrong takes sips from a glass. Sips are only a score.")),
        },
    ),
    "lives": Wording(N_("Lives or sips"), {None: ("", N_("Everyone starts with {amount}."))}),
    "glasses": Wording(
        N_("Glasses"),
        {
            0: (N_("no end"), N_("With sips: an empty glass is refilled until the owner ends the game.")),
            None: ("", N_("With sips: an empty glass is refilled. You are out after glass number {n}.")),
        },
    ),
    "penalty": Wording(N_("Penalty"), {None: ("", N_("Being wrong costs {amount}."))}),
    "ending": Wording(
        N_("Ending"),
        {
            "first_out": (N_("first out"), N_("The first player out loses. Those with most left win.")),
            "last_standing": (N_("last standing"), N_("Play goes on until one player is left, who wins.")),
        },
    ),
    "truth": Wording(
        N_("A true claim"),
        {
            "at_least": (N_("at least"), N_("A claim is true if the dice are worth at least as much.")),
            "exact": (N_("exact"), N_("A claim is true only if the dice show exactly that.")),
        },
    ),
    "ranking": Wording(
        N_("Ranking"),
        {
            "standard": (N_("standard"), N_("Doubles beat all plain values, and 21, the {top}, beats all.")),
            "reversed_doubles": (
                N_("reversed doubles"),
                N_("66 is the lowest double and 11 the highest. 21, the {top}, beats all."),
            ),
            "little_meyer": (
                N_("little Meyer"),
                N_("31, the little Meyer, beats the doubles. Only 21, the {top}, is higher."),
            ),
        },
    ),
    "equal_claims": Wording(
        N_("Equal claims"),
        {
            True: ("", N_("After rolling, you may claim the same value as before, or more.")),
            False: ("", N_("After rolling, you must claim more than before.")),
        },
    ),
    "blind": Wording(
        N_("Blind roll"),
        {
            True: ("", N_("You may roll without looking, and still look before you claim.")),
            False: ("", N_("You always look at your roll.")),
        },
    ),
    "reroll": Wording(
        N_("Second roll"),
        {
            True: ("", N_("Having looked, you may roll once more. You then claim without looking.")),
            False: ("", N_("You roll once a turn.")),
        },
    ),
    "pass_on": Wording(
        N_("Unseen pass"),
        {
            True: (
                "",
                N_(
                    "Below 21, you may pass the cup on unseen, at the same value or more, and answer for it."
                    " Your own claim you must raise."
                ),
            ),
            False: ("", N_("The cup cannot be passed on without a roll.")),
        },
    ),
    "on_top": Wording(
        N_("Facing 21"),
        {
            "concede": (N_("give up"), N_("Facing 21, lift the cup, or give up and pay the usual penalty.")),
            "match": (
                N_("match it"),
                N_("Facing 21, lift the cup, or roll and claim 21 too. The next player must then lift."),
            ),
            "roll_on": (N_("roll on"), N_("Facing 21, lift the cup, or roll and claim 21 too, on and on.")),
            "show": (
                N_("shown at once"),
                N_("A claim of 21 is uncovered at once, as if the next player had lifted the cup."),
            ),
        },
    ),
    "top_stakes": Wording(
        N_("Lifting 21"),
        {
            "doubter": (
                N_("lifter double"),
                N_("Lifting a real 21 costs double. A false 21 costs as usual."),
            ),
            "both": (N_("both double"), N_("When 21 is lifted, whoever is wrong pays double.")),
            "all": (
                N_("everything"),
                N_("When 21 is lifted, whoever is wrong loses all lives, or the glass."),
            ),
        },
    ),
    "top_hits": Wording(
        N_("A shown 21 hits"),
        {
            "next": (N_("the next player"), N_("The next player pays for a real 21.")),
            "everyone": (N_("everyone else"), N_("All the others pay the usual penalty for a real 21.")),
        },
    ),
    "top_reverses": Wording(
        N_("21 turns the cup"),
        {
            True: ("", N_("When a claimed 21 is uncovered and real, the direction of play turns.")),
            False: ("", N_("The direction of play never turns.")),
        },
    ),
    "opener": Wording(
        N_("Next round"),
        {
            "after_loser": (N_("after the loser"), N_("The seat after the loser opens the next round.")),
            "loser": (N_("the loser"), N_("The loser opens the next round.")),
            "lifter": (N_("the lifter"), N_("Whoever lifted or gave up opens the next round.")),
        },
    ),
    "direction": Wording(
        N_("Direction"),
        {
            "clockwise": (N_("clockwise"), N_("The cup goes round clockwise.")),
            "counterclockwise": (N_("counterclockwise"), N_("The cup goes round counterclockwise.")),
        },
    ),
}


def _wording(rules: Rules, key: str) -> tuple[str, str]:
    values = RULES[key].values
    return values.get(getattr(rules, key)) or values[None]


def rule_value(_: Words, rules: Rules, key: str) -> str:
    value, name = getattr(rules, key), _wording(rules, key)[0]
    if name:
        return _(name)
    return on_off(_, value) if isinstance(value, bool) else str(value)


def rule_meaning(_: Words, rules: Rules, key: str) -> str:
    value = getattr(rules, key)
    count = value if isinstance(value, int) else 0
    return _(_wording(rules, key)[1], n=count, amount=amount(_, rules, count), top=game_name(_, rules))


def applying(rules: Rules) -> list[str]:
    """The keys that make a difference, given the others."""
    idle = {"glasses": rules.stakes != "sips", "top_hits": rules.on_top != "show"}
    return [key for key in RULES if not idle.get(key)]


def house_rules(rules: Rules) -> list[str]:
    """The keys in which `rules` depart from their preset."""
    return [key for key in applying(rules) if getattr(rules, key) != getattr(PRESETS[rules.preset], key)]


def summary(_: Words, rules: Rules) -> list[str]:
    """The game, and then what sets it apart."""
    changes = [
        labelled(_, RULES[key].label, rule_value(_, rules, key))
        for key in house_rules(rules)
        if key not in ("lives", "glasses")
    ]
    about = [rule_meaning(_, rules, "preset")] * (rules.preset != "mia" and not changes)
    return [f"{game_name(_, rules)}, {reserve(_, rules)}.", *about, *changes]


def basics(_: Words, rules: Rules) -> list[str]:
    return [
        _(
            "Roll two dice under the cup and claim a value: the truth, or a lie. The next player either"
            " believes you, rolls anew and claims in turn, or lifts the cup. Whoever was wrong pays."
        ),
        _("The higher die is read first. From low to high: {values}", values=" ".join(rules.ladder)),
    ]


def in_force(_: Words, rules: Rules) -> list[str]:
    skipped = {"preset"} if rules.top_reverses else {"preset", "top_reverses"}
    return [rule_meaning(_, rules, key) for key in applying(rules) if key not in skipped]


def rules_text(rules: Rules, language: str = "en") -> str:
    _ = Words(language)
    lines = [game_name(_, rules), ""]
    for paragraph in basics(_, rules):
        lines += [*wrap(paragraph, 78), ""]
    for rule in in_force(_, rules):
        lines += wrap(f"- {rule}", 78, subsequent_indent="  ")
    return "\n".join(lines) + "\n"
