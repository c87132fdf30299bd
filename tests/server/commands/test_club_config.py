"""The files that `club-config` prints. tests/browser/test_https.py runs them."""

import argparse

import pytest

from teahouse_server.commands import club
from tests.support.real.processes import server_command


@pytest.mark.parametrize(
    ("typed", "domain"),
    [
        (" HTTPS://Tea.Example.org/ ", "tea.example.org"),
        ("例子。中国", "xn--fsqu00a.xn--fiqs8s"),
        ("example.org.", "example.org"),
    ],
)
def test_a_domain_is_taken_as_it_is_pasted(typed, domain):
    assert club.domain(typed) == domain


@pytest.mark.parametrize(
    "typed", ["", "tea", "203.0.113.5", "a.org:8443", "a.org/tea", "*.a.org", "a.org {\n}"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(argparse.ArgumentTypeError, match="is not a domain name"):
        club.domain(typed)


def test_each_file_is_headed_by_its_place():
    printed = server_command("club-config", "tea.example.org").stdout.splitlines()
    assert [line[2:] for line in printed if line.startswith("# /")] == list(club.PARTS.values())


def test_the_unit_keeps_trying_and_has_a_home_that_it_can_read():
    unit, _, service = server_command("club-config", "tea.example.org", "unit").stdout.partition("[Service]")
    assert "StartLimitIntervalSec=0" in unit.split()
    assert {"RestartSec=2", "StateDirectory=teahouse", "Environment=HOME=/var/lib/teahouse"} <= {
        *service.split()
    }
