import platform
import shutil
import subprocess
import sys

import pytest

from tests.support.servers import ROOT
from tests.vps.machine import Machine

IMAGE = ROOT / "build/vps/debian"
RELEASES = {"0.1.0": "c8b9256", "0.2.0": "f659b4d"}
PATIENCE = 900  # one command can hold a whole build


def copy_work_tree(target):
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).exists():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target / name)


def check_out(commit, target):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"this clone lacks the release {commit}")
    target.mkdir()
    subprocess.run(["tar", "-x", "-C", target], input=archive.stdout, check=True)


def download_wheels(source, target):
    """What pip would fetch on the machine, if it had a network."""
    download = [sys.executable, "-m", "pip", "download", "-qq", "-d", target, "--only-binary", ":all:"]
    platforms = [f"--platform=manylinux_2_{minor}_{platform.machine()}" for minor in range(17, 37)]
    platforms += [f"--platform=manylinux2014_{platform.machine()}"]
    wanted = ["-c", source / "constraints.txt", source, "hatchling"]
    subprocess.run([*download, "--python-version", "3.11", *platforms, *wanted], check=True)


@pytest.fixture
async def boot(tmp_path, monkeypatch):
    """`await boot()` is a Machine with this work tree in /root/new. `boot("0.2.0")` has that in /root/old."""
    monkeypatch.setattr("tests.support.waiting.PATIENCE", PATIENCE)
    root, srv = tmp_path / "root", tmp_path / "srv"
    machine = Machine(root, srv, tmp_path)

    async def start(release=None):
        subprocess.run(["cp", "-a", IMAGE, root], check=True)
        copy_work_tree(root / "root/new")
        download_wheels(root / "root/new", srv / "wheels")
        if release:
            check_out(RELEASES[release], root / "root/old")
            download_wheels(root / "root/old", srv / "wheels")
        await machine.boot()
        return machine

    yield start
    await machine.close()
    shutil.rmtree(root, ignore_errors=True)
