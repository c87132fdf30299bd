from random import Random

import pytest

from teahouse_client.games.doudizhu import playable
from teahouse_client.games.hands import seat_on_turn
from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, rank_of, read_ranks
from teahouse_protocol.plays.doudizhu import classify
from teahouse_terminal.commands.help import example_at
from teahouse_terminal.games.doudizhu import DoudizhuDisplay
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.i18n.not_understood import TypedSay
from teahouse_terminal.typed.parsing import split_command
from teahouse_terminal.typed.vocabulary import ALIASES

Ddz = pb.Doudizhu


@pytest.mark.parametrize(
    ("line", "command", "rest"),
    [
        ("说你们好", "say", "你们好"),
        ("說你們好， Bob。", "say", "你們好， Bob。"),
        ("说：33", "say", "33"),
        ("说他是“地主”", "say", "他是“地主”"),
        ("说明天见", "say", "明天见"),
        ("say你好", "say", "你好"),
        ("加入K7M2QP。", "join", "K7M2QP"),
        ("加入斗地主", "join", "斗地主"),
        ("觀戰#7", "watch", "#7"),
        ("留言板", "board", ""),
        ("留言版", "board", ""),
        ("留言中秋快乐", "post", "中秋快乐"),
        ("留言板在哪", "留言板在哪", ""),
        ("公告栏", "公告栏", ""),
        ("结束了吗", "结束了吗", ""),
        ("禁言Bob 10", "mute", "Bob 10"),
        ("退出。", "quit", ""),
        ("準備！", "ready", ""),
        ("？", "help", ""),
        ("。", "。", ""),
        ("再來一局！", "ready", ""),
        ("加个机器人", "bot", ""),
        ("sayonara", "sayonara", ""),
    ],
)
def test_commands_as_they_are_typed(line, command, rest):
    assert split_command(line) == (command, rest)


def test_every_alias_names_its_command_and_no_move():
    assert {alias: split_command(alias)[0] for alias in ALIASES} == ALIASES
    assert [alias for alias in ALIASES if DoudizhuDisplay().read_move(alias, pb.GameView())] == []


@pytest.mark.parametrize(
    ("phase", "words", "move"),
    [
        (Ddz.PHASE_PLAY, "不要了 过。 過 我不要 要不起! 不出了 管不上 pass.", {"pass_turn": {}}),
        (Ddz.PHASE_GRAB, "不要了 不抢了 不搶 不叫", {"grab": False}),
        (Ddz.PHASE_GRAB, "我抢 抢! 抢地主 叫地主", {"grab": True}),
        (Ddz.PHASE_YIELD, "不让庄 不讓。", {"yield_role": False}),
    ],
)
def test_answers_as_they_are_said(phase, words, move):
    view = pb.GameView(doudizhu={"phase": phase})
    for word in words.split():
        assert DoudizhuDisplay().read_move(word, view) == pb.GameMove(doudizhu=move), word


def position(hand, to_beat="", yielder=0):
    """Seat 1 is on turn: seat 2 has played and seat 3 has passed."""
    hands = [{"seat": 1, "cards": [rank * 4 for rank in hand]}, {"seat": 2}, {"seat": 3}]
    deal = Ddz.View(phase=Ddz.PHASE_PLAY, hands=hands, landlord=1, yielder=yielder)
    if ranks := read_ranks(to_beat):
        play = classify(ranks)
        played = {"cards": [rank * 4 for rank in ranks], "kind": int(play.kind), "rank": play.rank}
        deal.to_beat.CopyFrom(Ddz.Action(seat=2, played=played))
        deal.history.extend([deal.to_beat, Ddz.Action(seat=3, passed={})])
    return deal


@pytest.mark.parametrize(
    ("hand", "to_beat", "yielder", "question", "example"),
    [
        ("334", "", 0, DdzSay.ASK_LEAD, DdzSay.EXAMPLE_LEAD(cards="33")),
        ("33AA", "KK", 0, DdzSay.ASK_FOLLOW, DdzSay.EXAMPLE_FOLLOW(cards="AA")),
        ("3333", "KK", 0, DdzSay.ASK_FOLLOW, DdzSay.EXAMPLE_FOLLOW(cards="3333")),
        ("3333", "KK", 1, DdzSay.ASK_PASS, DdzSay.ASK_PASS()),
        ("33SX", "KK", 0, DdzSay.ASK_PASS, DdzSay.ASK_PASS()),
    ],
)
def test_the_question_and_the_example_fit_the_hand(hand, to_beat, yielder, question, example):
    view = pb.GameView(doudizhu=position(read_ranks(hand), to_beat, yielder))
    assert seat_on_turn(view.doudizhu) == 1
    assert DoudizhuDisplay().question(view) == question()
    assert DoudizhuDisplay().example(view) == example


def test_the_example_fits_the_moment():
    table = pb.TableSnapshot(
        room={"game": "doudizhu", "starts_when_ready": True}, your_seat=1, seats=[{"number": 1}]
    )
    assert example_at(table) == TypedSay.GET_READY()
    table.seats[0].ready = True
    assert example_at(table) == TypedSay.CHAT()
    table.game.id, table.view.doudizhu.phase = "1-1", Ddz.PHASE_GRAB
    assert example_at(table) == TypedSay.NOT_ASKED()
    table.decision.seats.append(1)
    assert example_at(table) == DdzSay.ASK_GRAB()


@pytest.mark.parametrize(
    "to_beat", ["2", "KK", "999", "99933", "778899", "555666", "55566633JJ", "9999", "33333", "SSXX"]
)
def test_the_client_and_the_rules_agree_on_what_can_be_beaten(to_beat):
    rng, last = Random(to_beat), classify(read_ranks(to_beat))
    for _ in range(30):
        deck = [rank_of(card) for card in DECK]
        low = rng.randint(3, 13)
        hand = rng.sample([rank for rank in deck if low <= rank < low + 5], rng.randint(2, 14))
        choices = [[]]
        for rank in sorted(set(hand)):
            choices = [each + [rank] * n for each in choices for n in range(hand.count(rank) + 1)]
        beating = [each for each in choices[1:] if (play := classify(each)) and play.beats(last)]
        assert sorted(playable(position(hand, to_beat), 1)) in (beating or [[]])
