"""The faults, and how often each strikes."""

from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from tests.simulation.machine import Crash
from tests.simulation.network import DEAD_LINK_S

ABSENCES_S = (0, 0, 0, 0, 3, 12, 12, 45, 200)
OUTAGES_S = (0.01, 0.3, 2, 2, 10, 50, 250, 1000)
ABSENCES_OF_FILES_S = (0.3, 0.3, 2, 2, 10, 250)
STALLS_S = (4, 20, 120)


class Storm:
    """It abates while the server is out of service, or long outages would hold most of its faults."""

    def __init__(self, machine, players, random):
        self._machine = machine
        self._players = players
        self._random = random
        self._timeline = machine.timeline
        self._tally = machine.tally
        per_minute = {
            self._drop: 8,
            self._take_over: 3,
            self._repeat_move: 6,
            self._change_move: 2,
            self._dawdle: 1,
            self._doze: 1,
            self._entrust: 2,
            self._quit: 1,
            self._outage: 0.5,
            self._move_files: 1,
            self._bad_statement: 2,
            self._slow_spell: 1,
            self._stall: 0.1,
            self._crash: 1,
            self._stop: 0.1,
        }
        # Each episode has its own mix: faults that always come together hide one another.
        self._faults = list(per_minute)
        self._rates = [rate / 60 * random.choice((0.1, 1, 1, 3)) for rate in per_minute.values()]
        self._schedule()

    def _schedule(self):
        self._timeline.after(self._random.expovariate(sum(self._rates)), self._strike)

    def _strike(self):
        if not self._machine.stormy:
            return
        if self._machine.auditor.blame.in_service or self._random.random() < 0.03:
            (fault,) = self._random.choices(self._faults, self._rates)
            fault(self._random.choice(self._players))
        self._schedule()

    # Links

    def _drop(self, player):
        if player.device.wire is None:
            return
        late = self._random.uniform(1, DEAD_LINK_S)
        name, client, server = self._random.choice(
            [
                ("drop noticed at once", 0, 0),
                ("drop noticed late", late, self._random.uniform(1, DEAD_LINK_S)),
                ("drop noticed by the client only", 0, DEAD_LINK_S),
                ("drop noticed by the server only", DEAD_LINK_S, 0),
            ]
        )
        self._tally[name] += 1
        player.offline_until = self._timeline.now + self._random.choice(ABSENCES_S)
        player.device.wire.cut(client_after=client, server_after=server)

    def _take_over(self, player):
        if player.token:
            self._tally["takeover from a second device"] += 1
            player.switch_device()

    # Players

    def _repeat_move(self, player):
        if player.moves:
            self._tally["old move sent again"] += 1
            recent = self._random.random() < 0.5
            player.device.request(make_move=player.moves[-1] if recent else self._random.choice(player.moves))

    def _change_move(self, player):
        if len(player.moves) > 1:
            last, other = player.moves[-1], self._random.choice(player.moves)
            if player.table is None or player.table.decision.id != last.decision_id:
                self._tally["another answer to an old decision"] += 1
                changed = pb.MakeMove(table_id=last.table_id, decision_id=last.decision_id, move=other.move)
                player.device.request(make_move=changed)

    def _dawdle(self, player):
        self._tally["move at the deadline"] += 1
        player.dawdling = True

    def _doze(self, player):
        self._tally["player dozes off"] += 1
        player.idle_until = self._timeline.now + self._random.choice((20, 40, 120))

    def _entrust(self, player):
        if player.table is not None:
            self._tally["trusteeship"] += 1
            spell = self._random.uniform(1, 30)
            player.idle_until = self._timeline.now + spell
            player.device.request(set_trustee=pb.SetTrustee(on=True))
            if self._random.random() < 0.5:  # or else a move turns it off
                self._timeline.after(spell, lambda: player.device.request(set_trustee=pb.SetTrustee()))

    def _quit(self, player):
        if player.table is not None:
            self._tally["quit"] += 1
            player.quitting = self._random.random() < 0.8  # the others think better of it
            player.device.request(leave=pb.Leave())

    # The server

    def _outage(self, _player):
        self._tally["database outage"] += 1
        until = self._timeline.now + self._random.choice(OUTAGES_S)
        self._machine.broken_until = max(self._machine.broken_until, until)

    def _move_files(self, _player):
        self._tally["files moved away and back"] += 1
        seconds = self._random.choice(ABSENCES_OF_FILES_S)
        if self._random.random() < 0.5:
            self._machine.files.go(seconds)
        else:
            self._machine.files.next_absence_s = seconds

    def _bad_statement(self, player):
        if not self._machine.board_lost:
            self._machine.toggle_board()
        self._tally["statement that always fails"] += 1
        player.device.request(read_board=pb.ReadBoard())

    def _slow_spell(self, _player):
        self._machine.slow_until = self._timeline.now + self._random.uniform(5, 60)

    def _stall(self, _player):
        self._machine.next_stall_s = self._random.choice(STALLS_S)

    def _crash(self, _player):
        kind = self._random.choice([kind for kind in Crash if kind is not Crash.IN_RECOVERY])
        if kind is Crash.ANY_TIME:
            self._machine.process.crash(kind)
        else:
            self._machine.process.doom = kind

    def _stop(self, _player):
        if self._machine.process.listening:
            Deferred.fromCoroutine(self._machine.process.stop())
