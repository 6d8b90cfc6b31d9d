"""Installs Mia outside the checkout, from a wheel and from a git URL, and plays on it.

It needs a package index and the committed tree, so only `make test-installed` runs it.
"""

import subprocess
import sys

import pytest

from tests.support.servers import ROOT


def run(*words, cwd):
    return subprocess.run(list(map(str, words)), cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_an_installed_mia_hosts_a_game(source, spawn_server, tmp_path, monkeypatch):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip, mia = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/mia"
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    run(pip, "install", "-c", ROOT / "constraints.txt", package, cwd=tmp_path)

    assert "Pasch" in run(mia, "rules", "--language", "de", cwd=tmp_path)
    monkeypatch.setattr("tests.support.servers.ROOT", tmp_path)  # the server's working folder
    server = await spawn_server(mia=[mia])
    ana = await server.program("openssh", "ana+kitchen")
    await ana.until("ana sits down")
    owner = await server.api("ben")
    await owner.ask("join", table="bots", rules={"lives": 1}, settings={"bot_seconds": 0, "first": "ben"})
    await owner.ask("add_bot", level="hard")
    await owner.ask("start")
    await owner.move("roll")
    owner.send("move", move="claim", value="21")
    assert (await owner.until(phase="over"))["winners"]
    ana.type("as")
    await ana.until("opens")
