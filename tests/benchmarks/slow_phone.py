"""Times the page on a slow phone: Chromium with its CPU throttled six times, and a round trip of 150 ms.

Run it from the root of a checkout, after `make test-browser`: python -m tests.benchmarks.slow_phone
"""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.support.browser.network import Network
from tests.support.browser.phone import Phone, chromium
from tests.support.real.processes import Server
from tests.support.real.raw import Raw

SLOWER, ROUND_TRIP_S = 6, 0.15
TAPS = 6
SETTINGS = """
durations = { bot_pause = 0.05, trustee_pause = 0.05 }
games.bobing.seats = 20
games.bobing.options = { count_yixiu = 200, count_erju = 100, count_duitang = 10 }
"""
_TIME_TAP = """(wanted) => {
  window.tapTook = 0;
  addEventListener("pointerup", ({ timeStamp }) => {
    const watcher = new MutationObserver(() => {
      if (wanted && !document.querySelector(wanted)) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => { window.tapTook = performance.now() - timeStamp; }));
    });
    watcher.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  }, { once: true, capture: true });
}"""
"""From the finger's lifting until a frame with a change, or with what is wanted, has been painted."""
_TIME_DOOR = """new MutationObserver((_, watcher) => {
  if (!document.querySelector("input[name=name]")) return;
  watcher.disconnect();
  requestAnimationFrame(() => setTimeout(() => { window.doorTook = performance.now(); }));
}).observe(document, { subtree: true, childList: true })"""


class SlowPhone(Phone):
    def __init__(self, browser, port, times):
        super().__init__(browser, port)
        self.times = times
        self.context.add_init_script(_TIME_DOOR)
        self.context.new_cdp_session(self.page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})

    def timed(self, label, target, wanted=""):
        target.scroll_into_view_if_needed()
        time.sleep(0.5)  # as a person would, and so no double tap
        box = target.bounding_box()
        self.page.evaluate(_TIME_TAP, wanted)
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        time.sleep(0.3)  # a question would take the page's time
        self.times[label].append(self.page.wait_for_function("() => window.tapTook").json_value())

    def come_in(self, route="", wanted=".game-card"):
        self.open(route)
        self.times["from the address to the door"].append(
            self.page.wait_for_function("() => window.doorTook").json_value()
        )
        label = "from the door to a seat, by a link" if route else "from the door to the lobby"
        self.timed(label, self.page.locator("button[type=submit]"), wanted)


def cards(phone, _server):
    phone.come_in()
    phone.timed("from the lobby to a deal with bots", phone.button("和机器人玩").first, ".hand")
    hint = phone.page.locator("button:enabled", has_text="提示")
    offered = phone.page.locator(".controls button:enabled").filter(has_not_text="提示")
    turns = 0
    while turns < TAPS and not phone.button("开始").count():  # or the deal is over
        time.sleep(0.6)
        if hint.count():
            turns += 1
            phone.timed("a tap on a card", phone.page.locator(".rank").nth(turns % 3))
            phone.timed("a tap on Hint", hint)
            if turns % 2:
                phone.timed("a tap on Play", phone.button("出牌"))
            else:
                phone.timed(
                    "from Play to the card on the table", phone.button("出牌"), ".hand:not(:has(.taken))"
                )
        elif (refusal := offered.filter(has_text="不")).count():
            refusal.first.tap()


def dice(phone, server):
    """Returns the game's result, once it is over."""
    others = [Raw(server) for _ in range(19)]
    for other in others:
        other.ask(sit={"room_id": "bobing-1"})
    phone.come_in("#/room/bobing-1", ".seat-list")
    others[0].ask(begin={})
    for other in others:
        other.ask(set_trustee={"on": True})
    for number in range(TAPS):
        if number % 2:
            phone.timed("a tap on Roll, at 20 seats", phone.button("掷骰子"))
        else:
            phone.timed("from Roll to its answer, at 20 seats", phone.button("掷骰子"), ".bobing-turn p")
    phone.tap("托管")
    others[0].until(lambda table: table.HasField("last_result"))
    return others[0].table.last_result


def replay(phone, result):
    print(f"The replay has {len(result.view.bobing.history)} rolls.")
    phone.timed("opening a long game's replay", phone.page.get_by_role("button", name="回放"), ".replay")
    phone.page.get_by_role("slider").press("End")
    for _ in range(TAPS):
        phone.timed("a step at its end", phone.button("上一步"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs, medians, longest = parser.parse_args().runs, defaultdict(list), defaultdict(float)
    with chromium() as browser:
        for _ in range(runs):
            times = defaultdict(list)
            with tempfile.TemporaryDirectory() as name:
                (settings := Path(name, "t.toml")).write_text(SETTINGS)
                with Server(Path(name), "--config", settings) as server, Network(server.port) as network:
                    network.delay_s = ROUND_TRIP_S / 2
                    for scene in (cards, dice):
                        phone = SlowPhone(browser, network.port, times)
                        if result := scene(phone, server):
                            replay(phone, result)
                        phone.context.close()
            print({label: round(median(found)) for label, found in times.items()}, file=sys.stderr)
            for label, found in times.items():
                medians[label].append(median(found))
                longest[label] = max(longest[label], *found)
    print("| | Median of the runs, ms | Longest |\n|---|---|---|")
    for label, found in medians.items():
        print(f"| {label} | {median(found):.0f} | {longest[label]:.0f} |")


if __name__ == "__main__":
    main()
