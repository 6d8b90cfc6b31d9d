import shutil
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest

from tests.support.programs import key_file
from tests.support.servers import ROOT, new_key
from tests.vps.machine import Machine

IMAGES = ROOT / "build/vps"
PATIENCE = 3600  # emulation is about twenty times slower, and one command can hold a whole build


@pytest.fixture(scope="session")
def data_disk(tmp_path_factory):
    """What the machines find in /srv: this work tree, the wheels that pip would fetch, and root's key."""
    scratch = tmp_path_factory.mktemp("disk")
    folder, disk, key = scratch / "srv", scratch / "srv.img", new_key()
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).exists():
            (folder / "mia" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "mia" / name)
    (folder / "root.pub").write_bytes(key.export_public_key())
    download = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "-q",
        "-d",
        folder / "wheels",
        "--only-binary",
        ":all:",
    ]
    subprocess.run(
        [*download, "--python-version", "3.11", "-c", ROOT / "constraints.txt", ROOT, "hatchling"], check=True
    )
    subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", folder, disk, "300M"], check=True)
    return disk, key_file(key, scratch)


@pytest.fixture
async def boot(data_disk, tmp_path, monkeypatch):
    """`await boot("bare.img")` is a Machine with this work tree in /root/new."""
    monkeypatch.setattr("tests.support.waiting.PATIENCE", PATIENCE)
    async with AsyncExitStack() as stack:

        async def start(image):
            machine = Machine(IMAGES, tmp_path)
            stack.push_async_callback(machine.close)
            await machine.boot(image, *data_disk)
            await machine.shell("cp -a /srv/mia /root/new")
            return machine

        yield start
