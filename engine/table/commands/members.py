"""Coming back as a member, and what the founder does with the members."""

from engine.refusal import Code, Refused
from engine.table.changes import arrivals, identity, seats
from engine.table.commands.base import BETWEEN_GAMES, FOUNDER, Command, Need, TableNeed
from engine.table.events import Noted
from engine.table.people import Person
from engine.table.score import Score
from engine.table.state import TableState, Viewer
from engine.text import quoted


class AskOwner(Command[None], frozen=True, tag="ask_owner"):
    """Asks to be let in as the absent member of that name, or else as the one whose name I came with."""

    name: str | None = None
    spends = False
    listed_if = (identity.namesake, lambda table, me: not _objection(table, me, identity.namesake(table, me)))

    def apply(self, table: TableState, viewer: Viewer) -> None:
        absent = identity.could_be(table, viewer)
        wanted = table.people.named(self.name, absent) if self.name else identity.namesake(table, viewer)
        if refused := _objection(table, viewer, wanted):
            raise refused
        assert wanted
        table.around.quotas.spend_chat(viewer.info)
        viewer.person.asks = wanted.id
        table.tell(Noted(viewer.person.id, "asked", wanted.id))


def _objection(table: TableState, viewer: Viewer, wanted: Person | None) -> Refused | None:
    if wanted is None:
        return Refused(Code.NOT_ALLOWED, "No absent player here has your name.")
    if viewer.person.asks == wanted.id:
        return Refused(Code.NOT_ALLOWED, "You have asked already.")
    if not identity.can_bind(table, viewer.person, wanted):
        return Refused(BETWEEN_GAMES.code, BETWEEN_GAMES.text)
    if not identity.answerer(table, viewer):
        return Refused(Code.NOT_ALLOWED, "Nobody who knows you is here to ask yet.")
    return None


def _asked(table: TableState) -> Viewer | None:
    """The first who has a request to answer."""
    viewers = table.viewers if any(each.person.asks for each in table.viewers) else []
    return next((each for each in viewers if identity.askers(table, each)), None)


class AnswerRequest(Command[None], frozen=True, tag="answer"):
    name: str
    yes: bool
    needs = (
        TableNeed(lambda table, _: _asked(table), "Nobody is asking you for a seat."),
        Need(
            identity.askers,
            "Only {name} can answer that request.",
            details=lambda table: {"name": (asked := _asked(table)) and table.people.name(asked.person)},
        ),
    )

    def apply(self, table: TableState, viewer: Viewer) -> None:
        people, asker = table.people, table.viewer_named(self.name, identity.askers(table, viewer))
        if asker is None:
            raise Refused(Code.NO_SUCH_PLAYER, "{name} is not asking you for a seat.", name=quoted(self.name))
        me, wanted = asker.person, people.by_id[asker.person.asks or ""]
        if self.yes:
            for each in people.bound_with(wanted):
                each.codes = ()  # whoever has lost a code may have lost it to somebody
            identity.bind(table, me, wanted, "word")
            table.tell(Noted(viewer.person.id, "let_in", wanted.id))
            arrivals.take_place(table, asker)
        else:
            me.asks, me.turned_down_at = None, table.now
            table.tell(Noted(viewer.person.id, "turned_down", me.id))


_ANYONE_BOUND = TableNeed(
    lambda table, _: any(each.same_as for each in table.people), "Nobody else has come here as you."
)


class ConfirmNewcomer(Command[None], frozen=True, tag="confirm_newcomer"):
    """Says whether those who came as me with another key or browser were me. A no shuts them out again."""

    yes: bool
    in_api = False
    needs = (_ANYONE_BOUND, Need(identity.unconfirmed, _ANYONE_BOUND.text))

    def apply(self, table: TableState, viewer: Viewer) -> None:
        for newcomer in identity.unconfirmed(table, viewer):
            if self.yes:
                newcomer.unconfirmed_since = None
                continue
            if newcomer.proof == "code":
                table.people.by_id[newcomer.same_as or ""].codes = ()
            identity.unbind(table, newcomer)
            newcomer.member, newcomer.turned_down_at = False, table.now
            if table.group.founder == newcomer.id:
                table.group.founder = viewer.person.id


class NewCode(Command[str], frozen=True, tag="new_code"):
    """A code that makes any key or browser this member. The last few stay good."""

    in_api = False
    needs = (
        Need(
            lambda table, viewer: table.in_group(viewer.person),
            "You get a personal link once you have finished a game at a kept table.",
        ),
    )

    def apply(self, table: TableState, viewer: Viewer) -> str:
        seats.give_guest_a_code(viewer)
        return viewer.code or viewer.person.add_code(viewer.info.admission)


def _other_member(table: TableState, viewer: Viewer, name: str) -> Person:
    others = [each for each in table.people.but(viewer.person, table.in_standings) if not each.bot]
    if person := table.people.named(name, others):
        return person
    raise Refused(Code.NO_SUCH_PLAYER, "No other member is called {name}.", name=quoted(name))


class PassTable(Command[None], frozen=True, tag="pass_table"):
    name: str
    needs = FOUNDER

    def target(self, table: TableState, viewer: Viewer) -> Person:
        heir = _other_member(table, viewer, self.name)
        if table.people.is_member(heir):
            return heir
        name = table.people.name(heir)
        raise Refused(Code.NOT_ALLOWED, "{name} has not finished a game here yet.", name=name)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        heir = self.target(table, viewer)
        if table.account_of(heir) != table.account_of(table.founder):
            table.around.quotas.check_keeping(table.account_of(heir), table.opened_from, passing=True)
        table.group.founder, table.founder_returned = heir.id, True
        table.tell(Noted(viewer.person.id, "passed_table", heir.id))


class RemoveMember(Command[None], frozen=True, tag="remove_member"):
    name: str
    needs = (*FOUNDER, BETWEEN_GAMES)

    def target(self, table: TableState, viewer: Viewer) -> Person:
        return _other_member(table, viewer, self.name)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        person = self.target(table, viewer)
        if present := table.viewer_of(person):
            seats.send_away(table, present, "kicked")
        if seat := table.seat_of(person):
            seats.remove(table, seat)
        identity.dismiss(table, person)
        table.tell(Noted(viewer.person.id, "member_removed", person.id))


class ResetStandings(Command[None], frozen=True, tag="reset_standings"):
    needs = (*FOUNDER, BETWEEN_GAMES)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        for person in table.people:
            person.total = Score()
        table.group.drop_evenings()
        table.tell(Noted(viewer.person.id, "standings_reset"))


class DeleteTable(Command[None], frozen=True, tag="delete_table"):
    needs = (*FOUNDER, BETWEEN_GAMES)

    def apply(self, table: TableState, viewer: Viewer) -> None:
        table.closing = True
