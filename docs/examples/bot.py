"""A Mia bot in one file. It needs only Python, and ssh to reach a server.

In the arena, where it speaks on its standard input and output:

    mia arena --bot mine="python3 bot.py" mine hard

At a table on a server. Whatever follows the table's name goes to ssh:

    python3 bot.py --opponent hard --games 3 kitchen -p 2222 robo@dice.example

If the bot owns the table, it starts a game as soon as it has company. To make it yours, change `choose`.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from contextlib import suppress

DOUBTFUL = {"11", "22", "33", "44", "55", "66", "21"}
PAUSES = (1, 2, 4, 8, 15, 30)  # seconds before each try to get a lost connection back


def choose(state):
    moves, claims = state["moves"], state["claims"]
    if claims:
        mine = "{}{}".format(*state["dice"]) if state["dice"] else None
        return {"move": "claim", "value": mine if mine in claims else random.choice(claims[:3])}
    if "lift" in moves and ("roll" not in moves or state["claim"]["value"] in DOUBTFUL):
        return {"move": "lift"}
    return {"move": "roll"}


class Bot:
    """Holds what must outlive a connection."""

    def __init__(self, table, games=0, opponent=None, report=print):
        self.table, self.games, self.opponent, self.report = table, games, opponent, report
        self.played, self.in_game = 0, False
        self.code = None  # gets a guest the seat back; a key needs none
        self.pauses = []  # none until it has sat down, so that a wrong address fails at once

    def play(self, incoming, outgoing):
        """Returns True once it has played enough, and False if the connection ends first."""

        def send(**request):
            print(json.dumps(request), file=outgoing, flush=True)

        answered = None  # chat and arrivals bring a state too, with the same step
        for line in incoming:
            if not line.endswith("\n"):
                break  # cut off in the middle
            message = json.loads(line)
            kind, code = message["type"], message.get("code")
            if kind == "hello":
                send(op="join", table=self.table, code=self.code)
            elif (kind, code) == ("bye", "unavailable"):
                break  # the server is restarting
            elif kind in ("error", "bye", "left") and code != "stale_step":
                sys.exit(message.get("message") or f"Left the table: {message['reason']}")
            elif kind == "state" and message["you"]:
                self.code, self.pauses = code, list(PAUSES)
                if self.is_done(message):
                    return True
                if message["step"] != answered and self.answer(message, send):
                    answered = message["step"]
        return False

    def is_done(self, state):
        if self.in_game and state["phase"] == "over":
            self.played += 1
            self.report("Winners: " + ", ".join(state["winners"]))
        self.in_game = state["phase"] == "playing"
        return 0 < self.games <= self.played

    def answer(self, state, send):
        """Returns whether it asked for the next step."""
        if state["moves"]:
            send(op="move", step=state["step"], **choose(state))
            return True
        if self.in_game or state["owner"] != state["you"]:
            return False
        if self.opponent:
            if not any(seat["level"] == self.opponent for seat in state["seats"]):
                send(op="add_bot", level=self.opponent)
            self.opponent = None
        elif sum(not seat["away"] for seat in state["seats"]) < 2:
            return False
        send(op="start")
        return True


def play_over_ssh(bot, ssh_arguments):
    command = ["ssh", "-T", "-o", "ServerAliveInterval=15", *ssh_arguments, "api"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    while True:
        with suppress(BrokenPipeError), subprocess.Popen(command, **pipes) as ssh:
            if bot.play(ssh.stdout, ssh.stdin):
                return
        if not bot.pauses:
            sys.exit("The connection ended.")
        print(f"The connection ended. Trying again in {bot.pauses[0]} s.", file=sys.stderr)
        time.sleep(bot.pauses.pop(0))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--opponent", metavar="LEVEL", help="add one of the server's bots, such as hard")
    parser.add_argument("--games", type=int, default=1, metavar="N", help="0 plays on for ever (default: 1)")
    parser.add_argument("table", nargs="?")
    parser.add_argument("ssh", nargs=argparse.REMAINDER, help="arguments for ssh")
    args = parser.parse_args()
    if args.ssh:
        play_over_ssh(Bot(args.table, args.games, args.opponent), args.ssh)
    elif args.table or sys.stdin.isatty():
        sys.exit(parser.format_help())
    else:
        # Standard output carries the requests, so nothing else may be printed there.
        Bot("arena", report=lambda _: None).play(sys.stdin, sys.stdout)


if __name__ == "__main__":
    main()
