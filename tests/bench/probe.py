"""Runs a server unchanged, and answers questions about its insides: `probe SOCKET MODULE ARGUMENT...`.

It does nothing until SIGUSR1, which is how it finds the server's loop without patching the server.
"""

import asyncio
import gc
import json
import os
import runpy
import select
import signal
import sys
import threading
import time
import weakref
from contextvars import Context

from msgspec.structs import replace

from tests.bench.heartbeat import Heartbeat


class Probe:
    def __init__(self, path):
        self._path = path
        self._apps = weakref.WeakSet()  # unlike `gc.get_objects`, this sees frozen ones
        self._heartbeat = self._task = None

    def attach(self, _signal, _frame):
        asyncio.get_running_loop().call_soon_threadsafe(self._listen, context=Context())

    def _listen(self):
        if textual := sys.modules.get("textual.app"):
            self._track(textual.App)
        self._task = asyncio.create_task(asyncio.start_unix_server(self._answer, self._path))

    def _track(self, app_class):
        initialise = app_class.__init__

        def tracked(app, *arguments, **keywords):
            initialise(app, *arguments, **keywords)
            self._apps.add(app)

        app_class.__init__ = tracked

    async def _answer(self, reader, writer):
        question = (await reader.readline()).decode().strip()
        writer.write(json.dumps(getattr(self, question)()).encode())
        writer.close()

    def start_heartbeat(self):
        self._heartbeat = Heartbeat()

    def stop_heartbeat(self):
        return self._heartbeat.stop()

    def send_letters_at_once(self):
        """Switches the beat off, as each player can, so that a move is timed from when it is sent."""
        for app in list(self._apps):
            client = app.conversation.client if hasattr(app, "conversation") else None
            if client and getattr(client.preferences, "beat", False):
                client.set_preferences(replace(client.preferences, beat=False))

    def census(self):
        return {"tasks": len(asyncio.all_tasks()), "apps": len(self._apps)}

    def collect(self):
        """Leaves frozen objects frozen, so what the server could never free stays counted."""
        gc.collect()


def _stop_when_orphaned(parent):
    """Waits without waking, which would count as the server's idle time."""
    if hasattr(os, "pidfd_open"):
        select.select([os.pidfd_open(parent)], [], [])
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    _, path, *sys.argv = sys.argv
    signal.signal(signal.SIGUSR1, Probe(path).attach)
    threading.Thread(target=_stop_when_orphaned, args=[os.getppid()], daemon=True).start()
    runpy.run_module(sys.argv[0], run_name="__main__")
