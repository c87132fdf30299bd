"""From the first screen to a seat: by the lobby, by a link and by a code."""

import pytest

from teahouse_protocol import pb
from tests.support.real.raw import Raw, dealt


def names_at(client, **place):
    return [seat.name for seat in client.ask(look=pb.Look(place=pb.Place(**place))).table.seats]


def at_table(guest):
    guest.page.locator(".table-screen").wait_for()


def in_lobby(guest):
    guest.page.locator(".game-card").first.wait_for()


def follow(guest, text):
    guest.page.get_by_role("link", name=text).first.tap()


@pytest.mark.parametrize("card", [0, 1, 2])
def test_three_taps_lead_from_the_address_to_a_game(server, phone, card):
    guest = phone(server).open()
    guest.page.locator("input[name=name]").tap()
    guest.page.keyboard.type("阿明")
    guest.tap("进茶馆")
    guest.button("和机器人玩").nth(card).tap()
    guest.button("托管").wait_for()


def test_playing_with_people_finds_the_fullest_table_that_is_open(server, phone):
    for room, count in {"bobing-2": 1, "bobing-5": 2, "bobing-7": 3}.items():
        for _ in range(count):
            (other := Raw(server)).ask(sit=pb.Sit(room_id=room))
    other.ask(begin={})
    guest = phone(server).enter("阿明")
    guest.sees("6 人在座")
    guest.button("找人玩").nth(1).tap()
    at_table(guest)
    assert "阿明" in names_at(other, room_id="bobing-5")


@pytest.mark.parametrize("kind", ["room", "table", "join"])
def test_a_link_seats_a_newcomer_once(server, phone, kind):
    host = Raw(server)
    host.ask(sit=pb.Sit(open_private={"game": "bobing"}) if kind == "join" else pb.Sit(room_id="bobing-3"))
    target = {"room": "bobing-3", "table": host.table.table_id, "join": host.table.code.lower()}[kind]
    guest = phone(server).enter("阿明", f"#/{kind}/{target}")
    host.until(lambda table: len(table.seats) == 2)
    guest.page.wait_for_url(guest.url + "#/")

    guest.open(f"#/{kind}/{target}").page.wait_for_url(guest.url + "#/")
    assert guest.page.get_by_role("dialog").count() == 0
    guest.page.locator(".table-screen > header button").first.tap()
    in_lobby(guest)
    guest.page.reload()
    in_lobby(guest)


def test_a_refused_link_says_why_and_offers_a_way_on(server, phone):
    players = dealt(server)
    guest = phone(server).enter("阿明", "#/join/NOSUCH")
    guest.sees("这张桌子不存在")
    guest.tap("去大厅")
    guest.open(f"#/table/{players[0].table.table_id}")
    guest.tap("旁观")
    guest.sees("旁观中")

    guest.open("#/room/bobing-1").sees("11 个空位")
    guest.open("#/room/bobing-2").sees("你已经有座位了")
    guest.tap("回到我的桌子")
    at_table(guest)


def test_a_private_table_takes_its_settings_and_a_code_as_people_type_it(server, phone):
    host = phone(server).enter("阿明")
    follow(host, "开好友桌")
    for label, value in {"人数": "4", "底分": "5", "每步限时": "60"}.items():
        host.page.get_by_label(label).select_option(value)
    host.tap("开桌")
    code = host.page.locator(".table-code").inner_text()
    room = Raw(server).ask(look=pb.Look(place=pb.Place(code=code))).table.room
    assert (room.seats, room.stake, room.durations.turn_ms) == (4, 5, 60_000)

    friend = phone(server).enter("阿芳")
    follow(friend, "输入桌号")
    friend.page.get_by_label("朋友给你的桌号").fill(f" {code[:3].lower()} - {code[3:]} ")
    friend.tap("入座")
    host.sees("阿芳")


def test_rooms_lead_to_tables_and_the_back_button_leads_back(server, phone):
    other = Raw(server)
    other.ask(sit=pb.Sit(room_id="doudizhu-4"))
    guest = phone(server, language="en-GB").enter("Ada")
    guest.sees("Development server")
    follow(guest, "Rooms")
    follow(guest, "4 seats")
    guest.sees(other.welcome.account.name)
    guest.page.go_back()
    guest.sees("3 seats · for coins")
    guest.tap("Back")
    in_lobby(guest)


class TestParty:
    @pytest.fixture
    def settings(self):
        return '[[rooms]]\nid = "moon"\nname = "中秋"\ngame = "bobing"\nsingle_table = true\nparty = true'

    def test_its_rooms_come_first(self, server, phone):
        guest = phone(server).enter("阿明")
        in_lobby(guest)
        assert guest.page.locator("main h2").first.inner_text() == "聚会专桌"
        guest.tap("入座")
        at_table(guest)

    def test_bots_play_at_a_private_table_where_no_room_takes_them(self, server, phone):
        guest = phone(server).enter("阿明")
        guest.tap("和机器人玩")
        guest.button("托管").wait_for()
        assert Raw(server).ask(list_rooms={}).room_list.rooms[0].players == 0
