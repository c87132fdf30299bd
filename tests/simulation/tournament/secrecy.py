"""Reads every message that anyone is sent, for a card or a seed that comes too early."""

from teahouse_protocol import pb
from tests.simulation.complaint import require


def parts(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for each in value if field.is_repeated else [value]:
                yield from parts(each)


class Secrecy:
    def __init__(self, figures):
        self._figures = figures
        self._sent = bytearray()
        self._revealed = set()

    def check(self, world, client, data, message):
        """`client.table` has taken the message."""
        if not (message.update.events and message.update.events[0].HasField("action") and len(data) < 60):
            for part in parts(message):
                self._check_part(world, client, part)
        for event in message.update.events:
            if event.HasField("view"):
                self._check_view(event.view, client.table.your_seat)
        self._sent += data

    def _check_part(self, world, client, part):
        if isinstance(part, pb.TableSnapshot) and part.room.id.startswith("tournament"):
            own = [seat.number for seat in part.seats if seat.account_id == client.account_id]
            require(own == [part.your_seat], "a table is shown to someone who does not sit at it")
            if part.HasField("view"):
                dealt = {each.seat: each.account_id for each in part.game.participants}
                require(dealt[part.your_seat] == client.account_id, "a player has taken up another's hand")
                self._check_view(part.view, part.your_seat)
        elif isinstance(part, pb.GameResult) and (part.seed or part.HasField("view")):
            self._check_ended(world, part)

    def _check_view(self, view, seat):
        self._figures["views checked"] += 1
        deal = getattr(view, view.WhichOneof("game"))
        is_open = view.doudizhu.open
        may_see = {seat, deal.landlord} if is_open else {seat}
        require({hand.seat for hand in deal.hands if hand.cards} <= may_see, "a hidden hand is shown")
        held_it = is_open or seat in (deal.landlord, view.doudizhu.marked_seat)
        require(not deal.kitty or view.classic.landlord or held_it, "the kitty is shown early")

    def _check_ended(self, world, result):
        for runner in world.context.tables.runners.values():
            match = runner.table.match
            same = match is not None and match.info.seed_hash == result.game.seed_hash
            require(not same, "a result shows its cards while a table still has that deal")
        if result.seed not in self._revealed:
            require(result.seed not in self._sent, "a seed was sent before its deal had ended")
            self._revealed.add(result.seed)
