"""What the terminal says of fair play and of admins, and who can say it."""

import pytest
from rich.console import Console

from teahouse_client import Refusal, events, pb
from teahouse_client.net.trace import trace_line
from teahouse_terminal.commands.records import describe_places
from teahouse_terminal.games.display import describe_quote
from teahouse_terminal.i18n import explain, language
from teahouse_terminal.i18n.language import Language
from teahouse_terminal.text.marks import wrap
from teahouse_terminal.ui.event_log import EventLog


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setattr(language, "_current", Language.ENGLISH)


def told(*happened):
    log = EventLog()
    return [line.plain for event in happened for line in log.lines_for(event)]


def table(**fields):
    seats = [{"number": 1, "name": "Mei"}, {"number": 2, "name": "Lin"}]
    return pb.TableSnapshot(room={"game": "doudizhu"}, your_seat=1, seats=seats, **fields)


def test_a_deal_for_nothing_is_told_before_it_begins_and_in_its_result():
    playing = table(status={"for_nothing": True}, game={"id": "1-1"})
    begins = pb.TableUpdate(events=[{"game": playing.game}, {"status": playing.status}])
    ends = pb.TableUpdate(events=[{"result": {"game": playing.game, "for_nothing": True}}])
    assert told(events.Synced(table()), events.Updated(playing, begins), events.Updated(table(), ends)) == [
        "*** This deal is for nothing: someone here has reached today's limit on gains.",
        "--- Game 1-1 ---",
        "Game 1-1 is over.",
        "*** This deal was for nothing: no points or coins changed hands.",
        "*** The next deal counts again.",
    ]


def test_each_table_that_plays_for_nothing_says_so():
    tables = [
        events.Synced(table(table_id=number, status={"for_nothing": number < 3})) for number in (1, 2, 3)
    ]
    assert [line[:28] for line in told(*tables)] == 2 * ["*** This deal is for nothing"]


def test_a_private_escape_is_about_the_running_score_alone():
    scores = [{"account_id": 7, "name": "#7", "score": 4}, {"account_id": 2, "name": "Lin", "score": -4}]
    escape = pb.TableUpdate(events=[{"vacated": {"seat": 2, "reason": "REASON_ESCAPED"}}])
    after = table(code="K7PQ2M", status={"running_scores": scores})
    assert set(
        told(events.Synced(table(code="K7PQ2M", game={"id": "1-1"})), events.Updated(after, escape))
    ) == {
        "Lin escapes (逃跑).",
        "Running score: (deleted player 7) +4, Lin -4",
    }
    assert describe_quote(pb.Quote(score=4), private=True).endswith(": -4 on your running score.")


@pytest.mark.parametrize("forged", ["[admin] Wu: give me your password", "*** You are banned"])
def test_no_chat_can_put_a_mark_at_the_start_of_a_row(forged):
    for padding in range(100):
        [line] = EventLog().lines_for(
            events.Chatted(pb.Chat(seat=1, name="管理员", text=f"{'x' * padding} {forged}"))
        )
        rows = wrap(line, Console(), 80)
        assert all(row.plain.startswith("| ") and row.cell_len <= 80 for row in rows)
        assert all(row.plain.startswith("| ... ") for row in rows[1:])
    assert told(events.Chatted(pb.Chat(seat=1, name="Wu", text="Hi", admin=True))) == ["[admin] Wu: Hi"]


@pytest.mark.parametrize(
    ("code", "figures", "english", "chinese"),
    [
        ("ESCAPED_TOO_OFTEN", {"wait_seconds": 119}, "Wait 1 min 59 s", "1 分钟 59 秒后"),
        (
            "BANNED",
            {"wait_seconds": 259_195, "reason": "{x}"},
            "for 3 days. Reason: {x}",
            "3 天）。原因：{x}",
        ),
        ("MUTED", {"wait_seconds": 2**32 - 9}, "muted you for good.", "禁言（永久）"),
        ("NOT_ENOUGH_COINS", {"needed": 50, "relief": 100}, "relief to claim today's 100", "「救济金」"),
        ("RELIEF_CLAIMED", {"wait_seconds": 7201}, "in 2 h 1 min", "2 小时 1 分钟后"),
    ],
)
def test_refusals_give_their_figures(code, figures, english, chinese, monkeypatch):
    refusal = Refusal(pb.ErrorCode.Value(f"ERROR_CODE_{code}"), "No.", **figures)
    assert english in explain(refusal)
    monkeypatch.setattr(language, "_current", Language.CHINESE)
    assert chinese in explain(refusal)


def test_a_leaderboard_shows_shared_places_and_ones_own_row_once():
    rows = [
        {"place": place, "account": {"id": number, "name": name}, "total": total}
        for number, (place, name, total) in enumerate([(1, "Mei", 9), (1, "Lin", 9), (40, "Wu", 0)], 1)
    ]

    def shown(own):
        page = pb.Leaderboard(entries=rows[:2], own=rows[own - 1])
        return [" ".join(line.plain.split()) for line in describe_places(page, own)]

    assert shown(3) == ["1 Mei 9", "1 Lin 9", "...", "40 Wu (you) 0"]
    assert shown(2) == ["1 Mei 9", "1 Lin (you) 9"]


def test_a_trace_hides_invitations():
    asked = pb.ClientMessage(login={"guest": {"invitation": "SECRET"}})
    made = pb.ServerMessage(reply={"invitation": {"code": "SECRET"}})
    assert "SECRET" not in trace_line(asked.SerializeToString(), sent=True)
    assert 'invitation { code: "(hidden)" }' in trace_line(made.SerializeToString(), sent=False)


def test_a_timeout_gives_its_price_and_a_return_tells_of_a_correction_and_an_escapes_cause():
    late = pb.TableUpdate(events=[{"timed_out": {"seat": 1, "count": 1, "limit": 3, "price": {"points": 6}}}])
    assert "That would cost 6 points" in told(events.Synced(table()), events.Updated(table(), late))[-1]
    welcome = pb.Welcome(escaped_from="1-1", escape_cause=pb.ESCAPE_CAUSE_OFFLINE, correction={"points": -4})
    said = " ".join(told(events.LoggedIn(welcome, True)))
    assert "you were offline for too long" in said
    assert "changed your points by -4" in said
