import pytest

from teahouse_client import events
from teahouse_client.errors import Closed, Interrupted
from teahouse_client.session import Phase, Session
from teahouse_protocol import pb

ACCOUNT = pb.Account(id=5, name="Mei")
TABLE = pb.TableSnapshot(table_id=7, seq=4, your_seat=1)
RESULT = pb.GameResult(
    game=pb.GameInfo(id="7-1", participants=[pb.Participant(seat=1, account_id=5)]),
    shares=[pb.GameResult.Share(seat=1)],
)


def hear(session, **fields):
    return session.receive(pb.ServerMessage(**fields).SerializeToString())


def sent(session):
    return [pb.ClientMessage.FromString(data) for data in session.outgoing()]


def kinds(happened):
    return [type(event) for event in happened]


def greet(session):
    """Connects, and returns the login that the session sends, which must be all that it sends."""
    session.connected()
    hear(session, greeting=pb.Greeting(protocol_version=1, limits=pb.Greeting.Limits(pending_requests=4)))
    [login] = sent(session)
    return login


def welcome(session, login, snapshot=TABLE, **fields):
    reply = pb.Reply(id=login.id, welcome=pb.Welcome(account=ACCOUNT, **fields))
    return hear(session, reply=reply, snapshot=snapshot)


def refuse(session, request, code):
    return hear(session, reply=pb.Reply(id=request.id, error=pb.Error(code=code, message="No.")))


def resume(session, **fields):
    session.closed()
    return welcome(session, greet(session), **fields)


def update(seq, *happenings):
    return pb.TableUpdate(table_id=7, seq=seq, events=happenings)


@pytest.fixture
def session():
    session = Session()
    session.log_in(pb.Login(guest=pb.Login.Guest()))
    welcome(session, greet(session), token="secret")
    return session


def test_replies_find_their_requests_in_any_order(session):
    first, second = pb.ClientMessage(ping=pb.Ping()), pb.ClientMessage(get_hints=pb.GetHints())
    session.request(first)
    session.request(second)
    assert hear(session, reply=pb.Reply(id=second.id))[0].request == second
    assert hear(session, reply=pb.Reply(id=first.id))[0].request == first
    assert hear(session, reply=pb.Reply(id=first.id)) == []


def test_an_unanswered_move_is_sent_again_unchanged_after_each_login(session):
    session.request(pb.ClientMessage(make_move=pb.MakeMove(table_id=7, decision_id=3)))
    original = session.outgoing()
    for _ in range(2):
        assert session.closed() == [events.Disconnected(None)]
        login = greet(session)
        assert login.login == pb.Login(token="secret")
        assert welcome(session, login)[0].resumed
        assert session.outgoing() == original


@pytest.mark.parametrize("kind", ["sit", "leave", "add_bot", "remove_bot", "register", "logout"])
def test_a_request_that_is_unsafe_to_repeat_fails_instead(session, kind):
    session.request(pb.ClientMessage(**{kind: {}}))
    abandoned, _ = session.closed()
    assert type(abandoned.error) is Interrupted
    assert str(abandoned.error) == f"the link broke before the server answered the {kind} request"
    welcome(session, greet(session))
    assert sent(session) == []


def test_requests_made_offline_follow_the_repeated_ones(session):
    session.request(pb.ClientMessage(ready={"seed_hash": b"h"}))
    session.closed()
    session.request(pb.ClientMessage(leave={}))
    welcome(session, greet(session))
    assert [each.WhichOneof("request") for each in sent(session)] == ["ready", "leave"]


def test_requests_beyond_the_servers_limit_wait(session):
    ids = [session.request(pb.ClientMessage(ping={})) for _ in range(5)]
    assert [each.id for each in sent(session)] == ids[:3]
    hear(session, reply=pb.Reply(id=ids[1]))
    assert [each.id for each in sent(session)] == [ids[3]]


def test_a_welcome_without_a_snapshot_means_no_seat(session):
    assert kinds(resume(session, snapshot=None)) == [events.LoggedIn, events.Unseated]
    assert session.table is None


def test_a_gap_asks_for_one_snapshot(session):
    assert kinds(hear(session, update=update(6))) == [events.UpdateMissed]
    assert hear(session, update=update(7)) == []
    [asked] = sent(session)
    assert asked.HasField("get_snapshot")
    assert not session.current
    hear(session, snapshot=pb.TableSnapshot(table_id=7, seq=7), reply=pb.Reply(id=asked.id, done={}))
    assert session.current
    assert kinds(hear(session, update=update(8))) == [events.Updated]


def test_a_refused_snapshot_is_asked_for_again_when_storage_is_back(session):
    hear(session, update=update(6))
    refuse(session, *sent(session), pb.ERROR_CODE_STORAGE_UNAVAILABLE)
    assert sent(session) == []
    hear(session, server_status=pb.ServerStatus())
    assert sent(session)[0].HasField("get_snapshot")


def test_a_result_is_told_once_however_it_arrives(session):
    ended = pb.TableSnapshot(table_id=7, seq=5, your_seat=1, last_result=RESULT)
    assert events.GameEnded(RESULT, missed=True) in resume(session, snapshot=ended)
    assert events.GameEnded not in kinds(resume(session, snapshot=ended, missed=[RESULT]))


def test_an_escape_tells_the_result_and_then_the_lost_seat(session):
    vacated = pb.SeatVacated(seat=1, reason=pb.SeatVacated.REASON_ESCAPED)
    happened = hear(session, update=update(5, {"result": RESULT}, {"vacated": vacated}))
    assert happened[1:] == [events.GameEnded(RESULT, missed=False), events.Unseated(vacated.reason)]


@pytest.mark.parametrize("code", [None, 1006, 1012, 4000, 4099])
def test_codes_that_mean_reconnect(session, code):
    assert session.closed(code) == [events.Disconnected(code)]


@pytest.mark.parametrize("code", [1000, 1003, 1007, 1009, 4100, 4101])
def test_codes_that_end_the_session(session, code):
    session.request(pb.ClientMessage(make_move={}))
    assert kinds(session.closed(code)) == [events.Abandoned, events.Ended]
    with pytest.raises(Closed) as raised:
        session.connected()
    assert raised.value.code == code


@pytest.mark.parametrize("code", [pb.ERROR_CODE_BUSY, pb.ERROR_CODE_STORAGE_UNAVAILABLE])
def test_a_login_refused_for_now_can_be_retried(session, code):
    session.closed()
    [refused] = refuse(session, greet(session), code)
    assert refused.temporary
    session.retry_login()
    welcome(session, *sent(session))
    assert session.current


def test_a_revoked_token_ends_the_session(session):
    session.closed()
    refuse(session, greet(session), pb.ERROR_CODE_BAD_TOKEN)
    assert (session.phase, str(session.error)) == (Phase.ENDED, "could not log in again: No.")


def test_a_refused_first_login_leaves_room_for_another():
    session = Session()
    session.log_in(pb.Login(token="stale"))
    refuse(session, greet(session), pb.ERROR_CODE_BAD_TOKEN)
    session.log_in(pb.Login(guest={}))
    assert not welcome(session, *sent(session), token="fresh")[0].resumed
    assert session.token == "fresh"


def test_nonsense_from_the_server_ends_the_session(session):
    assert str(session.receive(b"\xff")[-1].error) == "the server sent bytes that are no Teahouse message"


@pytest.mark.parametrize(
    ("fields", "again"),
    [
        ({"administer": {"key": "k", "skip": {}}}, True),
        ({"write_post": {"key": "k", "text": "Hi"}}, True),
        ({"begin": {"seed_hash": b"h"}}, True),
        *(({read: {}}, True) for read in ("look", "list_results", "get_profile", "get_leaderboard")),
        *(({read: {}}, True) for read in ("read_board", "get_overview")),
        ({"administer": {"skip": {}}}, False),
        ({"write_post": {"text": "Hi"}}, False),
        ({"begin": {}}, False),
    ],
)
def test_reads_and_requests_that_the_server_knows_again_are_repeated(session, fields, again):
    session.request(pb.ClientMessage(**fields))
    original = session.outgoing()
    resume(session)
    assert session.outgoing() == (original if again else [])


def redirect(session, request):
    error = pb.Error(code=pb.ERROR_CODE_REDIRECT, url="ws://b/ws")
    return hear(session, reply=pb.Reply(id=request.id, error=error))


def test_a_redirected_request_is_sent_again_but_not_an_unsafe_one_beside_it(session):
    session.request(sit := pb.ClientMessage(sit=pb.Sit(table_id=9)))
    session.request(pb.ClientMessage(say=pb.Say(text="Hello")))
    abandoned, redirected = redirect(session, sit)
    assert (abandoned.request.say.text, redirected) == ("Hello", events.Redirected("ws://b/ws"))
    assert not welcome(session, greet(session))[0].resumed
    assert sent(session) == [sit]


def test_a_resume_is_one_even_by_way_of_a_redirect(session):
    session.closed()
    redirect(session, login := greet(session))
    again = greet(session)
    assert again.login == login.login
    assert welcome(session, again)[0].resumed


def test_a_close_can_redirect_by_itself(session):
    assert session.closed(pb.CLOSE_CODE_REDIRECT, "ws://b/ws") == [events.Redirected("ws://b/ws")]


def test_a_resume_tells_of_admins_acts_and_of_chat_that_was_not_heard(session):
    heard, unheard = pb.Chat(id=1, text="heard"), pb.Chat(id=2, text="sent to a dead connection")
    hear(session, chat=heard)
    news = resume(session, chat=[heard, unheard], mute={"seconds": 60}, correction={"coins": 5})
    assert {events.Restricted, events.AccountChanged} <= set(kinds(news))
    assert [each.chat for each in news if isinstance(each, events.Chatted)] == [unheard]
    assert events.Chatted not in kinds(resume(session, chat=[heard, unheard]))
