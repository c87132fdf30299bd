import os

from teahouse_client import Receipt, events, pb
from teahouse_client.receipts import ReceiptTracker
from teahouse_terminal.players import receipt_store
from teahouse_terminal.players.receipt_store import ReceiptStore


def table(seed_hash, game=None):
    return pb.TableSnapshot(
        table_id=7, your_seat=2, status={"seed_hash": seed_hash}, game=game and {"id": game}
    )


def test_a_receipt_holds_the_hash_that_the_bytes_answered():
    tracker = ReceiptTracker()
    tracker.on_event(events.Synced(table(b"first")))
    ready = tracker.offer(table(b"first"))
    assert tracker.offer(table(b"first")) == ready
    tracker.on_event(events.Answered(pb.ClientMessage(ready=ready), pb.Reply(done={})))
    tracker.on_event(events.Synced(table(b"swapped")))
    tracker.on_event(events.Synced(table(b"swapped", "7-1")))
    assert tracker.receipts == {"7-1": Receipt("7-1", b"first", 2, ready.entropy)}


def test_bytes_that_came_too_late_are_not_expected_in_the_draw():
    tracker = ReceiptTracker()
    tracker.on_event(events.Synced(table(b"first")))
    tracker.offer(table(b"first"))
    tracker.on_event(events.Synced(table(b"first", "7-1")))
    assert tracker.receipts == {"7-1": Receipt("7-1", b"first", 2)}


def test_a_hash_first_seen_during_the_game_earns_no_receipt():
    tracker = ReceiptTracker()
    tracker.on_event(events.Synced(table(b"first", "7-1")))
    assert tracker.receipts == {}


def test_the_store_keeps_the_newest_and_takes_no_id_for_a_path(tmp_path, monkeypatch):
    monkeypatch.setattr(receipt_store, "MOST_RECEIPTS", 2)
    store = ReceiptStore(tmp_path / "box")
    receipts = [Receipt(f"../{number}*", b"\xff") for number in range(3)]
    for receipt in receipts:
        store.save(5, receipt)
        for path in (tmp_path / "box").iterdir():
            os.utime(path, (0, path.stat().st_mtime - 10))
    assert [store.find(each.game_id, 5) for each in receipts] == [[], [receipts[1]], [receipts[2]]]
    assert store.find(receipts[2].game_id, 6) == []
    assert [path.name for path in tmp_path.iterdir()] == ["box"]
