from itertools import product
from pathlib import Path

import pytest

from teahouse_protocol.cards import Unreadable, read_ranks
from teahouse_server.games.doudizhu.judge import judge

LINES = Path(__file__).with_name("spoken.tsv").read_text(encoding="utf-8").splitlines()
MEANINGS = {
    "3": "三|单3|一个3|一张三|出3|3。",
    "33": "对3|一对三|1对3|对子3|对儿3|两个3|俩3|对33|對３|我出对3吧！|出 对 3|三三|出牌：33",
    "22": "对二|二个2|2张2|对2",
    "TT": "对10|对十|一对t|对0",
    "JQKKA": "勾圈凯老k尖|鉤圈凱老Ｋ尖",
    "555": "三个5|三张五|3个5|仨5|三條5|三个555",
    "55544": "三个5带对4|555带44|三個五帶一對四|555对4|三个5 44|三个5，对4|3个5带2个4|对4三个5",
    "5554": "三个5带4|555带一张4",
    "55522": "三个5带对二|555带二二",
    "777XX": "三个7带对大鬼",
    "8888": "四个8|炸弹8888|8888炸|四个八炸彈|炸弹：4个8",
    "88888888": "八个8|8张八",
    "444456": "四个4带56",
    "SX": "王炸|火箭|大小王|双王|大鬼小鬼|出王炸！",
    "SSXX": "四王|四个王|天王炸|对小王对大王|四王炸",
    "34567": "3到7|三到七|顺子3到7|从3到7的顺子|3-7|3～7|順子34567",
    "TJQKA": "10到A|十至尖",
    "334455": "连对345|连对334455|3到5连对|連對3到5|对3到对5|对3到5|33到55|对3对4对5|对345|双顺345",
    "333444": "飞机34|飞机333444|三个3三个4|3个33个4|333到444|飛機3到4",
    "3334445566": "飞机34带对5对6|飞机333444带5566|333444带55带66|飞机3334445566|333444带5566飞机",
}
DOUBTFUL = (
    "对|出|。|带|三个|炸弹|飞机|连对|对王|两个王|鬼|炸弹8|8炸|炸弹33|连对3|连对33344|顺子3344|飞机33|飞机三个3|"
    "三带一|三带二|四带二|三带一对|555带二|555带|带44|333带3|三个3带对3|对3对3|对3 3|"
    "对333|对34|三个34|两对3|3对|3对4|"
    "九个3|10个3|33个5|一|对1|7到3|A到5|3到3|3到|2到大王|33到555|对3到三个5|33？|不出33|对3啊对4"
)


@pytest.mark.parametrize(("case", "verdict"), [line.split("\t") for line in LINES[1:]])
def test_verdicts(case, verdict):
    assert judge(case)[0] == verdict


@pytest.mark.parametrize(("cards", "said"), [(c, s) for c, each in MEANINGS.items() for s in each.split("|")])
def test_words_mean_their_cards(cards, said):
    assert read_ranks(said) == read_ranks(cards)


@pytest.mark.parametrize("said", [*DOUBTFUL.split("|"), "对3" + " " * 100 + "对4"])
def test_doubtful_words_mean_no_cards(said):
    with pytest.raises(Unreadable):
        read_ranks(said)


def test_every_count_of_every_rank():
    for (count, number), (rank, name) in product(
        [*enumerate("一两三四五六七八", 1), *enumerate("12345678", 1)],
        [*enumerate("三四五六七八九十勾圈凯尖二", 3), *enumerate("3456789TJQKA2", 3)],
    ):
        assert read_ranks(f"{number}个{name}") == read_ranks(f"{number}张{name}") == [rank] * count


@pytest.mark.parametrize(("said", "cards"), [("王炸", "SX"), ("3到7", "34567"), ("三个5带4", "5554")])
def test_a_one_deck_play_is_explained(said, cards):
    assert judge(said) == judge(cards)
    assert judge(said)[1].startswith("This game has no")
