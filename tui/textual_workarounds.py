"""Textual expects to be alone in its process, on its user's own machine. This makes it safe to run many.

Each has a test in tests/tui/test_textual_workarounds.py, but for those on styles, which only save time.
"""

import asyncio
import logging
from contextlib import nullcontext
from typing import Any, ClassVar

import textual.app
from textual import constants, events
from textual.app import App
from textual.screen import Screen

from engine.crashes import describe_crash

log = logging.getLogger("mia.screen")

# Every app redirects the process's stdout and stderr, and overlapping exits lose them for good.
vars(textual.app).update(redirect_stdout=nullcontext, redirect_stderr=nullcontext)

# The host's TEXTUAL_* variables would log players' keys, press keys for them and save their screens.
vars(constants).update(DEBUG=False, LOG_FILE=None, PRESS="", SCREENSHOT_DELAY=-1, SHOW_RETURN=False)
vars(textual.app).update(parse_features=lambda _features: frozenset())


class SharedProcessApp(App[None], inherit_bindings=False):
    """An app with nothing that acts on the host: no palette, screenshot, suspend or other stock binding."""

    ENABLE_COMMAND_PALETTE = False
    _theme_variables: ClassVar[dict[str, str]] = {}

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._disable_tooltips = self._disable_notifications = True
        self._shut_down = False
        self._task_factory = asyncio.get_running_loop().get_task_factory()

    def on_load(self, _event: events.Load) -> None:
        # On Python 3.12+, `run_async` installs the eager task factory, under which every SSH login hangs.
        asyncio.get_running_loop().set_task_factory(self._task_factory)

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print local variables, and so dice. Even the message might hold some.
        log.error("a screen crashed %s", describe_crash(error))
        self.exit(return_code=1)
        self._close_messages_no_wait()

    def take_apart(self, *screens: Screen[None]) -> None:
        """After `run_async`. An app is a knot of cycles, which only a slow full collection would free."""
        # When cancelled, `run_async` returns while the shutdown is still at work on these.
        if self._shut_down:
            for node in (self, self._animator, *screens):
                vars(node).clear()

    async def _shutdown(self) -> None:
        await super()._shutdown()
        self._shut_down = True

    def get_css_variables(self) -> dict[str, str]:
        # The same for every app, and slow to work out.
        if not self._theme_variables:
            self._theme_variables.update(super().get_css_variables())
        self.theme_variables = self._theme_variables
        return self._theme_variables

    def _get_default_css(self) -> list[Any]:
        return []  # no stock widget is used, and each app would parse their styles again


class UnstyledScreen(Screen[None], inherit_bindings=False):
    def _get_default_css(self) -> list[Any]:
        return []

    @classmethod
    def _get_component_classes(cls) -> frozenset[str]:  # type: ignore[override]
        return frozenset()  # each is styled through a throwaway node, which is a cycle
