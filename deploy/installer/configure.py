"""Writes the answers that deploy/install was given into mia.toml, and keeps all else that the file holds.

Usage: configure.py HOME ADDRESS ACCESS WEB <PASSWORD. An empty answer changes nothing.
"""

import sys
from pathlib import Path

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.exceptions import ParseError

from server.home import HostError, file_advice, read_text

WEB_PORT = 8080
CADDY = "127.0.0.1"


def set_access(settings: TOMLDocument, access: str, home: Path) -> None:
    keys = home / "keys/authorized_keys"
    if access == "open" and keys.exists():
        raise HostError(f"{keys} keeps the server closed to others. To open it, move that file away.")
    for key in ("invite_only", "password", "password_file"):
        settings.pop(key, None)
    if access == "invite":
        settings["invite_only"] = True
    elif access == "password":
        settings["password_file"] = str(home / "password")


def set_web(settings: TOMLDocument, web: str) -> None:
    if settings.get("proxies") == [CADDY] and str(settings.get("public_url")).startswith("https:"):
        del settings["proxies"]
    settings.pop("public_url", None)
    if web == "no":
        settings.pop("web_port", None)
        return
    settings.setdefault("web_port", WEB_PORT)
    if web != "http":
        if settings.get("host", CADDY) not in (CADDY, "0.0.0.0"):
            raise HostError(
                f"Caddy reaches Mia at {CADDY}, where it does not listen. Remove host from mia.toml."
            )
        settings["public_url"] = f"https://{web}"
        proxies = settings.unwrap().get("proxies", [])
        proxies = proxies if isinstance(proxies, list) else [proxies]
        settings["proxies"] = proxies if CADDY in proxies else [*proxies, CADDY]


def write_privately(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    draft.write_bytes(content)
    draft.replace(path)


def configure(home: Path, address: str, access: str, web: str, password: bytes) -> None:
    path = home / "mia.toml"
    try:
        settings = tomlkit.parse(read_text(path) if path.exists() else "")
    except ParseError as error:
        raise HostError(f"{path} is not valid TOML: {error}.") from None
    if address:
        settings["public_address"] = address
    if access:
        set_access(settings, access, home)
    if web:
        set_web(settings, web)
    if password:
        write_privately(home / "password", password + b"\n")
    write_privately(path, tomlkit.dumps(settings).encode())


if __name__ == "__main__":
    folder, address, access, web = sys.argv[1:]
    try:
        configure(Path(folder), address, access, web, sys.stdin.buffer.read())
    except HostError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename}: {file_advice(error)}")
