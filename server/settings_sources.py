"""Reads the settings: flags over MIA_* variables over mia.toml. A mistake is named with its source."""

import difflib
import logging
import os
import stat
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import SecretStr, ValidationError
from pydantic_settings import EnvSettingsSource

from engine.text import quoted
from server.home import HostError, file_advice, read_text, resolve_home
from server.settings import PASSWORD_LENGTH, Settings

log = logging.getLogger("mia.settings")

_FILE_KEYS = [key for key in Settings.model_fields if key != "home"]


def load_settings(flags: Mapping[str, Any], instead: Mapping[Path, Path] = {}) -> Settings:
    """`flags` holds None for those that were not given. `instead` names files to read in place of others."""
    home = resolve_home(flags.get("home"))
    path = home / "mia.toml"
    given = {key: value for key, value in flags.items() if value is not None}
    variables = _read_variables()
    try:
        in_file = _read_file(path, instead.get(path, path))
        settings = Settings(**{**in_file, **variables, **given, "home": home})
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        if key in given:
            source = f"--{key.replace('_', '-')}"
        else:
            source = f"MIA_{key.upper()}" if key in variables else f"{path}: {key}"
        raise HostError(f"{source} must be {Settings.model_fields[key].description}.") from None
    if "password" in in_file:
        _warn_if_shared(instead.get(path, path))
    if settings.web_port and settings.web_port == settings.port:
        raise HostError(f"port and web_port are both {settings.port}. Give each its own.")
    if settings.password_file is None:
        return settings
    if settings.password:
        raise HostError("Both password and password_file are set. Remove one.")
    password_file = home / settings.password_file.expanduser()
    password = _read_password(instead.get(password_file, password_file))
    return settings.model_copy(update={"password": SecretStr(password)})


def file_settings(home: Path) -> dict[str, Any]:
    """What mia.toml itself says."""
    return _read_file(home / "mia.toml", home / "mia.toml")


def _read_password(path: Path) -> str:
    try:
        lines = read_text(path).strip().split("\n")
    except FileNotFoundError:
        raise HostError(f"password_file names {path}, and there is no such file.") from None
    except OSError as error:
        raise HostError(f"Cannot read the password from {path}: {file_advice(error)}") from None
    if len(lines) != 1 or not 0 < len(lines[0]) <= PASSWORD_LENGTH:
        raise HostError(
            f"{path} must hold the password alone: one line of 1 to {PASSWORD_LENGTH} characters."
        )
    _warn_if_shared(path)
    return lines[0]


def _warn_if_shared(path: Path) -> None:
    if path.stat().st_mode & stat.S_IROTH:
        log.warning("others on this machine can read the password: chmod 600 %s", path)


def _read_file(path: Path, source: Path) -> dict[str, Any]:
    """Reads `source`, and calls it `path`."""
    try:
        values = tomllib.loads(read_text(source))
    except OSError as error:
        if not os.path.lexists(path):
            return {}
        raise HostError(f"Cannot read {path}: {file_advice(error)}") from None
    except tomllib.TOMLDecodeError as error:
        if "overwrite" in str(error):
            raise HostError(f"{path} has a setting twice: {error}. Remove one of the two lines.") from None
        raise HostError(
            f'{path} is not valid TOML: {error}. Write lines such as port = 2222 and password = "text".'
        ) from None
    for key, value in values.items():
        if key == "home":
            raise HostError(f"{path}: home cannot be set here. Use --home or MIA_HOME.")
        if isinstance(value, dict):
            raise HostError(f"{path}: settings stand in no section. Remove the heading {quoted(key)}.")
        if key not in _FILE_KEYS:
            near = _nearest(key)
            advice = f"Did you mean {near}?" if near else f"Choose from: {', '.join(_FILE_KEYS)}."
            raise HostError(f"{path}: there is no setting {quoted(key)}. {advice}")
    return values


def _read_variables() -> dict[str, Any]:
    for name in os.environ:
        key = name[4:].lower()
        if name.upper().startswith("MIA_") and key not in Settings.model_fields:
            # A misspelt MIA_PASSWORD must not leave the server open, but other programs may use MIA_ too.
            if near := _nearest(key):
                raise HostError(f"There is no setting {quoted(name)}. Did you mean MIA_{near.upper()}?")
            log.warning("%s is no setting, and is ignored", quoted(name))
    return EnvSettingsSource(Settings)()


def _nearest(key: str) -> str | None:
    return next(iter(difflib.get_close_matches(key.lower(), _FILE_KEYS, n=1, cutoff=0.8)), None)
