import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from server.admin.restore_plan import HomeSetup
from tests.support.servers import new_key

NOBODY = 65534


def files_in(home):
    return {str(path.relative_to(home)): path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.fixture
async def backup(start_server, home, admin, tmp_path):
    """Of a server that has since stopped."""
    await (await start_server()).close()
    (home / "mia.toml").write_text('password_file = "secret"\n')
    (home / "secret").write_text("sesame\n")
    (home / "keys" / "authorized_keys").write_bytes(new_key().export_public_key())
    return Path(await admin.json("backup", tmp_path))


async def test_one_backup_of_a_running_game_restores_everything_on_a_new_machine(
    start_server, server, admin, tmp_path
):
    key = new_key()
    ana = await server.api("ana", key=key)
    await ana.ask("join", table="kitchen", settings={"first": "ana"})
    await ana.ask("add_bot")
    await ana.ask("start")
    before = await ana.move("roll")
    made = await admin.json("backup", tmp_path)
    admin.home = tmp_path / "new" / "home"
    await admin("restore", made)
    restored = await start_server(home=admin.home)
    assert restored.fingerprint == server.fingerprint
    assert (await (await restored.api("ana", key=key)).ask("join", table="kitchen"))["dice"] == before["dice"]


async def test_keys_settings_and_the_password_come_back_private_and_leave_the_database(
    backup, home, admin, tmp_path
):
    admin.home = tmp_path / "new"
    await admin("restore", backup)
    old, new = files_in(home), files_in(admin.home)
    for name in "mia.toml", "secret", "keys/authorized_keys", "keys/ssh_host_ed25519_key":
        assert new[name] == old[name]
        assert old[name] not in new["mia.db"]
    assert not [path for path in (backup, *admin.home.rglob("*")) if path.stat().st_mode & 0o077]


async def test_a_restore_replaces_nothing_unasked_and_deletes_nothing(backup, home, admin):
    (home / "mia.toml").write_text("port = 22\n")
    (home / "mia.db-wal").write_bytes(b"would be applied to the restored file")
    before = files_in(home)
    assert "--replace" in await admin.refused("restore", backup)
    assert files_in(home).keys() == before.keys()
    await admin("restore", backup, "--replace", "--widen")
    (aside,) = home.glob("replaced-*")
    kept = {name: data for name, data in before.items() if name not in ("mia.lock", "mia.db-shm")}
    assert kept.items() <= files_in(aside).items()
    assert "secret" in (home / "mia.toml").read_text()
    assert not (home / "mia.db-wal").exists()


async def test_a_restore_needs_the_server_stopped(server, admin):
    made = await admin.json("backup")
    assert "Stop it first" in await admin.refused("restore", made, "--replace")
    assert "in use" in await admin.refused("restore", server.home / "mia.db", "--replace")


async def test_a_backup_from_the_first_release_is_restored_beside_the_keys(backup, home, admin, start_server):
    backup.unlink()
    with closing(sqlite3.connect(backup)) as connection:
        connection.executescript((Path(__file__).parents[2] / "fixtures" / "format-1.sql").read_text())
    keys = files_in(home / "keys")
    await admin("restore", backup, "--replace")
    assert files_in(home / "keys") == keys
    await start_server()
    assert len(await admin.json("bans")) == 2


async def test_a_backup_that_was_copied_into_place_by_hand_can_be_backed_up(backup, home, admin, tmp_path):
    for path in home.glob("mia.db*"):
        path.unlink()
    shutil.copy(backup, home / "mia.db")
    (home / "mia.toml").write_text("not = valid = toml")
    again = await admin.json("backup")
    admin.home = tmp_path / "new"
    await admin("restore", again)
    assert (admin.home / "mia.toml").read_text() == "not = valid = toml"


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda data: b"", "not a backup"),
        (lambda data: b"dear diary\n" * 500, "not a database"),
        (lambda data: data[: len(data) // 2], "malformed"),
        (lambda data: data[:60] + b"\0\0\1\0" + data[64:], "newer Mia"),
        ("UPDATE home_files SET name = '../outside' WHERE name = 'secret'", "no place in a home"),
    ],
)
async def test_a_bad_backup_changes_nothing(backup, home, admin, spoil, said):
    if callable(spoil):
        backup.write_bytes(spoil(backup.read_bytes()))
    else:
        with closing(sqlite3.connect(backup, isolation_level=None)) as connection:
            connection.execute(spoil)
    before = files_in(home)
    assert said in await admin.refused("restore", backup, "--replace")
    assert files_in(home) == before


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
async def test_root_leaves_only_the_owners_files_and_reads_no_more_than_the_owner(backup, admin, tmp_path):
    (tmp_path / "ana.pub").write_bytes(new_key().export_public_key())
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        admin.home = Path(folder)
        os.chown(folder, NOBODY, NOBODY)
        await admin("restore", backup)
        await admin("allow", tmp_path / "ana.pub")
        await admin("backup")
        await admin("backup", tmp_path)
        assert {path.stat().st_uid for path in admin.home.rglob("*")} == {NOBODY}
        (admin.home / "keys" / "roots").touch(0o600)
        assert "roots: Permission denied" in await admin.refused("backup", tmp_path)
    assert os.geteuid() == 0


@pytest.fixture
def back_up_with(start_server, home, admin, tmp_path):
    """A backup of a home with these files. The home is then left with other ones."""

    def write(files):
        for name in ("mia.toml", "secret", "keys/authorized_keys"):
            (home / name).unlink(missing_ok=True)
        for name, text in files.items():
            (home / name).write_text(text)

    async def make(then, now):
        await (await start_server()).close()
        write(then)
        made = await admin.json("backup", tmp_path)
        write(now)
        return made

    return make


INVITE_ONLY = {"mia.toml": "invite_only = true"}
LIST = {"mia.toml": "", "keys/authorized_keys": new_key().export_public_key().decode()}
PASSWORD = {"mia.toml": 'password_file = "secret"', "secret": "sesame"}


@pytest.mark.parametrize(
    ("then", "now", "let_in"),
    [
        ({"mia.toml": ""}, INVITE_ONLY, "anybody."),
        ({"mia.toml": ""}, {"mia.toml": "broken"}, "anybody."),
        (PASSWORD, INVITE_ONLY, "anybody with the backup's password"),
        (PASSWORD, {**PASSWORD, "secret": "changed"}, "anybody with the backup's password"),
        (LIST, INVITE_ONLY, "1 key that"),
    ],
)
async def test_a_restore_lets_more_people_in_only_if_the_host_says_so(
    back_up_with, home, admin, then, now, let_in
):
    backup = await back_up_with(then, now)
    refusal = await admin.refused("restore", backup, "--replace")
    assert f"would let in {let_in}" in refusal and "sesame" not in refusal
    said = await admin("restore", backup, "--replace", "--keep-settings")
    assert said.startswith("Restored mia.db, keys/ssh_host_ed25519_key in")
    assert {name: (home / name).read_text() for name in now} == now
    assert not (home / "keys/authorized_keys").exists()
    await admin("restore", backup, "--replace", "--widen")
    assert {name: (home / name).read_text() for name in then} == then


async def test_a_restore_names_each_setting_that_changes_and_says_who_may_enter(back_up_with, admin):
    old = 'invite_only = true\npublic_address = "old.example"\nweb_port = 8080'
    backup = await back_up_with({"mia.toml": old}, {"mia.toml": 'public_address = "new.example"'})
    changes = 'public_address from "new.example" to "old.example"; invite_only from false to true; web_port'
    assert f"would change {changes}" in await admin.refused("restore", backup)
    said = await admin("restore", backup, "--replace")
    for words in (changes, "those whom you invite", "NAME@old.example", "http://old.example:8080"):
        assert words in said


async def test_a_restore_does_not_quietly_undo_a_ban_or_a_revocation(server, admin, tmp_path):
    await server.api("rudi" + (await admin.json("invite"))["login"])
    backup = await admin.json("backup", tmp_path)
    await admin("ban", "203.0.113.7")
    await admin("revoke", 1, "--admitted")
    await server.close()
    refusal = await admin.refused("restore", backup, "--replace")
    assert all(each in refusal for each in ("1 ban", "1 revoked invitation", "1 revoked admission"))
    await admin("restore", backup, "--replace", "--widen")


@pytest.mark.parametrize(("then", "now"), [(LIST, INVITE_ONLY), (INVITE_ONLY, PASSWORD)])
async def test_the_home_is_closed_at_every_moment_of_a_restore(
    back_up_with, home, admin, monkeypatch, then, now
):
    backup, was_open = await back_up_with(then, now), []
    for name in ("rename", "replace"):

        def move(source, target, really=getattr(Path, name)):  # noqa: B008
            really(source, target)
            was_open.append(HomeSetup.read(home, {}).is_open)

        monkeypatch.setattr(Path, name, move)
    await admin("restore", backup, "--replace", "--widen")
    assert set(was_open) == {False}
