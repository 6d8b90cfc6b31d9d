"""Installs Mia in each way that users do, with no constraints and outside the checkout, and plays on it.

It needs a package index, and the git URL holds only what is committed, so only `make test-installed` runs it.
INSTALL_PYTHON names the Python to install with.
"""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.duel import Duel
from tests.support.servers import LOOPBACK, ROOT
from tests.web.chromium import PHONE, needs_chromium

PYTHON = os.environ.get("INSTALL_PYTHON") or sys.executable
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]

once = pytest.mark.skipif("INSTALL_PYTHON" in os.environ, reason="the default Python covers this")


def run(*words, cwd=None):
    result = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tests.support.servers.ROOT", tmp_path)  # the server's working folder
    for name in ("PYTHONPATH", "PIP_CONSTRAINT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def with_pip(*packages):
    run(PYTHON, "-m", "venv", "venv")
    run("venv/bin/pip", "install", *packages)
    return Path("venv/bin/mia").absolute()


def with_pipx(folder, monkeypatch):
    for name in ("HOME", "BIN_DIR", "MAN_DIR"):
        monkeypatch.setenv(f"PIPX_{name}", str(folder / name.lower()))
    run(sys.executable, "-m", "pipx", "install", "--python", PYTHON, ".", cwd=ROOT)
    return folder / "bin_dir/mia"


@pytest.fixture(params=["pipx", "wheel", "git"])
def mia(request, tmp_path, monkeypatch):
    if request.param == "pipx":
        return with_pipx(tmp_path, monkeypatch)
    return with_pip(request.getfixturevalue("wheel") if request.param == "wheel" else f"git+{ROOT.as_uri()}")


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    """Stylesheets, web pages, translations and the bots' tables are not Python, and are easily left out."""
    tracked = run("git", "ls-files", "engine", "tui", "server", cwd=ROOT).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        assert tracked
        assert set(tracked) <= set(archive.namelist())


async def test_an_installed_mia_hosts_a_whole_game(mia, spawn_server):
    assert "Pasch" in run(mia, "rules", "--language", "de")
    assert "hard" in run(mia, "arena", "hard", "easy", "--games", "2")
    server = await spawn_server(mia=[mia])
    duel = Duel(server)
    await duel.sit_down()
    await duel.start()
    await duel.play_to_the_end()
    run(mia, "admin", "health", "--home", server.home)
    assert "Traceback" not in server.log


@once
async def test_the_lowest_versions_that_are_allowed_host_a_whole_game(wheel, spawn_server):
    if sys.version_info >= (3, 12):
        pytest.skip("some of the lowest versions have wheels for Python 3.11 alone")
    mia = with_pip(wheel, *(each.replace(">=", "==") for each in DEPENDENCIES))
    assert "Pasch" in run(mia, "rules", "--language", "de")
    server = await spawn_server("--web-port", 0, mia=[mia])
    duel = Duel(server)
    await duel.sit_down()
    await duel.start()
    await duel.play_to_the_end()
    run(mia, "admin", "health", "--link", "--home", server.home)
    assert "Traceback" not in server.log


@once
@pytest.mark.parametrize(("machine", "platform"), [("x86_64", "macosx_13_0"), ("arm64", "macosx_14_0")])
def test_the_pins_have_wheels_for_a_mac(machine, platform):
    """pip would judge the markers by this machine, so they are judged here."""

    def on_the_mac(lines):
        mac = {"sys_platform": "darwin", "platform_machine": machine, "python_version": "3.13"}
        wanted = [Requirement(line) for line in lines if not line.startswith("#")]
        return [
            f"{each.name}{each.specifier}" for each in wanted if not each.marker or each.marker.evaluate(mac)
        ]

    Path("pins.txt").write_text("\n".join(on_the_mac((ROOT / "constraints.txt").read_text().splitlines())))
    run(
        *(sys.executable, "-m", "pip", "download", "--only-binary", ":all:", "--python-version", "3.13"),
        *("--platform", f"{platform}_{machine}", "-c", "pins.txt", *on_the_mac(DEPENDENCIES)),
    )
    assert list(Path().glob("cryptography-*macosx*.whl"))


@needs_chromium
async def test_an_installed_wheel_lets_a_phone_in(wheel, spawn_server, open_tab):
    server = await spawn_server("--web-port", 0, mia=[with_pip(wheel)])
    port = re.search(r"http://[^:\s]+:(\d+)", server.welcome)[1]
    terminal = await server.program("openssh", "ben+kitchen")
    await terminal.until("ben sits down")
    phone = await open_tab(f"http://{LOOPBACK}:{port}/t/kitchen?name=ana", PHONE)
    await phone.playing()
    await terminal.until("ana sits down")
    terminal.type("s")
    await phone.until("Round 1")
    assert "Traceback" not in server.log
