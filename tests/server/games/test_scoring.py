import pytest

from teahouse_protocol import pb
from teahouse_server.games.doudizhu import RULES
from teahouse_server.table.game_api import NOBODY, Departure, Share
from teahouse_server.table.titles import title
from tests.support.positions import dealt, declined, everything, in_play, run, scores, shown, winners


def landlord_leads(seats, how, stake):
    """Seat 2 is the landlord, with 3 and A left, after a bomb that took the first trick."""
    game = dealt(*["KK", "3A2222SSXX", "4", "QQ"][:seats], stake=stake)
    run(game, "grab" if "open" in how else "decline " * (seats - 1) + "yield")
    passes = " pass" * (seats - 1)
    return run(game, f"2222{passes} " + (f"SSXX{passes}" if "jokers" in how else f"SS{passes} XX{passes}"))


@pytest.mark.parametrize("stake", [1, 10])
@pytest.mark.parametrize(
    ("how", "seats", "win", "loss"),
    [
        ("plain", 4, (+3, -1), (-3, +1)),
        ("plain", 3, (+2, -1), (-2, +1)),
        ("open", 4, (+9, -3), (-9, +3)),
        ("open", 3, (+6, -3), (-6, +3)),
        ("jokers", 4, (+6, -2), (0, 0)),
        ("jokers", 3, (+4, -2), (0, 0)),
        ("open jokers", 4, (+18, -6), (0, 0)),
        ("open jokers", 3, (+12, -6), (0, 0)),
    ],
)
def test_the_score_table(how, seats, win, loss, stake):
    farmers = [1, 3, 4][: seats - 1]
    for script, (landlord, farmer), won in (
        ("A" + " pass" * (seats - 1) + " 3", win, [2]),
        ("3 4", loss, farmers),
    ):
        game = run(landlord_leads(seats, how, stake), script)
        assert game.outcome.ending == pb.ENDING_PLAYED
        assert scores(game) == [stake * (landlord if seat == 2 else farmer) for seat in game.playing]
        assert winners(game) == won


@pytest.mark.parametrize(
    ("hands", "script", "expected"),
    [
        (["3", "4", "5"], "3", [2, -1, -1]),
        (["34", "SSXX", "5"], "3 SSXX", [-2, 1, 1]),
        (["3A", "44SSXX", "5"], "3 SSXX pass pass 4 pass A", [2, -1, -1]),
        (["666777SSXX", "4", "5"], "666777SSXX", [2, -1, -1]),
        (["SSXX", "4", "5"], "SSXX", [4, -2, -2]),
    ],
)
def test_only_the_landlords_joker_bomb_counts(hands, script, expected):
    assert scores(run(in_play(*hands), script)) == expected


def escape(game, seat):
    quote = game.escape_cost(seat)
    game.remove(seat, Departure.ESCAPED)
    assert game.outcome.ending == pb.ENDING_ESCAPE
    assert game.question is None
    assert quote == Share(score=-scores(game)[seat - 1])
    assert winners(game) == [seat for seat in game.playing if scores(game)[seat - 1] > 0]
    return scores(game)


@pytest.mark.parametrize(
    ("how", "landlord_escapes", "farmer_escapes"),
    [
        ("plain", [1, -2, 1], [-2, 2, 0]),
        ("plain", [1, -3, 1, 1], [-3, 3, 0, 0]),
        ("open", [3, -6, 3], [-6, 6, 0]),
        ("open", [3, -9, 3, 3], [-9, 9, 0, 0]),
        ("jokers", [1, -2, 1], [-4, 4, 0]),
        ("jokers", [1, -3, 1, 1], [-6, 6, 0, 0]),
        ("open jokers", [3, -6, 3], [-12, 12, 0]),
        ("open jokers", [3, -9, 3, 3], [-18, 18, 0, 0]),
    ],
)
def test_the_escaper_alone_pays(how, landlord_escapes, farmer_escapes):
    for seat, expected in ((2, landlord_escapes), (1, farmer_escapes)):
        assert escape(landlord_leads(len(expected), how, 10), seat) == [10 * each for each in expected]


@pytest.mark.parametrize("phase", [dealt, declined])
def test_before_there_is_a_landlord_the_escaper_pays_everyone(phase):
    assert escape(phase("3", "4", "5", stake=10), 1) == [-20, 10, 10]
    assert escape(phase("3", "4", "5", "6"), 3) == [1, 1, -3, 1]


def test_the_largest_loss():
    assert (RULES.largest_loss(1, 3, {}), RULES.largest_loss(10, 4, {})) == (12, 180)


def test_a_player_who_was_cut_off_stays_in_play():
    game = in_play("3", "4", "5")
    before = everything(game)
    game.remove(1, Departure.CUT_OFF)
    assert everything(game) == before


@pytest.mark.parametrize(
    "end",
    [
        lambda game: game.stop(),
        lambda game: game.void(),
        lambda game: game.remove(2, Departure.LEFT),
        lambda game: game.remove(2, Departure.KICKED),
    ],
)
def test_a_void_deal_charges_nobody_and_shows_everything(end):
    game = dealt("3", "4", "5", kitty="6")
    end(game)
    assert (game.question, game.outcome.ending, game.outcome.shares) == (None, pb.ENDING_VOID, {})
    assert shown(game, NOBODY) == ["3", "4", "5"]
    assert game.view(NOBODY).doudizhu.kitty == [24]
    assert game.escape_cost(1) is None


def test_titles_begin_at_their_minimum():
    names = "庶民 秀才 举人 九品芝麻官 八品县丞 七品知县 六品通判 五品知州 四品知府 三品按察使 二品巡抚"
    ladder = [*names.split(), "一品大学士", "宰相", "王爷", "皇帝"]
    minimums = [0, 100, 200, 400, 700, 1100, 1600, 2200, 2900, 3700, 4500, 5500, 6700, 8000]
    assert [title(points) for points in minimums] == ladder[1:]
    assert [title(points - 1) for points in minimums] == ladder[:-1]
    assert (title(-(10**6)), title(10**6)) == ("庶民", "皇帝")
