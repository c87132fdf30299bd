"""A certificate is used only while it is valid, and its end is announced."""

import ssl
import time

import pytest

from teahouse_server.net import tls
from tests.support.real.commands import with_settings
from tests.support.real.processes import server_command, wait_for
from tests.support.real.raw import Raw
from tests.support.real.tls import get, issue_certificate, metrics_port, scrape

SETTINGS = '[[listeners]]\ncertificate = "chain.pem"\nkey = "key.pem"\n[metrics]\nenabled = true\nport = 0'
DAY_S = 86_400


@pytest.mark.slow
@pytest.mark.parametrize(
    ("validity", "status", "said"),
    [
        ((-60,), 1, "chain.pem expired on "),
        ((90 * DAY_S, DAY_S), 1, "chain.pem is not valid before "),
        ((13 * DAY_S,), 0, "chain.pem expires on "),
    ],
)
def test_check_config_judges_the_dates(tmp_path, validity, status, said):
    issue_certificate(tmp_path, *validity)
    (tmp_path / "t.toml").write_text(SETTINGS)
    checked = server_command("check-config", tmp_path / "t.toml")
    assert (checked.returncode, said in checked.stderr) == (status, True)


def test_an_expired_certificate_replaces_no_valid_one_whose_date_is_exported(tmp_path):
    valid = issue_certificate(tmp_path, 10 * DAY_S)
    with with_settings(tmp_path, SETTINGS) as server:
        issue_certificate(tmp_path, -60)
        Raw(server, url=server.url.replace("ws:", "wss:"), ssl=valid)
        expiry = scrape(metrics_port(server))["certificate_expiry_timestamp_seconds",]
        assert expiry == pytest.approx(time.time() + 10 * DAY_S, abs=300)
        wait_for(lambda: "chain.pem expired on " in server.log.read_text())
        assert server.log.read_text().count("chain.pem expires on ") == 1


@pytest.mark.slow
def test_a_server_is_not_ready_from_the_expiry_until_the_renewal(tmp_path):
    issue_certificate(tmp_path, 12)
    careless = ssl.create_default_context()
    careless.check_hostname, careless.verify_mode = False, ssl.CERT_NONE
    with with_settings(tmp_path, SETTINGS) as server:
        wait_for(lambda: get(server.port, careless, "/readyz")[:2] == (503, b"the certificate has expired\n"))
        renewed = issue_certificate(tmp_path)
        wait_for(lambda: get(server.port, renewed, "/readyz")[0] == 200)


def test_one_that_came_early_is_taken_once_it_is_valid(tmp_path, monkeypatch):
    issue_certificate(tmp_path, 30 * DAY_S)
    certificate = tls.Certificate(str(tmp_path / "chain.pem"), str(tmp_path / "key.pem"))
    first, later = certificate.expires_at, time.time() + 2 * DAY_S
    issue_certificate(tmp_path, 90 * DAY_S, DAY_S)
    certificate.check()
    assert certificate.expires_at == first
    monkeypatch.setattr(time, "time", lambda: later)
    certificate.check()
    assert certificate.expires_at > first
