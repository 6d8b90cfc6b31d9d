"""The parts of deploy/install that change nothing outside a folder. tests/vps runs the whole of it."""

import subprocess
import tomllib
from pathlib import Path

import pytest

from deploy.installer.configure import Answers, configure, unanswered
from server.home import HostError
from server.settings_sources import load_settings

PARTS = Path(__file__).parents[1] / "deploy/installer"


def run_part(part, script, *words, folder):
    start = f"""set -euo pipefail
        say() {{ echo "$*"; }}; fail() {{ echo "$*" >&2; exit 1; }}
        HOME_FOLDER=$PWD/home UNIT_FOLDER=$PWD
        put_caddy_back() {{ :; }}; say_who_may_enter() {{ :; }}
        source {PARTS / part}
    """
    command = ["bash", "-c", start + script, "install", *words]
    return subprocess.run(command, cwd=folder, input="", capture_output=True, text=True, check=False)


def answers(flags, folder):
    script = (
        'read_flags "$@"; ask_first_questions; ask_password; echo "$address|$access|$web|$domain|$password"'
    )
    return run_part("questions.sh", script, *flags.split(), folder=folder)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--address dice.example", "dice.example|invite|||"),
        ("--address=[2001:db8::1]:22 --access open --web http", "[2001:db8::1]:22|open|http||"),
        ("--web=dice.example --address 203.0.113.7", "203.0.113.7|invite|dice.example|dice.example|"),
        ("--address a --password-file notepad.txt", "a|password|||three blind dice"),
    ],
)
def test_flags_answer_the_questions(flags, expected, tmp_path):
    (tmp_path / "notepad.txt").write_bytes("three blind dice\r\n".encode("utf-8-sig"))
    assert answers(flags, tmp_path).stdout == expected + "\n"


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("", "--address"),
        ("--address --web no", "--address needs a value"),
        ("--address https://dice.example", "a name or an IP address"),
        ("--address a --access friends", "invite, password, open"),
        ("--address a --access password", "--password-file"),
        ("--address a --password-file missing", "cannot read missing"),
        ("--address a --password-file /dev/null", "is empty"),
        ("--address a --web 203.0.113.7", "give a domain"),
        ("--address a --web yes", "give a domain"),
        ("--uninstall --web no", "no other flag"),
        ("--address a --port 65536", "from 1 to 65535"),
        ("--address a --web no --web-port 81", "does not go with"),
        ("--adress a", "no flag --adress"),
    ],
)
def test_a_wrong_flag_is_named(flags, named, tmp_path):
    result = answers(flags, tmp_path)
    assert result.returncode == 1
    assert named in result.stderr


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("port = 2223", "address access web"),
        ("# invite_only = true\nweb_port = 81", "address access"),
        ('invite_only = false\npublic_address = "a"', "web"),
    ],
)
def test_only_a_setting_answers_a_question(home, text, left):
    (home / "mia.toml").write_text(text)
    assert unanswered(home) == left.split()


@pytest.mark.parametrize(
    ("address", "proxies"), [("dice.example", None), ("dice.example:2200", ["127.0.0.1"])]
)
def test_an_upgrade_closes_plain_http_beside_caddy_and_spares_haproxy(home, address, proxies):
    (home / "mia.toml").write_text(f'public_address = "{address}"\nweb_port = 8080\nproxies = ["127.0.0.1"]')
    settings = settings_after(home, behind_caddy="yes")
    assert (settings["web_host"], settings.get("proxies")) == ("127.0.0.1", proxies)


@pytest.mark.parametrize("ending", ["false", "kill -HUP $$", "kill -INT $$"])
def test_whatever_ends_the_installer_early_puts_the_files_back(ending, tmp_path):
    (tmp_path / "file").write_text("old")
    (tmp_path / "link").symlink_to("old")
    script = (
        "roll_back_on_failure; remember $PWD/{file,link,added}; echo new | tee file added; ln -sfn new link;"
    )
    assert run_part("rollback.sh", script + ending, folder=tmp_path).returncode == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "link"]
    assert (tmp_path / "file").read_text() == "old"
    assert (tmp_path / "link").readlink() == Path("old")


def settings_after(home, **answers):
    configure(home, Answers(**answers), b"")
    return tomllib.loads((home / "mia.toml").read_text())


def test_the_server_reads_what_the_installer_writes(home):
    configure(home, Answers("dice.example", "password", "dice.example"), 'drei "Würfel"'.encode())
    settings = load_settings({"home": home})
    assert (settings.public_address, settings.public_url) == ("dice.example", "https://dice.example")
    assert [str(network) for network in settings.web_proxies] == ["127.0.0.1/32"]
    assert (settings.proxies, settings.web_listener) == ((), ("127.0.0.1", 8080))
    assert settings.password.get_secret_value() == 'drei "Würfel"'
    assert {path.stat().st_mode & 0o777 for path in home.iterdir()} == {0o600}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_hosts_own_settings_and_comments_stay(home, encoding):
    text = '"public_address" = "old"\r\n# my proxy\r\nproxies = [\r\n  "10.0.0.1",\r\n]\r\nweb_port = 81'
    (home / "mia.toml").write_bytes(text.encode(encoding))
    assert settings_after(home, address="new", web="dice.example") == {
        "public_address": "new",
        "proxies": ["10.0.0.1"],
        "web_proxies": ["127.0.0.1"],
        "web_host": "127.0.0.1",
        "web_port": 81,
        "public_url": "https://dice.example",
    }
    assert "# my proxy" in (home / "mia.toml").read_text()


def test_a_new_answer_leaves_nothing_of_the_old(home):
    (home / "mia.toml").write_text('password = "old"')
    assert "password" not in settings_after(home, access="invite", web="dice.example")
    assert settings_after(home, access="open", web="no") == {"invite_only": False}


@pytest.mark.parametrize(
    ("text", "answer", "named"),
    [
        ("port = 1\nport = 2", {"address": "a"}, "not valid TOML"),
        ("", {"web_port": "81"}, "needs --web"),
        ("", {"access": "open"}, "authorized_keys"),
    ],
)
def test_an_answer_that_could_not_work_changes_nothing(home, text, answer, named):
    (home / "keys").mkdir()
    (home / "keys/authorized_keys").touch()
    (home / "mia.toml").write_text(text)
    with pytest.raises(HostError, match=named):
        settings_after(home, **answer)
    assert (home / "mia.toml").read_text() == text
