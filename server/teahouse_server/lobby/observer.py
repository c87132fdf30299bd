"""How features and the cluster follow this server's tables. `app.py` says who does."""

from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.table_pool import TablePool
from teahouse_server.storage.engine.batch import Work
from teahouse_server.table.effects import Settlement


class TableObserver:
    """Override what is of use."""

    def table_changed(self, runner: Runner, pool: TablePool) -> None:
        """Its seats or its game have changed, or it has stopped running."""

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> Work | None:
        """What must commit with this game's result."""
        return None

    def account_changed(self, account_id: int) -> None:
        """It has been renamed, banned or deleted."""

    def account_awaited(self, account_id: int) -> None:
        """It may sit here, and is due at a table of another node."""

    def paid(self, account_id: int, coins: int) -> None:
        """A game has just paid an account that has no seat on this server."""
