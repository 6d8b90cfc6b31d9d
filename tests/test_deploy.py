"""The files in deploy/, as far as they can be checked without systemd or Docker running."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import tomllib
from pathlib import Path

import pytest

from server.cli import COMMANDS
from server.settings import Settings
from tests.support.programs import installed
from tests.support.servers import Server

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


def test_systemd_accepts_the_backup_units(tmp_path):
    for path in DEPLOY.glob("mia-backup.*"):
        (tmp_path / path.name).write_text(path.read_text().replace("/usr/local/sbin/", f"{DEPLOY}/"))
    result = systemd_analyze("verify", tmp_path / "mia-backup.timer", tmp_path / "mia-backup.service")
    assert result.returncode == 0, result.stderr
    assert "mia-backup" not in result.stderr


def test_shellcheck_accepts_the_scripts():
    scripts = ["deploy/install", "deploy/mia", "deploy/mia-admin", ".ci/run", "tests/vps/build-image"]
    result = subprocess.run(
        [installed("shellcheck"), "-x", "-a", *scripts], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout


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
    files = [
        *DEPLOY.glob("installer/*.sh"),
        *filter(Path.is_file, DEPLOY.iterdir()),
        ROOT / "docs/hosting.md",
    ]
    names = {name for path in files for name in re.findall(r"MIA_(\w+)", path.read_text())}
    assert {"HOME"} <= names <= {name.upper() for name in Settings.model_fields}


def test_the_container_serves_unprivileged_from_a_volume_and_gets_signals():
    assert f"MIA_HOME={instruction('VOLUME')}" in instruction("ENV").split()
    assert int(instruction("USER").partition(":")[0]) > 0
    assert int(instruction("EXPOSE")) == Settings.model_fields["port"].default
    assert json.loads(instruction("ENTRYPOINT")) == ["mia"]
    assert json.loads(instruction("CMD"))[0] in COMMANDS
    assert json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2]) == ["mia", "admin", "health"]


def test_the_image_gets_what_the_build_needs_and_no_key_or_database():
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {*packages, project["project"]["readme"], "pyproject.toml", "constraints.txt"}
    allowed = {rule[1:] for rule in rules if rule.startswith("!")}
    assert rules[0] == "*"
    assert needed <= allowed
    assert not [name for name in allowed if name.startswith(("keys", "mia.")) or "*" in name]


async def test_a_player_gets_in_through_the_haproxy_of_the_hosting_page(start_server, tmp_path):
    server = await start_server(proxies=["127.0.0.1"])
    (section,) = re.findall(r"```haproxy\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    with socket.create_server(("127.0.0.1", 0)) as front:
        config = tmp_path / "haproxy.cfg"
        config.write_text(
            section.replace(":2200", f"fd@{front.fileno()}").replace(":2222", f":{server.port}")
        )
        with subprocess.Popen(
            [installed("haproxy"), "-db", "-f", config], pass_fds=[front.fileno()]
        ) as proxy:
            try:
                outside = Server(server.home, tmp_path)
                outside.port = front.getsockname()[1]
                await outside.api("ana", local_addr=("127.0.0.9", 0))
                assert [each.address for each in server.host.connections] == ["127.0.0.9"]
            finally:
                await outside.close()
                proxy.kill()
