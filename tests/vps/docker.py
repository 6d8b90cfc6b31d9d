"""The hosting page's Docker commands, run by Podman. It needs root, so only `make test-docker` runs it.

Podman gets its own storage and a network with loopback alone. The image in FROM is a stand-in: the test
machines' Debian, with its Python and the wheels that pip would fetch.
"""

import ctypes
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.duel import Duel
from tests.support.programs import installed
from tests.support.servers import ROOT, Server, asyncssh, new_key
from tests.vps.conftest import IMAGE, PATIENCE, copy_work_tree, download_wheels
from tests.vps.machine import CLONE_NEWNET, join_network

PAGE = (ROOT / "docs/hosting.md").read_text().partition("## Docker")[2]
SET_UP, RUN = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
TO = dict(re.findall(r"^\| (\w[\w ]*) \| `(.*?)`", PAGE, re.MULTILINE))
BASE = re.search(r"^FROM (\S+)", (ROOT / "deploy/Dockerfile").read_text(), re.MULTILINE)[1]
HEALTHY = "for try in $(seq 120); do docker healthcheck run mia && exit; sleep 1; done; exit 1"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs commands in a clone, with `docker` standing for Podman."""
    monkeypatch.setattr("tests.support.waiting.PATIENCE", PATIENCE)
    clone, base = tmp_path / "clone", tmp_path / "base"
    state = Path(tempfile.mkdtemp(prefix="podman-", dir="/tmp"))  # Podman refuses a long path
    copy_work_tree(clone)
    subprocess.run(["cp", "-a", IMAGE, base], check=True)
    download_wheels(clone, base / "srv/wheels")
    (tmp_path / "containers.conf").write_text(
        f'[containers]\ndefault_ulimits = []\n[network]\nnetwork_config_dir = "{state}/networks"\n'
        '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "none"\n'
    )
    podman = f"{installed('podman')} --root {state}/root --runroot {state}/run --tmpdir {state}/tmp"
    variables = {"CONTAINERS_CONF": str(tmp_path / "containers.conf"), "BUILDAH_FORMAT": "docker"}

    def run(script):
        words = ["bash", "-ec", f'docker() {{ {podman} "$@"; }}\n{script}']
        result = subprocess.run(words, cwd=clone, env=os.environ | variables, capture_output=True, text=True)
        print(f"# {script}\n{result.stdout}{result.stderr}")
        assert result.returncode == 0
        return result.stdout

    with Path("/proc/thread-self/ns/net").open() as outside:
        assert ctypes.CDLL(None).unshare(CLONE_NEWNET) == 0
        try:
            run(f"""
                ip link set lo up
                chroot {base} apt-get -qq update
                chroot {base} apt-get -qq install --no-install-recommends python3-venv
                ln -s python3 {base}/usr/bin/python
                tar -c -C {base} . | docker import - docker.io/library/{BASE}
            """)
            yield run
        finally:
            run(f"docker rm --all --force --time 0; umount {state}/root/overlay || :")
            join_network(outside)
    for folder in base, state:
        shutil.rmtree(folder, ignore_errors=True)


async def test_a_container_is_closed_backed_up_upgraded_in_mid_game_and_restored(shell, tmp_path):
    server = Server(None, tmp_path)
    server.port = 2222
    try:
        shell(SET_UP + RUN + HEALTHY)
        with pytest.raises(asyncssh.PermissionDenied):
            await server.connect("eve", key=new_key())
        invitation = re.search(r"-p 2222 (\S+)@dice\.example", shell(TO["Invite"]))[1]
        duel = Duel(server)
        await duel.sit_down(invitation, invitation)
        await duel.start()
        await duel.take_turn()
        backed_up = duel.position
        shell(TO["Back up"])
        await duel.take_turn()
        upgraded = duel.position

        shell(f"echo 'NEWER = True' >>server/__init__.py; {TO['Upgrade']}\n{RUN}{HEALTHY}")
        shell("docker exec mia python -c 'from server import NEWER'")
        await duel.come_back()
        assert duel.position == upgraded != backed_up

        assert "those whom you invite" in shell(f"{TO['Restore']}\n{HEALTHY}")
        await duel.come_back()
        assert duel.position == backed_up
        await duel.play_to_the_end()
    finally:
        await server.close()
