"""Writes down what a released server answers. It runs only in a checkout of that release:

    git worktree add ../release f659b4d
    make -C ../release .venv/.test
    cp -r tests/released ../release/tests/
    cd ../release && .venv/bin/python -m tests.released.record f659b4d

To hold more of a release, add a new file of steps to its folder, record it, copy it back, and add its
checksum to test_recordings.py. A new release also needs an entry in releases.py.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.released.conversation import Conversation, read
from tests.released.releases import RELEASES
from tests.released.settings import setting_values
from tests.support.servers import ROOT


async def recorded(steps):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as scratch:
        conversation = Conversation(Path(home), Path(scratch))
        try:
            return [step | {"got": await conversation.play(step)} for step in steps]
        finally:
            await conversation.close()


def record_settings(folder):
    with tempfile.TemporaryDirectory() as home:
        values = {"defaults": setting_values({"home": home})}
        (Path(home) / "mia.toml").write_bytes((folder / "mia.toml").read_bytes())
        values["mia.toml"] = setting_values({"home": home})
    (folder / "settings.json").write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8")


def require_checkout_of(commit):
    compare = ["git", "diff", "--quiet", commit, "--", "engine", "tui", "server"]
    if subprocess.run(compare, cwd=ROOT).returncode:
        sys.exit(f"This checkout is not {commit}, so its answers promise nothing.")


def main():
    releases = {release.commit: release for release in RELEASES}
    if len(sys.argv) != 2 or sys.argv[1] not in releases:
        sys.exit(f"Name one of the releases: {', '.join(releases)}.")
    release = releases[sys.argv[1]]
    require_checkout_of(release.commit)
    record_settings(release.recordings)
    for path in release.conversations():
        steps = asyncio.run(recorded(read(path)))
        lines = [json.dumps(step, ensure_ascii=False, separators=(",", ":")) + "\n" for step in steps]
        path.write_text("".join(lines), encoding="utf-8")
        print(f"{path.name}: {len(steps)} steps")


if __name__ == "__main__":
    main()
