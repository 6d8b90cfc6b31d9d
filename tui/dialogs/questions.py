"""The prompts that more than one screen opens."""

from engine.table.settings import PASSWORD_LENGTH
from engine.text import PLAYER_NAME_LENGTH, typed_name
from tui.conversation import Conversation
from tui.dialogs.prompt import Prompt


def name_prompt(conversation: Conversation) -> Prompt:
    _, client = conversation.look.words, conversation.client

    async def accept(text: str) -> None:
        client.rename(typed_name(text))

    question = _("What should the others call you?")
    if not client.info.name and conversation.arrival.table:
        question = _("You are on your way to {table}.", table=conversation.arrival.table) + " " + question
    return Prompt(
        conversation, _("Your name"), question, accept, limit=PLAYER_NAME_LENGTH, text=client.info.name
    )


def password_prompt(conversation: Conversation, table: str, *, watch: bool = False) -> Prompt:
    _, client = conversation.look.words, conversation.client

    async def accept(text: str) -> None:
        password = await client.try_password(table, text)
        if watch:
            client.watch(table, password=password)
        else:
            client.join(table, password=password, create=False)

    question = _("Type the password for {table}.", table=table)
    return Prompt(conversation, _("Password"), question, accept, limit=PASSWORD_LENGTH, secret=True)
