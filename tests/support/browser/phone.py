"""A browser with a touch screen and a storage of its own."""

import os
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

HOST = "teahouse.test"
PATIENCE_MS = 30_000
DOUBLE_TAP_S = 0.35
"""The page takes a second tap on a button, any sooner, as part of the first. The organiser's does so
with any tap that the browser counts as a double one."""
SMALLEST, SMALL, LARGE, SIDEWAYS, DESKTOP = (320, 568), (360, 640), (390, 844), (667, 375), (1280, 800)

_LOST_CONNECTION = re.compile(r"WebSocket connection to .* failed")
"""Chromium's own report of a server that is down, which no page can prevent."""
_WATCH_POLICY = "addEventListener('securitypolicyviolation', (e) => console.error('policy: ' + e.blockedURI))"


class Phone:
    def __init__(self, browser, port, size=SMALL, language="zh-CN", **options):
        self.url = f"http://{HOST}:{port}/"
        self.problems = []
        self._tapped_at = {}
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            locale=language,
            has_touch=True,
            is_mobile=size != DESKTOP,
            **options,
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(_WATCH_POLICY)
        self.context.on("console", self._on_console)
        self.context.on("weberror", lambda error: self.problems.append(str(error.error)))
        self.context.on("request", lambda request: self._check_host(request.url))
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("websocket", lambda socket: self._check_host(socket.url))
        return page

    def open(self, route=""):
        self.page.goto(self.url + route)
        assert self.page.evaluate("isSecureContext") is False
        return self

    def enter(self, name, route=""):
        """As a new guest."""
        self.open(route)
        self.page.locator("input[name=name]").fill(name)
        self.page.locator("button[type=submit]").tap()
        self.page.locator("input[name=name]").wait_for(state="detached")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def tap(self, name):
        self.tap_on(self.button(name), name)

    def tap_on(self, target, name):
        key, gap_s = ("any", 0.45) if "#/organise" in self.page.url else (name, DOUBLE_TAP_S)
        time.sleep(max(0, self._tapped_at.get(key, 0) + gap_s - time.monotonic()))
        target.tap()
        self._tapped_at[key] = time.monotonic()

    def sees(self, text):
        self.page.get_by_text(text).first.wait_for()

    def set_hidden(self, hidden):
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    @contextmanager
    def hidden(self):
        self.set_hidden(True)
        yield
        self.set_hidden(False)

    @contextmanager
    def frozen(self):
        """No script runs, and the page is told nothing. The browser goes on answering the server's pings."""
        debugger = self.context.new_cdp_session(self.page)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        yield
        debugger.send("Debugger.disable")
        debugger.detach()

    def press_back(self):
        """The browser's own button, which skips entries that Playwright's `go_back` does not."""
        mouse = self.context.new_cdp_session(self.page)
        for kind in ("mousePressed", "mouseReleased"):
            mouse.send(
                "Input.dispatchMouseEvent", {"type": kind, "x": 1, "y": 1, "button": "back", "clickCount": 1}
            )
        time.sleep(0.4)  # nothing is asked of the page meanwhile, since Playwright's questions count as taps

    def photograph(self, name):
        """Into the folder that SCREENSHOTS names, if it is set, for a person to look at."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png", animations="disabled")

    def _on_console(self, message):
        if message.type == "error" and not _LOST_CONNECTION.search(message.text):
            self.problems.append(message.text)

    def _check_host(self, url):
        parts = urlsplit(url)
        if parts.scheme not in ("data", "blob") and not f".{parts.hostname}".endswith(f".{HOST}"):
            self.problems.append(f"a request to {url}")


CHROMIUM_FLAGS = [
    f"--host-resolver-rules=MAP *.{HOST} 127.0.0.1, MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "there is no chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
