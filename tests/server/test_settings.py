import re
from ipaddress import ip_network

import pytest

from engine.table.limits import Limits
from server.home import HostError, resolve_home
from server.settings import RELOADABLE, Settings, parse_public_address
from server.settings_sources import load_settings
from server.settings_template import write_template
from tests.support.servers import ROOT


def load(home, text="", **flags):
    (home / "mia.toml").write_text(text)
    return load_settings({"home": home, **flags})


def test_flags_beat_variables_which_beat_the_file(home, monkeypatch):
    monkeypatch.setenv("MIA_PORT", "2")
    monkeypatch.setenv("MIA_MAX_TABLES", "2")
    settings = load(home, "port = 1\nmax_tables = 1\nmax_bots = 1", port="3", max_sessions=None)
    assert (settings.port, settings.max_tables, settings.max_bots, settings.max_sessions) == (3, 2, 1, 500)
    assert settings.limits == Limits(max_tables=2, max_bots=1)


def test_the_home_is_the_flag_or_the_variable_or_the_data_folder(home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    assert resolve_home().name == "mia"
    monkeypatch.setenv("MIA_HOME", str(home / "variable"))
    assert load_settings({}).home == home / "variable"
    assert load_settings({"home": str(home / "flag")}).home == home / "flag"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_file_is_read_as_people_save_it(home, encoding, newline):
    text = '# für Freunde\n\n  port = 22  # beside sshd\npassword = "sésame"'
    (home / "mia.toml").write_bytes(text.replace("\n", newline).encode(encoding))
    settings = load_settings({"home": home})
    assert (settings.port, settings.password.get_secret_value()) == (22, "sésame")


@pytest.mark.parametrize("text", ["10.0.0.7/8,::1", "10.0.0.0/8 ::1", '["10.0.0.0/8", "::1"]'])
def test_trusted_networks_can_be_listed_in_any_usual_way(home, monkeypatch, text):
    monkeypatch.setenv("MIA_TRUSTED", text)
    assert load(home).trusted == (ip_network("10.0.0.0/8"), ip_network("::1"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("port = 70000", "port must be a whole number from 0 to 65535"),
        ("port = true", "port must be a whole number"),
        ("max_sessions = 0", "max_sessions must be a whole number from 1 up"),
        ('trusted = ["lan"]', "trusted must be addresses or networks"),
        ('password = ""', "password must be 1 to 256 characters"),
        ("password = 8675309", "password must be 1 to 256 characters, in quotes"),
        ('public_address = "a; rm"', "public_address must be a host"),
        ('public_url = "dice.example"', "public_url must be an address with no path"),
        ('public_url = "https://dice.example/mia"', "public_url must be an address with no path"),
        ("web_port = true", "web_port must be a whole number from 0 to 65535"),
        ('invite_only = "friends"', "invite_only must be true or false"),
        ('motd = "1\\n2\\n3\\n4\\n5"', "motd must be up to 400 characters on 4 lines"),
        ('password = "8675309"\npassword = "b"\n', "has a setting twice"),
        ("max-sessions = 5", "no setting 'max-sessions'. Did you mean max_sessions?"),
        ("colour = 5", "no setting 'colour'. Choose from: host, port"),
        ("[server]\nport = 1", "Remove the heading 'server'"),
        ('home = "/x"', "Use --home"),
        ("\npassword = 8675309x", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_one_line_with_the_file_the_key_and_the_cure(home, text, complaint):
    with pytest.raises(HostError) as caught:
        load(home, text)
    message = str(caught.value)
    assert message.startswith(str(home / "mia.toml")) and complaint in message
    assert "\n" not in message and "8675309" not in message


def test_a_mistake_in_a_flag_or_a_variable_is_named_as_that(home, monkeypatch):
    with pytest.raises(HostError, match=r"^--max-sessions must be"):
        load(home, max_sessions="many")
    monkeypatch.setenv("MIA_PORT", "ssh")
    with pytest.raises(HostError, match=r"^MIA_PORT must be"):
        load(home)


def test_a_misspelt_variable_stops_the_server_and_an_unrelated_one_is_noted(home, monkeypatch, caplog):
    monkeypatch.setenv("MIA_BUILD_ID", "7")
    assert load(home).password is None and "MIA_BUILD_ID" in caplog.text
    monkeypatch.setenv("MIA_PASWORD", "sesame")
    with pytest.raises(HostError, match="Did you mean MIA_PASSWORD"):
        load(home)


def test_a_file_that_cannot_be_read_is_not_taken_for_a_missing_one(home):
    (home / "mia.toml").symlink_to("gone")
    with pytest.raises(HostError, match="Cannot read"):
        load_settings({"home": home})


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("dice.example", "ssh -p 2222 ana@dice.example"),
        ("dice.example:22", "ssh ana@dice.example"),
        ("2001:db8::1", "ssh -p 2222 ana@2001:db8::1"),
        ("[2001:db8::1]:23", "ssh -p 23 ana@2001:db8::1"),
    ],
)
def test_a_public_address_may_carry_a_port(text, command):
    assert parse_public_address(text, 2222).command("ana") == command


def test_the_manual_has_every_setting_with_its_default():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))
    assert rows.keys() == Settings.model_fields.keys()
    numbers = {
        key: str(each.default) for key, each in Settings.model_fields.items() if type(each.default) is int
    }
    assert numbers.items() <= rows.items()


@pytest.mark.parametrize(
    "content", [b"s\xc3\xa9 same", b"s\xc3\xa9 same\n", b"\xef\xbb\xbfs\xc3\xa9 same\r\n\r\n"]
)
def test_the_password_can_come_from_a_file(home, monkeypatch, content):
    (home / "secret").write_bytes(content)
    monkeypatch.setenv("MIA_PASSWORD_FILE", str(home / "secret"))
    assert load(home).password.get_secret_value() == "sé same"


@pytest.mark.parametrize(
    ("content", "more", "complaint"),
    [("\n", "", "password alone"), ("a\nb", "", "password alone"), ("a", 'password = "b"', "Remove one")],
)
def test_a_doubtful_password_file_never_leaves_the_server_open(home, content, more, complaint):
    (home / "secret").write_text(content)
    with pytest.raises(HostError, match=complaint):
        load(home, f'password_file = "secret"\n{more}')


@pytest.mark.parametrize(("mode", "warned"), [(0o644, True), (0o600, False)])
def test_a_password_that_others_can_read_is_warned_of(home, caplog, mode, warned):
    (home / "mia.toml").touch()
    (home / "mia.toml").chmod(mode)
    load(home, 'password = "sesame"')
    assert (f"chmod 600 {home / 'mia.toml'}" in caplog.text) == warned


def test_the_motd_is_lines_of_harmless_text(home):
    assert load(home, 'motd = """\nFriday\\u001b[2J \nat eight\n"""').motd == "Friday[2J\nat eight"


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ('public_url = "https://Dice.example/"', "https://dice.example"),
        ('public_address = "dice.example:22"', "http://dice.example:8080"),
        ('public_address = "2001:db8::1"', "http://[2001:db8::1]:8080"),
    ],
)
def test_links_use_the_public_url_or_else_the_host_of_the_ssh_line(home, text, url):
    settings = load(home, text)
    assert settings.address_for_friends("fallback", 2222, 8080).url == url
    assert settings.address_for_friends("fallback", 2222, None).url is None


def test_the_manual_marks_the_settings_that_a_reload_applies():
    marked = re.findall(r"^\| `(\w+)` \|.*↻", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert set(marked) == RELOADABLE


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("https://Mäxchen.example/", "https://xn--mxchen-bua.example"),
        ("https://ma\u0308xchen.example", "https://xn--mxchen-bua.example"),
        ("https://spaß.example:8443", "https://xn--spa-7ka.example:8443"),
        ("https://dice.example:443", "https://dice.example"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_the_public_url_is_spelled_as_browsers_spell_it(home, written, meant):
    assert load(home, f'public_url = "{written}"').public_url == meant


def test_a_new_file_changes_nothing_and_each_of_its_examples_is_valid(home):
    write_template(home)
    assert load_settings({"home": home}) == Settings(home=home)
    examples = re.findall(r"^# (\w+ = .*)", (home / "mia.toml").read_text(), re.MULTILINE)
    assert load(home, "\n".join(examples)).player_invitations == 5
    write_template(home)
    assert load_settings({"home": home}).invite_only
