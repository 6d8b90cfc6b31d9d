"""The commands at a table: each action of `tui.actions`, and what the screens do in dialogs."""

from collections.abc import Callable
from functools import partial

from engine.game.dice import parse_value
from engine.game.moves import MoveKind
from engine.refusal import Code, Refused
from engine.table import commands
from engine.table.commands import (
    AddBot,
    AnswerRequest,
    AskEvenings,
    AskOwner,
    AskRecap,
    AskReview,
    AskStandings,
    AskStory,
    DealIn,
    DeleteTable,
    End,
    HandOver,
    Kick,
    Leave,
    Mute,
    PassTable,
    Play,
    React,
    RemoveMember,
    Reorder,
    ResetStandings,
    Say,
    ShowBluff,
)
from engine.table.views import TableView
from engine.text import fold, quoted
from tui.actions import ACTIONS
from tui.plain import narration, options, reports
from tui.plain.command import Command, Run, wrong_usage
from tui.plain.dialogue import Dialogue
from tui.text import coach, records, review, standings, way_back
from tui.text.events import describe
from tui.text.language import N_

CHAT_READ = 20


def move(kind: MoveKind, dialogue: Dialogue, text: str) -> None:
    dialogue.handle.do(Play(kind, parse_value(text) if text else None))


def _lift(dialogue: Dialogue, _text: str) -> None:
    view = dialogue.table
    if dialogue.client.preferences.confirm_lift and view.game and "lift" in view.game.choices.moves:
        # With the step, so that a late yes never lifts another cup.
        dialogue.confirm(
            dialogue.look.words("Lift the cup?"), lambda: dialogue.handle.do(Play("lift", step=view.step))
        )
    else:
        move("lift", dialogue, "")


def _hide(hidden: bool, dialogue: Dialogue, _text: str) -> None:
    _ = dialogue.look.words
    dialogue.hide(hidden)
    dialogue.say(_("Your dice and code are hidden.") if hidden else _("Your dice and code are shown."))
    dialogue.say(*narration.situation(dialogue, dialogue.table))


def _chat(dialogue: Dialogue, _text: str) -> None:
    _, view = dialogue.look.words, dialogue.table
    lines = [describe(_, view.rules, message) for message in view.chat[-CHAT_READ:]]
    dialogue.say(*lines or [_("Nobody has said anything yet.")])


def _past_game(dialogue: Dialogue, number: str) -> str:
    ids = {str(place): game.id for place, game in enumerate(dialogue.client.records().past_games, 1)}
    if (number or "1") not in ids:
        raise Refused(Code.BAD_REQUEST, "Type records to see which games have a recap.")
    return ids[number or "1"]


def _review(dialogue: Dialogue, text: str) -> None:
    client = dialogue.client
    if text or client.handle is None:
        told = client.past_review(_past_game(dialogue, text))
    else:
        told = client.handle.do(AskReview())
    dialogue.say(*review.as_lines(review.sections(dialogue.look.words, told, hidden=dialogue.hidden)))


def _coach(dialogue: Dialogue, _text: str) -> None:
    paragraphs = coach.advice(dialogue.look.words, dialogue.handle, hidden=dialogue.hidden)
    dialogue.say(*map(" ".join, paragraphs))


def _recap(dialogue: Dialogue, text: str) -> None:
    client = dialogue.client
    if text or client.handle is None:
        recap = client.past_recap(_past_game(dialogue, text))
    else:
        recap = client.handle.do(AskRecap())
    lines = records.recap_lines(dialogue.look.words, recap, hide_dice=dialogue.hidden)
    dialogue.say(*(line for line, _is_heading in lines))


def _leave(dialogue: Dialogue, _text: str) -> None:
    leave, view = partial(dialogue.handle.do, Leave()), dialogue.table
    if view.shared and view.phase == "playing":
        dialogue.confirm(dialogue.look.words("This ends the game for everyone. Leave it?"), leave)
    else:
        leave()


def _story(dialogue: Dialogue, _text: str) -> None:
    lines = records.recap_lines(dialogue.look.words, dialogue.handle.do(AskStory()))
    dialogue.say(*(line for line, _is_heading in lines))


def _mute(muted: bool, dialogue: Dialogue, text: str) -> None:
    dialogue.handle.do(Mute(text, muted))
    _, names = dialogue.look.words, ", ".join(dialogue.table.muted)
    dialogue.say(_("Muted: {names}", names=names) if names else _("Nobody is muted."))


def _answer(yes: bool, dialogue: Dialogue, text: str) -> None:
    """With two requests, a bare `allow` could let the wrong one in."""
    askers = [request.by for request in dialogue.table.requests]
    if not text and len(askers) > 1:
        raise wrong_usage(", ".join(f"{'allow' if yes else 'deny'} {name}" for name in askers))
    dialogue.handle.do(AnswerRequest(text or "".join(askers), yes))


def _enter_code(dialogue: Dialogue, text: str) -> None:
    """Takes a whole personal link or ssh line too."""
    dialogue.go_to(dialogue.table.name, code=way_back.typed_code(text))


def _member(dialogue: Dialogue, text: str) -> str:
    """A mistyped name is turned down before any question about it."""
    for row in dialogue.handle.do(AskStandings()).rows:
        if fold(row.name) == fold(text):
            return row.name
    raise Refused(Code.NO_SUCH_PLAYER, "No other member is called {name}.", name=quoted(text))


def _pass_table(dialogue: Dialogue, text: str) -> None:
    name = _member(dialogue, text)
    _as_founder(dialogue, PassTable(name), standings.pass_warning(dialogue.look.words, name))


def _remove_member(dialogue: Dialogue, text: str) -> None:
    name = _member(dialogue, text)
    _as_founder(dialogue, RemoveMember(name), standings.remove_warning(dialogue.look.words, name))


def _reset(dialogue: Dialogue, _text: str) -> None:
    _as_founder(dialogue, ResetStandings(), standings.reset_warning(dialogue.look.words))


def _delete(dialogue: Dialogue, _text: str) -> None:
    _as_founder(dialogue, DeleteTable(), standings.delete_warning(dialogue.look.words, dialogue.table.name))


def _as_founder(dialogue: Dialogue, request: commands.Command[None], warning: str) -> None:
    if request.op() in dialogue.table.actions:
        dialogue.confirm(warning, partial(dialogue.handle.do, request))
    else:
        dialogue.handle.do(request)  # refused, with the reason


def _send(send: Callable[[TableView], commands.Command[None]], dialogue: Dialogue, _text: str) -> None:
    dialogue.handle.do(send(dialogue.table))


def _allowed(action: str) -> Callable[[TableView], bool]:
    return lambda view: action in view.actions


# By the names in `tui.actions`, for the rows that do more than send a command.
_RUN: dict[str, Run] = {
    "roll": lambda d, _: d.roll_or_look(),
    "claim": partial(move, "claim"),
    "lift": _lift,
    "concede": partial(move, "concede"),
    "roll_blind": partial(move, "roll_blind"),
    "peek": partial(move, "peek"),
    "reroll": partial(move, "reroll"),
    "pass": partial(move, "pass"),
    "laugh": lambda d, _: d.handle.do(React("laugh")),
    "gasp": lambda d, _: d.handle.do(React("gasp")),
    "doubt": lambda d, _: d.handle.do(React("doubt")),
    "applause": lambda d, _: d.handle.do(React("applause")),
    "answer": partial(_answer, True),
    "end": lambda d, _: d.handle.do(End()),
    "deal_in": lambda d, text: d.handle.do(DealIn(text)),
    "show_bluff": lambda d, _: d.handle.do(ShowBluff()),
    "add_bot": lambda d, text: d.handle.do(AddBot(text.lower() or "normal")),
    "recap": _recap,
    "standings": lambda d, _: d.say(
        *reports.table_standings(d.look.words, d.table, d.handle.do(AskStandings()))
    ),
    "story": _story,
    "options": options.list_options,
    "set": options.set_option,
    "talk": lambda d, text: d.handle.do(Say(text)),
    "chat": _chat,
    "coach": _coach,
    "review": _review,
    "hide": partial(_hide, True),
    "invite": lambda d, _: d.say(*narration.invitation(d, d.table)),
    "people": lambda d, _: d.say(*narration.table(d, d.table)),
    "order": lambda d, text: d.handle.do(Reorder(text.replace(",", " ").split())),
    "kick": lambda d, text: d.handle.do(Kick(text)),
    "hand_over": lambda d, text: d.handle.do(HandOver(text.split()[0], text.split()[-1])),
    "leave": _leave,
}
# Where the screen's help speaks of what only a screen has.
_HELP = {
    "claim": N_("Claim. The value alone does too: 54, 5 4, double 3, Mia"),
    "hide": N_("Hide my dice and my code"),
    "invite": N_("How friends get to this table"),
    "people": N_("Who is here, and how things stand"),
}

AT_TABLE = (
    *(
        Command(
            action.command,
            _HELP.get(action.name, action.help),
            partial(_send, action.send) if action.send else _RUN[action.name],
            action.aliases,
            action.offered,
        )
        for action in ACTIONS
        if action.command and action.name != "help"
    ),
    Command("show", N_("Show my dice and my code again"), partial(_hide, False), offered=lambda _view: False),
    Command("mute NAME", N_("Stop someone's chat and reactions, for me alone"), partial(_mute, True)),
    Command(
        "unmute NAME", N_("Get them again"), partial(_mute, False), offered=lambda view: bool(view.muted)
    ),
    Command(
        "result",
        N_("How the last game went"),
        lambda d, _: d.say(*reports.finale_in_full(d.look.words, d.table)),
        offered=lambda view: view.finale is not None,
    ),
    Command(
        "evenings [number]",
        N_("Past evenings at this table"),
        lambda d, text: d.say(*reports.evenings(d.look.words, d.handle.do(AskEvenings()).evenings, text)),
        offered=lambda view: view.kept,
    ),
    Command(
        "code CODE",
        N_("Get my seat back with my code"),
        _enter_code,
        offered=_allowed("enter_code"),
    ),
    Command(
        "ask",
        N_("Ask the owner for my seat back"),
        lambda d, _: d.handle.do(AskOwner()),
        offered=_allowed("ask_owner"),
    ),
    Command(
        "deny [name]",
        N_("Turn down someone who asks for a seat back"),
        partial(_answer, False),
        offered=_allowed("answer"),
    ),
    Command(
        "transfer NAME", N_("Give my table to another member"), _pass_table, offered=_allowed("pass_table")
    ),
    Command(
        "expel NAME", N_("Remove a member of my table"), _remove_member, offered=_allowed("remove_member")
    ),
    Command("reset", N_("Reset the standings of my table"), _reset, offered=_allowed("reset_standings")),
    Command("delete", N_("Delete my table"), _delete, offered=_allowed("delete_table")),
)
