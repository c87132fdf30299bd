"""The place that a link from the page leads to, when it is given as `--server`."""

from collections.abc import Sequence
from dataclasses import replace

from teahouse_client.net.dial import route_of
from teahouse_terminal.options import PlayOptions


def first_route(servers: Sequence[str]) -> list[str]:
    return next((route for server in servers if (route := list(route_of(server)))), [])


def invitation_in(route: list[str]) -> str:
    match route:
        case ["invite", code, *_]:
            return code
    return ""


def place_in(word: str) -> str:
    """The code, room or `#7` that a pasted link leads to. Any other word is returned as it is."""
    match route_of(word):
        case ["join" | "room", place, *_]:
            return place
        case ["table", number, *_]:
            return f"#{number}"
    return word


def following(route: list[str], options: PlayOptions) -> PlayOptions:
    """A place that a flag names comes before the link's."""
    if (
        options.room
        or options.code
        or options.tournament
        or options.private
        or options.watch
        or options.no_seat
    ):
        return options
    watching = options.watch is not None
    match route:
        case ["party", *rest]:
            table = options.table or (rest[-1] if rest[-2:-1] == ["table"] else "")
            door_code = options.door_code or (rest[0] if len(rest) % 2 else "")
            watch = table if watching else None
            return replace(options, game="bobing", table=table, door_code=door_code, watch=watch)
        case _ if options.table:
            return options
        case ["tournament", code, *_]:
            return replace(options, tournament=code)
        case ["join", code, *_]:
            return replace(options, watch=code) if watching else replace(options, code=code)
        case ["room" | "table" as kind, name, *_]:
            place = name if kind == "room" else f"#{name}"
            return replace(options, room=place, watch=place if watching else None)
    return options
