"""One player's conversation in plain mode: lines in, lines out."""

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.inbox import Announcement, Departed, TableUpdate
from engine.table.views import TableView
from engine.text import typed_name
from tui.plain import commands, narration
from tui.plain.conversation import PlainConversation, Question
from tui.text import guide

_YES = {"yes", "y", "ja", "oui"}
_NO = {"no", "n", "nein", "non", ""}


class PlainSession(PlainConversation):
    def output(self) -> list[str]:
        """All that has been said since the last call."""
        self._catch_up()
        said, self._said = self._said, []
        return said

    def begin(self) -> None:
        if self.client.info.name:
            self._follow_address()
        else:
            self._ask_name()

    def say_again(self) -> None:
        """For a page that has come back, and has missed what was said meanwhile."""
        self.output()
        self.unconfirmed = None
        if self.question:
            self.ask(self.question)
        elif self.view:
            self.say(*narration.table(self, self.view))
        else:
            self.say(*narration.lobby(self.look.words, self.client.listings()))

    def _ask_name(self) -> None:
        self.ask(Question(self.look.words("What should the others call you?"), self._take_name))

    def _take_name(self, line: str) -> None:
        if commands.works_anywhere(line):
            commands.run(self, line)
            if self.farewell is None:
                self._ask_name()
        else:
            self.client.rename(typed_name(line))
            self._follow_address()

    def _follow_address(self) -> None:
        _ = self.look.words
        self.say(_("Welcome to Mia, {name}. Type help for the commands.", name=self.client.info.name))
        self.say(*self.arrival.notices(_))
        try:
            if self.arrival.table:
                self.go_to(self.arrival.table, code=self.arrival.code, watch=self.arrival.watch, create=True)
                return
        except Refused as refused:
            self.refuse(refused)
        if self.client.handle is None:  # `mia play` begins at a table
            self.say(*narration.lobby(_, self.client.listings()))

    def enter(self, line: str) -> None:
        if self.client.handle:
            self.client.handle.touch()
        self._catch_up()
        question, self.question = self.question, None
        unconfirmed, self.unconfirmed = self.unconfirmed, None
        word = line.strip().lower()
        try:
            if question:
                question.answer(line)
            elif unconfirmed and word in _YES:
                unconfirmed()
            elif unconfirmed and word in _NO:
                self.say(self.look.words("Nothing has changed."))
            elif word and self.farewell is None:
                commands.run(self, line)
        except Refused as refused:
            self.refuse(refused, question)
        self._catch_up()

    def _catch_up(self) -> None:
        _ = self.look.words
        for message in self.client.inbox.drain():
            match message:
                case TableUpdate():
                    before = self.view
                    self.note_view(message.view)
                    if before is None:
                        self._offer_rules(message.view)
                    self.say(*narration.update(self, before, message))
                case Departed(reason="replaced"):
                    self.note_departure(message)
                case Departed():
                    self.unconfirmed = None  # it was about that table
                    self.say(self.note_departure(message))
                    if self.client.handle is None:  # not on the way to another table
                        self.say(*self.way_back().splitlines(), *narration.lobby(_, self.client.listings()))
                case Announcement():
                    self.say(_("From the host: {text}", text=message.text))

    def _offer_rules(self, view: TableView) -> None:
        preferences = self.client.preferences
        if not (self.arrival.code or view.guided or preferences.rules_offered):
            _ = self.look.words
            self.say(f"{guide.for_newcomers(_)} {narration.prompt(_, ['rules'])}")
            self.client.set_preferences(replace(preferences, rules_offered=True))
