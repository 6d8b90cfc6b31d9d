"""The end of a game in words."""

from engine.game.dice import value_of
from engine.game.events import Bluff
from engine.table.views import Award, AwardKind, Finale
from tui.text.language import N_, Words

AWARD_TITLES: dict[AwardKind, str] = {
    "sharpest": N_("Sharpest eye"),
    "most_caught": N_("Worst liar"),
    "boldest": N_("Boldest"),
    "best_caller": N_("Best reader"),
    "most_honest": N_("Most honest"),
    "jumpiest": N_("Jumpiest"),
}


def losers(_: Words, finale: Finale) -> str:
    if len(finale.losers) == 1:
        return _("{name} loses!", name=finale.losers[0])
    if finale.ended_early:
        return _("The game was ended early.")
    return _("{n} players lose.", n=len(finale.losers)) if finale.losers else ""


def _feat(_: Words, award: Award) -> str:
    count = award.count
    match award.kind:
        case "sharpest":
            return _.plural("{n} lie found", "{n} lies found", count)
        case "most_caught":
            return _.plural("caught once", "caught {n} times", count)
        case "boldest":
            return _.plural("{n} claim of 21", "{n} claims of 21", count)
        case "best_caller":
            return _.plural("{n} right call", "{n} right calls", count)
        case "most_honest":
            return _.plural("proved true once", "proved true {n} times", count)
        case "jumpiest":
            return _.plural("{n} wrong lift", "{n} wrong lifts", count)


def award(_: Words, given: Award) -> str:
    return _(
        "{title}: {name}, {feat}", title=_(AWARD_TITLES[given.kind]), name=given.name, feat=_feat(_, given)
    )


def bluff(_: Words, shown: Bluff) -> str:
    details = {"name": shown.by, "value": shown.value, "dice": value_of(shown.dice), "round": shown.round}
    return _("{name} got away with {value} on a {dice} in round {round}", **details)


def my_bluff(_: Words, mine: Bluff) -> str:
    return _("Your best bluff, a secret: {value} on {dice}.", value=mine.value, dice=value_of(mine.dice))
