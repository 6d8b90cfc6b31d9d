"""Writes down what the released server answers. It runs only in a checkout of the release:

    git worktree add ../release c8b9256
    make -C ../release .venv/.test
    cp -r tests/released ../release/tests/
    cd ../release && .venv/bin/python -m tests.released.record

To hold more of the release, add a new file of steps to `recordings`, record it, copy it back, and add its
checksum to test_recordings.py.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.released.conversation import RECORDINGS, Conversation, conversations, read
from tests.released.settings import setting_values
from tests.support.servers import ROOT

RELEASE = "c8b9256"


async def recorded(steps):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as scratch:
        conversation = Conversation(Path(home), Path(scratch))
        try:
            return [step | {"got": await conversation.play(step)} for step in steps]
        finally:
            await conversation.close()


def record_settings():
    with tempfile.TemporaryDirectory() as home:
        values = {"defaults": setting_values({"home": home})}
        (Path(home) / "mia.toml").write_bytes((RECORDINGS / "mia.toml").read_bytes())
        values["mia.toml"] = setting_values({"home": home})
    (RECORDINGS / "settings.json").write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8")


def require_checkout_of(release):
    compare = ["git", "diff", "--quiet", release, "--", "engine", "tui", "server"]
    if subprocess.run(compare, cwd=ROOT).returncode:
        sys.exit(f"This checkout is not {release}, so its answers promise nothing.")


def main():
    require_checkout_of(RELEASE)
    record_settings()
    for path in conversations():
        steps = asyncio.run(recorded(read(path)))
        lines = [json.dumps(step, ensure_ascii=False, separators=(",", ":")) + "\n" for step in steps]
        path.write_text("".join(lines), encoding="utf-8")
        print(f"{path.name}: {len(steps)} steps")


if __name__ == "__main__":
    main()
