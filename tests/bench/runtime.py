"""What each of the runtime's savings is worth: six screens play in this process, with that one taken out."""

import asyncio
import gc
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from statistics import median
from time import thread_time
from unittest.mock import patch

from textual.css.stylesheet import Stylesheet

from engine.game.rules import Rules
from engine.table.commands import SetOptions
from tests.bench.figures import Figure
from tests.support.stage import Stage
from tui.art import picture
from tui.runtime import diff, widgets

TABLES = 5
DIALOGS = 3
CLAIM_BYTES = 726  # 0.6 of what Go's wish sends for a bare table with these names and claims


@contextmanager
def _without_sharing():
    with (
        patch.object(widgets, "_picture", widgets._picture.__wrapped__),
        patch.object(diff, "_strokes", diff._strokes.__wrapped__),
    ):
        yield


def _all_cells_differ(_old, new):
    return b"\1" * (len(new) // 2)


VARIANTS = {
    "as shipped": nullcontext,
    "without shared styles": lambda: patch(
        "tui.runtime.app.SharedStylesheet", lambda variables: Stylesheet(variables=variables)
    ),
    "without shared lines": _without_sharing,
    "without the diff of cells": lambda: patch.object(diff, "_differences", _all_cells_differ),
    "without taking screens apart": lambda: patch("tui.runtime.app.take_apart", lambda *_nodes: None),
}


async def _play(samples):
    @contextmanager
    def timed(name):
        began = thread_time()
        yield
        samples[name].append((thread_time() - began) * 1e3)

    async with Stage(term="xterm-256color") as stage:
        players = []
        for number in range(6):
            with timed("start"):
                players.append(await stage.player(f"p{number}", "bench"))
        players[0].client.handle.do(SetOptions(settings={"first": "p0"}))
        await players[0].send("s")
        for number, value in enumerate(Rules().ladder[:-1]):
            await players[number % 6].send(f"r{value}")
            sent = sum(len(each.output) for each in players)
            with timed("claim"):
                await players[number % 6].send("\r")
            samples["bytes"].append((sum(len(each.output) for each in players) - sent) / 6)
        for _ in range(DIALOGS):
            with timed("dialog"):
                await players[0].send("m")
            gc.collect()  # which makes the dialog old, as time would
            await players[0].send("\x1b[27u")
            gc.collect(1)
            samples["garbage"].append(gc.collect())


async def measure(_options):
    await _play(defaultdict(list))  # imports and caches
    gc.collect()
    gc.freeze()
    results = {name: defaultdict(list) for name in VARIANTS}
    # The variants take turns, since a virtual machine's speed drifts.
    for _ in range(TABLES):
        for name, variant in VARIANTS.items():
            # Or a table would find the drawings of the one before.
            for cached in (widgets._picture, picture._line, diff._strokes, diff._spelled):
                cached.cache_clear()
            with variant():
                await _play(results[name])
                await asyncio.sleep(0)
    for name, samples in results.items():
        size = Figure("bytes for a claim on one screen", round(median(samples["bytes"])))
        yield (
            f"runtime: {name}",
            [
                Figure("processor time to start an app at a table", median(samples["start"]), "ms"),
                Figure("processor time for a claim on six screens", median(samples["claim"]), "ms"),
                Figure("processor time to open the preferences", median(samples["dialog"]), "ms"),
                size.must_be("<=", CLAIM_BYTES) if name == "as shipped" else size,
                Figure(
                    "objects that a dialog leaves to a full collection", round(median(samples["garbage"]))
                ),
            ],
        )
    gc.unfreeze()
