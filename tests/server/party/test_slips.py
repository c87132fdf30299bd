"""An ordinary evening: mistakes, latecomers, races and outsiders."""

import pytest

from teahouse_client import verify
from teahouse_client.games.bobing import positions
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from tests.support.evening import (
    FINAL,
    FIVE_FOURS,
    FOUR_FOURS,
    NOTHING,
    ONE_FOUR,
    ONE_SMALL_PRIZE,
    PLAYING,
    WAITING,
    Evening,
    own_view,
)
from tests.support.postgresql import on_both_databases
from tests.support.world import refused


def refused_for(cause):
    return pytest.raises(Refusal, check=lambda refusal: refusal.cause == cause)


def tables_of(evening):
    return {guest.name: guest.table for guest in evening.look().guests if not guest.removed}


def champions(evening):
    return [each.name for each in evening.look().winnings if each.rank == pb.Party.RANK_FINAL]


def pushed(client):
    return [message.party for message in client.heard if message.HasField("party")]


def three_winners(world):
    """A, C and E have won at tables 1 to 3, and sit at the final."""
    evening = Evening(world, tables=3, prizes=ONE_SMALL_PRIZE)
    tables = [evening.table(number, *names) for number, names in enumerate(("AB", "CD", "EF"), 1)]
    for number, guests in enumerate(tables, 1):
        evening.play(number, guests, FOUR_FOURS, ONE_FOUR)
    evening.act(seat_final=True)
    return evening, tables


# Prizes and seats


@pytest.mark.parametrize("how", ["move", "remove", "leave"])
def test_a_leader_who_goes_out_can_be_put_back_with_their_claim(world, how):
    evening = Evening(world)
    leader, *_ = guests = evening.table(1, "A", "B", "C")
    evening.play(1, guests, FIVE_FOURS, FOUR_FOURS, NOTHING)
    if how == "leave":
        leader.ask(leave={})
    else:
        act = {how: {"account_id": leader.id, "table": 2} if how == "move" else leader.id}
        with refused_for(pb.CAUSE_LEADER_LOSES_CLAIM):
            evening.act(careful=True, **act)
        assert evening.look().tables[0].leader == "A"
        evening.act(**act)
    assert evening.look().tables[0].leader == "B"

    evening.act(careful=True, move={"account_id": leader.id, "table": 1})
    world.restart()
    evening.organiser = evening.organiser.again()
    evening.act(stop=1)

    assert evening.look().games[0].winner == "A"
    view = leader.again().table.last_result.view.bobing
    assert [each.players[0].HasField("claim") for each in positions(view)] == [0, 1, 1, 1, 0, 1]


def test_a_game_that_someone_came_back_to_still_follows_its_draw(world):
    evening = Evening(world)
    guest, *_ = evening.table(1, "A", "B", "C")
    evening.act(begin=1)
    guest.ask(leave={})
    evening.act(move={"account_id": guest.id, "table": 1})
    evening.act(finish=1)
    world.wait(600)
    assert verify(guest.table.last_result).consistent


def test_striking_a_game_whose_prizes_are_handed_out_asks_first(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    first, _ = guests = evening.table(1, "A", "B")
    evening.play(1, guests, FOUR_FOURS, ONE_FOUR)
    game_id = evening.look().games[0].id
    evening.act(hand_out={"game_id": game_id, "account_id": first.id, "handed_out": True})
    with refused_for(pb.CAUSE_PRIZES_HANDED_OUT):
        evening.act(careful=True, strike={"game_id": game_id, "struck": True})
    assert len(evening.look().winnings) == 2


def test_the_final_has_exactly_the_winners_of_the_games_that_count(world):
    evening, (first, *_) = three_winners(world)
    evening.act(strike={"game_id": evening.look().games[0].id, "struck": True})
    assert tables_of(evening)["A"] == 1
    with refused_for(pb.CAUSE_NOT_A_FINALIST):
        evening.act(move={"account_id": first[0].id, "table": FINAL})
    evening.play(1, first, ONE_FOUR, FOUR_FOURS)

    evening.act(begin=FINAL)

    assert sorted(each.name for each in first[1].table.game.participants) == ["B", "C", "E"]
    for act in ({"strike": {"game_id": evening.look().games[1].id, "struck": True}}, {"begin": 2}):
        with refused_for(pb.CAUSE_FINAL_PLAYING):
            evening.act(**act)


def test_there_is_one_champion_who_has_won_a_game_that_counts(world):
    evening, tables = three_winners(world)
    finalists = [guests[0] for guests in tables]
    evening.play(FINAL, finalists, FOUR_FOURS, NOTHING, NOTHING)
    with refused_for(pb.CAUSE_FINAL_LAPSES):
        evening.act(careful=True, begin=FINAL)
    evening.play(FINAL, finalists, NOTHING, FOUR_FOURS, NOTHING)
    assert champions(evening) == ["C"]

    strike = {"game_id": evening.look().games[1].id, "struck": True}
    with refused_for(pb.CAUSE_FINAL_LAPSES):
        evening.act(careful=True, strike=strike)
    evening.act(strike=strike)
    assert champions(evening) == []
    evening.act(strike=strike | {"struck": False})
    assert champions(evening) == ["C"]


@pytest.mark.parametrize("commits_apart", range(-3, 4))
@pytest.mark.parametrize("kind", ["remove", "move", "start_afresh"])
def test_a_guest_who_races_the_organiser_sits_where_they_are_listed(world, kind, commits_apart):
    evening = Evening(world, tables=3)
    [guest] = evening.table(1, "A")
    value = {"remove": guest.id, "move": {"account_id": guest.id, "table": 3}, "start_afresh": True}[kind]
    steps = [
        lambda: evening.organiser.post(administer={"key": "race", "party": {kind: value}}),
        lambda: guest.post(join_party={"table": 2}),
    ]
    for step in steps if commits_apart >= 0 else steps[::-1]:
        step()
        for _ in range(abs(commits_apart)):
            if world.context.store._timer:
                world.commit_once()
    world.wait(1)

    seated = [room_id for (room_id,) in world.sql("SELECT room_id FROM seats JOIN tables ON id = table_id")]
    assert seated == [f"party--{number}" for number in tables_of(evening).values()]


def test_beginning_all_finds_company_for_a_guest_who_sits_alone(world):
    evening = Evening(world, tables=3)
    guests = [evening.guest() for _ in range(5)]
    evening.act(begin=0)
    assert all(guest.seat and guest.table.HasField("game") for guest in guests)


def test_a_latecomer_is_not_put_at_an_unused_table_and_the_organiser_is_told_of_one_who_chose_it(world):
    evening = Evening(world, tables=3)
    evening.table(1, "A", "B")
    evening.act(begin=0)
    evening.guest("Late"), evening.guest("Alone", table=3)

    party = evening.look()
    assert [(each.name, each.table) for each in party.guests if each.left_out] == [("Late", 1), ("Alone", 3)]


def test_the_party_is_open_while_a_latecomer_can_join_and_then_says_that_it_is_over(world):
    evening = Evening(world, tables=1)
    evening.table(1, "A", "B")
    evening.act(begin=0)
    assert (evening.look().open, evening.look().over) == (True, False)
    evening.act(stop=0)
    late = own_view(evening.guest())
    assert (late.open, late.over) == (False, True)


@on_both_databases
def test_starting_afresh_frees_names_clears_phones_and_ends_a_pause(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    rehearser, member = guests = evening.table(1, "张伟", "Member")
    rehearser.ask(follow_party={"detail": "DETAIL_GUEST"})
    evening.play(1, guests, FOUR_FOURS, ONE_FOUR)
    member.ask(register={"password": "correct horse"})
    evening.act(pause=0)
    world.wait(1)
    assert pushed(rehearser)[-1].winnings

    evening.act(start_afresh=True)
    world.wait(1)

    assert not pushed(rehearser)[-1].winnings
    evening.table(1, "张伟", "B")
    evening.act(begin=0)
    assert evening.statuses() == [PLAYING, WAITING]
    assert rehearser.account().name == f"张伟-{rehearser.id}"
    for name in ("Member", "张伟"):
        with refused(pb.ERROR_CODE_NAME_TAKEN):
            world.guest(name)


def test_a_tick_reaches_the_guests_phone_at_once_and_nobody_elses(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE)
    first, second = guests = evening.table(1, "A", "B")
    evening.play(1, guests, FOUR_FOURS, ONE_FOUR)
    for guest in guests:
        guest.ask(follow_party={"detail": "DETAIL_GUEST"})
    evening.act(hand_out={"game_id": evening.look().games[0].id, "account_id": first.id, "handed_out": True})
    world.wait(0.3)
    assert ([each.winnings[0].handed_out for each in pushed(first)], pushed(second)) == ([True], [])


def test_a_rename_reaches_the_game_in_progress_and_registering_does_not_undo_it(world):
    evening = Evening(world)
    guest, other = evening.table(1, "rude", "B")
    evening.act(begin=1)
    evening.act(rename={"account_id": guest.id, "name": "张伟(研发)"})
    assert other.table.game.participants[0].name == "张伟(研发)"
    with refused_for(pb.CAUSE_NAME_SET_BY_ORGANISER):
        guest.ask(register={"name": "rude", "password": "correct horse"})
    assert guest.ask(register={"password": "correct horse"}).account.name == "张伟(研发)"


def test_what_nobody_can_see_is_dropped_from_pasted_text(world):
    evening = Evening(world, name="\ufeff中秋\u200b\r\n", door_code="\u202dMOON\u202c")
    guest = evening.guest("\u200b张伟（研发）\u200d\n", door_code="moon\u2060")
    guest.ask(say={"text": "你\u200b好\n"})
    party = evening.look()
    assert (party.setup.name, party.guests[0].name) == ("中秋", "张伟(研发)")
    assert [each.chat.text for each in guest.heard if each.HasField("chat")] == ["你好"]


# The door


@on_both_databases
def test_an_outsider_sees_no_table_and_no_result_without_the_door_code(world):
    evening = Evening(world, prizes=ONE_SMALL_PRIZE, door_code="MOON")
    guests = [evening.guest(name, door_code="MOON", table=1) for name in "AB"]
    evening.play(1, guests, FOUR_FOURS, ONE_FOUR)
    outsider, place = world.guest(), {"place": {"table_id": guests[0].table.table_id}}

    def results():
        filters = ({"game": "bobing"}, {"room_id": "party--1"}, {"player": "A"})
        return [len(outsider.ask(list_results=each).result_list.entries) for each in filters]

    for request in ("look", "watch"):
        with refused(pb.ERROR_CODE_BAD_DOOR_CODE):
            outsider.ask(**{request: place})
    assert results() == [0, 0, 0]
    outsider.ask(follow_party={"detail": "DETAIL_SCREEN", "door_code": "moon"})
    outsider.ask(watch=place)
    assert results() == [1, 1, 1]

    evening.change(lambda setup: setattr(setup, "door_code", "SECRET"))
    world.wait(1)
    assert (outsider.close_code, "SECRET" in str(outsider.heard)) == (pb.CLOSE_CODE_RELOAD, False)


def test_a_removed_guest_never_learns_the_new_code(world):
    evening = Evening(world, door_code="MOON")
    removed, screen = evening.guest("A", door_code="MOON"), world.connect()
    removed.ask(follow_party={"detail": "DETAIL_GUEST"})
    screen.ask(follow_party={"detail": "DETAIL_SCREEN", "door_code": "MOON"})
    evening.act(remove=removed.id)
    evening.change(lambda setup: setattr(setup, "door_code", "SECRET"))
    world.wait(1)
    assert own_view(removed).guests[0].removed
    with refused(pb.ERROR_CODE_BAD_DOOR_CODE):
        removed.ask(get_party={"detail": "DETAIL_SCREEN"})
    assert "SECRET" not in str(removed.heard + screen.heard)
    assert not pushed(screen)[-1].tables


def test_an_organiser_who_loses_the_role_is_told_no_more(world):
    evening = Evening(world)
    evening.organiser.ask(follow_party={"detail": "DETAIL_ORGANISER"})
    world.sql("UPDATE accounts SET admin = false")
    evening.guest("A")
    world.wait(2)
    assert [len(each.guests) for each in pushed(evening.organiser)] == [0]


@on_both_databases
def test_the_old_phone_is_logged_out_once_the_link_for_another_is_used(world):
    evening = Evening(world)
    guest = evening.guest("A")
    code = evening.organiser.ask(create_login_code={"account_id": guest.id}).login_code.code
    guest = guest.again()
    borrowed = world.connect()
    borrowed.log_in(code={"code": code})
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        guest.again()
    assert borrowed.again().seat == 1
