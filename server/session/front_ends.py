"""The three ways to play."""

from typing import Literal

from engine.lobby.client import Client
from server.api import ApiFrontEnd
from server.link import FrontEnd, Link
from server.settings import Settings
from server.terminal.plain import PlainFrontEnd
from server.terminal.screen import ScreenFrontEnd
from tui.arrival import Arrival

Mode = Literal["screen", "plain", "api"]


def create(mode: Mode, client: Client, link: Link, arrival: Arrival, settings: Settings) -> FrontEnd:
    if mode == "api":
        return ApiFrontEnd(
            client, link, line_bytes=settings.api_line_bytes, terminal=arrival.term is not None
        )
    return (ScreenFrontEnd if mode == "screen" else PlainFrontEnd)(client, link, arrival)
