"""`mia check`."""

import json

import pytest

from server.cli import main
from server.ssh.host_key import FILE_NAME


def files_in(home):
    return {path: path.stat().st_mtime_ns for path in home.rglob("*")}


def test_a_home_that_does_not_exist_yet_is_fine_and_is_not_made(home, capsys):
    assert main(["check", "--home", str(home / "new")]) == 0
    said = capsys.readouterr().out
    assert "There is no" in said and "Who may enter: anybody" in said and not files_in(home)


async def test_it_runs_beside_a_server_and_prints_no_password(server, home, capsys):
    (home / "mia.toml").write_text(f'host = "127.0.0.1"\nport = {server.port}\npassword = "sesame"')
    before = files_in(home)
    assert main(["check", "--home", str(home), "--json"]) == 0
    printed = capsys.readouterr().out
    values = json.loads(printed)
    assert (values["port"], values["web_port"], values["host_key"]) == (server.port, None, server.fingerprint)
    assert "sesame" not in printed and files_in(home) == before


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("mia.toml", 'password = "a"\npassword = "b"\n', "has a setting twice"),
        ("mia.toml", 'password_file = "gone"', "no such file"),
        ("mia.toml", 'host = "192.0.2.1"', "an address of this machine"),
        ("mia.toml", "web_port = 2222", "Give each its own"),
        (f"keys/{FILE_NAME}", "damaged", "not a private key"),
        ("keys", "a file", "is not a folder"),
    ],
)
def test_what_would_stop_a_server_is_one_line(home, capsys, name, content, complaint):
    (home / name).parent.mkdir(exist_ok=True)
    (home / name).write_text(content)
    assert main(["check", "--home", str(home)]) == 1
    assert complaint in capsys.readouterr().err.splitlines()[-1]


def test_a_bad_line_in_the_list_is_a_warning(home, caplog):
    (home / "keys").mkdir()
    (home / "keys" / "authorized_keys").write_text("\nnot a key\n")
    assert main(["check", "--home", str(home)]) == 0
    assert "line 2 lets nobody in" in caplog.text
