"""`coach` and `review`, over real SSH."""

from tests.support.servers import new_key


async def answer_to(client, op, kind):
    client.send(op)
    return await client.until(type=kind)


async def told_to_ben(start_server, home, hidden):
    server = await start_server(home=home)
    ana, ben = [await server.api(name, key=new_key()) for name in ("ana", "ben")]
    await ana.ask("join", table="kitchen", rules={"lives": 1}, settings={"first": "ana"})
    await ben.ask("join", table="kitchen")
    await ana.ask("start")
    server.dice.load(hidden, "33")
    await ana.move("roll")
    await ana.move("claim", "42")
    advice = await answer_to(ben, "coach", "advice")
    await ana.until(
        lambda state: {"kind": "noted", "by": "ben", "what": "asked_coach", "name": ""} in state["events"]
    )
    assert (await ana.refused("coach"))["code"] == "not_your_turn"
    assert (await ben.refused("review"))["code"] == "not_allowed"
    await ben.move("roll")
    await ben.move("claim", "55")
    await ana.move("lift")
    return advice, await answer_to(ben, "review", "review")


async def test_advice_and_a_review_have_their_fields_and_betray_nothing(start_server, tmp_path):
    advice, review = await told_to_ben(start_server, tmp_path / "first", "31")
    assert (advice, review) == await told_to_ben(start_server, tmp_path / "second", "66")
    roll, lift = advice["options"]
    assert (roll["move"], roll["value"], lift["move"]) == ("roll", None, "lift")
    assert roll["risk"] < lift["risk"] == round(1 - advice["lie_chance"], 2)
    assert review["luck"] > 0
    assert review["tells"] == []
    (blunder,) = review["blunders"]
    assert (blunder["kind"], blunder["round"]) == ("needless_lie", 1)
    assert (blunder["made"]["value"], blunder["better"]["value"]) == ("55", "33")
