"""A host's commands, flags, variables and files mean what they meant at each release."""

import asyncio
import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.released.conversation import load_format_1
from tests.released.home import load
from tests.released.releases import FIRST, RELEASES, SECOND
from tests.released.settings import setting_values
from tests.released.visitors import run_mia
from tests.support.servers import MIA, ROOT, new_key
from tests.support.waiting import patiently

import asyncssh  # isort: skip

TOML = (FIRST.recordings / "mia.toml").read_bytes()
EXAMPLE_BOT = shlex.join([sys.executable, str(ROOT / "docs/examples/bot.py")])
EACH_RELEASE = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.commit)


def recorded_settings(release):
    return json.loads((release.recordings / "settings.json").read_text(encoding="utf-8"))


def released_settings(release, home, **flags):
    values = setting_values({"home": home, **flags})
    return {name: values[name] for name in recorded_settings(release)["defaults"]}


@EACH_RELEASE
def test_every_setting_keeps_its_default(release, home):
    assert released_settings(release, home) == recorded_settings(release)["defaults"]


@EACH_RELEASE
def test_every_setting_is_read_from_mia_toml(release, home):
    shutil.copy(release.recordings / "mia.toml", home)
    assert released_settings(release, home) == recorded_settings(release)["mia.toml"]


@EACH_RELEASE
def test_every_setting_is_read_from_its_variable(release, home, monkeypatch):
    recorded = recorded_settings(release)["mia.toml"]
    for name, value in recorded.items():
        if value is not None:
            text = ",".join(value) if isinstance(value, list) else str(value)
            monkeypatch.setenv(f"MIA_{name.upper()}", text)
    assert released_settings(release, home) == recorded


def test_a_password_file_is_found_from_the_home(home):
    (home / "mia.toml").write_text('password_file = "secret.txt"')
    (home / "secret.txt").write_text("three blind dice\n")
    assert released_settings(SECOND, home)["password"] == "three blind dice"


async def test_check_prints_every_setting_but_the_password(home):
    shutil.copy(SECOND.recordings / "mia.toml", home)
    status, printed = await run_mia("check", "--home", home, "--json")
    values, recorded = json.loads(printed), recorded_settings(SECOND)["mia.toml"]
    del recorded["password"]
    assert status == 0
    assert values.items() >= {**recorded, "home": str(home), "host_key": None}.items()
    assert "who_may_enter" in values
    assert "password" not in values

    (home / "mia.toml").write_text("port = -1")
    assert (await run_mia("check", "--home", home))[0] == 1


def test_a_flag_wins_over_a_variable_and_that_over_the_file(home, monkeypatch):
    (home / "mia.toml").write_bytes(TOML)
    for name, value in {"HOME": str(home), "PORT": "2201", "MAX_SESSIONS": "7"}.items():
        monkeypatch.setenv(f"MIA_{name}", value)
    values = released_settings(FIRST, None, port="2202")
    assert (values["port"], values["max_sessions"], values["max_tables"]) == (2202, 7, 50)


async def test_a_released_home_opens_whole_under_every_flag(home, spawn_server):
    host_key, ana, ben = new_key(), new_key(), new_key()
    (home / "keys").mkdir(mode=0o700)
    files = {
        "mia.toml": TOML,
        "keys/ssh_host_ed25519_key": host_key.export_private_key(),
        "keys/authorized_keys": b"# friends\r\n\r\n"
        + ana.export_public_key().strip()
        + b" ana@laptop\r\nno-port-forwarding,no-X11-forwarding "
        + ben.export_public_key(),
    }
    for name, content in files.items():
        (home / name).touch(mode=0o600)
        (home / name).write_bytes(content)
    load_format_1(home)

    # The fixture adds --home, --host, --port and --trusted.
    server = await spawn_server("--public-address", "mia.example:2022", "--max-sessions", "9")

    assert server.fingerprint == host_key.get_fingerprint()
    assert "ssh -p 2022 +porch2@mia.example" in (await server.run("ana+porch2", "plain", key=ana)).stdout
    assert (await server.run("ben", "tables", key=ben)).exit_status == 0
    assert (await server.run("cem", "tables", password="three blind dice")).exit_status == 0
    with pytest.raises((asyncssh.PermissionDenied, asyncssh.ConnectionLost)):
        await server.connect("cem", key=new_key(), password="a guess")
    _status, bans = await run_mia("admin", "--home", home, "--json", "bans")
    assert "203.0.113.0/24" in [ban["target"] for ban in json.loads(bans)]
    assert {name: (home / name).read_bytes() for name in files} == files


async def test_a_home_is_moved_by_backup_and_restore_and_served_under_the_web_flags(
    home, tmp_path, tmp_path_factory, spawn_server
):
    load(home)
    (home / "mia.toml").write_text('motd = "Fridays"')
    ana, new_home = new_key(), tmp_path_factory.mktemp("new")
    ana.write_public_key(tmp_path / "ana.pub")
    status, printed = await run_mia("admin", "allow", tmp_path / "ana.pub", "--home", home, "--json")
    assert (status, [row["key"] for row in json.loads(printed)]) == (0, [ana.get_fingerprint()])
    assert (await run_mia("admin", "backup", tmp_path / "friday.bak", "--home", home))[0] == 0
    restore = ("admin", "restore", tmp_path / "friday.bak", "--home", new_home, "--json")
    assert [(await run_mia(*restore, *flags))[0] for flags in ([], [], ["--replace"])] == [0, 1, 0]

    server = await spawn_server("--web-port", "0", "--public-url", "https://mia.example", home=new_home)

    assert "Fridays" in (await server.run("ana", "plain", key=ana)).stdout
    _status, printed = await run_mia("admin", "invite", "--home", new_home, "--json")
    assert json.loads(printed)["url"].startswith("https://mia.example/#invite=")
    _status, printed = await run_mia("admin", "bans", "--home", new_home, "--json")
    assert "203.0.113.0/24" in [ban["target"] for ban in json.loads(printed)]


@pytest.mark.parametrize(("target", "name"), [("", "mia.db.backup-*"), ("copy.db", "copy.db")])
async def test_a_backup_is_a_database_under_the_printed_path(home, tmp_path, target, name):
    """Hosts' cron lines look for this name, and they restore by copying the file to mia.db."""
    load_format_1(home)
    status, printed = await run_mia("admin", "backup", f"{tmp_path}/{target}", "--home", home, "--json")
    path = Path(json.loads(printed))
    assert (status, path.parent, path.match(name)) == (0, tmp_path, True)
    with closing(sqlite3.connect(path)) as copy:
        assert copy.execute("PRAGMA application_id").fetchone() == (1298751777,)


@pytest.mark.parametrize(
    ("command", "shows"),
    [
        ("rules", "Mia"),
        ("rules maya --language fr", "gorgée"),
        ("rules maexchen --language de", "Mäxchen"),
        ("rules meyer --language en", "Meyer"),
        ("arena --games 2", "hard"),
        ("arena normal easy --preset maya --rule glasses=1 --seats 4 --games 2 --seed 5", "maya"),
        ("arena --all --preset meyer --seats 2 --games 2", "easy"),
        ("arena shark easy --seats 3 --alone --games 2", "shark"),
        (f"arena --bot mine={shlex.quote(EXAMPLE_BOT)} mine easy --move-seconds 30 --games 2", "mine"),
    ],
    ids=lambda text: text[:12],
)
async def test_a_command_takes_its_flags(command, shows):
    status, output = await run_mia(*shlex.split(command))
    assert status == 0
    assert shows in output


@pytest.mark.parametrize(
    ("flags", "shows"),
    [
        ("maya --bots 3 --level hard --name zoe --plain", ["Maya", "zoe", "hard", "Cleo"]),
        ("--learn", ["Mia"]),
    ],
)
async def test_play_takes_its_flags(flags, shows):
    process = await asyncio.create_subprocess_exec(
        *MIA, "play", *flags.split(), cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    output, _errors = await patiently(process.communicate(b"status\nquit\n"))
    assert process.returncode == 0
    assert [text for text in shows if text not in output.decode()] == []
