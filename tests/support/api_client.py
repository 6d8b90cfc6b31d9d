"""A client of the bot API."""

import json

from tests.support.waiting import patiently


class ApiClient:
    def __init__(self, connection, process):
        self.connection = connection
        self.process = process
        self.messages = []  # all that have been read
        self.state = None  # the latest of them that was a state

    def send(self, op, **fields):
        self.process.stdin.write(json.dumps({"op": op, **fields}).encode() + b"\n")

    async def receive(self):
        line = await patiently(self.process.stdout.readline())
        assert line, f"the server hung up after {self.messages[-1:]}"
        message = json.loads(line)
        self.messages.append(message)
        if message["type"] == "state":
            self.state = message
        return message

    async def until(self, predicate=lambda message: True, **fields):
        """Reads on to the next message that has these fields, and of which `predicate` holds."""
        while True:
            message = await self.receive()
            if fields.items() <= message.items() and predicate(message):
                return message

    async def sync(self):
        """Reads all that the server has sent so far, and returns it. Answers come in order, so it asks."""
        start = len(self.messages)
        self.send("sync")
        await self.until(lambda message: "'sync'" in message["message"], type="error")
        self.messages.pop()
        return self.messages[start:]

    async def ask(self, op, **fields):
        """Makes a request that must succeed, and returns the latest state."""
        self.send(op, **fields)
        errors = [message for message in await self.sync() if message["type"] == "error"]
        assert not errors
        return self.state

    async def refused(self, op, **fields):
        """Makes a request that must fail, and returns the error."""
        self.send(op, **fields)
        errors = [message for message in await self.sync() if message["type"] == "error"]
        assert len(errors) == 1
        return errors[0]

    async def move(self, move, value=None):
        return await self.ask("move", move=move, value=value)

    async def exit_status(self):
        await patiently(self.process.wait_closed())
        return self.process.exit_status

    def drop(self):
        """As a dead link that the server has noticed."""
        self.connection.abort()
