"""The soak at a tournament. The first phone is the organiser's, and plays too."""

import re
import time
from contextlib import suppress
from uuid import uuid4

from playwright.sync_api import Error

from teahouse_protocol import pb
from tests.browser.soak.soak import Soak
from tests.support.club_night import ENTERED, WAITING
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

SETUP = {"name": "hello", "game": "classic", "rounds": 12, "deals": 1, "break_seconds": 3, "deal_seconds": 60}


class TournamentSoak(Soak):
    def _prepare(self):
        helper = Raw(self._server, guest={"name": "hello"})
        for name in (self._phones[0].name, "hello"):
            assert server_command("admin", "grant", name, "--database", self._server.database).returncode == 0
        self._helper, self._helpers_server = helper, self._server.process
        self._create()

    def _ask(self, **request):
        if self._helpers_server is not self._server.process:
            self._helper, self._helpers_server = self._helper.again(), self._server.process
        return self._helper.ask(**request)

    def _create(self):
        self._code = self._ask(create_tournament={"key": uuid4().hex, "setup": SETUP}).tournament.code
        self.figures["tournaments"] += 1
        for phone in (each.phone for each in self._phones if not each.away):
            with suppress(Error):  # it may sit at another table
                phone.open(f"#/tournament/{self._code}").button(re.compile("^(Enter|报名)$")).tap(
                    timeout=2000
                )

    def _look(self, code=None):
        return self._ask(get_tournament={"code": code or self._code}).tournament

    def _steer(self, phone, screen, due):
        """Back to the tournament, and on to another when one is over."""
        tournament = self._look()
        if tournament.progress.phase == pb.Tournament.PHASE_FINISHED and self._chance.random() < 0.05:
            self._create()
        elif (
            sum(each.status == ENTERED for each in tournament.entrants) > 1
            and tournament.progress.phase == WAITING
        ):
            self._ask(direct_tournament={"code": self._code, "begin": True})
        if screen["atTable"] or self._code in phone.page.url:
            return False
        self._note(phone, "follows the tournament's link", "links followed")
        phone.phone.open(f"#/tournament/{self._code}")
        phone.settled_at = max(phone.settled_at, time.monotonic() + 2)
        return True

    def _disagreements(self, phone, screen):
        wrong = super()._disagreements(phone, screen)
        at_table = self._due().get(self._accounts[phone], {}).get("tournament")
        linked = re.search("#/tournament/(.{8})", phone.page.url)
        if screen["standings"] is not None and (code := at_table or (linked and linked[1])):
            self.figures["standings checked"] += 1
            due = [[each.name, each.percent] for each in self._look(code).entrants if each.place]
            shown = screen["standings"]
            names_agree = [name for name, _ in shown] == [name for name, _ in due]
            if not names_agree or any(abs(a[1] - b[1]) > 0.06 for a, b in zip(shown, due, strict=True)):
                wrong["standings"] = f"shows {shown}, and the server has {due}"
        return wrong
