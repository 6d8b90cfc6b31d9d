"""The one HTML page, in the browser's language. Of a table it knows only the name in its address."""

import html
import json
from importlib.resources import files
from string import Template

from tui.text.language import Words, language_of


def language_for(accept_language: str) -> str:
    """Browsers list their languages in order of preference, as gettext's LANGUAGE does."""
    wishes = [wish.partition(";")[0].strip() for wish in accept_language.split(",")]
    return language_of({"LANGUAGE": ":".join(wishes)})


def _page_words(_: Words, table: str) -> dict[str, str]:
    return {
        "title": _("Mia at the table {table}", table=table) if table else "Mia",
        "description": _("Mia is a bluffing game with two dice. Open the link to play."),
        "loading": _("Loading…"),
        "no_script": _("This page needs JavaScript."),
        "plain_mode": _("Text only"),
        "tap_to_type": _("Tap to type"),
        "back": _("Back"),
        "game": _("The game"),
        "command": _("Type a command, or help"),
        "send": _("Send"),
        "password": _("The server's password"),
    }


def _script_words(_: Words) -> dict[str, str]:
    return {
        "screen": _("Show the table"),
        "picture": _("The game is drawn as a picture. With a screen reader, follow the link Text only."),
        "sound_on": _("Sound on"),
        "sound_off": _("Sound off"),
        "connecting": _("Connecting…"),
        "offline": _("This device is offline."),
        "lost": _("The connection was lost."),
        "down": _("The server does not answer."),
        "blocked": _("The server is there, but something on the way blocks the game's WebSocket."),
        "too_long": _("That was too much input at once. Your seat is kept: connect again."),
        "retrying": _("This page keeps trying by itself."),
        "enter": _("Come in"),
        "again": _("Connect again"),
        "here": _("Play here"),
        "link": _(
            "This link makes this browser the same player as the device that showed it. "
            "Go on only if that device is yours."
        ),
        "yes": _("It is mine"),
        "no": _("Do not link"),
    }


class Page:
    def __init__(self, static_path: str) -> None:
        self._template = Template((files("server.web") / "page.html").read_text(encoding="utf-8"))
        self._static_path = static_path

    def render(self, language: str, table: str, valid_table: str) -> str:
        """Only a valid name goes into the title, so that a made-up link cannot write its own preview."""
        words = Words(language)
        values = {
            **_page_words(words, valid_table),
            "script_words": json.dumps(_script_words(words), ensure_ascii=False),
            "language": language,
            "static": self._static_path,
            "table": table,
        }
        return self._template.substitute({name: html.escape(value) for name, value in values.items()})
