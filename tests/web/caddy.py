"""A real Caddy on loopback, with deploy/Caddyfile and a certificate from its own authority."""

import asyncio
import os
import shutil
import socket
from contextlib import asynccontextmanager

import pytest

from tests.support.servers import LOOPBACK, ROOT
from tests.support.waiting import eventually

CADDY = shutil.which("caddy")
needs_caddy = pytest.mark.skipif(not CADDY, reason="Caddy is not installed")

# It listens nowhere else, asks no public authority, and leaves the machine's trusted certificates alone.
_OPTIONS = f"""{{
    admin off
    default_bind {LOOPBACK}
    auto_https disable_redirects
    local_certs
    skip_install_trust
}}
"""


@asynccontextmanager
async def caddy_before(web_port, folder):
    """Yields its URL."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        site = f"localhost:{probe.getsockname()[1]}"
    ours = (ROOT / "deploy/Caddyfile").read_text()
    config, log = folder / "Caddyfile", folder / "caddy.log"
    config.write_text(_OPTIONS + ours.replace("dice.example", site).replace(":8080", f":{web_port}"))
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            CADDY, "run", "--config", config, stdout=output, stderr=output, env={**os.environ, **homes}
        )
    try:
        await eventually(lambda: "certificate obtained" in log.read_text(), log.read_text)
        yield f"https://{site}"
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
