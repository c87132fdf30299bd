"""The Teahouse client library. Start with `connect`; the example in `Client` plays whole deals."""

from teahouse_client import events
from teahouse_client.client import Client, connect
from teahouse_client.errors import (
    BadAddress,
    BadCertificate,
    BadProxy,
    ClientError,
    Closed,
    Fault,
    Interrupted,
    Unreachable,
)
from teahouse_client.fairness import Check, Verdict, verify
from teahouse_client.net.reconnect import Backoff
from teahouse_client.receipts import Receipt
from teahouse_client.strategy import Strategy
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

__all__ = [
    "Backoff",
    "BadAddress",
    "BadCertificate",
    "BadProxy",
    "Check",
    "Client",
    "ClientError",
    "Closed",
    "Fault",
    "Interrupted",
    "Receipt",
    "Refusal",
    "Strategy",
    "Unreachable",
    "Verdict",
    "connect",
    "events",
    "pb",
    "verify",
]
