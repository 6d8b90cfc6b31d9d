import subprocess
import sys

import pytest

from server.cli import COMMANDS, main
from tests.support.servers import ROOT


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: mia {command}")


def test_mia_alone_lists_the_commands_and_fails(capsys):
    assert main([]) == 2
    assert set(COMMANDS) <= set(capsys.readouterr().err.split())


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out.startswith("mia 0.")


def test_the_rules_do_not_wait_for_the_servers_libraries():
    program = "import sys, server.cli; server.cli.main(['rules']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert done.stdout
    assert not {"asyncssh", "textual", "pydantic"} & set(done.stderr.split())
