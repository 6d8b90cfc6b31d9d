"""A player's devices in words. A device is an SSH key or a browser."""

from math import ceil

from engine.lobby.device_codes import DeviceCode
from engine.lobby.records import Device
from tui.text.language import Words


def _name(_: Words, device: Device) -> str:
    """A key goes by the start of its fingerprint, as `ssh-keygen -l` prints it."""
    if device.id.startswith("SHA256:"):
        return _("SSH key {start}", start=device.id.removeprefix("SHA256:")[:6])
    return _("Browser") if device.label in ("", "browser") else device.label


def line(_: Words, device: Device) -> str:
    text = _name(_, device)
    if device.added_at:  # the first device was never linked
        text = _("{device}, since {day}", device=text, day=_.date(device.added_at))
    return _("{device} (this one)", device=text) if device.current else text


def no_devices(_: Words) -> str:
    return _("No other device is linked to you.")


def offer(_: Words, code: DeviceCode, now: float) -> str:
    return _.plural(
        "On your other device, enter the code {code}. It works once, for {n} minute. Keep it secret.",
        "On your other device, enter the code {code}. It works once, for {n} minutes. Keep it secret.",
        max(1, ceil((code.expires_at - now) / 60)),
        code=code.code,
    )


def ask_code(_: Words) -> str:
    return _("Type the code that your other device shows.")


def link_warning(_: Words) -> str:
    return _("This device will then play as the one that made the code. Use only a code of your own.")


def linked(_: Words, name: str) -> str:
    return _("This device now plays as {name}.", name=name)


def remove_warning(_: Words, device: Device) -> str:
    return _("{device} will no longer play as you.", device=_name(_, device))
