"""Waiting on conditions. The limit only turns a hang into a failure, so it is far above any real wait."""

import asyncio

PATIENCE = 30


async def eventually(condition, describe=lambda: "the condition never held"):
    """Returns the first true result of `condition()`."""
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while not (result := condition()):
        assert asyncio.get_running_loop().time() < deadline, describe()
        await asyncio.sleep(0.005)
    return result


def patiently(awaitable):
    return asyncio.wait_for(awaitable, PATIENCE)
