"""What admins ordered, by their record, against what the tables did, by the journal."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from tests.simulation.complaint import require


@dataclass(frozen=True, slots=True)
class Switches:
    rewards: bool = False
    paused: bool = False


class Orders:
    def __init__(self, paying_rooms):
        self.keys = set()
        self.rewarded = {}
        """By game: rewards have been on since it began."""
        self.unordered_stops = set()
        """Each a table and an update."""
        self._paying_rooms = paying_rooms
        self._everywhere = Switches()
        self._rooms = {}
        self._tables = {}
        """Those that are open: each one's room, and its switches."""
        self._ordered, self._done = Counter(), Counter()
        self._stops = defaultdict(list)

    def recorded(self, key, text):
        require(key not in self.keys, "a keyed act happened twice")
        self.keys.add(key)
        act = json.loads(text)
        if act["type"] == "AtTable":
            self._ordered[act["kind"].removesuffix("_on").removesuffix("_off"), act["table_id"]] += 1
            return
        require(act["type"] == "Switched", "an act was recorded that never happened")
        change, room = {"rewards" if act["rewards"] else "paused": act["on"]}, act["room_id"]
        if room:
            self._rooms[room] = replace(self._rooms.get(room, self._everywhere), **change)
        else:
            self._everywhere = replace(self._everywhere, **change)
            self._rooms = {room: replace(switches, **change) for room, switches in self._rooms.items()}

    def opened(self, table_id, state):
        self._tables[table_id] = state["room"]["id"], Switches(state["rewards"], "admin" in state["holds"])

    def entered(self, table_id, seq, cause, game_id):
        """`game_id` is that of the table's latest game, if it has no result yet."""
        match cause:
            case {"type": "Begin"}:
                self.rewarded[game_id] = self._tables[table_id][1].rewards
                self._done["begin", table_id] += cause.get("by_admin", False)
            case {"type": "Move", "by": "admin"}:
                self._done["skip", table_id] += 1
            case {"type": "PutOut"}:
                self._done["put_out", table_id] += 1
            case {"type": "AutoPlay"}:
                self._done["auto_play", table_id] += 1
            case {"type": "Stop"}:
                self._stops[table_id].append(seq)
            case {"type": "SetRewards", "on": on}:
                self._switch(table_id, rewards=on)
                if game_id and not on:
                    self.rewarded[game_id] = False
            case {"type": "Pause" | "Resume", "hold": "admin"}:
                self._switch(table_id, paused=cause["type"] == "Pause")
            case {"type": "Close"}:
                del self._tables[table_id]

    def _switch(self, table_id, **change):
        room, switches = self._tables[table_id]
        self._tables[table_id] = room, replace(switches, **change)

    def check_commit(self):
        """An act and its record are stored together, so every commit leaves the two in agreement."""
        for table_id, stops in self._stops.items():
            ordered = self._done["stop", table_id] = min(len(stops), self._ordered["stop", table_id])
            self.unordered_stops.update((table_id, seq) for seq in stops[ordered:])
        require(self._done <= self._ordered, "a keyed act happened twice, or with no record")
        require(self._done == self._ordered, "an act was recorded that never happened")
        for tally in (self._ordered, self._done, self._stops):
            tally.clear()
        for room, switches in self._tables.values():
            due = self._rooms.get(room, self._everywhere)
            right = switches.paused == due.paused
            right &= switches.rewards == (due.rewards and room in self._paying_rooms)
            require(right, "a table's switches are not as the admin left them")
