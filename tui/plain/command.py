"""One command of plain mode. Like the keys, commands are the same in every language."""

from collections.abc import Callable
from typing import NamedTuple

from engine.refusal import Code, Refused
from engine.table.views import TableView
from tui.plain.conversation import PlainConversation

Run = Callable[[PlainConversation, str], object]  # takes what was typed after the command's word


class PlainCommand(NamedTuple):
    usage: str  # a word in capitals is needed, and one in brackets optional
    does: str
    run: Run
    aliases: tuple[str, ...] = ()
    offered: Callable[[TableView], bool] = lambda _view: True

    @property
    def word(self) -> str:
        return self.usage.split()[0]

    @property
    def stands_alone(self) -> bool:
        return self.usage == self.word


def wrong_usage(usage: str) -> Refused:
    return Refused(Code.BAD_REQUEST, "Type: {commands}", commands=usage)
