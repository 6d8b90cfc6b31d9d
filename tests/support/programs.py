"""Command lines for real SSH clients, cut off from the user's keys, agent and configuration."""

import os
import secrets
import shutil
import subprocess

import pytest

PROGRAMS = {"openssh": "ssh", "plink": "plink", "dbclient": "dbclient"}


def installed(name):
    """The program's path. A missing one is a skip, except in CI."""
    path = shutil.which(
        name, path=os.environ["PATH"] + os.pathsep + "/usr/lib/dropbear" + os.pathsep + "/usr/sbin"
    )
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def environment(folder, **extra):
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "xterm-256color", **extra}


def key_file(key, folder, program="openssh"):
    path = folder / f"key-{secrets.token_hex(4)}"
    path.touch(mode=0o600)
    path.write_bytes(key.export_private_key())
    if program == "openssh":
        return path
    converted = path.with_suffix(f".{program}")
    if program == "plink":
        command = [installed("puttygen"), path, "-o", converted]
    else:
        command = [installed("dropbearconvert"), "openssh", "dropbear", path, converted]
    subprocess.run(command, check=True, capture_output=True, env=environment(folder))
    return converted


def command_line(program, server, folder, keys=()):
    """Up to, and without, `login@host`."""
    words = [installed(PROGRAMS[program])]
    if program == "openssh":
        words += ["-F", "/dev/null", "-p", server.port]
        for option in (
            "StrictHostKeyChecking=no",
            "UserKnownHostsFile=/dev/null",
            "GlobalKnownHostsFile=/dev/null",
            "IdentityAgent=none",
            "IdentitiesOnly=yes",
            "SendEnv=LANG LC_* COLORTERM NO_COLOR",
            "LogLevel=INFO",
            *([] if keys else ["PubkeyAuthentication=no"]),
        ):
            words += ["-o", option]
    elif program == "plink":
        words += ["-ssh", "-P", server.port, "-hostkey", server.fingerprint, "-noagent", "-no-antispoof"]
    else:
        words += ["-y", "-y", "-p", server.port]
    for key in keys:
        words += ["-i", key_file(key, folder, program)]
    return [str(word) for word in words]
