"""The benchmark of requests leaves none out."""

from teahouse_protocol.repeats import RULES
from tests.benchmarks.request_costs.clients import KINDS


def test_every_request_has_a_case():
    assert set(RULES) - {name for kind in KINDS for name in kind.split(", ")} == set()
