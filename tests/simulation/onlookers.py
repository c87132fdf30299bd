"""Those who take no seat: an admin and spectators. The storm strikes their links like anyone's."""

from collections import deque
from itertools import count

from teahouse_client import events
from teahouse_protocol import pb
from tests.simulation.player import Player

LOST_REPLY_CHANCE = 0.15
REPEAT_CHANCE = 0.15


class Onlooker(Player):
    @property
    def at_rest(self):
        return self.device.session.current and not self.device.awaited

    def _act(self):
        self._alarm = None
        if self.device.awaited or not self.device.session.current:
            return
        if self.timeline.now < self.idle_until:
            self.wake()
        else:
            self._look_round()

    def _rest(self, shortest, longest):
        self.idle_until = self.timeline.now + self.random.uniform(shortest, longest)
        self.wake()


class Spectator(Onlooker):
    def _look_round(self):
        if self.machine.stormy:
            self.device.request(list_tables=pb.ListTables(room_id=self.random.choice(self._rooms).id))

    def _on_reply(self, request, reply):
        if tables := reply.table_list.tables:
            self.device.request(watch=pb.Watch(place={"table_id": self.random.choice(tables).table_id}))
        elif request.HasField("watch") and reply.HasField("done"):
            self._rest(2, 30)
        else:
            self._rest(1, 3)


class Admin(Onlooker):
    def __init__(self, machine, games, rooms, random):
        self._all_resumed = False
        self._acts = deque(maxlen=20)
        self._keys = count(1)
        self._paying = [room.id for room in rooms if room.game == "bobing"]
        self._plan = deque(
            {"place": {"room_id": room}, "rewards": True} for room in random.sample(self._paying, 2)
        )
        super().__init__(machine, games, rooms, random)

    def notice(self, happened):
        for event in happened:
            if isinstance(event, events.LoggedIn):
                self.machine.make_admin(event.welcome.account.id)
                self._all_resumed = False  # a device that was put aside may have sent a pause again
        super().notice(happened)

    def _look_round(self):
        if not self.machine.stormy:
            if not self._all_resumed:
                self._order(paused=False)
        elif self._plan:
            self._order(**self._plan.popleft())
        elif self._acts and self.random.random() < REPEAT_CHANCE:
            self.machine.tally["old act sent again"] += 1
            self.device.request(administer=self.random.choice(self._acts))
        else:
            self.device.request(get_overview=pb.GetOverview(game="bobing"))

    def _on_reply(self, request, reply):
        if reply.HasField("overview") and self.machine.stormy:
            self._choose(reply.overview.tables)
        act = request.administer
        if reply.HasField("done") and act.HasField("paused") and not self.machine.stormy:
            self._all_resumed = not act.paused and not act.HasField("place")
        if act.paused:
            self._plan.append({"place": act.place if act.HasField("place") else None, "paused": False})
        self._rest(*(2, 25) if act.paused else (0.5, 4))

    def _choose(self, tables):
        random, chance = self.random, self.random.random()
        parties = [each for each in tables if each.room.party and not each.game.id and len(each.seats) > 1]
        playing = [each for each in tables if each.game.id]
        if parties:
            self._order(place={"table_id": parties[0].table_id}, begin=True)
        elif chance < 0.1:
            self._order(place=self._somewhere(self._paying), rewards=random.random() < 0.6)
        elif chance < 0.16:
            self._order(place=self._somewhere([room.id for room in self._rooms]), paused=True)
        elif playing:
            table = random.choice(playing)
            place = {"table_id": table.table_id}
            if chance < 0.24:
                self._order(place=place, stop=True)
            elif chance < 0.34:
                self._order(place=place, put_out=random.choice(table.seats).number)
            elif chance < 0.6:
                self._order(place=place, skip={"decision_id": random.choice((0, 0, table.decision.id))})
            elif table.room.party:
                self._order(place=place, auto_play=not table.status.auto_play or random.random() < 0.6)

    def _somewhere(self, room_ids):
        return None if self.random.random() < 0.15 else {"room_id": self.random.choice(room_ids)}

    def _order(self, **act):
        self._acts.append(pb.Administer(key=f"act-{next(self._keys)}", **act))
        self.device.request(administer=self._acts[-1])
        if self.machine.stormy and self.device.wire and self.random.random() < LOST_REPLY_CHANCE:
            self.machine.tally["link cut behind an act"] += 1
            cut = self.device.wire.cut
            self.timeline.after(self.random.uniform(0, 0.012), lambda: cut(client_after=0, server_after=5))
