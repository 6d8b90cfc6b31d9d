"""A Mia bot in one file. It needs Python and ssh.

    python3 bot.py kitchen -p 2222 robo@dice.example

The first argument is the table, and the rest goes to ssh. If the bot opens the table, it starts a game
as soon as it has company. It plays one game.
"""

import json
import random
import subprocess
import sys

DOUBTFUL = {"11", "22", "33", "44", "55", "66", "21"}


def choose(state):
    moves, claims = state["moves"], state["claims"]
    if claims:
        mine = "{}{}".format(*state["dice"]) if state["dice"] else None
        return {"move": "claim", "value": mine if mine in claims else random.choice(claims[:3])}
    if "lift" in moves and ("roll" not in moves or state["claim"]["value"] in DOUBTFUL):
        return {"move": "lift"}
    return {"move": "roll"}


def play(table, ssh_arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["ssh", "-T", *ssh_arguments, "api"], **pipes) as ssh:

        def send(**request):
            print(json.dumps(request), file=ssh.stdin, flush=True)

        answered, played = None, False  # chat and arrivals bring a state too, with the same step
        for message in map(json.loads, ssh.stdout):
            if message["type"] == "hello":
                send(op="join", table=table)
            elif message["type"] in ("error", "bye", "left") and message.get("code") != "stale_step":
                return message.get("message") or f"Left the table: {message['reason']}"
            elif message["type"] == "state" and message["you"]:
                played = played or message["phase"] == "playing"
                if played and message["phase"] == "over":
                    print("Winners:", ", ".join(message["winners"]))
                    return 0
                company = sum(not seat["away"] for seat in message["seats"]) > 1
                if message["step"] == answered:
                    continue
                if message["moves"]:
                    send(op="move", step=message["step"], **choose(message))
                    answered = message["step"]
                elif not played and company and message["owner"] == message["you"]:
                    send(op="start")
                    answered = message["step"]
    return "The connection ended."


if __name__ == "__main__":
    sys.exit(play(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 2 else __doc__)
