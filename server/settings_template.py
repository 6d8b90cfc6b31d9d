"""What a new mia.toml starts as. It changes no setting."""

from contextlib import suppress
from pathlib import Path

TEMPLATE = """\
# Mia's settings. To use one, remove its #. Then run `mia admin reload`, which says what has changed.
# docs/settings.md lists them all.

# The name that friends connect to, and the port for SSH:
# public_address = "dice.example"
# port = 2222

# Anybody may enter, unless you let in only those who are invited, or who know a password:
# invite_only = true
# password = "three blind dice"

# How many people each player may invite in a week:
# player_invitations = 5

# The port for browsers:
# web_port = 8080

# Behind a proxy on this machine that serves HTTPS:
# public_url = "https://dice.example"
# web_host = "127.0.0.1"
# web_proxies = ["127.0.0.1"]

# A message for everyone who arrives:
# motd = "We play on Fridays at eight."

# A network from which a large group plays, and which the limits for one address should spare:
# trusted = ["192.168.1.0/24"]

"""


def write_template(home: Path) -> None:
    """Leaves an existing file alone."""
    with suppress(OSError):
        (home / "mia.toml").touch(0o600, exist_ok=False)
        (home / "mia.toml").write_text(TEMPLATE, encoding="utf-8")
