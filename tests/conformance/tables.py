"""tables.json: what a viewer was sent, and the server's snapshots along the way."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace

from teahouse_protocol import pb
from tests.conformance.recording import Step
from tests.conformance.scenes import SCENES

FROM_A_SEAT = [
    "doudizhu-played",
    "doudizhu-escape-at-the-grab",
    "doudizhu-escape-by-timeouts",
    "doudizhu-restart",
    "doudizhu-later-deal",
    "doudizhu-seats",
    "doudizhu-scripted",
    "classic-played",
    "bobing-seats-out-of-order",
    "classic-nine-passes",
    "bobing-comings-and-goings",
    "bobing-scripted",
    "bobing-player-deleted",
    "bobing-return",
    "tournament-played",
    "tournament-passed-out",
    "tournament-void",
]
WATCHED = [
    "doudizhu-four-seats-open",
    "doudizhu-escape-by-staying-offline",
    "doudizhu-server-fault",
    "doudizhu-seats",
    "classic-second-deal",
    "bobing-comings-and-goings",
    "bobing-escapes",
    "bobing-scripted",
    "bobing-player-deleted",
    "bobing-return",
]
UNKNOWN_EVENT = pb.TableEvent.FromString(b"\xc2\x3e\x02\x08\x01")  # field 1000


def table_cases(scenes):
    for name in FROM_A_SEAT:
        yield _case(f"{name}-player", SCENES[name].__doc__, [*_thinned(scenes[name].viewer.steps)])
    for name in WATCHED:
        yield _case(f"{name}-spectator", SCENES[name].__doc__, [*_thinned(scenes[name].spectator.steps)])
    steps = scenes["doudizhu-landlord-escapes"].spectator.steps
    yield _case(
        "missed-update",
        "An update is lost. The next two change nothing, and then the snapshot that was asked for comes.",
        _with_a_gap(steps, lost=len(steps) - 5),
    )
    yield _case(
        "unknown-event",
        "Each update begins with an added event of a kind that no client knows, which is skipped.",
        _with_unknown_events(steps[:8]),
    )


def _case(name, about, steps):
    return {"name": name, "about": about, "game": steps[0].table.room.game, "steps": [*map(_entry, steps)]}


def _entry(step):
    entry = {"message": step.message, "state": step.state}
    if step.table:
        entry["table"] = table = deepcopy(step.table)
        if table.HasField("decision"):
            table.decision.ClearField("remaining_ms")
    return entry


def _thinned(steps):
    """Every snapshot holds the history, so an update of a familiar shape keeps one only now and then."""
    seen = Counter()
    for step in steps:
        shape = frozenset(fields_in(step.message.update))
        seen[shape] += 1
        if seen[shape] % 8 in (1, 2) or step is steps[-1]:
            yield step
        else:
            yield replace(step, table=None)


def fields_in(message):
    """The full name of every field that is set, at any depth."""
    for field, value in message.ListFields():
        yield field.full_name
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for each in value if field.is_repeated else [value]:
                yield from fields_in(each)


def _with_a_gap(steps, lost):
    kept, fresh = steps[lost - 1].table, steps[lost + 2].table
    return [
        Step(pb.ServerMessage(snapshot=steps[lost - 2].table), steps[lost - 2].table),
        steps[lost - 1],
        *(Step(step.message, kept, "behind") for step in steps[lost + 1 : lost + 3]),
        Step(pb.ServerMessage(snapshot=fresh), fresh),
        *steps[lost + 3 :],
    ]


def _with_unknown_events(steps):
    steps = deepcopy(steps)
    for step in steps[1:]:
        step.message.update.events.insert(0, UNKNOWN_EVENT)
    return steps
