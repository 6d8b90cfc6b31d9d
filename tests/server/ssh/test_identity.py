"""A player is a proven key plus a name."""

import asyncssh
import pytest

from engine.table.client_info import ClientInfo
from tests.support.servers import new_key


class Borrowed(asyncssh.SSHKeyPair):
    """Somebody else's public key, with a signature that is not theirs."""

    def __init__(self, key):
        algorithm = key.algorithm
        super().__init__(algorithm, algorithm, [algorithm], [algorithm], key.public_data, None)

    def sign(self, data):
        return new_key().sign(data, self.sig_algorithm)


class OnlyOffered(Borrowed):
    """Is offered and accepted, and then never signed for."""

    @staticmethod
    def install(monkeypatch):
        def move_on(auth, *_):
            auth._conn.try_next_auth()
            return True

        handlers = asyncssh.auth._ClientPublicKeyAuth._packet_handlers
        monkeypatch.setitem(handlers, asyncssh.auth.MSG_USERAUTH_PK_OK, move_on)


@pytest.mark.parametrize("password", [None, "sesame"])
@pytest.mark.parametrize("method", ["keyboard-interactive", "password"])
@pytest.mark.parametrize("impostor", [Borrowed, OnlyOffered])
async def test_a_public_key_alone_never_makes_one_that_player(
    start_server, monkeypatch, impostor, method, password
):
    server, key = await start_server(password=password), new_key()
    ana = await server.api("ana", key=key, password="sesame")
    assert (await ana.ask("join", table="kitchen"))["code"] is None
    if impostor is OnlyOffered:
        OnlyOffered.install(monkeypatch)

    thief = await server.api(
        "ana", key=impostor(key), password="sesame", preferred_auth=["publickey", method]
    )

    state = await thief.ask("join", table="kitchen")
    assert state["you"] == "ana2" and state["code"]


async def test_one_key_with_two_names_is_two_players(server):
    key = new_key()
    await (await server.api("ana", key=key)).ask("join", table="kitchen")
    state = await (await server.api("ben", key=key)).ask("join", table="kitchen")
    assert [(seat["name"], seat["away"]) for seat in state["seats"]] == [("ana", False), ("ben", False)]


@pytest.mark.parametrize("keyed", [True, False])
async def test_a_returning_player_gets_their_seat_and_their_roll(server, keyed):
    key = new_key() if keyed else None
    ana, ben = await server.api("ana", key=key), await server.api("ben")
    code = (await ana.ask("join", table="kitchen", settings={"first": "ana"}))["code"]
    await ben.ask("join", table="kitchen")
    await ana.ask("start")
    server.dice.load("53")
    await ana.move("roll")
    ana.drop()
    await ben.until(lambda state: state["seats"][0]["away"], type="state")

    stranger = await (await server.api("ana", key=new_key())).ask("join", table="kitchen")
    back = await (await server.api("ANA", key=key)).ask("join", table="kitchen", code=code)

    assert (stranger["you"], stranger["dice"]) == (None, None)
    assert (back["you"], back["dice"]) == ("ana", [5, 3])


async def test_connecting_again_takes_over_and_the_old_session_is_told(server):
    key = new_key()
    old, new = await server.api("ana", key=key), await server.api("ana", key=key)
    await old.ask("join", table="kitchen")
    await new.ask("join", table="kitchen")
    assert await old.receive() == {"type": "left", "table": "kitchen", "reason": "replaced"}


async def test_guests_on_one_connection_are_separate_players(server):
    connection = await server.connect("ana")
    for _ in range(2):
        await (await connection.create_process("api")).stdout.readline()
    assert len({each.info.id for each in server.host.connections}) == 2


@pytest.mark.parametrize(("second_login", "is_known"), [("ana", True), ("ben", False), ("ana+pub", False)])
async def test_a_proven_key_is_forgotten_when_the_login_name_changes(start_server, second_login, is_known):
    """On a server with a password, a key is proven first and the login goes on."""
    server, key = await start_server(password="sesame"), new_key()

    class ChangesName(asyncssh.SSHClient):
        def connection_made(self, connection):
            self.connection = connection

        def password_auth_requested(self):
            self.connection._username = second_login
            return "sesame"

    await server.api(
        "ana", key=key, password=None, client_factory=ChangesName, preferred_auth="publickey,password"
    )

    (session,) = server.host.connections
    assert (session.info.name, session.info.key) == (
        second_login[:3],
        key.get_fingerprint() if is_known else None,
    )


def linked_key(server, first_key):
    """A second key for the player who is connected with the first."""
    second = new_key()
    laptop = next(
        each.client for each in server.host.connections if each.info.key == first_key.get_fingerprint()
    )
    newcomer = server.host.lobby.enter(
        ClientInfo(name="", key=second.get_fingerprint(), connection="linking")
    )
    newcomer.link_device(laptop.device_code().code, "desktop")
    newcomer.close()
    return second


async def test_a_linked_key_is_the_same_player_with_the_same_name_seat_and_ban(server):
    first = new_key()
    await (await server.api("ana", key=first)).ask("join", table="kitchen")
    second = linked_key(server, first)

    state = await (await server.api("+", key=second)).ask("join", table="kitchen")

    assert (state["you"], len(state["seats"])) == ("ana", 1)
    server.host.store.bans.add(first.get_fingerprint())
    assert "banned" in (await server.run("ana", "tables", key=second)).stderr


async def test_a_linked_key_shares_an_invitation_but_not_a_place_on_the_list(start_server, home):
    server, invited, listed = await start_server(invite_only=True), new_key(), new_key()
    (home / "keys" / "authorized_keys").write_bytes(listed.export_public_key())
    _, token = server.host.store.invitations.create(None, uses=1, days=1)
    await server.api(f"ana++{token}", key=invited)
    await server.api("ben", key=listed)
    assert await server.api("ana", key=linked_key(server, invited))
    with pytest.raises(asyncssh.PermissionDenied):
        await server.connect("ben", key=linked_key(server, listed))
