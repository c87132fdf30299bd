"""The page in Chromium, from a real server, over plain http and under a name that is not localhost."""

import os

import pytest

from tests.support.browser.phone import Phone, chromium
from tests.support.real.processes import Server


@pytest.fixture(scope="session")
def browser():
    if not os.environ.get("BROWSER_TESTS"):
        pytest.skip("browser tests need Chromium and Playwright: run make test-browser")
    with chromium() as browser:
        yield browser


@pytest.fixture
def settings():
    """The server's settings file. A test module overrides this fixture to change them."""
    return "[durations]\nbot_pause = 0.1\ntrustee_pause = 0.1"


@pytest.fixture
def more():
    """For a module's `settings` to add; one test sets it by parametrizing."""
    return ""


@pytest.fixture
def server(browser, tmp_path, settings):
    """A development server, so that a test can fix cards and dice."""
    (path := tmp_path / "settings.toml").write_text(settings, "utf-8")
    with Server(tmp_path, "--dev", "--config", path) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def phone(browser):
    """Makes phones. Whatever a test does, none may log an error, break the policy or call another host."""
    phones = []

    def make(server, **options):
        phones.append(Phone(browser, server.port, **options))
        return phones[-1]

    yield make
    for each in phones:
        each.context.close()
    assert [problem for each in phones for problem in each.problems] == []
