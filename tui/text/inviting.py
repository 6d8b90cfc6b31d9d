"""How friends get to a table. No line is shown that would turn them away."""

from typing import NamedTuple

from engine.refusal import Refused
from engine.table.views import TableView
from tui.arrival import Arrival, Invitation, PublicAddress
from tui.text.language import Words


class Ways(NamedTuple):
    command: str | None = None
    link: str | None = None
    notes: tuple[str, ...] = ()


def at_a_glance(_: Words, arrival: Arrival, view: TableView, how_to_invite: str) -> Ways:
    """For what is shown unasked, so it makes no invitation. `how_to_invite` names the key or command."""
    address, inviter = arrival.address, arrival.inviter
    if address is None or view.shared:
        return Ways()
    if inviter and inviter.needed:
        return Ways(notes=(how_to_invite if inviter.offered else _ask_the_host(_),))
    return Ways(address.command(f"+{view.name}"), address.link(view.name))


def invite(_: Words, arrival: Arrival, view: TableView) -> Ways:
    """Makes an invitation if friends need one. Raises Refused."""
    address, inviter = arrival.address, arrival.inviter
    if view.shared:
        return Ways(notes=(_("Nobody else can join this game."),))
    if address and inviter and inviter.offered:
        try:
            return _with_invitation(_, address, view, inviter.invite(view.name))
        except Refused:
            if inviter.needed:  # otherwise the server's password is still a way in
                raise
    if inviter and inviter.needed:
        others = _("Those who have played here before can join {table} from the lobby.", table=view.name)
        return Ways(notes=(_ask_the_host(_), others))
    return at_a_glance(_, arrival, view, "")


def _with_invitation(_: Words, address: PublicAddress, view: TableView, made: Invitation) -> Ways:
    notes = [
        _.plural(
            "This lets in {n} new friend, until {date}.",
            "This lets in {n} new friends, until {date}.",
            made.people,
            date=_.date(made.expires_at),
        )
    ]
    if view.locked:
        notes.append(_("Tell them the table's password too."))
    link = address.link(view.name, invitation=made.token)
    return Ways(address.command(f"+{view.name}+{made.token}"), link, tuple(notes))


def on_screen(_: Words, arrival: Arrival, view: TableView) -> Ways:
    how = _("To bring a friend, choose invite.") if arrival.touch else _("To bring a friend, press +.")
    return at_a_glance(_, arrival, view, how)


def _ask_the_host(_: Words) -> str:
    return _("New friends need an invitation from the host.")
