"""A game, round by round."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType

from engine.game.story import RoundStory
from engine.table.views import Recap
from tui.controls.footer import FooterHint
from tui.controls.text_view import BLANK, TextBlock
from tui.conversation import Conversation
from tui.dialogs.base import TextDialog
from tui.text import records

# Most games fit on one page. Wording and wrapping the longest at once would hold up every table.
TURNS_ON_A_PAGE = 250
TURNS_IN_A_PARAGRAPH = 25  # only equal claims make a round longer


def _pages(rounds: Sequence[RoundStory]) -> list[list[RoundStory]]:
    pages: list[list[RoundStory]] = [[]]
    turns = 0
    for story in rounds:
        for start in range(0, len(story.turns), TURNS_IN_A_PARAGRAPH):
            if turns >= TURNS_ON_A_PAGE:
                pages.append([])
                turns = 0
            end = start + TURNS_IN_A_PARAGRAPH
            outcome = story.outcome if end >= len(story.turns) else None
            pages[-1].append(RoundStory(story.number, story.turns[start:end], outcome))
            turns += len(pages[-1][-1].turns)
    return pages


class RecapDialog(TextDialog[None]):
    WIDTH = 64
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,v", "close"),
        Binding("c", "review"),
        Binding("left", "turn_page(-1)"),
        Binding("right", "turn_page(1)"),
    ]

    def __init__(
        self, conversation: Conversation, recap: Recap, review: Callable[[], None] | None = None
    ) -> None:
        super().__init__(conversation)
        self._review = review
        self._recap, self._pages, self._page = recap, _pages(recap.rounds), 0
        if self.FOLLOWS_END:
            self._page = len(self._pages) - 1
        self._story = self._tell_page()

    def _tell_page(self) -> list[TextBlock]:
        part = replace(self._recap, rounds=tuple(self._pages[self._page]))
        *lines, result = records.recap_lines(self._, part, hide_dice=self.conversation.hidden)
        if self._page == len(self._pages) - 1:
            lines.append(result)
        story: list[TextBlock] = []
        for text, is_heading in lines:
            story += [BLANK, TextBlock(text, "gold")] if is_heading else [TextBlock(f"  {text}")]
        return story[1:]  # without the blank line before the first heading

    def action_turn_page(self, step: int) -> None:
        if 0 <= self._page + step < len(self._pages):
            self._page += step
            self._story = self._tell_page()
            self._text.scroll_home(animate=False)
            self.update_content()

    def action_review(self) -> None:
        if self._review:
            self._review()

    def heading(self) -> str:
        return self._("Recap")

    def paragraphs(self) -> Sequence[TextBlock]:
        return self._story

    def hints(self) -> Sequence[FooterHint]:
        review = [FooterHint("c", "c", self._("review"))] if self._review else []
        if len(self._pages) == 1:
            return [*review, *super().hints()]
        page = self._("page {page} of {pages}", page=self._page + 1, pages=len(self._pages))
        return [FooterHint("left", "←", ""), FooterHint("right", "→", page), *review, *super().hints()]


class StoryDialog(RecapDialog):
    """A running game, opened at its latest round."""

    FOLLOWS_END = True

    def heading(self) -> str:
        return self._("The story so far")
