"""A phone whose owner taps at random, and to which things happen."""

import re
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error

from tests.support.browser.network import Network
from tests.support.browser.phone import Phone

SCREEN = Path(__file__).with_name("screen.js").read_text("utf-8").rstrip(";\n")
PASSWORD = "correct horse"
NEVER = ("Log out", "Log out and lose it", "退出登录", "不要了，退出")
"""The soak follows one account for each phone."""
ELSEWHERE = ("Open the big screen", "打开大屏幕", "Print table cards", "打印桌牌")
SELDOM = ("Leave the table", "Yes, leave", "离开这桌", "是，退出")
SLOW_LINK_S = 0.5


class Sleeper:
    def __init__(self, browser, server, number, stack):
        self.name = f"Phone{number}"
        self.network = stack.enter_context(Network(server.port))
        self.phone = Phone(browser, self.network.port, language=("zh-CN", "en-GB")[number % 2])
        stack.callback(self.phone.context.close)
        self.phone.enter(self.name)
        self.page = self.phone.page
        self.token = self.token_now()
        self.spells = []
        """When each absence began and ended."""
        self.ends_at = None
        self.settled_at = 0
        """Until then its screen may be catching up."""
        self._trouble = ExitStack()

    def token_now(self):
        return self.page.evaluate("JSON.parse(localStorage['teahouse:/:token'] ?? 'null')")

    def screen(self):
        return self.page.evaluate(SCREEN)

    # What happens to it

    @property
    def away(self):
        return self.ends_at is not None and not self.network.delay_s

    def away_for(self, at):
        """It takes a moment to come back, and the server may have needed one to notice."""
        return max((min(at, end) - begin for begin, end in self.spells if begin <= at <= end + 30), default=0)

    def was_away_at(self, at):
        return max((at - begin for begin, end in self.spells if begin <= at <= end), default=0)

    def suffer(self, trouble, seconds):
        now = time.monotonic()
        for each in self.troubles()[trouble]:
            self._trouble.enter_context(each())
        self.ends_at = now + seconds
        if self.away:
            self.spells.append((now, self.ends_at))

    def recover(self):
        self._trouble.close()
        self.ends_at = None

    def troubles(self):
        phone, network = self.phone, self.network
        return {
            "frozen": [phone.frozen],
            "sent to another app": [phone.hidden],
            "locked": [phone.hidden, phone.frozen],
            "locked, off the network": [phone.hidden, phone.frozen, lambda: network.down(silently=True)],
            "cut off": [network.down],
            "cut off silently": [lambda: network.down(silently=True)],
            "given stalled handshakes": [network.stalling_handshakes],
            "given a slow link": [self._slow_link],
        }

    @contextmanager
    def _slow_link(self):
        self.network.delay_s = SLOW_LINK_S
        yield
        self.network.delay_s = 0

    # What its owner does

    def tap_something(self, chance, screen, codes):
        offered = screen["offered"]
        if not any(weights := [self._weight(each, screen) for each in offered]):
            return "finds nothing to tap"
        [place] = chance.choices(range(len(offered)), weights)
        with suppress(Error):  # the screen may have changed under the finger
            self._fill_in(chance, codes)
            button = self.page.evaluate_handle("place => offered[place]", place).as_element()
            button.tap(timeout=700, no_wait_after=True)
        return f"taps {offered[place]['label']!r}"

    def _weight(self, button, screen):
        if button["label"] in NEVER + ELSEWHERE:
            return 0
        if button["label"] in SELDOM or "rank" in button["look"]:
            return 0.2
        if screen["organising"]:
            return (
                6
                if re.search("primary|gold", button["look"]) or re.search("Finish|博完", button["label"])
                else 1
            )
        if button["inControls"]:
            return (40 if "gold" in button["look"] else 15) * (5 if screen["turn"] else 1)
        return 4 if button["label"] in ("Close", "关闭", "Back", "返回") else 1

    def _fill_in(self, chance, codes):
        typed = {"text": "hello", "username": self.name, "new": PASSWORD, "current": PASSWORD}
        typed["code"] = chance.choice(codes or ["222222"])
        self.page.evaluate(
            """typed => {
                for (const each of document.querySelectorAll("input")) each.value ||= typed[each.name] ?? "";
            }""",
            typed,
        )
