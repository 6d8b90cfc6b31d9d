import pytest

from tests.engine.live.room import Room


@pytest.fixture
def room():
    return Room()
