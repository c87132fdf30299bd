"""What must hold at a party, worked out from the database with none of the party's code."""

from collections import Counter

from teahouse_protocol import pb
from tests.simulation.complaint import require

FINAL = 1000
CAKES = {1: "yixiu", 2: "erju", 3: "sijin", 4: "sanhong", 5: "duitang", 6: "zhuangyuan"}


def _number(room_id):
    return int(room_id.removeprefix("party--"))


def _winner(result):
    return next(
        (each.account_id for each in result.game.participants if each.seat == result.view.bobing.leader), 0
    )


class Auditor:
    def __init__(self, world, quantities):
        self._world, self._quantities = world, quantities
        self._finals_seen = set()

    def results(self):
        return self._world.sql(
            "SELECT record FROM results WHERE id > (SELECT after_result FROM party) ORDER BY id"
        )

    def check(self, party, phones, figures):
        """`party` is what the organiser was last sent."""
        listed = dict(self._world.sql("SELECT account_id, table_number FROM party_guests WHERE NOT removed"))
        struck = {game_id for (game_id,) in self._world.sql("SELECT game_id FROM party_struck_games")}
        games = [pb.GameResult.FromString(record) for (record,) in self.results()]
        games = [each for each in games if each.game.id not in struck and each.ending != pb.ENDING_VOID]
        counted = [each for each in games if _number(each.room_id) != FINAL]
        winners = set(map(_winner, counted)) - {0}
        finals = [each for each in games if _number(each.room_id) == FINAL]
        counted += [each for each in finals[-1:] if _winner(each) in {0, *winners}]
        self._check_seats(party, listed)
        self._check_prizes(party, counted)
        self._check_final(party, listed, winners, figures)
        for phone in phones:
            own = [each for each in party.winnings if each.account_id == phone.id]
            require(
                list(phone.party.winnings) == own, f"the phone of {phone.id} shows other prizes than the list"
            )
            shown = {each.account_id: each.table for each in phone.party.guests if not each.removed}
            require(
                shown.get(phone.id) == listed.get(phone.id), f"the phone of {phone.id} shows another table"
            )
            figures["phones with prizes"] += bool(own)

    def _check_seats(self, party, listed):
        seats = self._world.sql("SELECT account_id, room_id FROM seats JOIN tables ON tables.id = table_id")
        seated = {account_id: _number(room_id) for account_id, room_id in seats}
        for account_id, number in seated.items():
            require(
                listed.get(account_id) == number, f"{account_id} sits at {number}, but is listed otherwise"
            )
        shown = {each.account_id: (each.table, each.seated) for each in party.guests if not each.removed}
        due = {each: (number, each in seated) for each, number in listed.items()}
        require(shown == due, f"the organiser sees {shown}, and the database has {due}")

    def _check_prizes(self, party, counted):
        due = Counter()
        for result in counted:
            view, final = result.view.bobing, _number(result.room_id) == FINAL
            accounts = {each.seat: each.account_id for each in result.game.participants}
            require(len(set(accounts.values())) == len(accounts), f"someone played twice in {result.game.id}")
            for rank, cake in ({7: "zhuangyuan"} if final else CAKES).items():
                won = {accounts[each.seat]: getattr(each.cakes, cake) for each in view.players}
                left = getattr(view.stock, cake)
                require(sum(won.values()) + left == self._quantities[rank], f"{result.game.id} lost a {cake}")
                due += Counter({(result.game.id, each, rank): count for each, count in won.items()})
        shown = {(each.game_id, each.account_id, each.rank): each.count for each in party.winnings}
        require(shown == due, f"the prize list has {shown}, and the games that count gave {due}")

    def _check_final(self, party, listed, winners, figures):
        at_final = {each for each, number in listed.items() if number == FINAL}
        require(at_final <= winners, f"{at_final - winners} are in the final, and won no game that counts")
        final = next((each for each in party.tables if each.number == FINAL), pb.Party.Table())
        if final.game_id and final.game_id not in self._finals_seen:
            self._finals_seen.add(final.game_id)
            results = map(pb.GameResult.FromString, (record for (record,) in self.results()))
            game = next((each.game for each in results if each.game.id == final.game_id), None)
            game = game or self._world.context.tables.runners[final.table_id].table.match.info
            players = {each.account_id for each in game.participants}
            require(players == winners & listed.keys(), f"the final has {players}; the winners are {winners}")
            figures["finals"] += 1
