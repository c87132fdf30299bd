"""Each day's figures."""

from teahouse_protocol import pb
from teahouse_server.moderation.daily_figures import DAYS_KEPT
from teahouse_server.runtime.days import DAY_S
from tests.support.fair_play import escape_from, get_ready, next_day
from tests.support.postgresql import on_both_databases
from tests.support.released import migration_step
from tests.support.world import refused


def figures(admin, **page):
    return admin.ask(get_daily_figures=pb.GetDailyFigures(page=page)).daily_figures


@on_both_databases
def test_each_day_counts_its_players_accounts_games_escapes_and_winners(world):
    admin = world.admin()
    ann, bo, cheng = (world.guest(name) for name in ("Ann", "Bo", "Cheng"))
    escape_from([ann, bo, cheng], "doudizhu-3-coins")
    escape_from([ann, cheng, bo])
    escape_from([world.guest(test=True) for _ in range(3)])
    next_day(world)
    ann.ask(sit=pb.Sit(open_private={"game": "doudizhu"}))
    for _ in range(2):
        ann.ask(add_bot=pb.AddBot())
    get_ready([ann])
    ann.escape()

    winners = [{"name": "Ann", "points": 2, "coins": 1}, {"name": "Bo", "points": -1, "coins": 1}]
    assert figures(admin) == pb.DailyFigures(
        days=[
            {"date": "2027-01-16", "players": 1, "games": 1, "escapes": 1},
            {
                "date": "2027-01-15",
                "players": 3,
                "new_accounts": 4,
                "games": 2,
                "escapes": 2,
                "winners": winners,
            },
        ]
    )


def test_days_from_before_figures_were_kept_are_left_out(world, monkeypatch):
    admin = world.admin()
    players = [world.guest() for _ in range(3)]
    escape_from(players)
    for table in ("daily_games", "daily_totals"):  # as schema 0001 left it
        world.sql(f"DELETE FROM {table}")
    world.epoch += 3 * DAY_S
    with monkeypatch.context() as patch:
        patch.setattr("time.time", lambda: world.epoch)
        migration_step(world, "_note_when_figures_began")
    assert [day.date for day in figures(admin).days] == ["2027-01-18"]
    escape_from(players)
    next_day(world)
    assert [(day.date, day.games) for day in figures(admin).days] == [("2027-01-19", 0), ("2027-01-18", 1)]


def test_pages_go_back_as_far_as_figures_are_kept(world):
    admin = world.admin()
    world.epoch += 200 * DAY_S
    pages = [figures(admin)]
    while pages[-1].next:
        pages.append(figures(admin, cursor=pages[-1].next))
    dates = [day.date for page in pages for day in page.days]
    assert dates == sorted(set(dates), reverse=True)
    assert len(dates) == DAYS_KEPT
    assert figures(admin, cursor="-" + "9" * 18) == pb.DailyFigures()
    assert figures(admin, cursor="9" * 18) == pages[0]


def test_only_an_admin_may_ask(world):
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        figures(world.guest())
