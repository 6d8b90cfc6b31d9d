import pytest

from tests.web.sockets import WebClient


@pytest.fixture
def start_web(start_server):
    return lambda **settings: start_server(**{"web_port": 0, **settings})


@pytest.fixture
async def server(start_web):
    return await start_web()


@pytest.fixture
async def web():
    client = WebClient()
    async with client.http:
        yield client
