"""A party on a server in memory, with its organiser."""

from teahouse_protocol import pb
from tests.support.world import ROLL

FINAL = 1000
WAITING, PLAYING, FINISHED = pb.Party.STATUS_WAITING, pb.Party.STATUS_PLAYING, pb.Party.STATUS_FINISHED
ONE_FOUR, FOUR_FOURS, FIVE_FOURS, NOTHING = "412233", "444423", "444446", "122335"
ONE_SMALL_PRIZE = [{"rank": rank, "quantity": int(rank in (1, 6, 7))} for rank in range(1, 8)]


class Evening:
    def __init__(self, world, tables=2, seats=12, **setup):
        self.world, self.organiser = world, world.admin()
        self.act(set_up={"name": "中秋", "tables": [{"seats": seats}] * tables} | setup)

    def act(self, **act):
        self.organiser.administer(party=act)
        self.world.wait()

    def change(self, edit):
        setup = self.look().setup
        edit(setup)
        self.act(set_up=setup)

    def look(self, detail=pb.GetParty.DETAIL_PRIZE_LIST):
        return self.organiser.ask(get_party={"detail": detail}).party

    def statuses(self):
        return [table.status for table in self.look().tables]

    def guest(self, name="", **join):
        guest = self.world.guest(name)
        guest.ask(join_party=join)
        return guest

    def table(self, number, *names):
        return [self.guest(name, table=number) for name in names]

    def play(self, number, guests, *rolls):
        """A game of these rolls, from the table's first seat. It needs a development server."""
        script = {"first_seat": 1, "rolls": [{"dice": list(map(int, dice))} for dice in rolls]}
        guests[0].ask(script={"bobing": script})
        self.act(begin=number)
        for _ in rolls:
            next(guest for guest in guests if guest.deciding).move(ROLL)


def own_view(guest):
    return guest.ask(get_party={"detail": pb.GetParty.DETAIL_GUEST}).party
