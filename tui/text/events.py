"""Events and outcomes as sentences."""

from engine.bots.company import Reaction
from engine.game.dice import TOP, value_of
from engine.game.events import (
    Bluff,
    Claimed,
    Conceded,
    Lifted,
    Lost,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    RollOff,
    RoundEnd,
    Shown,
    Uncovered,
)
from engine.game.public import Outcome
from engine.game.rules import Rules
from engine.table.events import (
    Called,
    Chat,
    HandedOver,
    Happened,
    Happening,
    Kicked,
    Note,
    Noted,
    Reacted,
    Remarked,
    TableEvent,
)
from tui.text import finale
from tui.text.company import LINES
from tui.text.language import N_, Words
from tui.text.values import amount, game_name, spoken

_HAPPENINGS: dict[Happening, str] = {
    "joined": N_("{name} sits down"),
    "watching": N_("{name} is watching"),
    "left": N_("{name} leaves"),
    "away": N_("{name} is away"),
    "back": N_("{name} is back"),
    "owner": N_("{name} now owns the table"),
    "options": N_("{name} changes the options"),
    "reordered": N_("{name} changes the seat order"),
    "started": N_("{name} starts the game"),
    "ended": N_("{name} ends the game"),
    "won": N_("{name} wins"),
    "stand_in": N_("A stand-in plays for {name}"),
    "timed_out": N_("{name} runs out of time"),
}
_NOTES: dict[Note, str] = {
    "kept": N_("This table is now kept for next time"),
    "not_kept": N_("There is no room to keep this table"),
    "deal_in_next": N_("{other} joins at the next round"),
    "dealt_in": N_("{name} is dealt in"),
    "asked": N_("A newcomer asks to be let in as {other}"),
    "let_in": N_("{name} lets {other} back in"),
    "turned_down": N_("{name} turns {other} down"),
    "passed_table": N_("{name} passes the table to {other}"),
    "member_removed": N_("{name} removes the member {other}"),
    "standings_reset": N_("{name} resets the standings"),
    "asked_coach": N_("{name} asks the coach"),
    "restored": N_("The group's own rules and bots are back"),
    "round_void": N_("The round starts again, and nobody pays"),
}
_REACTIONS: dict[Reaction, str] = {
    "laugh": N_("{name} laughs"),
    "gasp": N_("{name} gasps"),
    "doubt": N_("{name} looks doubtful"),
    "applause": N_("{name} applauds"),
}
_UNCOVERED = {
    (Lifted, True): N_("{name} lifts the cup: {value}, true"),
    (Lifted, False): N_("{name} lifts the cup: {value}, a lie"),
    (Shown, True): N_("{name} shows the dice: {value}, true"),
    (Shown, False): N_("{name} shows the dice: {value}, a lie"),
}
_CALLS = {
    ("lie", True): N_("{name} rightly called it a lie"),
    ("lie", False): N_("{name} wrongly called it a lie"),
    ("true", True): N_("{name} rightly called it true"),
    ("true", False): N_("{name} wrongly called it true"),
}


def describe(_: Words, rules: Rules, event: TableEvent) -> str:
    name = event.by
    match event:
        case Claimed():
            return _("{name} claims {value}", name=name, value=spoken(_, rules, event.value))
        case Rolled(blind=True):
            return _("{name} rolls without looking", name=name)
        case Rolled():
            return _("{name} rolls", name=name)
        case Peeked():
            return _("{name} looks after all", name=name)
        case Rerolled():
            return _("{name} rolls again, unseen", name=name)
        case Passed():
            return _("{name} passes {value} unseen", name=name, value=spoken(_, rules, event.value))
        case Lifted() | Shown():
            return _uncovered(_, rules, event)
        case Conceded():
            return _("{name} gives up to the {top}", name=name, top=game_name(_, rules))
        case Lost():
            return loss(_, rules, event)
        case Opened():
            return _("Round {round}: {name} opens", name=name, round=event.round)
        case RollOff():
            return _("{name} rolls {value} to go first", name=name, value=value_of(event.dice))
        case Chat():
            return f"<{name}> {event.text}"
        case Happened():
            return _(_HAPPENINGS[event.what], name=name)
        case Kicked():
            return _("{owner} removes {name}", owner=name, name=event.name)
        case HandedOver():
            return _("{name} gets the seat of {guest}", name=event.to, guest=event.name)
        case Reacted():
            return _(_REACTIONS[event.reaction], name=name)
        case Remarked():
            return f"<{name}> {_(LINES[event.line])}"
        case Called():
            return _(_CALLS[event.call, event.right], name=name)
        case Bluff():
            return finale.bluff(_, event)
        case Noted():
            return _(_NOTES[event.what], name=name, other=event.name)


def _uncovered(_: Words, rules: Rules, end: Uncovered) -> str:
    text = _(_UNCOVERED[type(end), end.truthful], name=end.by, value=value_of(end.dice))
    return _("{lift}. The direction turns", lift=text) if rules.turns_direction(end) else text


def loss(_: Words, rules: Rules, lost: Lost) -> str:
    if lost.emptied and lost.amount == 1:
        text = _("{name} takes the last sip", name=lost.by)
    elif lost.emptied:
        text = _("{name} empties the glass", name=lost.by)
    elif rules.stakes == "sips":
        text = _.plural("{name} takes a sip", "{name} takes {n} sips", lost.amount, name=lost.by)
    else:
        text = _.plural("{name} loses a life", "{name} loses {n} lives", lost.amount, name=lost.by)
    return _("{loss} and is out", loss=text) if lost.out else text


def losses(_: Words, rules: Rules, outcome: Outcome) -> str:
    """What a round cost, in one short sentence even if everyone paid."""
    if not outcome.further_losses:
        return loss(_, rules, outcome.loss)
    return _("All the others lose {amount}", amount=amount(_, rules, rules.penalty))


def verdict(_: Words, call: RoundEnd) -> str:
    if isinstance(call, Conceded):
        return _("GIVEN UP!")
    return _("TRUE!") if call.truthful else _("A LIE!")


def explanation(_: Words, rules: Rules, call: RoundEnd) -> str:
    """Who was wrong, and why."""
    if isinstance(call, Conceded):
        return _("{name} believed {claimant}. The dice stay secret.", name=call.by, claimant=call.claimant)
    rolled = value_of(call.dice)
    details = {"name": call.claimant, "lifter": call.by, "claim": call.value, "dice": rolled}
    if isinstance(call, Shown) and call.truthful:
        return _("{name} really had {dice}.", **details)
    if rolled == call.value:
        return _("{name} really had {dice}, so {lifter} was wrong.", **details)
    if call.truthful:
        return _("{name} said {claim} and had even more, {dice}, so {lifter} was wrong.", **details)
    if rules.rank(rolled) > rules.rank(call.value):
        return _("{name} said {claim} but had {dice}. A claim must be exact.", **details)
    return _("{name} said {claim} but had only {dice}.", **details)


def surprise(_: Words, rules: Rules, call: RoundEnd) -> str:
    """The explanation, unless the claim and the dice side by side say it all."""
    if isinstance(call, Conceded):
        return ""
    rolled = value_of(call.dice)
    plainly_less = not call.truthful and rules.rank(rolled) < rules.rank(call.value) and rolled < call.value
    obvious = rolled == call.value or plainly_less or (call.value == TOP and not call.truthful)
    return "" if obvious else explanation(_, rules, call)


def result(_: Words, winners: tuple[str, ...]) -> str:
    if len(winners) == 1:
        return _("{name} wins!", name=winners[0])
    if len(winners) == 2:
        return _("{name} and {other} win!", name=winners[0], other=winners[1])
    return _("{n} players share the win!", n=len(winners))


def lifting(_: Words, name: str) -> str:
    """While the cup is still rising."""
    return _("{name} lifts the cup...", name=name)
