"""The names of those who play at one device."""

from engine.table.settings import TableSettings
from engine.text import PLAYER_NAME_LENGTH
from tui.conversation import Conversation
from tui.dialogs.prompt import Prompt


def players_prompt(conversation: Conversation) -> Prompt:
    _, client = conversation.look.words, conversation.client

    async def accept(text: str) -> None:
        client.shared_table(text)

    return Prompt(
        conversation,
        _("One device for everyone"),
        _("Who is playing? Type the names in the order in which you sit, with commas between them."),
        accept,
        limit=TableSettings().seats * (PLAYER_NAME_LENGTH + 2),
        text=f"{client.info.name}, ",
    )
