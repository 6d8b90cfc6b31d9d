"""The commands that read and change rules, table settings and preferences."""

import json
import re

from engine.game.length import LENGTHS, changes_for, length_of
from engine.game.rules import Rules
from engine.options import changed, one_of
from engine.table.commands import SetOptions
from tui.plain.command import wrong_usage
from tui.plain.conversation import PlainConversation
from tui.text import length, rulebook
from tui.text.settings import PREFERENCES, SETTINGS

PLAIN_PREFERENCES = ("language", "symbols", "coach", "confirm_lift")
_WORDS = {"on": True, "yes": True, "off": False, "no": False, "none": None}


def _typed(text: str) -> object:
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else json.loads(text.lower())
    except (ValueError, RecursionError):
        return text.lower()


def _key_and_value(text: str) -> tuple[str, str]:
    key, *value = re.split(r"\s*=\s*|\s+", text, maxsplit=1)
    return key.lower(), "".join(value)


def _option(key: str, value: object, meaning: str) -> str:
    """With the value as it would be typed."""
    word = next((word for word, meant in _WORDS.items() if meant is value), value)
    return f"{key} = {word}: {meaning}"


def set_option(conversation: PlainConversation, text: str) -> None:
    key, value = _key_and_value(text)
    if not value:
        raise wrong_usage("set OPTION=VALUE")
    handle, typed = conversation.handle, _typed(value)
    if key in ("password", "first"):
        typed = None if value.lower() in ("none", "off", "no") else value

    async def set_password() -> None:
        handle.do(SetOptions(settings={key: await conversation.client.new_password(value)}))

    if key == "password" and typed:
        conversation.wait_for(set_password)
    elif key == "length":
        handle.do(SetOptions(changes_for(conversation.table.rules, one_of(LENGTHS, value.lower(), key))))
    elif key in SETTINGS:
        handle.do(SetOptions(settings={key: typed}))
    else:
        handle.do(SetOptions({key: typed}))


def list_options(conversation: PlainConversation, _text: str) -> None:
    _, view = conversation.look.words, conversation.table
    conversation.say(
        _option("length", length_of(view.rules), length.meaning(_, view.rules, *length.company(view)))
    )
    for key in rulebook.RULES:
        conversation.say(_option(key, getattr(view.rules, key), rulebook.rule_meaning(_, view.rules, key)))
    for key, (_label, meaning) in SETTINGS.items():
        value = ("***" if view.locked else None) if key == "password" else getattr(view.settings, key)
        conversation.say(_option(key, value, _(meaning)))


def prefer(conversation: PlainConversation, text: str) -> None:
    client = conversation.client
    key, value = _key_and_value(text)
    if text:
        client.set_preferences(changed(client.preferences, {key: _typed(value)}))
    _ = conversation.look.words
    for each in [key] if key in PREFERENCES else PLAIN_PREFERENCES:
        conversation.say(_option(each, getattr(client.preferences, each), _(PREFERENCES[each][1])))


def read_rules(conversation: PlainConversation, text: str) -> None:
    _ = conversation.look.words
    rules = conversation.view.rules if conversation.view else Rules()
    rules = rules.changed({"preset": text.lower()}) if text else rules
    conversation.say(*rulebook.basics(_, rules), *rulebook.in_force(_, rules))
