"""Each game is found by its name, and one that the client does not know is taken for no other."""

import pytest

from teahouse_client import Check, ClientError, events, pb, verify
from teahouse_client.games import GAMES, apply_action, game_of, wrap_script
from teahouse_client.receipts import ReceiptTracker
from teahouse_load.plan import seats_for
from teahouse_protocol.draw import seed_hash
from teahouse_terminal.commands.replay import replay_steps
from teahouse_terminal.commands.verify import describe_verdict
from teahouse_terminal.games import DISPLAYS, display_for
from teahouse_terminal.ui.event_log import describe_result
from teahouse_terminal.ui.table_panel import describe_table, terms_of
from tests.support.panels import panel_of

NEWER_GAME = b"\x9a\x06\x02\x08\x01"  # field 99 of a `oneof game`, as a newer server might send it
UNKNOWN = "This client does not know what was played in game 7-2. A newer one may."


def result_with(view):
    return pb.GameResult(
        game={"id": "7-2", "seed_hash": seed_hash(b"seed"), "participants": [{"seat": 1, "name": "Mei"}]},
        ending=pb.ENDING_PLAYED,
        seed=b"seed",
        view=view,
    )


@pytest.fixture
def result():
    return result_with(pb.GameView.FromString(NEWER_GAME))


@pytest.mark.parametrize("message", [pb.GameView, pb.GameAction, pb.GameMove, pb.GameScript])
def test_every_game_of_the_protocol_is_registered_and_has_a_display(message):
    assert {field.name for field in message.DESCRIPTOR.oneofs_by_name["game"].fields} == set(GAMES)
    assert set(DISPLAYS) == set(GAMES)


@pytest.mark.parametrize("name", GAMES)
def test_a_script_goes_to_its_own_game(name):
    assert wrap_script(GAMES[name].script_type()).WhichOneof("game") == name


def test_another_message_is_no_script():
    with pytest.raises(TypeError, match="Ping is not the script of a game that this client knows"):
        wrap_script(pb.Ping())


def test_an_unknown_action_changes_nothing():
    view = pb.GameView.FromString(NEWER_GAME)
    apply_action(view, pb.GameAction.FromString(NEWER_GAME))
    assert (game_of(view), view.SerializeToString()) == (None, NEWER_GAME)


def test_the_draw_of_an_unknown_game_is_neither_passed_nor_failed(result):
    verdict = verify(result)
    assert (verdict.checks, verdict.fair) == ({Check.SEED: True}, False)
    assert describe_verdict(result, verdict)[-1].plain == UNKNOWN


@pytest.mark.parametrize("name", GAMES)
def test_a_game_that_is_in_the_protocol_but_not_registered_is_unknown(name, monkeypatch):
    monkeypatch.delitem(GAMES, name)
    assert verify(result_with({name: {}})).checks == {Check.SEED: True}


def test_an_unknown_game_has_a_result_but_no_replay(result):
    assert [line.plain for line in describe_result(result, 0)] == ["Game 7-2 is over."]
    with pytest.raises(ClientError, match=UNKNOWN):
        replay_steps(result)
    with pytest.raises(ClientError, match="Game 7-2 left no record of its moves"):
        replay_steps(result_with(None))


def test_an_unknown_game_still_gets_a_receipt(result):
    tracker = ReceiptTracker()
    table = pb.TableSnapshot(your_seat=1, status={"seed_hash": b"next"}, last_result=result)
    tracker.on_event(events.Synced(table))
    table.game.id = "7-3"
    tracker.on_event(events.Synced(table))
    assert (tracker.receipts["7-3"].seed_hash, tracker.receipts["7-3"].drawer_before) == (b"next", 0)


@pytest.mark.parametrize("players", [2, 8])
def test_a_table_of_an_unknown_game_shows_its_seats_and_says_so(players):
    table = pb.TableSnapshot(
        room={"game": "chess", "seats": players},
        your_seat=1,
        seats=[{"number": number, "name": "Mei", "online": True} for number in range(1, players + 1)],
        game={"id": "7-2"},
        view=pb.GameView.FromString(NEWER_GAME),
        decision={"seats": [1]},
    )
    for lines in (panel_of(table), describe_table(table)):
        assert sum(line.plain.count("Mei") for line in lines) == players
        assert lines[-1].plain.endswith("This client cannot show chess.")


@pytest.mark.parametrize("starts_when_ready", [False, True])
@pytest.mark.parametrize(
    ("game", "terms"),
    [("doudizhu", "stake 2, for fun"), ("bobing", "no rewards"), ("chess", "stake 2, for fun")],
)
def test_how_a_game_starts_does_not_say_what_it_is_played_for(game, terms, starts_when_ready):
    assert terms_of(pb.Room(game=game, stake=2, starts_when_ready=starts_when_ready), False) == terms


def test_an_unknown_name_is_an_error():
    with pytest.raises(ClientError, match="This client cannot show chess"):
        display_for("chess")
    with pytest.raises(ClientError, match="this client does not know the game 'chess'"):
        seats_for("chess", None)
