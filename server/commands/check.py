"""`mia check`: whether the settings and keys would start a server. It changes nothing."""

import argparse
import json
import logging
import os
import sys

from server.admin.owner import as_owner_of
from server.entry import entry_lines, planned_address
from server.home import HostError, resolve_home
from server.listening import check_address
from server.session.access import describe_access
from server.settings import Settings
from server.settings_sources import load_settings
from server.ssh.authorized_keys import AuthorizedKeys
from server.ssh.host_key import FILE_NAME, read_host_key


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes nothing, so it can run beside a server. Warnings do not make it fail."
    add = parser.add_argument
    add("--home", metavar="DIR", help="holds keys/ and mia.toml (default: MIA_HOME, or a data folder)")
    add("--json", action="store_true", help="print the settings that would apply, without the password")


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(level=logging.WARNING, format="mia: warning: %(message)s")
    with as_owner_of(resolve_home(args.home)):  # root can read files that the server cannot
        return _check(args)


def _check(args: argparse.Namespace) -> int:
    try:
        settings = load_settings({"home": args.home})
        _check_home(settings)
        check_address(settings.host)
        check_address(settings.web_host)
        key_path = settings.home / "keys" / FILE_NAME
        fingerprint = read_host_key(key_path).get_fingerprint() if os.path.lexists(key_path) else None
    except HostError as error:
        print(f"mia: {error}", file=sys.stderr)
        return 1
    keys = AuthorizedKeys(settings.home / "keys" / "authorized_keys")
    keys.check()
    access = describe_access(settings, keys.current())
    if args.json:
        values = settings.model_dump(mode="json", exclude={"password"})
        print(json.dumps({**values, "host_key": fingerprint, "who_may_enter": access}))
    else:
        if settings.home.exists():
            print(f"The settings and keys in {settings.home} would start a server on port {settings.port}.")
        else:
            print(f"There is no {settings.home}. A server would make it, and start on port {settings.port}.")
        print(f"  Host key:      {fingerprint or 'none yet; the first start makes one'}")
        print(*entry_lines(access, planned_address(settings)), sep="\n")
    return 0


def _check_home(settings: Settings) -> None:
    """A missing home or keys folder is made at the start, inside the nearest one that exists."""
    keys = settings.home / "keys"
    for folder in (settings.home, *([] if os.path.lexists(keys / FILE_NAME) else [keys])):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise HostError(f"{nearest} is not a folder. Move it away, or choose another home.")
        if not os.access(nearest, os.W_OK | os.X_OK, effective_ids=True):
            raise HostError(f"Cannot write to {nearest}. Give it to the user who runs Mia, with chown.")
