import pytest

from tests.support.stage import Stage


@pytest.fixture
async def stage():
    async with Stage() as stage:
        yield stage
