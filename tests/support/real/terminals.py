"""The terminal client as a process, on pipes."""

import os
import re
import subprocess
import sys
import threading

from teahouse_client import connect

PATIENCE_S = 60


class Terminal:
    """One `teahouse` process on pipes. It is killed if it outlasts the test's patience."""

    def __init__(self, home, args, env):
        self.output = ""
        self.process = subprocess.Popen(
            [sys.executable, "-m", "teahouse_command", *map(str, args)],
            env={
                **os.environ,
                "TEAHOUSE_HOME": str(home),
                "PYTHONIOENCODING": "utf-8",
                "LANGUAGE": "en",
                **env,
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._watchdog = threading.Timer(PATIENCE_S, self.process.kill)
        self._watchdog.start()

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)
        return self

    def expect(self, pattern):
        for line in self.process.stdout:
            self.output += line
            if found := re.search(pattern, line):
                return found
        raise AssertionError(f"no {pattern!r} in:\n{self.output}{self.process.stderr.read()}")

    def finish(self, status=0):
        """Ends the input and waits for the exit. Gives the output, or the errors if a failure is expected."""
        self.process.stdin.close()
        self.output += self.process.stdout.read()
        errors = self.process.stderr.read()
        assert self.process.wait() == status, self.output + errors
        assert status == 1 or errors == ""
        return errors if status == 1 else self.output

    def kill(self):
        self._watchdog.cancel()
        with self.process:
            self.process.kill()


def terminals(tmp_path):
    """Yields what starts a `Terminal`, and afterwards kills those that it started."""
    started = []

    def start(*args, home="home", **env):
        started.append(Terminal(tmp_path / home, args, env))
        return started[-1]

    yield start
    for terminal in started:
        terminal.kill()


def results(output):
    return re.findall(r"Game (\S+) is over", output)


async def guest(stack, server, name):
    client = await stack.enter_async_context(await connect(server.address))
    await client.log_in_as_guest(name)
    return client
