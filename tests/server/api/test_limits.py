"""Each limit, at its default."""

import pytest

from teahouse_protocol import pb
from teahouse_server.api import token_buckets
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.settings.schema import Limits, Mode, Rate, Rates, Settings
from tests.support.real.wire import (
    BINARY,
    CLOSE,
    MORE,
    PING,
    PONG,
    Wire,
    add_factory,
    frame,
    handshake,
    request,
)
from tests.support.world import PASS, World, in_play, refused, step

TOO_FAST = pb.ERROR_CODE_RATE_LIMITED


def server(mode=None, **settings):
    world = World(settings=Settings(**settings), mode=mode or Mode())
    add_factory(world)
    return world


def test_a_handshake_is_limited_in_size_and_time():
    world = server()
    assert Wire(world.factory, Cookie="x" * 16_000).response.startswith(b"HTTP/1.1 101")
    for opening in (handshake(Cookie="x" * 17_000), b"GET /ws HTTP/1.1\r\n" + b"x" * 17_000):
        wire = Wire(world.factory, opening=opening)
        assert (wire.response[:12], wire.connected) == (b"HTTP/1.1 431", False)
    slow = Wire(world.factory, opening=b"GET /ws")
    world.wait(8)
    assert slow.connected
    world.wait(3)
    assert not slow.connected


def test_a_message_is_limited_in_fragments():
    world = server()
    ping = pb.ClientMessage(id=1, ping={}).SerializeToString()
    for fragments, code in ((16, None), (17, pb.CLOSE_CODE_TOO_BIG)):
        wire = Wire(world.factory)
        wire.put(BINARY, ping, final=False)
        for _ in range(fragments - 2):
            wire.put(MORE, final=False)
        wire.put(MORE)
        assert wire.close_code() == code


def test_a_login_must_come_in_time():
    world = server()
    idle, keen = Wire(world.factory), Wire(world.factory).logged_in()
    for _ in range(11):
        world.wait(5)
        for wire in (idle, keen):
            wire.put(PONG)
    assert idle.close_code() is None
    world.wait(10)
    assert (idle.close_code(), keen.close_code()) == (pb.CLOSE_CODE_LOGIN_TIMEOUT, None)


def test_a_peer_that_closes_politely_but_never_reads_the_rest_is_dropped():
    world = server()
    wire = Wire(world.factory)
    wire.loseConnection = lambda: None  # as a transport that cannot flush
    wire.abortConnection = lambda: world.factory.connections.clear()
    wire.put(CLOSE)
    world.wait(10)
    assert not world.factory.connections


def test_requests_past_the_rate_are_refused_and_then_the_link_is_closed():
    world = server()
    wire = Wire(world.factory)
    for _ in range(670):
        wire.feed(request(ping={}))
    assert [message.reply.error.code for message in wire.messages()[1:]] == [0] * 620 + [TOO_FAST] * 50
    world.wait(0.006)
    assert wire.ask(ping={}).reply.HasField("done")
    for _ in range(10):
        wire.feed(request(ping={}))
    assert wire.close_code() == pb.CLOSE_CODE_FLOODING


@pytest.mark.parametrize(
    "flood", [request(ping={}), frame(PING), frame(PONG)], ids=["requests", "pings", "pongs"]
)
@pytest.mark.parametrize("together", [True, False])
def test_a_flood_is_closed_and_read_no_further(flood, together):
    world = server()
    wire = Wire(world.factory)
    for data in [flood * 5000] if together else [flood] * 5000:
        wire.feed(data)
    assert wire.producerState == "paused"
    assert wire.close_code() == pb.CLOSE_CODE_FLOODING
    world.wait(3)
    assert world.factory.sockets == 0


def test_too_many_pending_requests_close_the_link():
    wire = Wire(server().factory).logged_in()
    wire.feed(request(get_account={}) * 32)
    assert wire.close_code() is None
    wire.feed(request(get_account={}))
    assert wire.close_code() == pb.CLOSE_CODE_FLOODING


def test_an_address_that_keeps_flooding_is_turned_away_and_others_are_not():
    world = server()
    for _ in range(6):
        Wire(world.factory).feed(frame(PING) * 200)
    assert Wire(world.factory).close_code() == pb.CLOSE_CODE_TOO_MANY_CONNECTIONS
    assert Wire(world.factory, "192.0.2.2").close_code() is None


def test_connections_are_limited_by_address_and_in_all():
    world = server(limits=Limits(connections=5, connections_per_address=2))
    wires = [Wire(world.factory, host) for host in ["192.0.2.1"] * 3 + ["192.0.2.2"] * 2 + ["192.0.2.3"]]
    codes = [None, None, pb.CLOSE_CODE_TOO_MANY_CONNECTIONS, None, None, pb.CLOSE_CODE_SERVER_FULL]
    assert [wire.close_code() for wire in wires] == codes
    wires[0].loseConnection()
    world.wait(3)
    assert Wire(world.factory).close_code() is None
    assert sum(Wire(world.factory).connected for _ in range(200)) <= 50  # the rest are not worth a handshake


def test_load_test_lifts_rates_and_limits_by_address():
    world = server(Mode(load_test=True), limits=Limits(connections_per_address=1))
    wires = [Wire(world.factory) for _ in range(2)]
    for _ in range(1000):
        wires[1].feed(request(ping={}))
    assert not any(message.reply.HasField("error") for message in wires[1].messages())


def test_an_office_behind_one_address_holds_its_party_and_reconnects():
    world = server()
    wires = [Wire(world.factory) for _ in range(193)]
    for place, wire in enumerate(wires[:192]):
        asks = [
            {"login": {"guest": {}}},
            {"list_rooms": {}},
            {"sit": {"room_id": f"bobing-{place // 12 + 1}"}},
        ]
        wire.feed(b"".join(request(**body) for body in [*asks, {"ready": {}}, {"read_board": {}}]))
    world.wait(4)
    replies = [message.reply for wire in wires for message in wire.messages() if message.HasField("reply")]
    assert (len(replies), [reply.error for reply in replies if reply.HasField("error")]) == (960, [])
    tokens = [reply.welcome.token for reply in replies if reply.HasField("welcome")]
    assert all(Wire(world.factory).logged_in(token).welcome.HasField("snapshot") for token in tokens)


def test_new_accounts_are_limited_by_address():
    world = server()
    for _ in range(400):
        world.connect("office").post(login={"guest": {}})
    world.wait(2)
    with refused(TOO_FAST):
        world.connect("office").log_in(guest={})
    world.connect("home").log_in(guest={})


def test_wrong_passwords_are_limited_and_right_ones_and_tokens_are_not():
    world = server()
    ada = world.guest("Ada")
    ada.ask(register={"password": "right password"})
    for attempt in range(10):
        world.connect().log_in(password={"name": "Ada", "password": "right password"})
        with refused(pb.ERROR_CODE_BAD_CREDENTIALS):
            world.connect(f"place {attempt}").log_in(password={"name": "ＡDA", "password": "guess"})
    with refused(TOO_FAST):
        world.connect("elsewhere").log_in(password={"name": "Ada", "password": "right password"})
    ada.again()
    world.wait(60)
    world.connect().log_in(password={"name": "Ada", "password": "right password"})


def test_chat_and_posts_are_limited_for_the_account_not_the_connection():
    world = server()
    (player,) = world.seated("bobing-1", 1)
    for allowed, body in ((10, {"say": {"text": "hi"}}), (5, {"write_post": {"key": "k", "text": "hi"}})):
        for _ in range(allowed):
            player.ask(**body)
        player = player.again()
        with refused(TOO_FAST):
            player.ask(**body)


def test_a_client_that_stops_reading_is_dropped_the_table_goes_on_and_it_resumes():
    world = server(limits=Limits(queued_bytes=65_536), mode=Mode(load_test=True))
    stalled, *others = in_play(world)
    wire = Wire(world.factory).logged_in(stalled.token)
    wire.producer.pauseProducing()
    for _ in range(600):
        wire.feed(request(get_snapshot={}))
    assert 65_536 < len(wire.value()) < 70_000
    assert wire.close_code() == pb.CLOSE_CODE_TOO_SLOW
    world.wait(14)
    assert not others[0].sees(stalled.seat).online
    step(others)
    assert stalled.again().table.view.doudizhu.history == others[0].table.view.doudizhu.history


def test_a_client_that_stays_behind_is_dropped_but_one_that_catches_up_is_not():
    world = server()
    behind, recovering = (Wire(world.factory).logged_in() for _ in range(2))
    for _ in range(7):
        for wire in (behind, recovering):
            wire.protocol.pauseProducing()
            wire.put(PONG)
        world.wait(5)
        recovering.protocol.resumeProducing()
    assert (behind.close_code(), recovering.close_code()) == (pb.CLOSE_CODE_TOO_SLOW, None)


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("https://play.example.org", True),
        ("http://localhost:3000", True),
        ("https://tea.example", True),
        ("http://play.example.org", False),
        ("https://play.example.org.evil.example", False),
        ("http://127.0.0.1.evil.example", False),
        ("null", False),
    ],
)
def test_origins(origin, allowed):
    wire = Wire(server(origins=("https://play.example.org",)).factory, Origin=origin)
    assert wire.close_code() == (None if allowed else pb.CLOSE_CODE_BAD_ORIGIN)


@pytest.mark.parametrize(
    ("peer", "header", "counted"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7:4711, 10.0.0.2", "198.51.100.7"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("::ffff:10.0.0.1", "[2001:db8::1:2:3:4]:80", "2001:db8::/64"),
    ],
)
def test_only_a_trusted_proxy_is_believed(peer, header, counted):
    assert ClientAddresses(["10.0.0.0/8"], []).address(peer, header) == counted


def test_behind_a_proxy_each_real_address_has_its_own_limit():
    world = server(trusted_proxies=("192.0.2.1",), limits=Limits(connections_per_address=1))
    codes = [Wire(world.factory, X_Forwarded_For=f"198.51.100.{n}").close_code() for n in (1, 2, 2)]
    assert codes == [None, None, pb.CLOSE_CODE_TOO_MANY_CONNECTIONS]


def test_the_memory_of_rates_is_bounded(monkeypatch):
    monkeypatch.setattr(token_buckets, "MOST_KEYS", 100)
    now = [0]
    buckets = token_buckets.TokenBuckets(Rate(1, 10), lambda: now[0])
    for key in range(1000):
        buckets.take(key)
    assert not buckets.take(999)
    assert len(buckets._full_at) <= 100
    now[0] = 10
    buckets.sweep()
    assert not buckets._full_at


def test_health_and_readiness():
    world = server()

    def get(path):
        wire = Wire(world.factory, opening=f"GET {path} HTTP/1.0\r\n\r\n".encode())
        return wire.response.split()[1], wire.value()

    assert get("/healthz") == get("/readyz") == (b"200", b"ok\n")
    admin = world.admin()
    admin.administer(draining=True)
    assert (get("/healthz")[0], get("/readyz")) == (b"200", (b"503", b"draining\n"))
    world.broken = True
    admin.post(get_account={})
    world.wait()
    assert get("/readyz") == (b"503", b"storage is failing\n")
    assert get("/metrics")[0] != b"200"


def test_a_fast_bot_is_not_a_way_round_the_limits():
    world = server()
    (player,) = world.seated("bobing-1", 1)
    for _ in range(11):
        player.ask(add_bot={"fast": True})
    player.ask(begin={})
    player.ask(set_trustee={"on": True})
    world.wait(0.3)
    assert len(player.table.view.bobing.history) <= 7


def test_a_neighbour_who_spends_the_addresss_requests_does_not_stop_play():
    world = server(rates=Rates(requests_per_address=Rate(200, 1000)))
    players = in_play(world)
    with refused(TOO_FAST):
        for _ in range(200):
            players[1].ask(ping={})
    world.wait(4)
    assert step(players).HasField("move_accepted")


def test_padding_in_a_move_is_not_journalled(world):
    landlord = in_play(world)[0]
    move = landlord.hint()
    move.MergeFromString(b"\xfa\x7f\xb8\x17" + bytes(3000))
    landlord.move(move)
    assert world.sql("SELECT max(length(entry)) < 200 FROM journal") == [(1,)]


def test_nonsense_does_not_pile_up_during_an_outage(world):
    landlord = in_play(world)[0]
    world.broken, move = True, landlord.answer(PASS)
    landlord.post(set_trustee={"on": True})
    world.wait()
    for body, code in (
        ({}, pb.ERROR_CODE_UNKNOWN_REQUEST),
        ({"make_move": move}, pb.ERROR_CODE_STORAGE_UNAVAILABLE),
    ):
        with refused(code):
            landlord.ask(**body)
    world.broken = False
