"""Daily backups: made, checked, rotated and reported."""

import os
import shutil
import time
from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred, maybeDeferred

from teahouse_protocol import pb
from teahouse_server.backups import daily, folder
from teahouse_server.settings.schema import Backups
from tests.support.on_disk import serving
from tests.support.real.commands import with_settings
from tests.support.real.processes import Server, server_command, wait_for
from tests.support.real.raw import Raw
from tests.support.real.tls import metrics_port, scrape
from tests.support.world import refused

DAY_S = 86_400


@pytest.fixture
def club(tmp_path):
    path = tmp_path / "t.db"
    with serving(path) as world:
        admin = world.admin()
        backups = daily.DailyBackups(world.context, path, Backups(days=3), maybeDeferred)

        def after(seconds):
            world.epoch += seconds
            world.clock.advance(min(seconds, daily.RETRY_S))
            outcome = []
            Deferred.fromCoroutine(backups.check()).addBoth(outcome.append)
            assert outcome == [None]
            return admin.ask(get_health={}).health

        def copies():
            return [each for _, each in sorted(folder.listed(path, tmp_path / "backups").items())]

        yield SimpleNamespace(world=world, path=path, after=after, copies=copies, admin=admin)


def test_one_is_made_each_day_and_a_deleted_name_leaves_with_them(club):
    club.world.guest("Zanzibar")
    assert club.after(0).backed_up_at == club.world.epoch
    (stranger := club.copies()[0].with_name("t.db.monday")).touch()
    club.world.sql("UPDATE accounts SET name = 'x', name_key = 'x' WHERE name = 'Zanzibar'")
    assert (club.after(DAY_S - 1).backed_up_at, len(club.copies())) == (club.world.epoch - DAY_S + 1, 1)
    holding_the_name = []
    for _ in range(3):
        club.after(DAY_S)
        holding_the_name.append([b"Zanzibar" in each.read_bytes() for each in club.copies()])
    assert holding_the_name == [[True, False], [True, False, False], [False, False, False]]
    assert stranger.exists() and club.copies()[0].stat().st_mode & 0o077 == 0


def test_a_clock_that_leaps_and_comes_back_costs_one_copy(club):
    for _ in range(3):
        club.after(DAY_S)
    before = club.copies()
    club.after(3650 * DAY_S)
    assert club.copies()[:2] == before[1:]
    club.world.epoch -= 3650 * DAY_S
    assert club.after(DAY_S).backed_up_at == club.world.epoch
    assert club.copies()[:2] == before[1:] and len(club.copies()) == 3


def test_the_copies_beside_the_database_leave_with_the_rotation(club):
    names = [
        "t.db.schema-0001-1",
        "t.db.schema-0002",
        "t.db.replaced-1",
        "t.db.rescued-1",
        "t.db.schema-notes",
    ]
    for name in names:
        club.path.with_name(name).touch()
        os.utime(club.path.with_name(name), (0, 0))
    left = []
    for _ in range(3):
        club.after(DAY_S)
        left.append([name for name in names if club.path.with_name(name).exists()])
    assert left == [names, names, names[3:]]


def test_a_failure_drops_nothing_is_shown_and_is_tried_again(club, monkeypatch):
    good = [club.after(DAY_S) for _ in range(3)][-1]
    before = club.copies()
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 * 10**6))
        health = club.after(DAY_S)
    assert health.problems == [pb.Health.PROBLEM_DISK_LOW, pb.Health.PROBLEM_BACKUP_FAILED]
    assert health.backup_failure.endswith("and the disk has 5 MB free")
    assert (health.backed_up_at, club.copies()) == (good.backed_up_at, before)
    assert club.after(60).backup_failure
    health = club.after(daily.RETRY_S)
    assert (health.backup_failure, health.backed_up_at) == ("", club.world.epoch)


def test_a_damaged_database_pushes_out_no_good_copy(tmp_path):
    with serving(path := tmp_path / "t.db") as world:
        world.guest()
    good = folder.add(path, tmp_path / "b", 1, 0)
    with path.open("r+b") as file:
        file.seek(20_480)
        file.write(b"\xff" * 4096)
    assert server_command("backup", tmp_path / "b", "--database", path).returncode == 1
    assert list((tmp_path / "b").iterdir()) == [good]


def test_health_is_for_admins(world):
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        world.guest().ask(get_health={})


@pytest.mark.slow
def test_a_server_backs_up_by_default_and_a_cron_line_works_twice(tmp_path):
    with with_settings(tmp_path, "[metrics]\nenabled = true\nport = 0") as server:
        port = metrics_port(server)
        made_at = wait_for(lambda: scrape(port)["last_backup_timestamp_seconds",])
        assert list(folder.listed(server.database, tmp_path / "backups")) == [made_at]
        player = Raw(server)
        for _ in range(2):
            assert (
                server_command("backup", f"{tmp_path}/cron/", "--database", server.database).returncode == 0
            )
        server.kill()
        server.database.unlink()
        assert server_command("restore", tmp_path / "cron", "--database", server.database).returncode == 0
        server.start()
        assert player.again().welcome.account.id == 1


@pytest.mark.slow
def test_a_server_that_finds_no_database_keeps_its_backups_out_of_the_rotation(tmp_path):
    with serving(path := tmp_path / "teahouse.db"):
        saved = folder.add(path, tmp_path / "backups", 1, int(time.time()))
    path.unlink()
    with Server(tmp_path) as server:
        wait_for(lambda: "Backed the database up" in server.log.read_text())
        assert "To have it back, stop the server and restore" in server.log.read_text()
    assert (tmp_path / "backups/teahouse.db.earlier-1" / saved.name).exists()
