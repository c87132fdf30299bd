"""Servers with settings and certificates, and fetching from them."""

import ssl
from contextlib import closing
from http.client import HTTPSConnection

import trustme

from tests.support.real.processes import Server


def get(port, trust, path, headers=None):
    with closing(HTTPSConnection("127.0.0.1", port, context=trust)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def configured(folder, text):
    (folder / "t.toml").write_text(text)
    return Server(folder, "--config", folder / "t.toml")


def issue_certificate(folder):
    """Gives a client's context that trusts it alone."""
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "chain.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    return ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
