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
from tui.actions import ACTIONS
from tui.plain import narration, options, reports
from tui.plain.command import PlainCommand, Run, wrong_usage
from tui.plain.conversation import PlainConversation
from tui.text import coach, records, review, standings, way_back
from tui.text.events import describe
from tui.text.language import N_

CHAT_READ = 20


def move(kind: MoveKind, conversation: PlainConversation, text: str) -> None:
    conversation.handle.do(Play(kind, parse_value(text) if text else None))


def _lift(conversation: PlainConversation, _text: str) -> None:
    view = conversation.table
    if conversation.client.preferences.confirm_lift and view.game and "lift" in view.game.choices.moves:
        # With the step, so that a late yes never lifts another cup.
        conversation.confirm(
            conversation.look.words("Lift the cup?"),
            lambda: conversation.handle.do(Play("lift", step=view.step)),
        )
    else:
        move("lift", conversation, "")


def _hide(hidden: bool, conversation: PlainConversation, _text: str) -> None:
    _ = conversation.look.words
    conversation.hide(hidden)
    conversation.say(_("Your dice and code are hidden.") if hidden else _("Your dice and code are shown."))
    conversation.say(*narration.situation(conversation, conversation.table))


def _chat(conversation: PlainConversation, _text: str) -> None:
    _, view = conversation.look.words, conversation.table
    lines = [describe(_, view.rules, message) for message in view.chat[-CHAT_READ:]]
    conversation.say(*lines or [_("Nobody has said anything yet.")])


def _past_game(conversation: PlainConversation, number: str) -> str:
    ids = {str(place): game.id for place, game in enumerate(conversation.client.records().past_games, 1)}
    if (number or "1") not in ids:
        raise Refused(Code.BAD_REQUEST, "Type records to see which games have a recap.")
    return ids[number or "1"]


def _review(conversation: PlainConversation, text: str) -> None:
    client = conversation.client
    if text or client.handle is None:
        told = client.past_review(_past_game(conversation, text))
    else:
        told = client.handle.do(AskReview())
    conversation.say(
        *review.as_lines(review.sections(conversation.look.words, told, hidden=conversation.hidden))
    )


def _coach(conversation: PlainConversation, _text: str) -> None:
    paragraphs = coach.advice(conversation.look.words, conversation.handle, hidden=conversation.hidden)
    conversation.say(*map(" ".join, paragraphs))


def _recap(conversation: PlainConversation, text: str) -> None:
    client = conversation.client
    if text or client.handle is None:
        recap = client.past_recap(_past_game(conversation, text))
    else:
        recap = client.handle.do(AskRecap())
    lines = records.recap_lines(conversation.look.words, recap, hide_dice=conversation.hidden)
    conversation.say(*(line for line, _is_heading in lines))


def _leave(conversation: PlainConversation, _text: str) -> None:
    leave, view = partial(conversation.handle.do, Leave()), conversation.table
    if view.shared and view.phase == "playing":
        conversation.confirm(conversation.look.words("This ends the game for everyone. Leave it?"), leave)
    else:
        leave()


def _story(conversation: PlainConversation, _text: str) -> None:
    lines = records.recap_lines(conversation.look.words, conversation.handle.do(AskStory()))
    conversation.say(*(line for line, _is_heading in lines))


def _mute(muted: bool, conversation: PlainConversation, text: str) -> None:
    conversation.handle.do(Mute(text, muted))
    _, names = conversation.look.words, ", ".join(conversation.table.muted)
    conversation.say(_("Muted: {names}", names=names) if names else _("Nobody is muted."))


def _answer(yes: bool, conversation: PlainConversation, text: str) -> None:
    """With two requests, a bare `allow` could let the wrong one in."""
    askers = [request.by for request in conversation.table.requests]
    if not text and len(askers) > 1:
        raise wrong_usage(", ".join(f"{'allow' if yes else 'deny'} {name}" for name in askers))
    conversation.handle.do(AnswerRequest(text or "".join(askers), yes))


def _enter_code(conversation: PlainConversation, text: str) -> None:
    """Takes a whole personal link or ssh line too."""
    conversation.go_to(conversation.table.name, code=way_back.typed_code(text))


def _pass_table(conversation: PlainConversation, name: str) -> None:
    _as_founder(conversation, PassTable(name), standings.pass_warning(conversation.look.words, name))


def _remove_member(conversation: PlainConversation, name: str) -> None:
    _as_founder(conversation, RemoveMember(name), standings.remove_warning(conversation.look.words, name))


def _reset(conversation: PlainConversation, _text: str) -> None:
    _as_founder(conversation, ResetStandings(), standings.reset_warning(conversation.look.words))


def _delete(conversation: PlainConversation, _text: str) -> None:
    _as_founder(
        conversation,
        DeleteTable(),
        standings.delete_warning(conversation.look.words, conversation.table.name),
    )


def _as_founder(conversation: PlainConversation, request: commands.Command[None], warning: str) -> None:
    conversation.handle.check(request)
    conversation.confirm(warning, partial(conversation.handle.do, request))


def _send(
    send: Callable[[TableView], commands.Command[None]], conversation: PlainConversation, _text: str
) -> None:
    conversation.handle.do(send(conversation.table))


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
        PlainCommand(
            action.command,
            _HELP.get(action.name, action.help),
            partial(_send, action.send) if action.send else _RUN[action.name],
            action.aliases,
            action.offered,
        )
        for action in ACTIONS
        if action.command and action.name != "help"
    ),
    PlainCommand(
        "show", N_("Show my dice and my code again"), partial(_hide, False), offered=lambda _view: False
    ),
    PlainCommand("mute NAME", N_("Stop someone's chat and reactions, for me alone"), partial(_mute, True)),
    PlainCommand(
        "unmute NAME", N_("Get them again"), partial(_mute, False), offered=lambda view: bool(view.muted)
    ),
    PlainCommand(
        "result",
        N_("How the last game went"),
        lambda d, _: d.say(*reports.finale_in_full(d.look.words, d.table)),
        offered=lambda view: view.finale is not None,
    ),
    PlainCommand(
        "evenings [number]",
        N_("Past evenings at this table"),
        lambda d, text: d.say(*reports.evenings(d.look.words, d.handle.do(AskEvenings()).evenings, text)),
        offered=lambda view: view.kept,
    ),
    PlainCommand(
        "code CODE",
        N_("Get my seat back with my code"),
        _enter_code,
        offered=_allowed("enter_code"),
    ),
    PlainCommand(
        "ask",
        N_("Ask the owner for my seat back"),
        lambda d, _: d.handle.do(AskOwner()),
        offered=_allowed("ask_owner"),
    ),
    PlainCommand(
        "deny [name]",
        N_("Turn down someone who asks for a seat back"),
        partial(_answer, False),
        offered=_allowed("answer"),
    ),
    PlainCommand(
        "transfer NAME", N_("Give my table to another member"), _pass_table, offered=_allowed("pass_table")
    ),
    PlainCommand(
        "expel NAME", N_("Remove a member of my table"), _remove_member, offered=_allowed("remove_member")
    ),
    PlainCommand("reset", N_("Reset the standings of my table"), _reset, offered=_allowed("reset_standings")),
    PlainCommand("delete", N_("Delete my table"), _delete, offered=_allowed("delete_table")),
)
