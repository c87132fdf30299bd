"""Servers with settings and certificates, and fetching from them."""

import re
import ssl
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection, HTTPSConnection

import trustme
from prometheus_client.parser import text_string_to_metric_families


def get(port, trust, path, headers=None):
    with closing(HTTPSConnection("127.0.0.1", port, context=trust)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def issue_certificate(folder, lasts_s=90 * 86_400, begins_in_s=-200 * 86_400):
    """Gives a client's context that trusts it alone."""
    authority = trustme.CA()
    begins, ends = (datetime.now(UTC) + timedelta(seconds=each) for each in (begins_in_s, lasts_s))
    certificate = authority.issue_cert("127.0.0.1", not_before=begins, not_after=ends)
    certificate.cert_chain_pems[0].write_to_path(folder / "chain.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    return ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())


def metrics_port(server):
    return next(int(m[1]) for line in server.process.stdout if (m := re.search(r":(\d+)/metrics", line)))


def scrape(port):
    """By name, without its prefix, and then by any labels."""
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
    samples = (each for family in families for each in family.samples)
    return {(each.name.removeprefix("teahouse_"), *each.labels.values()): each.value for each in samples}
