"""Reads the settings: flags over MIA_* variables over mia.toml. A mistake is named with its source."""

import difflib
import logging
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import EnvSettingsSource

from engine.text import quoted
from server.home import HostError, file_advice, read_text, resolve_home
from server.settings import Settings

log = logging.getLogger("mia.settings")

_FILE_KEYS = [key for key in Settings.model_fields if key != "home"]


def load_settings(flags: Mapping[str, Any]) -> Settings:
    """`flags` holds None for those that were not given."""
    home = resolve_home(flags.get("home"))
    path = home / "mia.toml"
    given = {key: value for key, value in flags.items() if value is not None}
    variables = _read_variables()
    try:
        return Settings(**{**_read_file(path), **variables, **given, "home": home})
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        if key in given:
            source = f"--{key.replace('_', '-')}"
        else:
            source = f"MIA_{key.upper()}" if key in variables else f"{path}: {key}"
        raise HostError(f"{source} must be {Settings.model_fields[key].description}.") from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(read_text(path))
    except OSError as error:
        if not os.path.lexists(path):
            return {}
        raise HostError(f"Cannot read {path}: {file_advice(error)}") from None
    except tomllib.TOMLDecodeError as error:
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
