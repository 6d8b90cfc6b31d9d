"""Coming back as the same member from another key or browser, in words."""

from urllib.parse import quote

from engine.table.views import SeatRequest
from tui.arrival import Arrival, PublicAddress
from tui.text.language import Words


def personal_link(address: PublicAddress, table: str, name: str, code: str) -> str | None:
    """The code stands after the #, where no proxy, log or link preview sees it."""
    link = address.link(table)
    return link and f"{link}?name={quote(name)}#code={code}"


def typed_code(text: str) -> str:
    """The code in a personal link or an ssh line, if a whole one was pasted."""
    return text.rpartition("code=")[2].partition("@")[0].rpartition("+")[2]


def about_my_link(_: Words) -> str:
    return _("Save this. It makes any browser or SSH key you at this table, so keep it secret.")


def other_ways(_: Words, arrival: Arrival) -> list[str]:
    """For someone who has no code, and nobody there to ask."""
    ways = [
        _("Come with the browser or SSH key that you used before, or with your personal link."),
        _("Any member who is here can let you in. If none can, ask the host for a code."),
    ]
    key = _("With ssh, name the key: {flags}", flags="-o IdentitiesOnly=yes -i FILE")
    return ways if arrival.browser else [*ways, key]


def vouch_question(_: Words, request: SeatRequest) -> str:
    return _(
        "Is {asker} really {name}? They get that seat and its standings.", asker=request.by, name=request.name
    )


def newcomer_question(_: Words) -> str:
    return _("Somebody came here as you, from another browser or key. Was that you?")
