"""What must hold before a transition. Each raises `Refusal` if it does not."""

from teahouse_protocol import pb
from teahouse_protocol.draw import seed_hash
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.table import inputs
from teahouse_server.table.state import Seat
from teahouse_server.table.table import Table, coins_needed


def between_games(table: Table) -> None:
    if table.match is not None:
        raise Refusal(pb.ERROR_CODE_GAME_IN_PROGRESS, "A game is in progress at this table.")


def not_duplicate(table: Table) -> None:
    if table.state.room.policies.duplicate:
        raise because(pb.CAUSE_TOURNAMENT_TABLE)


def bots_may_sit(table: Table) -> None:
    not_duplicate(table)
    if not table.state.room.bots:
        raise Refusal(pb.ERROR_CODE_BOTS_NOT_ALLOWED, "Bots may not sit in this room.")
    if table.state.rewards:
        raise Refusal(pb.ERROR_CODE_BOTS_NOT_ALLOWED, "Bots may not sit while rewards are on.")


def command_to_begin(table: Table, begin: inputs.Begin) -> None:
    not_duplicate(table)
    state, fewest = table.state, table.rules.seat_counts.start
    if table.rules.starts_when_ready:
        raise Refusal(
            pb.ERROR_CODE_STARTS_WHEN_READY, "A game here starts once every seat is filled and ready."
        )
    if state.room.policies.begun_by_admin and not begin.by_admin:
        raise Refusal(pb.ERROR_CODE_NOT_ADMIN, "Here only an admin (巫师) begins a game.")
    between_games(table)
    last_ending = pb.GameResult.FromString(state.last_result).ending
    if begin.unless_played and last_ending not in (pb.ENDING_UNSPECIFIED, pb.ENDING_VOID):
        raise because(pb.CAUSE_TABLE_HAS_PLAYED)
    unpaused(table)
    if begin.seed_hash:
        seed(table, begin.seed_hash)
    if len(state.seats) < fewest:
        raise Refusal(
            pb.ERROR_CODE_TOO_FEW_PLAYERS, f"A game needs at least {fewest} players.", needed=fewest
        )


def seed(table: Table, quoted: bytes) -> None:
    if quoted != seed_hash(table.state.seed):
        raise Refusal(pb.ERROR_CODE_STALE_SEED, "seed_hash is not the hash that this table shows now.")


def unpaused(table: Table) -> None:
    if table.state.holds:
        reasons = ", ".join(sorted(table.state.holds))
        raise Refusal(pb.ERROR_CODE_PAUSED, f"The table is paused ({reasons}); its clocks stand still.")


def coins(table: Table, seat: Seat) -> None:
    if table.short_of_coins(seat):
        needed = coins_needed(table.state.room, table.rules)
        message = f"This room needs {needed} coins, and you have {seat.player.coins}."
        raise Refusal(pb.ERROR_CODE_NOT_ENOUGH_COINS, message, needed=needed)


def not_draining(draining: bool) -> None:
    if draining:
        raise Refusal(pb.ERROR_CODE_DRAINING, "The server is about to stop, and begins no new games.")
