"""Opening a page, running scripts and tapping in Debian's WebKitGTK and Firefox, beyond Playwright."""

import base64
import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import count

from websockets.sync.client import connect

from tests.support.checkout import require_program

PATIENCE_S = 60


def _tap(x, y):
    steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
    steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


@contextmanager
def _running(folder, *command, **options):
    environment = {**os.environ, "HOME": str(folder), "LANGUAGE": "en", **options.pop("env", {})}
    with subprocess.Popen(command, env=environment, process_group=0, text=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class WebKit:
    """By classic WebDriver."""

    def __init__(self, port):
        self._port, self._session = port, ""
        self._session = "/" + self._post("", {"capabilities": {}})["sessionId"]

    def _post(self, path, body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)
        connection.request("POST", f"/session{self._session}{path}", json.dumps(body))
        response = connection.getresponse()
        answer = json.load(response)
        assert response.status == 200, answer
        return answer["value"]

    def open(self, url):
        self._post("/url", {"url": url})

    def run(self, expression):
        return self._post("/execute/sync", {"script": f"return {expression}", "args": []})

    def tap(self, x, y):
        self._post("/actions", {"actions": _tap(x, y)})

    def screenshot(self):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)
        connection.request("GET", f"/session{self._session}/screenshot")
        return base64.b64decode(json.load(connection.getresponse())["value"])


class Firefox:
    """By WebDriver BiDi, which needs no driver."""

    def __init__(self, link):
        self._link, self._ids = link, count(1)
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport={"width": 390, "height": 844})

    def _ask(self, method, **params):
        self._link.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._link.recv(PATIENCE_S))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, expression):
        wrapped = f"JSON.stringify(({expression}) ?? null)"
        answer = self._ask(
            "script.evaluate", expression=wrapped, target={"context": self._tab}, awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def tap(self, x, y):
        self._ask("input.performActions", context=self._tab, actions=_tap(x, y))

    def screenshot(self):
        return base64.b64decode(self._ask("browsingContext.captureScreenshot", context=self._tab)["data"])


@contextmanager
def webkit(folder):
    driver, screen = require_program("WebKitWebDriver"), require_program("Xvfb")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
    with _running(folder, screen, "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE) as display:
        environment = {"DISPLAY": f":{display.stdout.readline().strip()}", "no_proxy": "*"}
        environment["WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS"] = "1"  # it cannot start inside a container
        with _running(folder, driver, f"--port={port}", env=environment):
            give_up_at = time.monotonic() + PATIENCE_S
            while socket.socket().connect_ex(("127.0.0.1", port)) and time.monotonic() < give_up_at:
                time.sleep(0.1)
            yield WebKit(port)


@contextmanager
def firefox(folder):
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text('user_pref("network.proxy.type", 0);')
    command = [
        require_program("firefox-esr"),
        "--headless",
        "--profile",
        profile,
        "--remote-debugging-port",
        "0",
    ]
    with _running(
        folder, *command, stderr=subprocess.PIPE, env={"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    ) as process:
        url = next(
            found[0] for line in process.stderr if (found := re.search(r"ws://127\.0\.0\.1:\d+", line))
        )
        with connect(f"{url}/session", proxy=None, max_size=None, close_timeout=0) as link:
            yield Firefox(link)
