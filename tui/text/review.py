"""A game's review, a player's tells and their progress, in words."""

from collections.abc import Sequence

from engine.advice import blunders, tells
from engine.advice.blunders import Blunder
from engine.advice.review import Notes, Progress, Review, next_opponent, progress
from engine.advice.tells import Tell
from engine.refusal import Code, Refused
from tui.text.coach import move_name, percent
from tui.text.language import N_, Words
from tui.text.values import LEVEL_NAMES

Section = tuple[str, list[str]]  # a heading and its paragraphs

_EVEN_LUCK = 0.1
_CAVEAT = N_("That is an estimate: a bluff that nobody lifted looks like a good roll.")

BLUNDERS: dict[blunders.Kind, str] = {
    "hasty_lift": N_("You lifted {standing}, which was probably true and not hard to beat."),
    "hopeless_roll": N_("You rolled against {standing}, which very few rolls beat."),
    "needless_lie": N_("You claimed {claimed}, although your {held} was good enough."),
    "needless_reroll": N_("You rolled again, although your {held} was good enough."),
    "wild_lie": N_("You had to lie with {held}, but {claimed} was too high to be believed."),
    "gave_up_for_nothing": N_("You gave up to 21, although a wrong lift would have cost no more."),
}

# The habit, and what to do about it.
TELLS: dict[tells.Kind, tuple[str, str]] = {
    "honest_openings": (
        N_("When you open, you are telling the truth {times} times in 10."),
        N_("Nobody needs to doubt you. Open with a lie in the 50s now and then, when your dice are low."),
    ),
    "false_openings": (
        N_("When you open, you are lying {times} times in 10."),
        N_("Lifting at once beats that. Open with the truth when your dice are good."),
    ),
    "same_openings": (
        N_("You open with the same value as the time before {times} times in 10."),
        N_("Lifting at once beats that. Open with the truth when your dice are good."),
    ),
    "small_raises_lie": (
        N_("When you raise by one step, you are lying {times} times in 10."),
        N_("Spread your lies over the next few values, as real rolls would be."),
    ),
    "jumps_true": (
        N_("When you raise by three steps or more, you are telling the truth {times} times in 10."),
        N_("Nobody will lift those. Tell some of your lies with a jump too."),
    ),
    "jumps_lie": (
        N_("When you raise by three steps or more, you are lying {times} times in 10."),
        N_("Tell more of your lies in small steps."),
    ),
    "doubles_lie": (
        N_("When you raise a plain value to a double, you are lying {times} times in 10."),
        N_("Doubles are rare, and get lifted. Lie with plain values while there are any."),
    ),
    "needless_lies": (
        N_("When your roll beats the claim, you lie all the same {times} times in 10."),
        N_("Claim what you have, and a lift will cost the lifter."),
    ),
    "lifts_low": (
        N_("You lift a low opening {times} times in 10."),
        N_("Those are mostly true, and easy to beat. Roll instead."),
    ),
    "believes_sixes": (
        N_("When the claim is 63, 64 or 65, you believe it {times} times in 10."),
        N_("Anyone can lie to you with them. Lift some, most of all after another high claim."),
    ),
    "believes_doubles": (
        N_("You believe a double {times} times in 10."),
        N_("Doubles are hard to beat, and often false. Lift more of them."),
    ),
    "gives_up": (
        N_("When you face 21, you give up {times} times in 10."),
        N_("Anyone can make you pay by saying it. Lift it when the claimant had little choice."),
    ),
}


def sections(_: Words, review: Review, *, hidden: bool = False) -> list[Section]:
    """What cannot be said is left out."""
    if hidden:
        raise Refused(Code.NOT_ALLOWED, "That would give your dice away. Show them first.")
    parts: list[Section] = []
    if review.luck is not None:
        parts.append((_("Luck"), [f"{_luck(_, review.luck)} {_(_CAVEAT) * review.estimated}".strip()]))
    if review.checked:
        found = [_blunder(_, each) for each in review.blunders]
        parts.append((_("Your moves"), found or [_("No plain mistake cost you a round.")]))
    return [*parts, _tells(_, review.tells, review.games)]


def of_records(_: Words, notes: Sequence[Notes]) -> list[Section]:
    games = [each.counts for each in notes[: tells.GAMES_COUNTED]]
    return [*([_tells(_, tells.tells(games), len(games))] if games else []), _progress(_, progress(notes))]


def _tells(_: Words, found: Sequence[Tell], games: int) -> Section:
    none = _.plural(
        "Nothing stands out after {n} game. A habit takes a few games to show.",
        "Nothing stands out in your last {n} games.",
        games,
    )
    return _("Your tells"), [_tell(_, each) for each in found] or [none]


def _progress(_: Words, levels: Sequence[Progress]) -> Section:
    rows = [
        _.plural(
            "{level}: won {won} of {n} game, or {skill} without luck. A fair share is {fair}.",
            "{level}: won {won} of {n} games, or {skill} without luck. A fair share is {fair}.",
            each.games,
            level=_(LEVEL_NAMES[each.level]),
            won=percent(_, each.won),
            skill=percent(_, each.without_luck),
            fair=percent(_, each.fair),
        )
        for each in levels
    ]
    rows = rows or [_("Finish a quick game of Mia or Maya to see how you do.")]
    return _("Against the bots"), [
        *rows,
        _("Next, try: {level}.", level=_(LEVEL_NAMES[next_opponent(levels)])),
    ]


def as_lines(parts: Sequence[Section]) -> list[str]:
    return [line for heading, paragraphs in parts for line in (heading, *paragraphs)]


def _luck(_: Words, luck: float) -> str:
    share = percent(_, round(abs(luck) * 20) / 20)
    if abs(luck) < _EVEN_LUCK:
        return _("The dice were about even.")
    if luck > 0:
        return _("The dice were kind: they gave you about {share} of a win.", share=share)
    return _("The dice were against you: they took about {share} of a win.", share=share)


def _blunder(_: Words, blunder: Blunder) -> str:
    what = _(
        BLUNDERS[blunder.kind], standing=blunder.standing, held=blunder.held, claimed=blunder.made.move.value
    )
    return _(
        "Round {round}: {what} That way you pay {made} times in 100. Better: {move} ({better} in 100).",
        round=blunder.round,
        what=what,
        made=round(100 * blunder.made.risk),
        move=move_name(_, blunder.better.move),
        better=round(100 * blunder.better.risk),
    )


def _tell(_: Words, tell: Tell) -> str:
    habit, cure = TELLS[tell.kind]
    details = {"times": tell.times, "cases": tell.cases}
    if tell.fading:
        count = _("That is {times} of {cases}, and it is fading.", **details)
    else:
        count = _("That is {times} of {cases}, and it is not fading yet.", **details)
    # Ten in ten is said only of a habit with no exception.
    tenths = 10 if tell.times == tell.cases else min(round(10 * tell.times / tell.cases), 9)
    return f"{_(habit, times=tenths)} {count} {_(cure)}"
