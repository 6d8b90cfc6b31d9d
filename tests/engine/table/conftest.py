import pytest

from tests.engine.table.room import Room


@pytest.fixture
def room():
    return Room()
