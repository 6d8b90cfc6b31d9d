"""Plain mode's commands. Like the keys, they are the same in every language."""

import json
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from engine.bots import LEVELS
from engine.game.dice import parse_value
from engine.game.moves import Move, MoveKind
from engine.game.rules import PRESETS, Rules
from engine.options import changed
from engine.refusal import Code, Refused
from engine.table.settings import BOT_COUNTS
from engine.text import quoted
from tui.plain import narration
from tui.text import coach, records, rulebook
from tui.text.events import describe
from tui.text.language import LANGUAGES, N_
from tui.text.settings import PREFERENCES, SETTINGS

if TYPE_CHECKING:
    from tui.plain.session import PlainSession

CHAT_READ = 20
PLAIN_PREFERENCES = ("language", "symbols", "coach")
_WORDS = {"on": True, "yes": True, "off": False, "no": False, "none": None}


class Command(NamedTuple):
    usage: str  # a word in capitals is needed, and one in brackets optional
    does: str
    run: Callable[["PlainSession", str], object]
    aliases: tuple[str, ...] = ()


def _move(kind: MoveKind, session: "PlainSession", text: str) -> None:
    session.client.at_table().act(Move(kind, parse_value(text) if text else None))


def _roll(session: "PlainSession", text: str) -> None:
    if text.lower() in ("blind", "again"):
        _move("roll_blind" if text.lower() == "blind" else "reroll", session, "")
    elif text:
        _move("roll", session, text)  # refused, with the reason
    else:
        session.roll_or_look()


def _typed(text: str) -> object:
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else json.loads(text.lower())
    except (ValueError, RecursionError):
        return text.lower()


def _key_and_value(text: str) -> tuple[str, str]:
    key, *value = re.split(r"\s*=\s*|\s+", text, maxsplit=1)
    return key.lower(), "".join(value)


def _set(session: "PlainSession", text: str) -> None:
    key, value = _key_and_value(text)
    if not value:
        raise Refused(Code.BAD_REQUEST, "Type: {commands}", commands="set OPTION=VALUE")
    typed = _typed(value)
    if key in ("password", "first"):
        typed = None if value.lower() in ("none", "off", "no") else value
    change = {key: typed}
    session.client.at_table().set_options(*(({}, change) if key in SETTINGS else (change, {})))


def _option(key: str, value: object, meaning: str) -> str:
    """With the value as it would be typed."""
    word = next((word for word, meant in _WORDS.items() if meant is value), value)
    return f"{key} = {word}: {meaning}"


def _options(session: "PlainSession", _text: str) -> None:
    _, view = session.look.words, session.table
    for key in rulebook.RULES:
        session.say(_option(key, getattr(view.rules, key), rulebook.rule_meaning(_, view.rules, key)))
    for key, (_label, meaning) in SETTINGS.items():
        value = ("***" if view.locked else None) if key == "password" else getattr(view.settings, key)
        session.say(_option(key, value, _(meaning)))


def _prefer(session: "PlainSession", text: str) -> None:
    if text:
        key, value = _key_and_value(text)
        session.client.set_preferences(changed(session.client.preferences, {key: _typed(value)}))
    _, preferences = session.look.words, session.client.preferences
    session.say(
        *(_option(key, getattr(preferences, key), _(PREFERENCES[key][1])) for key in PLAIN_PREFERENCES)
    )


def _rules(session: "PlainSession", text: str) -> None:
    _ = session.look.words
    rules = session.view.rules if session.view else Rules()
    rules = rules.changed({"preset": text.lower()}) if text else rules
    session.say(*rulebook.basics(_, rules), *rulebook.in_force(_, rules))


def _hide(hidden: bool, session: "PlainSession", _text: str) -> None:
    _, session.hidden = session.look.words, hidden
    session.say(_("Your dice and code are hidden.") if session.hidden else _("Your dice and code are shown."))
    session.say(*narration.situation(session, session.table))


def _chat(session: "PlainSession", _text: str) -> None:
    _, view = session.look.words, session.table
    lines = [describe(_, view.rules, message) for message in view.chat[-CHAT_READ:]]
    session.say(*lines or [_("Nobody has said anything yet.")])


def _recap(session: "PlainSession", text: str) -> None:
    client = session.client
    if text or client.handle is None:
        games = {str(number): game for number, game in enumerate(client.records().past_games, 1)}
        if (text or "1") not in games:
            raise Refused(Code.BAD_REQUEST, "Type records to see which games have a recap.")
        recap = client.past_recap(games[text or "1"].id)
    else:
        recap = client.handle.recap()
    session.say(
        *(line for line, _heading in records.recap_lines(session.look.words, recap, hide_dice=session.hidden))
    )


def _give(session: "PlainSession", text: str) -> None:
    session.client.at_table().hand_over(text.split()[0], text.split()[-1])


def _join(session: "PlainSession", text: str) -> None:
    table, *code = text.replace("+", " ").split() or [text]
    session.go_to(table, code=code[0] if code else None)


def _quick(session: "PlainSession", text: str) -> None:
    words = text.lower().split()
    counts = [str(count) for count in BOT_COUNTS]
    if unknown := next((word for word in words if word not in (*LEVELS, *PRESETS, *counts)), None):
        allowed = ", ".join([*LEVELS, *PRESETS, f"{counts[0]}-{counts[-1]}"])
        raise Refused(
            Code.BAD_OPTION,
            "There is no option {key}. Choose from: {allowed}.",
            key=quoted(unknown),
            allowed=allowed,
        )
    session.client.quick_game(
        next((level for level in LEVELS if level in words), "normal"),
        next((int(word) for word in words if word in counts), 2),
        {"preset": next((word for word in words if word in PRESETS), "mia")},
    )


def _rename(session: "PlainSession", text: str) -> None:
    session.client.rename(text)
    session.say(session.look.words("You are now {name}.", name=session.client.info.name))


def _best(session: "PlainSession", _text: str) -> None:
    _ = session.look.words
    lines = [
        f"{place}. {each.name}. " + " ".join(records.standing(_, each))
        for place, each in enumerate(session.client.leaderboard(), 1)
    ]
    session.say(*lines or [records.no_standings(_)])


def _records(session: "PlainSession", _text: str) -> None:
    _, mine = session.look.words, session.client.records()
    session.say(*records.figures(_, mine))
    for number, game in enumerate(mine.past_games, 1):
        session.say(f"recap {number}: " + ", ".join(records.past_game(_, game)))


def _forget(session: "PlainSession", text: str) -> None:
    _ = session.look.words
    if text.lower() == "me":
        session.client.forget_me()
        session.say(_("You are forgotten."))
    else:
        session.say(records.forget_warning(_), _("Type: {commands}", commands="forget me"))


def _help(session: "PlainSession", _text: str) -> None:
    session.say(*(f"{command.usage}: {session.look.words(command.does)}" for command in _offered(session)))


AT_TABLE = (
    Command("roll", N_("Roll and look"), _roll, ("r", "believe")),
    Command(
        "claim VALUE", N_("Claim. The value alone does too: 54, 5 4, double 3, Mia"), partial(_move, "claim")
    ),
    Command("lift", N_("Lift the cup"), partial(_move, "lift"), ("l", "doubt")),
    Command("concede", N_("Give up to 21"), partial(_move, "concede"), ("g",)),
    Command("blind", N_("Roll without looking"), partial(_move, "roll_blind"), ("b", "roll_blind")),
    Command("peek", N_("Look after a blind roll"), partial(_move, "peek"), ("look",)),
    Command("reroll", N_("Roll again, unseen"), partial(_move, "reroll")),
    Command("pass VALUE", N_("Pass the cup on unseen"), partial(_move, "pass"), ("p",)),
    Command("say TEXT", N_("Talk"), lambda s, text: s.client.at_table().say(text), ("t",)),
    Command("chat", N_("Read the latest chat"), _chat),
    Command(
        "status",
        N_("Who is here, and how things stand"),
        lambda s, _: s.say(*narration.table(s, s.table)),
        ("who",),
    ),
    Command(
        "coach",
        N_("Ask the coach"),
        lambda s, _: s.say(*coach.advice(s.look.words, s.table, hidden=s.hidden)),
        ("c",),
    ),
    Command("hide", N_("Hide my dice and my code"), partial(_hide, True)),
    Command("show", N_("Show them again"), partial(_hide, False)),
    Command("start", N_("Start, or play again (owner)"), lambda s, _: s.client.at_table().start(), ("s",)),
    Command(
        "bot [easy|normal|hard]",
        N_("Add a bot (owner)"),
        lambda s, text: s.client.at_table().add_bot(text.lower() or "normal"),
        ("a", "add_bot"),
    ),
    Command("options", N_("Table options"), _options, ("o",)),
    Command("set OPTION=VALUE", N_("Change an option (owner)"), _set),
    Command(
        "order NAMES",
        N_("Change the seat order (owner)"),
        lambda s, text: s.client.at_table().reorder(text.replace(",", " ").split()),
    ),
    Command("kick NAME", N_("Remove someone (owner)"), lambda s, text: s.client.at_table().kick(text)),
    Command("give GUEST NEWCOMER", N_("Hand over the seat of a guest who is away (owner)"), _give),
    Command("end", N_("End the game early (owner)"), lambda s, _: s.client.at_table().end()),
    Command(
        "standin",
        N_("Call the stand-in for an idle player"),
        lambda s, _: s.client.at_table().call_stand_in(),
    ),
    Command("takeover", N_("Take over from an idle owner"), lambda s, _: s.client.at_table().take_over()),
    Command("sit", N_("Ask for a seat, when watching"), lambda s, _: s.client.join(s.table.name)),
    Command("leave", N_("Leave the table"), lambda s, _: s.client.at_table().leave()),
)
IN_LOBBY = (
    Command("quick [easy|normal|hard] [1-11] [maya]", N_("Quick game against bots"), _quick),
    Command("learn", N_("Learn in two minutes"), lambda s, _: s.client.guided_game()),
    Command("open [table]", N_("Open a table"), lambda s, text: s.client.open_table(text or None)),
    Command("join TABLE [code]", N_("Join a table by name"), _join),
    Command("watch TABLE", N_("Watch a table"), lambda s, text: s.go_to(text, watch=True)),
    Command(
        "tables",
        N_("Listed tables"),
        lambda s, _: s.say(*narration.lobby(s.look.words, s.client.listings())),
    ),
    Command("name NAME", N_("Change my name"), _rename),
    Command("best", N_("Leaderboard"), _best),
    Command("records", N_("My records"), _records),
    Command("forget", N_("Forget me"), _forget),
)
ANYWHERE = (
    Command("recap [number]", N_("Recap of the last game"), _recap, ("v",)),
    Command(f"rules [{'|'.join(PRESETS)}]", N_("The rules"), _rules),
    Command(f"prefer [language {'|'.join(LANGUAGES)}]", N_("My preferences"), _prefer),
    Command("help", N_("This list"), _help, ("?",)),
    Command("quit", N_("Disconnect, and keep my seat"), lambda s, _: s.quit(), ("exit",)),
)
_BY_WORD = {
    word: command
    for command in (*AT_TABLE, *IN_LOBBY, *ANYWHERE)
    for word in (command.usage.split()[0], *command.aliases)
}


def _offered(session: "PlainSession") -> tuple[Command, ...]:
    return (*(AT_TABLE if session.view else IN_LOBBY), *ANYWHERE)


def _no_command(session: "PlainSession", word: str, line: str) -> Refused:
    text, known = quoted(line.strip()), [command.usage.split()[0] for command in _offered(session)]
    if close := get_close_matches(word, known, n=1, cutoff=0.75):
        return Refused(
            Code.BAD_REQUEST, "{text} is no command. Did you mean {command}?", text=text, command=close[0]
        )
    if session.view:
        return Refused(Code.BAD_REQUEST, "{text} is no command. Type help, or say TEXT to talk.", text=text)
    return Refused(Code.BAD_REQUEST, "{text} is no command. Type help.", text=text)


def run(session: "PlainSession", line: str) -> None:
    word, *rest = line.split(maxsplit=1)
    word, text = word.lower(), rest[0].strip() if rest else ""
    if word == "q":
        word = "leave" if session.view else "quit"
    elif word == "h":
        word = "show" if session.hidden else "hide"
    elif (word, text.lower()) == ("give", "up"):
        word, text = "concede", ""
    command = _BY_WORD.get(word)
    if command is None:
        try:
            value = parse_value(line)
        except Refused:
            if word[0].isdigit():
                raise
            raise _no_command(session, word, line) from None
        _move("claim", session, value)
    elif len(text.split()) < sum(part.isupper() for part in command.usage.split()):
        raise Refused(Code.BAD_REQUEST, "Type: {commands}", commands=command.usage)
    else:
        command.run(session, text)
