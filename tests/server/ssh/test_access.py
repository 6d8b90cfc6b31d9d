"""Who may enter."""

import asyncio

import asyncssh
import pytest

from tests.support.clock import FakeClock
from tests.support.servers import new_key
from tests.support.waiting import eventually


def line(key, comment="ana@laptop"):
    return f"{key.export_public_key().decode().strip()} {comment}\n"


@pytest.fixture
def listing(home):
    (home / "keys").mkdir()
    return home / "keys" / "authorized_keys"


async def enters(server, **options):
    try:
        await server.api("ana", **options)
    except (asyncssh.PermissionDenied, asyncssh.DisconnectError):
        return False
    return True


@pytest.mark.parametrize(
    ("listed", "password", "expected"),
    [
        (False, None, {"friend", "stranger", "guest", "password", "wrong"}),
        (True, None, {"friend"}),
        (False, "sesame", {"password"}),
        (True, "sesame", {"friend", "password"}),
    ],
)
async def test_each_mode_lets_in_exactly_whom_it_should(start_server, listing, listed, password, expected):
    friend = new_key()
    if listed:
        listing.write_text(line(friend))
    server = await start_server(password=password)
    clients = {
        "friend": {"key": friend},
        "stranger": {"key": new_key()},
        "guest": {},
        "password": {"password": "sesame"},
        "wrong": {"password": "Sesame"},
    }
    for methods in ("publickey,keyboard-interactive", "publickey,password"):
        entered = {
            name for name, how in clients.items() if await enters(server, preferred_auth=methods, **how)
        }
        assert entered == expected


@pytest.mark.parametrize("password", [None, "sesame"])
async def test_a_client_with_several_keys_gets_in_by_the_listed_one(start_server, listing, password):
    keys = [new_key() for _ in range(4)]
    listing.write_text(line(keys[2]))
    server = await start_server(password=password)
    terminal = await server.program("openssh", "ana", command=["api"], keys=keys)
    await terminal.until('"hello"')
    assert [each.info.key for each in server.host.connections] == [keys[2].get_fingerprint()]


@pytest.mark.parametrize(
    ("program", "keyed"), [("openssh", True), ("openssh", False), ("plink", False), ("dbclient", True)]
)
async def test_a_refused_friend_is_told_what_to_send(start_server, listing, program, keyed):
    listing.write_text(line(new_key()))
    server = await start_server()
    terminal = await server.program(program, "ana", key=new_key() if keyed else None)
    await terminal.exit_status()
    assert terminal.text.count("send the host your public key") == 1


async def test_changes_apply_without_a_restart_but_a_lost_list_opens_nothing(start_server, listing):
    server, ana, ben = await start_server(), new_key(), new_key()

    async def who_enters():
        return [await enters(server, key=key) for key in (ana, ben, None)]

    assert await who_enters() == [True, True, True]
    listing.write_text(line(ana))
    assert await who_enters() == [True, False, False]
    listing.write_text(line(ben, "ben@his-phone"))
    assert await who_enters() == [False, True, False]
    listing.unlink()
    assert await who_enters() == [False, False, False]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.touch(),
        lambda path: path.write_text("# nobody yet\n"),
        lambda path: path.write_bytes(bytes(range(256))),
        lambda path: path.mkdir(),
        lambda path: path.symlink_to("missing"),
    ],
    ids=["empty", "comments", "binary", "folder", "dangling link"],
)
async def test_an_empty_or_unreadable_list_lets_nobody_in(start_server, listing, caplog, spoil):
    spoil(listing)
    server = await start_server()
    assert not await enters(server, key=new_key())
    assert any(record.levelname == "WARNING" and str(listing) in record.message for record in caplog.records)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_the_list_is_read_as_people_save_it(start_server, listing, encoding):
    keys = [new_key(), asyncssh.generate_private_key("ecdsa-sha2-nistp256")]
    text = f"{line(keys[0], 'Zoë')}\n# Ben\n   \nnot a key\n\t{line(keys[1], '').replace(' ', chr(9))}"
    listing.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    server = await start_server()
    assert [await enters(server, key=key) for key in [*keys, new_key()]] == [True, True, False]


@pytest.mark.parametrize(
    ("options", "unenforced"),
    [
        ("no-port-forwarding,no-X11-forwarding", None),
        ('from="10.0.0.0/8"', "from"),
        ('no-agent-forwarding,command="echo a, \\"b\\" ssh-ed25519 AAAA"', "command"),
        ('expiry-time="20200101"', "expiry-time"),
        ("restrict", "restrict"),
        ("cert-authority", "cert-authority"),
    ],
)
async def test_an_option_that_is_not_enforced_shuts_its_key_out(
    start_server, listing, caplog, options, unenforced
):
    key = new_key()
    listing.write_text(f"# friends\n{options} {line(key)}")
    server = await start_server()
    assert await enters(server, key=key) == (unenforced is None)
    assert (f"line 2 lets nobody in: Mia does not enforce the option '{unenforced}'" in caplog.text) == bool(
        unenforced
    )


async def test_two_keys_that_ran_together_on_one_line_are_reported(start_server, listing, caplog):
    listing.write_text(line(new_key()) + line(new_key()).strip() + line(new_key()))
    await start_server()
    assert caplog.text.count("several keys") == caplog.text.count("line 2 has several keys") == 1


@pytest.mark.parametrize(
    "name", ["authorized_keys", "keys/authorised_keys", "keys/authorized_keys.txt", "keys/ana.pub"]
)
async def test_a_list_under_the_wrong_name_is_reported(start_server, home, listing, caplog, name):
    for path in (name, "keys/ssh_host_ed25519_key.pub"):
        (home / path).write_text(line(new_key()))
    await start_server()
    assert caplog.text.count("is ignored") == 1
    assert f"{home / name} is ignored: friends' keys belong in {listing}" in caplog.text


async def test_password_guesses_wait_their_turn_and_a_right_one_is_not_refused(start_server):
    clock = FakeClock()
    server = await start_server(password="sesame", trusted=[], guesses_per_minute=3, clock=clock)
    for _ in range(3):
        assert not await enters(server, password="guess", preferred_auth="password")
    neighbour = asyncio.create_task(enters(server, password="sesame"))
    await eventually(lambda: server.host.context.access._guesses.queues)
    assert await enters(server, password="sesame", local_addr=("127.0.0.2", 0))
    assert not neighbour.done()
    clock.advance(20)
    assert await neighbour


async def test_login_attempts_are_counted(start_server, listing):
    key = new_key()
    listing.write_text(line(key))
    server = await start_server(login_attempts=5)
    assert await enters(server, client_keys=[new_key(), key])
    with pytest.raises(asyncssh.DisconnectError, match="Too many login attempts"):
        await server.connect("ana", client_keys=[*(new_key() for _ in range(5)), key])


async def test_a_banned_key_is_refused_even_on_a_connection_that_it_already_has(server):
    key = new_key()
    connection = await server.connect("ana", key=key)
    server.host.store.bans.add(key.get_fingerprint())
    for command in ("api", "tables"):
        done = await connection.run(command)
        assert done.exit_status == 1 and "banned" in done.stderr
    assert await enters(server, key=new_key())


async def test_a_key_as_putty_exports_it_gets_one_warning_with_the_cure(start_server, listing, caplog):
    before, after = new_key(), new_key()
    listing.write_text(line(before) + new_key().export_public_key("rfc4716").decode() + line(after))
    server = await start_server()
    assert caplog.text.count("lets nobody in") == 1
    assert "line 2 lets nobody in: this is PuTTY's format; add that key with `mia admin allow" in caplog.text
    assert [await enters(server, key=key) for key in (before, after)] == [True, True]


async def test_an_agent_with_13_keys_gets_in_by_the_last(start_server, listing):
    keys = [new_key() for _ in range(13)]
    listing.write_text(line(keys[-1]))
    assert await enters(await start_server(), client_keys=keys)


async def test_a_key_taken_off_the_list_opens_no_more_sessions_on_its_connection(start_server, listing):
    key = new_key()
    listing.write_text(line(key))
    connection = await (await start_server()).connect("ana", key=key)
    listing.write_text("# nobody\n")
    done = await connection.run("tables")
    assert done.exit_status == 1 and "invited friends" in done.stderr
