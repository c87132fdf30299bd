import pytest

from teahouse_protocol import pb
from teahouse_server.records import leaderboards
from tests.support.postgresql import on_both_databases
from tests.support.world import begun, deal, play_out, refused

pytestmark = on_both_databases


def read_all(client, request, reply, items, **fields):
    found, cursor = [], ""
    while True:
        page = getattr(client.ask(**{request: {**fields, "page": {"size": 2, "cursor": cursor}}}), reply)
        found += getattr(page, items)
        if not (cursor := page.next):
            return found


def test_results_by_game_room_player_and_id(world):
    rollers, dealt = begun(world), deal(world)
    rolled, played = play_out(rollers), play_out(dealt)
    asker = dealt[0]
    for chosen, expected in [
        ({"game": "bobing"}, rolled),
        ({"room_id": "doudizhu-3"}, played),
        ({"player": rollers[0].welcome.account.name.upper()}, rolled),
        ({"game_id": played.game.id}, played),
    ]:
        (entry,) = read_all(asker, "list_results", "result_list", "entries", **chosen)
        assert (entry.result, entry.ended_at) == (expected, world.epoch)
    for chosen in ({"player": "nobody"}, {"game_id": "9-9"}):
        with refused(pb.ERROR_CODE_NOT_FOUND):
            asker.ask(list_results=chosen)


def test_profiles_and_the_hall_of_fame(world):
    players = begun(world, seats=5)
    standings = play_out(players).view.bobing.players
    (champion,) = (player for player in players if standings[player.seat - 1].cakes.zhuangyuan)
    tallies = players[0].ask(get_profile={"name": champion.welcome.account.name}).profile.tallies
    assert [tallies[f"bobing.{name}"] for name in ("games", "wins", "zhuangyuan")] == [1, 1, 1]
    fame = read_all(champion, "get_leaderboard", "leaderboard", "entries", by="bobing.zhuangyuan")
    assert [(entry.place, entry.account.id, entry.total) for entry in fame] == [(1, champion.id, 1)]
    small = read_all(champion, "get_leaderboard", "leaderboard", "entries", by="bobing.yixiu")
    assert [entry.total for entry in small] == sorted((each.cakes.yixiu for each in standings), reverse=True)
    tied = read_all(champion, "get_leaderboard", "leaderboard", "entries", by="coins")
    assert [(entry.place, entry.account.id) for entry in tied] == [(1, 5), (1, 4), (1, 3), (1, 2), (1, 1)]


def test_the_board_is_paged_kept_and_moderated(world):
    ada, admin = world.guest("Ada"), world.admin()
    texts = ["中秋快乐！", "'); DROP TABLE posts; --", "👨‍👩‍👧 ｂｐ", "[red]x[/red]", "spam"]
    for text in texts:
        (post,) = ada.ask(write_post={"key": text[0], "text": text}).board.posts
    admin.administer(remove_post=post.id)
    assert list(ada.ask(write_post={"key": "s", "text": "spam"}).board.posts) == [post]
    with refused(pb.ERROR_CODE_NOT_FOUND):
        admin.administer(remove_post=99)
    world.restart()
    posts = read_all(ada.again(), "read_board", "board", "posts")
    assert [(post.author, post.text) for post in posts] == [("Ada", text) for text in reversed(texts[:-1])]


@pytest.mark.parametrize(
    "text", ["", "  ", "x" * 501, "a\x1b[2J", "a\nb", "\u202e\u200d", "a\x9bb", "a\u2028b"]
)
def test_a_post_is_one_line_of_plain_text(world, text):
    with refused(pb.ERROR_CODE_BAD_TEXT):
        world.guest().ask(write_post={"key": "k", "text": text})


@pytest.mark.parametrize("page", [{"size": 51}, {"cursor": "x"}, {"cursor": "9" * 30}, {"cursor": "1:2"}])
def test_a_bad_page_is_refused(world, page):
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        world.guest().ask(read_board={"page": page})


def test_a_player_reads_their_own_ledger(world):
    players = deal(world, "doudizhu-3-coins")
    result = play_out(players)
    game = {"reason": pb.Ledger.REASON_GAME, "game_id": result.game.id, "made_at": world.epoch}
    assert read_all(players[0], "read_ledger", "ledger", "entries") == [
        pb.Ledger.Entry(coins=result.shares[0].coins, **game),
        pb.Ledger.Entry(points=result.shares[0].points, **game),
        pb.Ledger.Entry(reason=pb.Ledger.REASON_OPENING, coins=1000, made_at=world.epoch),
    ]


def test_only_an_admin_reads_the_ledger_of_another(world):
    ada, admin = world.guest("Ada"), world.admin()
    admin.administer(player="Ada", grant_coins=5)
    for reader in (ada, admin):
        assert [each.coins for each in reader.ask(read_ledger={"player": "ada"}).ledger.entries] == [5, 1000]
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        world.guest().ask(read_ledger={"player": "Ada"})


@pytest.mark.parametrize("by", ["coins", "bobing.games"])
def test_a_leaderboard_leaves_out_the_banned_and_those_who_never_played(world, by):
    players, admin = begun(world), world.admin()
    play_out(players)
    admin.administer(player=players[0].account().name, ban_seconds=60)
    for listed in (players[1:], players):
        entries = read_all(admin, "get_leaderboard", "leaderboard", "entries", by=by)
        assert {entry.account.id for entry in entries} == {player.id for player in listed}
        world.epoch += 60
    assert not admin.ask(get_leaderboard={"by": by}).leaderboard.HasField("own")


def test_equal_totals_share_a_place_across_pages_and_each_player_sees_their_own(world, monkeypatch):
    players, admin = begun(world, seats=6), world.admin()
    play_out(players)
    for player, coins in zip(players, (9, 8, 5, 5, 5, 1), strict=True):
        admin.administer(player=player.account().name, grant_coins=coins)
    admin.administer(player=players.pop(0).account().name, ban_seconds=60)

    def own_places():
        asked = {"by": "coins", "page": {"size": 1}}
        return [player.ask(get_leaderboard=asked).leaderboard.own.place for player in players]

    entries = read_all(admin, "get_leaderboard", "leaderboard", "entries", by="coins")
    assert [entry.place for entry in entries] == own_places() == [1, 2, 2, 2, 5]
    monkeypatch.setattr(leaderboards, "LOWEST_OWN_PLACE", 2)
    assert own_places() == [1, 2, 2, 2, 0]


@pytest.mark.parametrize(
    ("points", "title", "lacking"), [(-7, "秀才", 7), (0, "举人", 100), (7999, "皇帝", 1), (8000, "", 0)]
)
def test_a_profile_gives_the_distance_to_the_next_title(world, points, title, lacking):
    player = world.guest("Ada")
    if points:
        world.admin().administer(player="Ada", adjust_points=points)
    profile = player.ask(get_profile={}).profile
    assert (profile.next_title, profile.points_to_next_title) == (title, lacking)


def test_a_right_to_left_mark_is_no_reason_to_refuse_a_line(world):
    speaker, hearer = world.seated("doudizhu-3", 2)
    speaker.ask(say={"text": "\u200fשלום!\u200f"})
    assert hearer.heard[-1].chat.text == "שלום!"
