"""Writes the answers that deploy/install was given into mia.toml, and keeps all else that the file holds.

configure.py HOME unanswered              prints the questions that the settings leave open
configure.py HOME sites DOMAIN,...        prints the domains as Caddy wants them
configure.py HOME write NAME=ANSWER...    reads the password from standard input
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.exceptions import TOMLKitError

from server.home import HostError, file_advice, read_text
from server.settings import in_ascii
from server.settings_template import TEMPLATE

WEB_PORT = 8080
PLAYER_INVITATIONS = 5
CADDY = "127.0.0.1"
ACCESS_SETTINGS = ("invite_only", "password", "password_file")


@dataclass(frozen=True)
class Answers:
    """An empty answer changes nothing."""

    address: str = ""
    access: str = ""
    web: str = ""
    port: str = ""
    web_port: str = ""
    first_time: str = ""
    behind_caddy: str = ""  # an earlier run has set Caddy up


def read_settings(home: Path) -> TOMLDocument:
    path = home / "mia.toml"
    try:
        return tomlkit.parse(read_text(path) if path.exists() else TEMPLATE)
    except TOMLKitError as error:
        raise HostError(f"{path} is not valid TOML: {error}.") from None


def unanswered(home: Path) -> list[str]:
    given = {*read_settings(home), *(name[4:].lower() for name in os.environ if name.startswith("MIA_"))}
    answered = {
        "address": "public_address" in given,
        "access": not given.isdisjoint(ACCESS_SETTINGS) or os.path.lexists(home / "keys/authorized_keys"),
        "web": "web_port" in given,
    }
    return [question for question, is_answered in answered.items() if not is_answered]


def set_access(settings: TOMLDocument, answers: Answers, home: Path) -> None:
    keys = home / "keys/authorized_keys"
    if answers.access == "open" and keys.exists():
        raise HostError(f"{keys} keeps the server closed to others. To open it, move that file away.")
    for name in ACCESS_SETTINGS:
        settings.pop(name, None)
    if answers.access == "password":
        settings["password_file"] = str(home / "password")
    else:
        settings["invite_only"] = answers.access == "invite"  # `false` records that the host chose it
    if answers.access == "invite" and answers.first_time:
        settings.setdefault("player_invitations", PLAYER_INVITATIONS)


def set_web(settings: TOMLDocument, web: str) -> None:
    settings.pop("public_url", None)
    if web in ("no", "http"):
        remove_caddy_from(settings, "web_proxies")
        if settings.get("web_host") == CADDY:
            del settings["web_host"]
    else:
        settings["public_url"] = f"https://{web.partition(',')[0]}"
        listen_to_caddy_alone(settings)
    if web == "no":
        settings.pop("web_port", None)
    else:
        settings.setdefault("web_port", WEB_PORT)


def listen_to_caddy_alone(settings: TOMLDocument) -> None:
    settings["web_host"] = CADDY
    if CADDY not in (proxies := listed(settings, "web_proxies")):
        settings["web_proxies"] = [*proxies, CADDY]


def update_caddy_settings(settings: TOMLDocument) -> None:
    """Version 0.2.0 left plain HTTP open beside Caddy, and believed Caddy's address on the SSH port too."""
    listen_to_caddy_alone(settings)
    # A port in the address may belong to an HAProxy on this machine, which does need `proxies`.
    if ":" not in str(settings.get("public_address")):
        remove_caddy_from(settings, "proxies")


def listed(settings: TOMLDocument, name: str) -> list[Any]:
    value = settings.unwrap().get(name, [])
    return value if isinstance(value, list) else [value]


def remove_caddy_from(settings: TOMLDocument, name: str) -> None:
    if CADDY in (proxies := listed(settings, name)):
        del settings[name]
        if others := [each for each in proxies if each != CADDY]:
            settings[name] = others


def write_privately(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file)  # a power cut must not leave an empty mia.toml, which means an open server
    draft.replace(path)


def configure(home: Path, answers: Answers, password: bytes) -> None:
    settings = read_settings(home)
    before = settings.unwrap()
    if answers.behind_caddy and "web_proxies" not in settings:
        update_caddy_settings(settings)
    if answers.address:
        settings["public_address"] = answers.address
    if answers.access:
        set_access(settings, answers, home)
    if answers.web:
        set_web(settings, answers.web)
    if answers.port:
        settings["port"] = int(answers.port)
    if answers.web_port:
        if "web_port" not in settings:
            raise HostError("Browsers cannot play here, so --web-port needs --web too.")
        settings["web_port"] = int(answers.web_port)
    if password:
        write_privately(home / "password", password + b"\n")
    if settings.unwrap() != before:
        write_privately(home / "mia.toml", tomlkit.dumps(settings).encode())


if __name__ == "__main__":
    folder, action, *words = sys.argv[1:]
    try:
        if action == "unanswered":
            print(*unanswered(Path(folder)))
        elif action == "sites":
            print(*map(in_ascii, words[0].split(",")), sep=", ")
        else:
            given = Answers(**dict(word.split("=", 1) for word in words))
            configure(Path(folder), given, sys.stdin.buffer.read())
    except HostError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename}: {file_advice(error)}")
