"""A whole tournament on a fake clock, with entrants who come and go, an organiser, a snooper and crashes."""

import random
from collections import Counter

from teahouse_client.games import game_named
from teahouse_protocol import pb
from tests.simulation.complaint import Complaint, require
from tests.simulation.tournament import auditor
from tests.simulation.tournament.secrecy import Secrecy
from tests.support.club_night import FINISHED, create, registered
from tests.support.world import Client, World

MOST_STEPS = 30_000


class Phone(Client):
    """It knows of the tournament only what it has been sent."""

    def __init__(self, evening, **login):
        super().__init__(evening.world, login.get("token", ""))
        self.evening, self.account_id, self.tournament, self.away_until = evening, 0, None, 0
        self.gone_for_good = False
        self.connect().log_in(**login)
        self.post(follow_tournament={"code": evening.code})

    def send(self, data):
        if self.session is None and self.heard:
            return
        super().send(data)
        message = self.heard[-1]
        self.account_id = message.reply.welcome.account.id or self.account_id
        try:
            self._take(data, message)
        except Complaint as complaint:  # which the server, that is sending, would only log
            self.evening.complaints.append(complaint)

    def _take(self, data, message):
        self.evening.secrecy.check(self.world, self, data, message)
        for tournament in (message.tournament, message.reply.tournament):
            if tournament.code:
                self.tournament = tournament
                self.evening.note_seating(tournament)


class Evening:
    def __init__(self, seed):
        self.figures, self.complaints = Counter(), []
        self.world, self.secrecy = World(seed=seed), Secrecy(self.figures)
        self._chance = chance = random.Random(seed)
        self._seatings, self._struck = {}, set()
        game, seats = chance.choice([("classic", 3), ("classic", 3), ("doudizhu", 3), ("doudizhu", 4)])
        self._game = game_named(game)
        shape = {"rounds": chance.randint(3, 4), "deals": chance.randint(1, 2), "break_seconds": 2}
        organiser = registered(self.world)
        self.code = create(organiser, game=game, seats=seats, turn_seconds=5, deal_seconds=90, **shape).code
        self._organiser = Phone(self, token=organiser.token)
        self._snooper = Phone(self, token=self.world.admin().token)
        self._phones = []
        for _ in range(chance.randint(2, 10)):
            self._arrive()

    def run(self):
        chance, world = self._chance, self.world
        self._direct(begin=True)
        for _ in range(MOST_STEPS):
            if self.complaints:
                raise self.complaints[0]
            if self._organiser.tournament.progress.phase == FINISHED:
                break
            moved = [self._move(phone) for phone in self._phones]
            luck = chance.random()
            for likelihood, step in self._steps():
                if (luck := luck - likelihood) < 0:
                    step()
                    break
            world.wait(chance.choice([0, 0.002, 0.02]) if any(moved) else 0.5)
        final = self._organiser.tournament
        require(final.progress.phase == FINISHED, "the tournament never ends")
        records = [record for (record,) in world.sql("SELECT record FROM results")]
        auditor.check(final, self._seatings, records, self._struck, self.figures)
        self._crash()
        require(self._organiser.tournament == final, "the stored standings are not those that were shown")
        require(not world.sql("SELECT * FROM seats") and not world.context.tables.runners, "a table is left")
        assert world.audit() == []
        self.figures["deals"] += final.last_deal.number
        self.figures["put out for absence"] += sum(
            each.status == pb.Tournament.STATUS_ABSENT for each in final.entrants
        )
        return self.figures

    def note_seating(self, tournament):
        if (progress := tournament.progress).tables:
            seating = {
                (each.table, each.direction): each.account_id for each in tournament.entrants if each.table
            }
            known = self._seatings.setdefault(progress.round, (progress.tables, seating))
            require(known == (progress.tables, seating), "a round's seating has changed")

    def _steps(self):
        return [
            (0.008, self._crash),
            (0.002, self._fail_to_write),
            (0.005, self._arrive),
            (0.03, self._wander),
            (0.1, self._return),
            (0.012, self._organise),
            (0.05, self._snoop),
        ]

    def _move(self, phone):
        if phone.session is None or phone.table is None or not phone.seat or phone.table.status.pause:
            return False
        if not phone.table.HasField("game") and not phone.sees(phone.seat).ready:
            phone.post(
                ready={"entropy": self._chance.randbytes(8), "seed_hash": phone.table.status.seed_hash}
            )
        if not phone.deciding or self.world.clock.seconds() < phone.away_until:
            return False
        phone.post(make_move=phone.answer(self._game.simple_move(phone.table, self._chance)))
        return True

    def _arrive(self):
        self._phones.append(Phone(self, guest={}))
        self._phones[-1].post(enter_tournament={"code": self.code})
        self.figures["late entries"] += bool(self._seatings)

    def _wander(self):
        phone, luck = self._chance.choice(self._phones), self._chance.random()
        if phone.session is None:
            return
        if luck < 0.3:
            phone.hang_up()
            phone.gone_for_good = luck < 0.04
        elif luck < 0.45:
            phone.away_until = self.world.clock.seconds() + 20
        elif luck < 0.6:
            phone.post(leave={})
        elif luck < 0.65:
            phone.post(set_trustee={"on": True})
        elif luck < 0.67:
            phone.post(withdraw_from_tournament={"code": self.code})
        else:
            phone.post(enter_tournament={"code": self.code})

    def _return(self, likelihood=0.3):
        for place, phone in enumerate(self._phones):
            if phone.session is None and not phone.gone_for_good and self._chance.random() < likelihood:
                self._phones[place] = Phone(self, token=phone.token)

    def _crash(self):
        self.figures["crashes"] += 1
        assert self.world.context.counters.faults == 0
        self.world.restart()
        self._organiser, self._snooper = (
            Phone(self, token=each.token) for each in (self._organiser, self._snooper)
        )
        self._return(0.9)
        self.world.wait()

    def _fail_to_write(self):
        self.figures["outages"] += 1
        self.world.broken = True
        self.world.wait(self._chance.uniform(0.1, 5))
        self.world.broken = False
        self.world.wait(1)

    def _direct(self, **act):
        """Sent again after a crash, as a client would. Returns whether it was done."""
        request = {"direct_tournament": {"code": self.code, **act}}
        sent = self._organiser.post(**request)
        if self._chance.random() < 0.2:
            self.world.wait(self._chance.choice([0, 0.002, 0.005]))
            if sent not in self._organiser.replies:
                self._crash()
                sent = self._organiser.post(**request)
        while sent not in self._organiser.replies:
            self.world.wait()
        return self._organiser.replies[sent].HasField("done")

    def _organise(self):
        chance, progress = self._chance, self._organiser.tournament.progress
        luck, entrant = chance.random(), chance.choice(self._phones).account_id
        if luck < 0.45 and progress.deal:
            deal = chance.randint(max(1, progress.deal - 1), progress.deal)
            tables, _ = self._seatings[(deal - 1) // self._organiser.tournament.setup.deals + 1]
            table, undo = chance.choice([0, *range(1, tables + 1), *range(1, tables + 1)]), luck < 0.12
            if self._direct(void={"deal": deal, "table": table, "undo": undo}):
                named = {(deal, each) for each in ([table] if table else range(1, tables + 1))}
                self._struck = self._struck - named if undo else self._struck | named
        elif luck < 0.6:
            self._direct(paused=True)
            self.world.wait(10)
            self._direct(paused=False)
        else:
            self._direct(
                **{"remove": entrant} if luck < 0.7 else {"end": True} if luck < 0.72 else {"admit": entrant}
            )

    def _snoop(self):
        """By an admin, or by an entrant whose own table may have finished."""
        chance = self._chance
        known = [each.table for each in self._phones if each.table]
        asker = chance.choice([self._snooper, self._organiser, chance.choice(self._phones)])
        if not known or asker.session is None:
            return
        table = chance.choice(known)
        place, game_id = {"table_id": table.table_id}, table.game.id or table.last_result.game.id
        request = chance.choice(
            [
                {"look": {"place": place}},
                {"watch": {"place": place}},
                {"sit": place},
                {"list_results": {"game_id": game_id}},
                {"list_results": {"player": chance.choice(self._phones).welcome.account.name}},
                {"get_overview": {"game": self._game.name}},
                {"get_account_data": {}},
            ]
        )
        asker.post(**request)
        self.figures["looks"] += 1
