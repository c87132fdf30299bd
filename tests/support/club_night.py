"""A tournament on a server in memory, with its organiser and entrants."""

from teahouse_protocol import pb

WAITING, BREAK, PLAYING, FINISHED = range(1, 5)
ENTERED, WITHDRAWN, REMOVED, ABSENT, ASKING = range(1, 6)


def registered(world, name=""):
    client = world.guest(name)
    world.sql("UPDATE accounts SET password_hash = 'x', guest_seen_at = NULL WHERE id = :id", id=client.id)
    return client


def create(client, **setup):
    asked = {
        "key": client.world.random.randbytes(8).hex(),
        "setup": {"name": "周六", "game": "classic"} | setup,
    }
    return client.ask(create_tournament=asked).tournament


class ClubNight:
    def __init__(self, world, entrants=6, **setup):
        self.world, self.organiser = world, registered(world, "Organiser Olga")
        self.code = create(self.organiser, **{"rounds": 2, "deals": 2} | setup).code
        self.entrants = []
        for _ in range(entrants):
            self.enter()

    def enter(self, client=None):
        client = client or self.world.guest(f"P{len(self.entrants)}")
        client.ask(enter_tournament={"code": self.code})
        if client not in self.entrants:
            self.entrants.append(client)
        return client

    def act(self, **act):
        self.organiser.ask(direct_tournament={"code": self.code, **act})

    def look(self):
        return self.organiser.ask(get_tournament={"code": self.code}).tournament

    def deal(self, number):
        return self.organiser.ask(get_tournament_deal={"code": self.code, "deal": number}).tournament_deal

    def entry(self, client):
        return next(each for each in self.look().entrants if each.account_id == client.id)

    def result(self, client, number):
        return next(each for each in self.deal(number).results if each.account_id == client.id)

    def at_table(self, number):
        ids = {each.account_id for each in self.look().entrants if each.table == number}
        return [each for each in self.entrants if each.id in ids]

    def begin(self):
        self.act(begin=True)
        self.until(lambda progress: progress.phase == PLAYING)
        return self

    def until(self, condition, players=()):
        """These players move meanwhile."""
        for _ in range(3000):
            if condition(self.look().progress):
                return
            self.play(players)
            self.world.wait(1)
        raise AssertionError("the tournament does not get there")

    def play(self, players):
        """While any of them is asked. The first to speak bids the most, so that cards are played."""
        while asked := [
            each for each in players if each.table and each.deciding and not each.table.status.pause
        ]:
            hints = asked[0].post(get_hints={})
            self.world.wait(0.01)
            bidding = asked[0].table.view.classic.phase == pb.Classic.PHASE_BID
            if moves := asked[0].replies.get(hints, pb.Reply()).hints.moves:
                asked[0].post(
                    make_move=asked[0].answer(pb.GameMove(classic={"bid": 3}) if bidding else moves[0])
                )
            self.world.wait(0.02)

    def play_deal(self, players=None):
        """The one in progress, or else the next."""
        self.until(lambda progress: progress.phase == PLAYING)
        self.until(lambda progress: progress.phase != PLAYING, self.entrants if players is None else players)

    def play_out(self, players=None):
        self.until(lambda progress: progress.phase == FINISHED, self.entrants if players is None else players)
        return self.look()

    def come_back(self):
        for each in (self.organiser, *self.entrants):
            each.world = self.world
        self.organiser, *self.entrants = (each.again() for each in (self.organiser, *self.entrants))
