"""One seed's run. The seed fixes the choices; the timing of real browsers and the cards are their own."""

import json
import random
import socket
import sqlite3
import sys
import time
from collections import Counter, deque
from contextlib import ExitStack, closing

from teahouse_server.storage.accounts import token_digest
from tests.browser.soak import judge
from tests.browser.soak.sleeper import Sleeper
from tests.support.real.processes import Server

PATIENCE_S = 5
"""For a screen to follow a change."""
RETURN_S = 26
"""For a page to find that its connection is dead, with nothing to tell it so, and to make another."""
STEP_S = 0.15
TROUBLE_EVERY_S, RESTART_EVERY_S = 15, 240


class Complaint(AssertionError):
    pass


class Soak:
    def __init__(self, browser, folder, seed, phones):
        self.figures = Counter()
        self._browser, self._folder, self._seed, self._count = browser, folder, seed, phones
        self._chance = random.Random(seed)
        self._steps = deque(maxlen=30)
        self._wrong_since = {}

    def run(self, seconds):
        """Raises Complaint."""
        command = [sys.executable, "-m", "tests.browser.soak.watched_server", str(self._folder)]
        with ExitStack() as stack:
            self._server = stack.enter_context(Server(self._folder, command=command))
            self._losses = stack.enter_context((self._folder / "losses.jsonl").open())
            self._phones = [Sleeper(self._browser, self._server, n, stack) for n in range(1, self._count + 1)]
            self._accounts = {phone: self._account_of(phone.token) for phone in self._phones}
            self._prepare()
            self._began = now = time.monotonic()
            self._end = now + seconds
            restart_at, trouble_at = now + min(RESTART_EVERY_S, seconds / 2), now + 5
            while (now := time.monotonic()) < self._end or any(each.ends_at for each in self._phones):
                if restart_at < now < self._end:
                    restart_at = now + self._chance.uniform(0.5, 1.5) * RESTART_EVERY_S
                    self._restart()
                elif trouble_at < now < self._end:
                    trouble_at = now + self._chance.expovariate(1 / TROUBLE_EVERY_S)
                    self._trouble(self._chance.choice(self._phones))
                else:
                    self._act()
                time.sleep(STEP_S)
                self._check()
            self._require("Traceback" not in self._server.log.read_text(), None, "the server failed")
            self._require(self._server.audit().returncode == 0, None, "the books do not balance")

    # Steps

    def _prepare(self):
        """Once the phones have their accounts."""

    def _note(self, phone, step, figure):
        self._steps.append(f"{time.monotonic() - self._began:7.1f} s  {phone.name if phone else ''} {step}")
        self.figures[figure] += 1

    def _restart(self):
        self._server.kill()
        time.sleep(self._chance.uniform(0, 5))
        self._server.start()
        self._note(None, "the server is killed and started", "restarts")
        for phone in self._phones:
            phone.settled_at = time.monotonic() + RETURN_S

    def _trouble(self, phone):
        if phone.ends_at or time.monotonic() < phone.settled_at:
            return
        trouble = self._chance.choice(list(phone.troubles()))
        [(least, most)] = self._chance.choices([(2, 15), (15, 60), (60, 150), (215, 240)], [8, 6, 3, 1])
        seconds = min(self._chance.uniform(least, most), self._end - time.monotonic())
        phone.suffer(trouble, seconds)
        self._note(phone, f"is {trouble} for {seconds:.0f} s", trouble)

    def _act(self):
        for phone in self._phones:
            if phone.ends_at and phone.ends_at < time.monotonic():
                phone.recover()
                phone.settled_at = time.monotonic() + RETURN_S
                self._note(phone, "is back", "returns")
        due, chance = self._due(), self._chance
        if not (present := [each for each in self._phones if not each.away]):
            return
        on_turn = [each for each in present if due.get(self._accounts[each], {}).get("turn")]
        phone = chance.choice(on_turn if on_turn and chance.random() < 0.6 else present)
        screen, luck = phone.screen(), chance.random()
        codes = sorted({each["code"] for each in due.values() if each["code"]})
        if luck < 0.008:
            self._note(phone, "reloads", "reloads")
            phone.page.reload()
        elif luck < 0.016:
            self._back(phone, screen)
        elif not self._steer(phone, screen, due):
            self._note(phone, phone.tap_something(chance, screen, codes), "taps")

    def _steer(self, phone, screen, due):
        """Towards company, now and then. Returns whether it did."""
        waiting, luck = [each for each in due.values() if not each["playing"]], self._chance.random()
        if screen["atTable"] or luck > 0.3 or phone.page.url.endswith("private"):
            return False
        link = "#/private"
        if luck < 0.2 and waiting:
            table = self._chance.choice(waiting)
            link = f"#/join/{table['code']}" if table["code"] else f"#/table/{table['table']}"
        self._note(phone, f"follows {link}", "links followed")
        phone.phone.open(link)
        return True

    def _back(self, phone, screen):
        self._note(phone, "presses Back twice", "Back")
        for _ in range(2 if screen["tableShown"] else 1):
            phone.phone.press_back()
        phone.page.wait_for_timeout(500)  # it may be on its way to another document
        phone.page.wait_for_load_state()
        if not phone.page.url.startswith(phone.phone.url):
            self._require(not screen["tableShown"], phone, "Back left the table")
            phone.phone.open()

    # Checks

    def _due(self):
        port = int((self._folder / "window").read_text())
        with socket.create_connection(("127.0.0.1", port)) as window, window.makefile() as answer:
            return {int(account): screen for account, screen in json.load(answer).items()}

    def _read(self, query, *values):
        with closing(sqlite3.connect(f"file:{self._server.database}?mode=ro", uri=True)) as database:
            return database.execute(query, values).fetchone()

    def _account_of(self, token):
        return (
            self._read("SELECT account_id FROM tokens WHERE digest = ?", token_digest(token or "")) or [0]
        )[0]

    def _check(self):
        for line in self._losses.readlines():
            self._check_loss(*json.loads(line))
        for phone in self._phones:
            self._require(not phone.phone.problems, phone, f"logged {phone.phone.problems}")
            if phone.away:
                self._wrong_since[phone] = {}
            else:
                self._check_screen(phone)

    def _check_loss(self, at, account_id, what):
        self.figures[
            {"game": "games", "seat": "seats lost", "dealt in": "hands dealt"}.get(what, what + "s")
        ] += what == "game" or account_id > 0
        for phone in (each for each in self._phones if self._accounts[each] == account_id):
            away_s = phone.was_away_at(at) if what in ("timeout", "dealt in") else phone.away_for(at)
            self._require(not judge.is_unfair(what, away_s), phone, f"{what}, after {away_s:.0f} s away")

    def _disagreements(self, phone, screen):
        account_id = self._accounts[phone]
        balances = self._read("SELECT points, coins FROM accounts WHERE id = ?", account_id)
        wrong = judge.disagreements(screen, self._due().get(account_id), balances)
        if self._account_of(phone.token_now()) != account_id:
            wrong["account"] = "is no longer the one that it began with"
        return wrong

    def _check_screen(self, phone):
        screen, now = phone.screen(), time.monotonic()
        wrong = self._disagreements(phone, screen)
        self.figures["screens checked"] += 1
        self._require(not (words := judge.foreign_words(screen)), phone, f"mixes languages: {words}")
        earlier = self._wrong_since.get(phone, {})
        self._wrong_since[phone] = {aspect: earlier.get(aspect, now) for aspect in wrong}
        for aspect, since in self._wrong_since[phone].items():
            patience_s = PATIENCE_S + 8 * phone.network.delay_s
            late = now > max(since + patience_s, phone.settled_at)
            self._require(not late, phone, f"{aspect}: {wrong[aspect]}")

    def _require(self, holds, phone, what):
        if holds:
            return
        if phone and not phone.away:
            phone.page.screenshot(path=self._folder / "complaint.png")
        who = f"{phone.name}: " if phone else ""
        raise Complaint("\n".join([f"seed {self._seed}: {who}{what}", *self._steps, f"See {self._folder}"]))
