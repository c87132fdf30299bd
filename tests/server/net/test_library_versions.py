"""The library versions that can be installed are those that the fast paths have been checked against."""

from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from teahouse_server.net import fast_path


@pytest.mark.parametrize(("name", "series"), fast_path.CHECKED.items())
def test_the_dependency_allows_exactly_the_checked_series(name, series):
    major, minor = map(int, series.split("."))
    (allowed,) = (each.specifier for each in map(Requirement, requires("teahouse")) if each.name == name)

    assert allowed == SpecifierSet(f">={series},<{major}.{minor + 1}")


def test_the_fast_paths_are_on_and_the_log_is_silent(caplog):
    fast_path.log_if_off()

    assert (fast_path.ENABLED, caplog.text) == (True, "")


def test_the_log_names_the_library_that_turned_the_fast_paths_off(monkeypatch, caplog):
    monkeypatch.setattr(fast_path, "UNCHECKED", ["twisted 99.1.0"])
    fast_path.log_if_off()

    assert "The fast paths are off" in caplog.text
    assert "twisted 99.1.0" in caplog.text
