import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from teahouse_client import ClientError
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.profiles import Profiles, SavedPlayer

MEI = SavedPlayer("Mei", "secret", registered=False)


@pytest.fixture
def profiles(tmp_path):
    return Profiles(tmp_path, None)


def test_a_token_is_kept_for_its_own_server_and_profile(tmp_path):
    Profiles(tmp_path, "ws://localhost:1/ws").named("a").save(MEI)
    assert Profiles(tmp_path, "ws://127.0.0.1:1/ws").named("a").load() == MEI
    assert Profiles(tmp_path, "ws://127.0.0.1:1/ws").named("b").load() is None
    assert Profiles(tmp_path, "ws://127.0.0.1:2/ws").named("a").load() is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_tokens_are_private(profiles):
    profile = profiles.named("a")
    profile.save(MEI)
    assert [path.stat().st_mode & 0o777 for path in (profile.path, profile.path.parent)] == [0o600, 0o700]


def test_writers_at_once_leave_a_whole_file(profiles):
    players = [SavedPlayer("x" * size, "secret", registered=False) for size in range(1, 2000, 100)]

    def save_and_load(player):
        profiles.named("a").save(player)
        return profiles.named("a").load()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_and_load, players)) <= set(players)


def test_a_second_terminal_is_a_second_player_and_is_told(profiles):
    told = []
    both = [Identity.for_play(profiles, None, "", told.append) for _ in range(2)]
    assert [identity.profile.name for identity in both] == ["default", "2"]
    assert ["--profile 2" in line for line in told] == [True]


def test_a_name_finds_its_profile_and_overwrites_nobody(profiles):
    profiles.named("default").save(MEI)
    assert Identity.for_play(profiles, None, "mei", print).profile.name == "default"
    assert Identity.for_play(profiles, None, "Lan", print).profile.name == "2"
    with pytest.raises(ClientError, match="profile default is Mei"):
        Identity.for_play(profiles, "default", "Lan", print)


def test_a_profile_name_is_no_path(profiles):
    with pytest.raises(ClientError, match="is no profile name"):
        profiles.named("../a")


def test_a_damaged_profile_is_reported_and_left_alone(profiles):
    profile = profiles.named("a")
    profile.path.write_text("{")
    with pytest.raises(ClientError, match="is damaged"):
        profile.load()
    assert profile.path.read_text() == "{"
