"""A whole party on a fake clock: an organiser who acts at random, guests who race them, and crashes."""

import random
from collections import Counter

from teahouse_protocol import pb
from tests.simulation.party.auditor import FINAL, Auditor
from tests.support.world import ROLL, Client, World

QUANTITIES = {1: 4, 2: 2, 3: 0, 4: 1, 5: 0, 6: 1, 7: 1}
DOOR_CODE = "MOON"
MOST_GUESTS = 14
SETTLE_S = 0.6


class Phone(Client):
    """It knows of the party only what it has been sent."""

    party = None

    def send(self, data):
        super().send(data)
        for party in (self.heard[-1].party, self.heard[-1].reply.party):
            if party.HasField("setup"):
                self.party = party
                if not party.tables:  # it is no longer a guest, and must give the door code
                    self.world.clock.callLater(0, lambda: self.session and self.follow("DETAIL_GUEST"))

    def follow(self, detail):
        self.post(follow_party={"detail": detail, "door_code": DOOR_CODE})
        return self


class Evening:
    def __init__(self, seed):
        self.figures = Counter()
        self._chance, self._world = random.Random(seed), World(seed=seed)
        self._auditor = Auditor(self._world, QUANTITIES)
        self._phones, self._acts = [], []
        self._organiser = self._phone(token=self._world.admin().token)
        prizes = [{"rank": rank, "quantity": quantity} for rank, quantity in QUANTITIES.items()]
        setup = {"name": "中秋", "tables": [{"seats": 4}] * 3, "prizes": prizes, "door_code": DOOR_CODE}
        self._organiser.administer(party={"set_up": setup})
        self._organiser.follow("DETAIL_PRIZE_LIST")
        self._world.wait(SETTLE_S)

    def run(self, rounds):
        chance, world = self._chance, self._world
        for _ in range(rounds):
            target = chance.choice(self._phones) if self._phones else None  # so that they race over one guest
            steps = [self._organise, *[self._guest_acts] * chance.randint(0, 3)]
            for step in chance.sample(steps, len(steps)):
                step(target if chance.random() < 0.7 or not target else chance.choice(self._phones))
                world.wait(chance.choice([0, 0, 0.001, 0.003, 0.006]))
            if chance.random() < 0.05:
                self._crash()
            self._arrive_or_return()
            world.wait(chance.choice([0, 0, 3, 20]))
            self._check()
        assert (world.audit(), world.context.counters.faults) == ([], 0)
        return self.figures

    def _phone(self, **method):
        phone = Phone(self._world, method.get("token", "")).connect()
        phone.log_in(**method)
        return phone

    def _crash(self):
        self.figures["crashes"] += 1
        assert self._world.context.counters.faults == 0
        self._world.restart()
        self._acts.clear()
        self._organiser = self._phone(token=self._organiser.token).follow("DETAIL_PRIZE_LIST")

    def _arrive_or_return(self):
        for place, phone in enumerate(self._phones):
            if phone.session is None and self._chance.random() < 0.5:
                self._phones[place] = self._phone(token=phone.token).follow("DETAIL_GUEST")
        if len(self._phones) < MOST_GUESTS and self._chance.random() < (
            0.8 if len(self._phones) < 8 else 0.03
        ):
            self._phones.append(self._phone(guest={}).follow("DETAIL_GUEST"))
            self._phones[-1].post(join_party={"door_code": DOOR_CODE})

    def _guest_acts(self, phone):
        if phone is None or phone.session is None:
            return
        luck = self._chance.random()
        if phone.table and phone.deciding and luck < 0.7:
            phone.post(make_move=phone.answer(ROLL))
        elif luck < 0.8:
            phone.post(
                join_party={"door_code": DOOR_CODE, "table": self._chance.choice([0, *self._numbers()])}
            )
        elif luck < 0.9:
            phone.post(leave={})
        else:
            phone.hang_up()

    def _numbers(self):
        return [table.number for table in self._organiser.party.setup.tables]

    def _organise(self, phone):
        chance, party, guest = self._chance, self._organiser.party, phone.id if phone else 0
        table, some = chance.choice(self._numbers()), chance.choice([0, 0, *self._numbers()])
        game = chance.choice(party.games) if party.games else pb.Party.Game()
        won = chance.choice(party.winnings) if party.winnings else pb.Party.Winning()
        setup = pb.Party.Setup.FromString(party.setup.SerializeToString())
        chance.choice(setup.tables).seats = chance.randint(3, 6)
        choices = [
            (6, {"begin": some}),
            (5, {"begin": FINAL}),
            (3, {"seat_final": True}),
            (9, {"finish": 0}),
            (1, {"stop": some}),
            (1, {"pause": some}),
            (3, {"resume": 0}),
            (1, {"skip": some}),
            (6, {"move": {"account_id": guest, "table": table}}),
            (1, {"move": {"account_id": guest, "table": FINAL}}),
            (2, {"remove": guest}),
            (1, {"rename": {"account_id": guest, "name": f"来宾({chance.randrange(99)})"}}),
            (4, {"strike": {"game_id": game.id, "struck": not game.struck}}),
            (
                3,
                {
                    "hand_out": {
                        "game_id": won.game_id,
                        "account_id": won.account_id,
                        "handed_out": not won.handed_out,
                    }
                },
            ),
            (1, {"set_up": setup}),
            (0.5, {"start_afresh": True}),
        ]
        [(_, act)] = chance.choices(choices, [weight for weight, _ in choices])
        order = {"key": chance.randbytes(8).hex(), "party": act | {"careful": chance.random() < 0.3}}
        self._acts.append((self._organiser.post(administer=order), act))

    def _check(self):
        """Games go on, so everyone looks while nothing has ended for a moment."""
        while True:
            before = self._auditor.results()
            self._world.wait(2 * SETTLE_S)
            if before == self._auditor.results():
                break
        for request, act in self._acts:
            reply = self._organiser.replies[request]
            self.figures[f"{next(iter(act))} {'refused' if reply.HasField('error') else 'done'}"] += 1
        self._acts.clear()
        connected = [phone for phone in self._phones if phone.session is not None]
        self._auditor.check(self._organiser.party, connected, self.figures)
