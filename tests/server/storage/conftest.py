import pytest

from tests.server.storage.world import World


@pytest.fixture
async def world(tmp_path):
    world = World(tmp_path / "home")
    yield world
    await world.store.close()
