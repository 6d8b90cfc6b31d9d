import pytest

from tui.art import lettering


def test_each_accent_is_drawn_and_differs_from_the_others():
    drawn = {lettering.capitals(f"Zo{letter}") for letter in "eéèêëěẽ"}
    assert len(drawn) == 7
    assert {bitmap[-5:] for bitmap in drawn} == {lettering.capitals("Zoe")}


@pytest.mark.parametrize("name", ["Jürgen", "Ju\N{COMBINING DIAERESIS}rgen", "Åsa", "Íñigo", "Strauß"])
def test_these_names_can_be_spelled(name):
    assert lettering.can_spell(name)


@pytest.mark.parametrize("name", ["François", "Søren", "Nguyễn", "ana2", "さくら"])
def test_a_name_is_spelled_exactly_or_not_at_all(name):
    assert not lettering.can_spell(name)
