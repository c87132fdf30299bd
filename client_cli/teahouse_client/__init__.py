"""The Teahouse client library. Start with `connect`; the example in `Client` plays whole deals."""

from teahouse_client.client import Client, Strategy, connect
from teahouse_client.errors import BadAddress, ClientError, Closed, Interrupted, Unreachable
from teahouse_client.link import Backoff

__all__ = [
    "Backoff",
    "BadAddress",
    "Client",
    "ClientError",
    "Closed",
    "Interrupted",
    "Strategy",
    "Unreachable",
    "connect",
]
