"""One person, several keys and browsers."""

import pytest

from engine.refusal import Code
from engine.table.client_info import Preferences
from tests.engine.game.playing import refused
from tests.engine.table.room import TABLE, departures_of

PHONE = "browser:phone"


@pytest.fixture
def phone(room):
    room.start("ana ben").play("ana rolls 43").ana.set_preferences(Preferences(language="fr"))
    return room.enter("", key=PHONE)


def test_a_code_moves_me_to_my_phone_in_mid_game(room, phone):
    view = phone.join(phone.link_device(room.ana.device_code().code.lower(), "Phone")).view
    assert (view.you, view.game.dice, phone.preferences.language) == ("ana", (4, 3), "fr")
    assert departures_of(room.ana) == ["replaced"]
    room.restart()
    assert room.enter("", key=PHONE).join(TABLE).view.you == "ana"


@pytest.mark.parametrize("spoilt_by", ["use", "time", "a new code"])
def test_a_code_works_once_and_not_for_long(room, phone, spoilt_by):
    code = room.ana.device_code().code
    if spoilt_by == "use":
        room.enter("", key="tablet").link_device(code, "Tablet")
    elif spoilt_by == "time":
        room.wait(300)
    else:
        room.ana.device_code()
    with refused(Code.WRONG_CODE):
        phone.link_device(code, "Phone")
    assert phone.info.key == PHONE


def test_a_guest_has_nothing_to_link(room, phone):
    code = room.ana.device_code().code
    with refused(Code.NOT_ALLOWED, "no key"):
        room.guest("eve").link_device(code, "")
    with refused(Code.NOT_ALLOWED, "no key"):
        room.eve.device_code()


def test_linking_gives_up_the_seat_that_the_device_had_by_itself(room):
    room.seat("ana ben").ben.link_device(room.ana.device_code().code, "")
    assert (room.names, room.ben.info.name) == ("ana", "ana")


@pytest.mark.parametrize("lost", ["phone", "laptop"])
def test_a_removed_device_loses_the_seat_and_the_records_at_once(room, phone, lost):
    laptop = room.ana
    phone.link_device(laptop.device_code().code, "Phone\x1b")
    assert {each.id: each.current for each in phone.devices()} == {"key-of-ana": False, PHONE: True}
    gone, staying = (phone, laptop) if lost == "phone" else (laptop, phone)
    gone.join(TABLE)
    pending = gone.device_code().code
    staying.remove_device(gone.info.device)
    assert gone.handle is None and gone.preferences.language == "auto"
    assert gone.join(TABLE).view.you is None
    assert room.enter("ana", key=gone.info.device).join(TABLE).view.you is None
    assert staying.join(TABLE).view.game.dice == (4, 3)
    with refused(Code.WRONG_CODE):
        room.enter("", key="thief").link_device(pending, "")
