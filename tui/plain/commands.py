"""Finds the command that a line asks for, and lists the commands."""

from difflib import get_close_matches

from engine.game.dice import parse_value
from engine.game.rules import PRESETS
from engine.refusal import Code, Refused
from engine.text import quoted
from tui.actions import MOVES
from tui.plain import options
from tui.plain.command import PlainCommand, wrong_usage
from tui.plain.conversation import PlainConversation
from tui.plain.lobby_commands import IN_LOBBY, PROFILE
from tui.plain.member_commands import FOR_MEMBERS
from tui.plain.table_commands import AT_TABLE, move
from tui.text.language import LANGUAGES, N_


def _help(conversation: PlainConversation, text: str) -> None:
    """A screen reader takes minutes over the whole list, so only what applies now is explained."""
    _, view, word = conversation.look.words, conversation.view, _meant(conversation, text)
    here = _of_this_place(conversation)
    if word == "all":
        explained = here
    elif word in _BY_WORD:
        explained = [_BY_WORD[word]]
    elif word:
        raise _no_command(conversation, word, text)
    else:
        explained = [each for each in here if each not in PROFILE and (view is None or each.offered(view))]
    conversation.say(*(f"{command.usage}: {_(command.does)}" for command in explained))
    if not word:
        others = ", ".join(command.word for command in here if command not in explained)
        conversation.say(_("Other commands: {commands}", commands=others))


ANYWHERE = (
    PlainCommand(f"rules [{'|'.join(PRESETS)}]", N_("The rules"), options.read_rules),
    PlainCommand(f"prefer [language {'|'.join(LANGUAGES)}]", N_("My preferences"), options.prefer),
    PlainCommand("help [command|all]", N_("What applies now, one command, or all of them"), _help, ("?",)),
    PlainCommand(
        "quit", N_("Disconnect, and keep my seat"), lambda conversation, _: conversation.quit(), ("exit",)
    ),
)
COMMANDS = (*AT_TABLE, *FOR_MEMBERS, *IN_LOBBY, *PROFILE, *ANYWHERE)
_BY_WORD = {word: command for command in COMMANDS for word in (command.word, *command.aliases)}
_MOVES = {action.command for action in MOVES}
_PHRASES = {("give", "up"): "concede", ("roll", "blind"): "blind", ("roll", "again"): "reroll"}


def works_anywhere(line: str) -> bool:
    """Such a line is a command even where a name is asked for."""
    return _BY_WORD.get(line.strip().lower().partition(" ")[0]) in ANYWHERE


def _meant(conversation: PlainConversation, word: str) -> str:
    """Two letters go back and forth, as their keys do."""
    letters = {"q": "leave" if conversation.view else "quit", "h": "show" if conversation.hidden else "hide"}
    return letters.get(word.lower(), word.lower())


def _of_this_place(conversation: PlainConversation) -> list[PlainCommand]:
    return [
        *(
            (*AT_TABLE, *FOR_MEMBERS)
            if conversation.view
            else (*IN_LOBBY, _BY_WORD["recap"], _BY_WORD["review"])
        ),
        *PROFILE,
        *ANYWHERE,
    ]


def _no_command(conversation: PlainConversation, word: str, line: str) -> Refused:
    text, known = quoted(line.strip()), [command.word for command in _of_this_place(conversation)]
    if close := get_close_matches(word, known, n=1, cutoff=0.75):
        return Refused(
            Code.BAD_REQUEST, "{text} is no command. Did you mean {command}?", text=text, command=close[0]
        )
    if conversation.view:
        return Refused(Code.BAD_REQUEST, "{text} is no command. Type help, or say TEXT to talk.", text=text)
    return Refused(Code.BAD_REQUEST, "{text} is no command. Type help.", text=text)


def run(conversation: PlainConversation, line: str) -> None:
    word, *rest = line.split(maxsplit=1)
    word, text = _meant(conversation, word), rest[0].strip() if rest else ""
    command = _BY_WORD.get(word)
    if command and (phrase := _PHRASES.get((command.word, text.lower()))):
        command, text = _BY_WORD[phrase], ""
    if command is None:
        try:
            value = parse_value(line)
        except Refused:
            if word[0].isdigit():
                raise
            raise _no_command(conversation, word, line) from None
        move("claim", conversation, value)
    elif text and command.stands_alone:  # a sentence that only begins like it, such as "leave him alone"
        raise Refused(Code.BAD_REQUEST, "That command stands alone. Type say TEXT to talk.")
    elif len(text.split()) < sum(part.isupper() for part in command.usage.split()):
        raise wrong_usage(command.usage)
    else:
        if conversation.view and conversation.view.covered_for and command.usage in _MOVES:
            _BY_WORD["ready"].run(conversation, "")  # whoever types their move has the device
        command.run(conversation, text)
