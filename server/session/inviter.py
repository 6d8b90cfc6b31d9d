"""One player's way to bring friends to a closed server."""

import logging

from engine.refusal import Code, Refused
from server.session.access import Access
from server.storage.invitations import WEEK_DAYS, Invitations
from tui.arrival import Invitation

log = logging.getLogger("mia.session")

UNEXPIRED_KEPT = 100  # of one player, who makes one for each table and connection at most


class PlayerInviter:
    """Implements `tui.arrival.Inviter`. Only a friend who comes counts towards the week's limit."""

    def __init__(
        self, access: Access, invitations: Invitations, device: str | None, admission: int | None
    ) -> None:
        self._access = access
        self._invitations = invitations
        self._device = device
        self._admission = admission
        self._last: tuple[str, str] | None = None  # its table and its token

    @property
    def needed(self) -> bool:
        return not (self._access.is_open() or self._access.has_password)

    @property
    def offered(self) -> bool:
        return (
            not self._access.is_open() and self._access.maker_for(self._device, self._admission) is not None
        )

    def invite(self, table: str) -> Invitation:
        made_by = self._access.maker_for(self._device, self._admission)
        if made_by is None or not (places := self._access.places_left(made_by)):
            raise _no_more()
        if self._last and self._last[0] == table:
            earlier = self._invitations.with_token(self._last[1])
            if earlier and earlier.state(self._invitations.now()) == "open":
                return Invitation(self._last[1], min(places, earlier.uses - earlier.used), earlier.expires_at)
        if self._invitations.unexpired_of(made_by) >= UNEXPIRED_KEPT:
            raise _no_more()
        try:
            made, token = self._invitations.create(table, uses=places, days=WEEK_DAYS, made_by=made_by)
        except ValueError:
            raise _no_more() from None
        log.info("invitation made id=%d uses=%d by=%s", made.id, made.uses, made_by)
        self._last = table, token
        return Invitation(token, places, made.expires_at)


def _no_more() -> Refused:
    return Refused(
        Code.LIMIT_REACHED, "You cannot invite anybody else this week. Ask the host to invite them."
    )
