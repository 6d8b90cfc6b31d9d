"""The files in deploy/, as far as they can be checked without systemd or Docker running."""

import json
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from server.cli import COMMANDS
from server.settings import Settings
from tests.support.programs import installed

ROOT = Path(__file__).parents[1]
DEPLOY = ROOT / "deploy"
UNIT = (DEPLOY / "mia.service").read_text()
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


def systemd_analyze(*words):
    return subprocess.run([installed("systemd-analyze"), *words], capture_output=True, text=True, check=False)


def instruction(name):
    return re.findall(rf"^{name} (.*)$", DOCKERFILE, re.MULTILINE)[-1]


@pytest.fixture(params=["alone", "on port 22"])
def unit(request, tmp_path):
    if request.param != "alone":
        (tmp_path / "mia.service.d").mkdir()
        shutil.copy(DEPLOY / "port-22.conf", tmp_path / "mia.service.d")
    return shutil.copy(DEPLOY / "mia.service", tmp_path)


def test_systemd_accepts_the_unit(unit):
    result = systemd_analyze("verify", unit)
    assert result.returncode == 0, result.stderr
    assert "mia.service" not in result.stderr  # an unknown key is only a warning


def test_the_unit_is_hardened(unit):
    result = systemd_analyze("security", "--offline=true", "--threshold=20", unit)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_unit_and_mia_admin_agree_on_program_and_home():
    _, program, *words = shlex.split((DEPLOY / "mia-admin").read_text().splitlines()[-1])
    home = Path(words[words.index("--home") + 1])
    assert f"PATH={Path(program).parent}:" in UNIT
    assert f"MIA_HOME={home}\n" in UNIT
    assert f"StateDirectory={home.relative_to('/var/lib')}\n" in UNIT


def test_every_variable_is_a_setting():
    names = {name for path in DEPLOY.iterdir() for name in re.findall(r"MIA_(\w+)", path.read_text())}
    assert {"HOME"} <= names <= {name.upper() for name in Settings.model_fields}


def test_the_container_serves_unprivileged_from_a_volume_and_gets_signals():
    assert f"MIA_HOME={instruction('VOLUME')}" in instruction("ENV").split()
    assert int(instruction("USER").partition(":")[0]) > 0
    assert int(instruction("EXPOSE")) == Settings.model_fields["port"].default
    assert json.loads(instruction("ENTRYPOINT")) == ["mia"]
    assert json.loads(instruction("CMD"))[0] in COMMANDS


def test_the_image_gets_what_the_build_needs_and_no_key_or_database():
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {*packages, project["project"]["readme"], "pyproject.toml", "constraints.txt"}
    allowed = {rule[1:] for rule in rules if rule.startswith("!")}
    assert rules[0] == "*"
    assert needed <= allowed
    assert not [name for name in allowed if name.startswith(("keys", "mia.")) or "*" in name]


def test_the_restore_recipe_moves_the_database_aside_and_leaves_its_backups(tmp_path):
    copies = {"mia.db.backup-1", "mia.db.format-1"}
    for name in ("mia.db", "mia.db-wal", "mia.db-shm", *copies):
        (tmp_path / name).touch()
    (recipe,) = re.findall(r"^aside=.*", (ROOT / "docs/hosting.md").read_text(), re.MULTILINE)
    subprocess.run(["sh", "-c", recipe], cwd=tmp_path, check=True)
    assert {path.name for path in tmp_path.glob("mia.*")} == copies
