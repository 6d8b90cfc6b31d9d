"""What stands before the @, and the commands after it."""

import unicodedata

import pytest
from asyncssh import PTY_ECHO
from hypothesis import given
from hypothesis import strategies as st

from engine.refusal import Code, Refused
from engine.text import player_name, printable
from server.peer import peer_at
from server.ssh.login_name import LoginName
from tests.support.servers import new_key
from tui.arrival import PublicAddress


@pytest.mark.parametrize(
    ("login", "name", "table", "code"),
    [
        ("ana", "ana", None, None),
        ("ana+", "ana", None, None),
        ("ana+Küche", "ana", "Küche", None),
        ("+kitchen", "", "kitchen", None),
        ("", "", None, None),
        ("Ana Maria!+kitchen+ABCDE-12345", "Ana_Maria", "kitchen", "ABCDE-12345"),
    ],
)
async def test_the_login_says_who_and_where(server, recorded, login, name, table, code):
    _, front_end = await recorded(server, login)
    assert (front_end.client.info.name, front_end.arrival.table, front_end.arrival.code) == (
        name,
        table,
        code,
    )


@given(
    st.lists(st.text(st.characters(), max_size=30) | st.sampled_from(["ana", "kitchen", ""])).map("+".join)
)
def test_any_login_gives_valid_names_or_a_refusal(text):
    login = LoginName.parse(text)
    assert login.name == "" or player_name(login.name) == login.name
    assert login.code is None or (len(login.code) <= 32 and printable(login.code) == login.code)
    try:
        table = login.checked_table() or ""
    except Refused as refused:
        assert refused.code == Code.BAD_NAME
    else:
        assert len(table) <= 24
        assert all(unicodedata.category(char)[0] in "LMN" or char in "-_." for char in table)


@pytest.mark.parametrize(
    ("login", "reason"), [("ana+a;rm", "1 to 24 letters"), ("ana++CODE", "needs its table")]
)
async def test_a_bad_table_is_refused_with_the_reason(server, login, reason):
    terminal = await server.terminal(login)
    assert await terminal.exit_status() == 1
    assert reason in terminal.text
    assert not server.host.lobby.tables


async def test_the_invitation_uses_the_keys_last_name(server, recorded):
    key = new_key()
    await server.api("ana", key=key)
    _, front_end = await recorded(server, "+kitchen", key=key)
    assert front_end.client.info.name == "ana"


async def test_the_api_takes_only_the_name_from_the_login(server):
    named, nameless = await server.api("ana+no;table"), await server.api("+kitchen")
    assert [client.messages[0]["name"] for client in (named, nameless)] == ["ana", "guest"]
    assert not server.host.lobby.tables


@pytest.mark.parametrize(
    ("term", "command", "mode"),
    [("xterm", None, "screen"), (None, None, "plain"), ("dumb", None, "plain"), ("xterm", "plain", "plain")],
)
async def test_the_terminal_and_the_command_choose_the_mode(server, recorded, term, command, mode):
    _, front_end = await recorded(server, "ana", term=term, command=command)
    assert (front_end.mode, front_end.arrival.term) == (mode, term)
    assert [each.mode for each in server.host.connections] == [mode]


async def test_invitations_use_the_public_address_or_else_the_one_that_worked(
    start_server, recorded, tmp_path
):
    server = await start_server()
    assert (await recorded(server, "ana"))[1].arrival.address == PublicAddress("127.0.0.1", server.port)
    server = await start_server(home=tmp_path, public_address="dice.example:22")
    assert (await recorded(server, "ana"))[1].arrival.address == PublicAddress("dice.example", 22)


async def test_tables_prints_listed_tables_and_my_own_only(server):
    key = new_key()
    await (await server.api("ana", key=key)).ask("join", table="mine")
    await (await server.api("ben")).ask("join", table="hidden")
    await (await server.api("cem")).ask("join", table="pub", settings={"listed": True, "password": "x"})
    assert (await server.run("ana", "tables", key=key)).stdout.split() == [
        *("mine", "mia", "1/12", "waiting,", "your", "seat"),
        *("pub", "mia", "1/12", "waiting,", "password"),
    ]


async def test_rules_prints_the_chosen_preset(server):
    mia, maya, wrong = [await server.run("ana", f"rules {preset}") for preset in ("", "Maya", "chess")]
    assert (mia.exit_status, maya.exit_status, wrong.exit_status) == (0, 0, 1)
    assert "sip" in maya.stdout and "sip" not in mia.stdout
    assert "mia, maya, maexchen, meyer" in wrong.stderr


async def test_any_other_command_prints_help_and_fails(server):
    asked, other = await server.run("ana", "help"), await server.run("root", "cat /etc/passwd")
    assert (asked.exit_status, other.exit_status) == (0, 2)
    assert f"ssh -p {server.port} NAME+TABLE@127.0.0.1" in asked.stdout
    assert other.stdout == "" and other.stderr.endswith(asked.stdout)


def test_ipv6_is_counted_by_its_64_bit_prefix_and_mapped_ipv4_as_ipv4():
    origins = [peer_at(ip, []).origin for ip in ("2001:db8::1", "2001:db8::f:2%eth0", "2001:db8:0:1::1")]
    assert origins == ["2001:db8::/64", "2001:db8::/64", "2001:db8:0:1::/64"]
    assert peer_at("::ffff:192.0.2.7", []) == peer_at("192.0.2.7", [])


@pytest.mark.parametrize(("modes", "echo"), [({}, True), ({PTY_ECHO: 1}, True), ({PTY_ECHO: 0}, False)])
async def test_the_front_end_learns_whether_the_terminal_echoes(server, recorded, modes, echo):
    await (await server.connect("ana")).create_process("plain", term_type="xterm", term_modes=modes)
    (session,) = server.host.connections
    assert session._front_end.arrival.echo == echo


def test_a_link_keeps_the_tables_name_in_its_path_and_the_invitation_out_of_it():
    address = PublicAddress("dice.example", 22, "https://dice.example")
    assert address.link("Küche", invitation="ABC") == "https://dice.example/t/K%C3%BCche#invite=ABC"
    assert address.link() == "https://dice.example/"
    assert PublicAddress("dice.example", 22).link("kitchen") is None
