"""No request costs more than it is charged, and none holds up play. Work is counted here, not timed."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.app import GAMES
from teahouse_server.lobby import encoding
from teahouse_server.records import history
from teahouse_server.settings.schema import Settings
from teahouse_server.storage import journal
from teahouse_server.table.room import Room
from tests.support.postgresql import on_both_databases
from tests.support.world import World, begun, deal, in_play, on_turn, play_out, refused, step

TOO_FAST = pb.ERROR_CODE_RATE_LIMITED
RESULTS = {"list_results": {"game": "bobing", "page": {"size": 50}}}


def journal_length(world):
    return world.sql("SELECT count(*) FROM journal")[0][0]


def crowd(world, size):
    clients = [world.connect(f"address {each}") for each in range(size)]
    for client in clients:
        client.post(login={"guest": {}})
    world.wait(4)
    return clients


def test_a_crowd_of_readers_is_served_a_few_at_a_time_and_a_move_does_not_wait_for_them():
    world = World(settings=Settings())
    landlord = in_play(world)[0]
    move, readers = landlord.answer(landlord.hint()), crowd(world, 100)
    asked = [(reader, reader.post(**RESULTS)) for reader in readers]
    moved = landlord.post(make_move=move)

    world.wait(0.013)
    assert landlord.replies[moved].HasField("move_accepted")
    assert 0 < sum(request in reader.replies for reader, request in asked) <= 6
    world.wait(1.5)
    assert all(reader.replies[request].HasField("result_list") for reader, request in asked)


@pytest.mark.parametrize("body", [RESULTS, {"make_move": {"table_id": 1, "decision_id": 1}}])
def test_a_players_hints_do_not_wait_for_a_crowd(body):
    world = World(settings=Settings())
    landlord = in_play(world)[0]
    for client in crowd(world, 100):
        for _ in range(10):
            client.post(**body)
    world.wait(0.5)

    asked = landlord.post(get_hints={})
    world.wait(0.04)

    assert landlord.replies[asked].HasField("hints")


def test_whoever_has_asked_for_least_goes_first():
    world = World(settings=Settings())
    *readers, quiet = crowd(world, 101)
    for reader in readers:
        reader.post(**RESULTS)

    request = quiet.post(get_account={})
    world.wait(0.03)

    assert quiet.replies[request].HasField("account")
    assert len(world.context.queue) > 80


def test_queued_requests_are_refused_without_delay_while_storage_fails():
    world = World(settings=Settings())
    readers = crowd(world, 100)
    world.broken = True
    asked = [(reader, reader.post(get_account={})) for reader in readers]
    world.wait(0.4)

    assert {reader.replies[each].error.code for reader, each in asked} == {pb.ERROR_CODE_STORAGE_UNAVAILABLE}


def test_hints_are_worked_out_once_for_each_decision(world, monkeypatch):
    players, worked_out = in_play(world), []
    hints = GAMES["doudizhu"].hints
    monkeypatch.setattr(GAMES["doudizhu"], "hints", lambda *given: worked_out.append(1) or hints(*given))

    first = [players[0].ask(get_hints={}).hints for _ in range(5)]
    with refused(pb.ERROR_CODE_NOT_YOUR_TURN):
        players[1].hint()
    step(players)

    assert (len(worked_out), first[4]) == (1, first[0])
    assert (
        players[1].ask(get_hints={}).hints.decision_id == players[1].table.decision.id != first[0].decision_id
    )


def test_trusteeship_that_changes_nothing_is_answered_and_not_journalled(world):
    waiting = in_play(world)[1]
    waiting.ask(set_trustee={"on": True})
    before = journal_length(world)

    assert waiting.ask(set_trustee={"on": True}).HasField("done")
    assert journal_length(world) == before


@pytest.mark.parametrize(
    "bodies",
    [
        [{"ready": {}}],
        [{"add_bot": {}}, {"remove_bot": {"seat": 2}}],
        [{"set_trustee": {"on": True}}, {"set_trustee": {"on": False}}],
    ],
)
def test_a_player_can_add_to_a_journal_only_so_fast(bodies):
    world = World(settings=Settings())
    player = in_play(world)[1] if "set_trustee" in bodies[0] else world.seated("doudizhu-3", 1)[0]
    before = journal_length(world)
    with pytest.raises(Refusal, match="limit on table changes"):
        for body in bodies * 200:
            player.ask(**body)
            world.wait(0.03)

    assert 100 <= journal_length(world) - before <= 110


def test_logging_in_again_and_again_is_limited_whatever_the_address():
    world = World(settings=Settings())
    player = world.guest()
    for number in range(60):
        world.connect(f"address {number}").post(login={"token": player.token})
    world.wait(0.5)
    with refused(TOO_FAST):
        world.connect("one more").log_in(token=player.token)


@on_both_databases
def test_a_repeated_move_is_known_however_many_entries_its_decision_lasted(world):
    landlord = in_play(world)[0]
    move, table = landlord.answer(landlord.hint()), landlord.table
    accepted = landlord.ask(make_move=move).move_accepted
    world.sql("UPDATE journal SET seq = seq + 50000 WHERE seq = :seq", seq=accepted.seq)

    with world.engine.begin() as connection:
        assert journal.find_answer(connection, table.table_id, move.decision_id, landlord.id).seq > 50_000
        assert journal.find_answer(connection, table.table_id, move.decision_id, landlord.id + 9) is None


def test_a_repeated_move_is_known_after_another_seats_answer_to_the_same_decision(world):
    players = deal(world)
    step(players)
    second = on_turn(players)
    move = second.answer(second.hint())
    accepted = second.ask(make_move=move).move_accepted
    step(players)

    assert second.ask(make_move=move).move_accepted == accepted


def test_a_long_list_of_rooms_is_charged_by_its_length():
    world = World(*(Room(f"r{each}", "bobing", 12) for each in range(450)), settings=Settings())
    client = world.connect()
    for _ in range(4):
        client.ask(list_rooms={})
    with refused(TOO_FAST):
        client.ask(list_rooms={})


def test_tables_are_listed_in_order_while_they_open_and_close(world):
    sitters = [world.seated("doudizhu-3", 1)[0] for _ in range(5)]
    first = sitters[0].ask(list_tables={"room_id": "doudizhu-3", "page": {"size": 2}}).table_list
    for leaver in sitters[1:3]:
        leaver.ask(leave={})
    page = {"size": 2, "cursor": first.next}
    second = sitters[0].ask(list_tables={"room_id": "doudizhu-3", "page": page}).table_list

    assert [[each.table_id for each in part.tables] for part in (first, second)] == [[1, 2], [4, 5]]
    assert second.next == ""


@pytest.mark.parametrize("cursor", ["", "17"])
@pytest.mark.parametrize("sizes", [[], [0], [3, 200, 20_000]])
def test_a_page_of_results_is_encoded_as_protobuf_would(sizes, cursor):
    results = [pb.GameResult(seed=bytes(size)) for size in sizes]
    entries = [{"result": result, "ended_at": 1_800_000_000, "reversed": True} for result in results]
    expected = pb.ServerMessage(reply={"id": 300, "result_list": {"entries": entries, "next": cursor}})

    made = encoding.result_list(
        300, [(each.SerializeToString(), 1_800_000_000, True) for each in results], cursor
    )

    assert made == expected.SerializeToString()


def test_a_page_of_results_ends_early_when_it_is_large_and_the_next_goes_on(world, monkeypatch):
    players = begun(world)
    for _ in range(2):
        world.admin().administer("bobing-1", stop=True)
        players[0].ask(begin={})
    play_out(players)
    monkeypatch.setattr(history, "RESULT_PAGE_BYTES", 1)
    pages, cursor = [], ""
    for _ in range(3):
        page = players[0].ask(list_results={"game": "bobing", "page": {"cursor": cursor}}).result_list
        pages.append([entry.result.game.id for entry in page.entries])
        cursor = page.next

    assert (pages, cursor) == ([["1-3"], ["1-2"], ["1-1"]], "")


def test_small_pages_of_results_can_be_read_more_often_than_their_weight_allows():
    reader = World(settings=Settings()).guest()
    assert all(reader.ask(**RESULTS).HasField("result_list") for _ in range(30))
