"""The real server, with a window for the soak: what each account's screen should show, and a log of losses.

Run as `python -m tests.browser.soak.watched_server FOLDER serve ...`.
"""

import json
import sys
import time
from pathlib import Path

from twisted.internet.protocol import Factory, Protocol

from teahouse_protocol import pb
from teahouse_protocol.cards import ranks_of
from teahouse_server import app
from teahouse_server.commands import main
from teahouse_server.lobby.runner import Runner

_FOR_ABSENCE = (pb.SeatVacated.REASON_OFFLINE, pb.SeatVacated.REASON_TABLE_CLOSED)


def screen_of(runner, seat):
    table = runner.snapshot(seat)
    countdowns = pb.ServerMessage()
    runner.table.add_countdowns(countdowns, runner.now)
    view = getattr(table.view, table.view.WhichOneof("game") or "bobing")
    own = next((each for each in table.seats if each.number == seat), pb.Seat())
    hands = [each.cards for each in getattr(view, "hands", ()) if each.seat == seat]
    return {
        "table": table.table_id,
        "code": table.code,
        "seat": seat,
        "tournament": table.room.tournament,
        "playing": (playing := table.HasField("game") and not table.status.held_scores),
        "hand": sorted(ranks_of(hands[0])) if hands and playing else [],
        "turn": seat in table.decision.seats and not (table.status.pause or own.trustee),
        "clock": table.decision.remaining_ms / 1000 if table.decision.HasField("remaining_ms") else None,
        "ready_in": countdowns.ready_in_ms[seat] / 1000 if seat in countdowns.ready_in_ms else None,
    }


def screens(context):
    places = {user.account_id: (user.viewing, 0) for user in context.presence.online.values() if user.viewing}
    places |= context.presence.seats
    return {each: screen_of(context.tables.runners[table], seat) for each, (table, seat) in places.items()}


def losses(accounts, was_playing, table, update):
    """Each an account, and what befell it. A tournament deals everyone in, and closes its tables itself."""
    for event in update.events:
        if table.state.room.policies.duplicate and not event.HasField("result"):
            continue
        if event.HasField("timed_out"):
            yield accounts[event.timed_out.seat], "timeout"
        elif event.HasField("game") and not was_playing and table.rules.starts_when_ready:
            yield from ((each, "dealt in") for each in accounts.values())
        elif event.HasField("result"):
            offline = (each for each in event.result.shares if each.escape_cause == pb.ESCAPE_CAUSE_OFFLINE)
            yield from ((accounts.get(each.seat, 0), "escape") for each in offline)
            yield 0, "game"
        elif event.vacated.reason in _FOR_ABSENCE and (was_playing or table.state.code):
            yield accounts[event.vacated.seat], "seat"


def watch(folder):
    log, carry_out, before = (folder / "losses.jsonl").open("a", buffering=1), Runner._carry_out, {}

    real_assemble = app.assemble

    def noting_losses(runner, cause, effects, *rest):
        table = runner.table
        seated = {number: seat.player.account_id for number, seat in table.state.seats.items()}
        earlier, was_playing = before.get(runner.id, ({}, table.match is not None))
        for account_id, what in losses(earlier | seated, was_playing, table, effects.update):
            print(json.dumps([time.monotonic(), account_id, what]), file=log)
        before[runner.id] = seated, table.match is not None
        carry_out(runner, cause, effects, *rest)

    def assemble(*args, **options):
        from twisted.internet import reactor

        context = real_assemble(*args, **options)

        class Window(Protocol):
            def connectionMade(self):
                self.transport.write(json.dumps(screens(context)).encode())
                self.transport.loseConnection()

        port = reactor.listenTCP(0, Factory.forProtocol(Window), interface="127.0.0.1")
        (folder / "window").write_text(str(port.getHost().port))
        return context

    Runner._carry_out, app.assemble = noting_losses, assemble


if __name__ == "__main__":
    watch(Path(sys.argv.pop(1)))
    main.main()
