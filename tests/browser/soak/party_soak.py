"""The soak at a party. The first phone is the organiser's, and the others are guests."""

import re
import time
from uuid import uuid4

from teahouse_protocol import pb
from tests.browser.soak.soak import Soak
from tests.support.real.processes import server_command
from tests.support.real.raw import Raw

DOOR_CODE = "202627"
ORGANISER, GUEST = "admin#/organise", f"#/party/code/{DOOR_CODE}"
QUANTITIES = (3, 1, 0, 0, 0, 1, 1)
"""Few, so that games end."""


class PartySoak(Soak):
    def _prepare(self):
        self._organiser, helper = self._phones[0], Raw(self._server)
        for name in (self._organiser.name, helper.welcome.account.name):
            assert server_command("admin", "grant", name, "--database", self._server.database).returncode == 0
        self._helper, self._helpers_server = helper, self._server.process
        prizes = [{"rank": rank, "quantity": each} for rank, each in enumerate(QUANTITIES, 1)]
        setup = {"name": "hello", "tables": [{"seats": 4}] * 2, "prizes": prizes, "door_code": DOOR_CODE}
        helper.ask(administer={"key": uuid4().hex, "party": {"set_up": setup}})

    def _steer(self, phone, screen, due):
        """Back to the party, for one who has wandered off."""
        if phone is self._organiser:
            route = ORGANISER if "#/organise" not in phone.page.url else None
        else:
            route = GUEST if not screen["atTable"] and self._chance.random() < 0.4 else None
        if route:
            self._note(phone, f"follows {route}", "links followed")
            phone.phone.open(route)
            phone.settled_at = max(phone.settled_at, time.monotonic() + 2)
        elif phone is self._organiser and not screen["sheet"] and self._chance.random() < 0.15:
            tab = self._chance.choice(["tables", "tables", "tables", "guests", "prizes"])
            self._note(phone, f"goes to {tab}", "tabs opened")
            phone.phone.open(f"{ORGANISER}/{tab}")
            return True
        return bool(route)

    def _disagreements(self, phone, screen):
        wrong = super()._disagreements(phone, screen)
        if not screen["organising"]:
            return wrong
        self.figures["organiser's screens checked"] += 1
        if self._helpers_server is not self._server.process:
            self._helper, self._helpers_server = self._helper.again(), self._server.process
        party = self._helper.ask(get_party={"detail": pb.GetParty.DETAIL_ORGANISER}).party
        tables = [
            [
                f"{each.guests}/{each.seats}",
                0 if each.paused and each.status != pb.Party.STATUS_FINISHED else each.status,
            ]
            for each in sorted(party.tables, key=lambda each: each.number != 1000)
        ]
        if re.search("/tables$", phone.page.url) and screen["partyTables"] != tables:
            wrong["tables"] = f"shows {screen['partyTables']}, and the server has {tables}"
        names = sorted(each.name for each in party.guests)
        if screen["guestsListed"] is not None and sorted(screen["guestsListed"]) != names:
            wrong["guests"] = f"shows {screen['guestsListed']}, and the server has {names}"
        return wrong
