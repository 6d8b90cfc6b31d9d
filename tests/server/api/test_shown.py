"""21 shown at once, as a program sees it."""


async def test_a_shown_21_hits_everyone_and_turns_the_direction(server):
    ana, ben, cem = [await server.api(name) for name in ("ana", "ben", "cem")]
    rules = {"on_top": "show", "top_hits": "everyone", "top_reverses": True}
    await ana.ask("join", table="kitchen", rules=rules, settings={"first": "ana"})
    for player in (ben, cem):
        await player.ask("join", table="kitchen")
    await ana.ask("start")
    server.dice.load("21")
    await ana.move("roll")
    await ana.move("claim", "21")
    state = await cem.until(direction="counterclockwise")
    assert [(event["kind"], event["by"]) for event in state["events"]] == [
        *(("claimed", "ana"), ("shown", "ana")),
        *(("lost", "ben"), ("lost", "cem"), ("opened", "ana")),
    ]
    assert state["events"][1] == {"kind": "shown", "by": "ana", "dice": [2, 1], "truthful": True}
    assert (state["rules"]["direction"], [seat["lives"] for seat in state["seats"]]) == (
        "clockwise",
        [6, 5, 5],
    )
    assert [seat["record"]["bad_lifts"] for seat in state["seats"]] == [0, 0, 0]
