import pytest
from sqlalchemy.exc import IntegrityError

from teahouse_server.storage import ledger
from tests.support.postgresql import on_both_databases
from tests.support.world import World, deal, play_out

pytestmark = on_both_databases


@pytest.fixture
def played(engine):
    world = World(engine=engine)
    play_out(deal(world, "doudizhu-3-coins"))
    assert world.audit() == []
    return world


@pytest.mark.parametrize(
    ("tampering", "complaint"),
    [
        ("UPDATE accounts SET coins = coins + 1 WHERE id = 2", "account 2: it holds"),
        ("UPDATE accounts SET points = 50 WHERE id = 1", "account 1: it holds 50 points"),
        ("DELETE FROM ledger WHERE id = 2", "transfer opening:1: its coins sum to 1000, not 0"),
        ("UPDATE results SET game_id = '9-9'", "transfer game:1-1: there is no such result"),
        ("UPDATE transfers SET key = 'gift' WHERE key = 'game:1-1'", "game 1-1: the result gives"),
        ("UPDATE results SET record = :garbage", "game 1-1: its record cannot be read"),
    ],
)
def test_the_audit_finds_tampering(played, tampering, complaint):
    played.sql(tampering, garbage=b"\xff")
    assert any(fault.startswith(complaint) for fault in played.audit())


@pytest.mark.parametrize(("key", "coins"), [("game:1-1", 1), ("overdraft", -5000)])
def test_a_transfer_happens_once_and_never_overdraws(played, key, coins):
    before = played.sql("SELECT * FROM accounts ORDER BY id")
    with pytest.raises(IntegrityError), played.engine.begin() as connection:
        ledger.transfer(connection, key, [ledger.Change(1, d_coins=coins)], now=0)
    assert played.sql("SELECT * FROM accounts ORDER BY id") == before
    assert played.audit() == []
