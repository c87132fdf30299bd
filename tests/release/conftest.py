import pytest

from tests.release.versions import RELEASE, TODAY, MeteredServer


@pytest.fixture(autouse=True, scope="session")
def release_is_installed():
    if not (RELEASE.programs / "teahouse").exists():
        pytest.fail("The release is not installed: run these tests with `make test-release`", pytrace=False)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The data folder that the clients of both versions share."""
    monkeypatch.setenv("TEAHOUSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANGUAGE", "en")
    return tmp_path / "home"


@pytest.fixture
def todays_server(tmp_path):
    with MeteredServer(TODAY, tmp_path) as server:
        yield server
        assert server.metric("faults_total") == 0, server.log.read_text()
