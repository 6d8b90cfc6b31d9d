"""The one HTML page, and its own words. Of a table it knows only the name in its address."""

import html
import json
from importlib.resources import files
from string import Template

from tui.text.language import Words, language_of


def language_for(accept_language: str) -> str:
    """Browsers list their languages in order of preference, as gettext's LANGUAGE does."""
    wishes = [wish.partition(";")[0].strip() for wish in accept_language.split(",")]
    return language_of({"LANGUAGE": ":".join(wishes)})


def script_words(_: Words) -> dict[str, str]:
    return {
        # The controls
        "game": _("The game"),
        "chat": _("Chat"),
        "quiet": _("Nobody has said anything yet."),
        "talk": _("talk"),
        "menu": _("Menu"),
        "close": _("close"),
        "send": _("send"),
        "share": _("share"),
        "copy": _("copy the link"),
        "copied": _("copied"),
        "command": _("Type a command, or help"),
        "plain": _("Text only"),
        "screen": _("Show the table"),
        "picture": _("The game is drawn as a picture. With a screen reader, follow the link Text only."),
        "sound": _("Sound"),
        "notify": _("Notify me"),
        "your_turn": _("Your turn!"),
        # The connection
        "connecting": _("Connecting…"),
        "offline": _("This device is offline."),
        "lost": _("The connection was lost."),
        "down": _("The server does not answer."),
        "blocked": _("The server is there, but something on the way blocks the game's WebSocket."),
        "retrying": _("This page keeps trying by itself."),
        # Questions
        "too_long": _("That was too much input at once. Your seat is kept: connect again."),
        "again": _("Connect again"),
        "here": _("Play here"),
        "enter": _("Come in"),
        "password": _("The server's password"),
        "invited": _("You are invited. What should the others call you?"),
        "name": _("Your name"),
        "personal": _("This link is for one person. Use it in the browser that you want to play in."),
        "link": _(
            "This link makes this browser the same player as the device that showed it. "
            "Go on only if that device is yours."
        ),
        "yes": _("It is mine"),
        "no": _("Do not link"),
        "scrambled": _(
            "This browser scrambles pictures to prevent fingerprinting, so the table would be unreadable. "
            "Allow canvas data for this site in the address bar and reload, or play with text."
        ),
        "reload": _("Reload"),
    }


class Page:
    def __init__(self, static_path: str) -> None:
        self._template = Template((files("server.web") / "page.html").read_text(encoding="utf-8"))
        self._static_path = static_path

    def render(self, language: str, table: str, valid_table: str) -> str:
        """Only a valid name goes into the title, so that a made-up link cannot write its own preview."""
        _ = Words(language)
        values = {
            "title": _("Mia at the table {table}", table=valid_table) if valid_table else "Mia",
            "description": _("Mia is a bluffing game with two dice. Open the link to play."),
            "loading": _("Loading…"),
            "no_files": _("Mia's files did not load. It needs a domain or a port of its own, not a path."),
            "no_script": _("This page needs JavaScript."),
            "words": json.dumps(script_words(_), ensure_ascii=False),
            "language": language,
            "static": self._static_path,
            "table": table,
        }
        return self._template.substitute({name: html.escape(value) for name, value in values.items()})
