"""A certificate that is read again whenever its files change, and is taken only while it is valid."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from OpenSSL import SSL
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
from twisted.protocols.tls import TLSMemoryBIOProtocol
from zope.interface import implementer

from teahouse_server.runtime.days import DAY_S
from teahouse_server.runtime.health import CERTIFICATE_NOTICE_S

log = logging.getLogger(__name__)

CHECK_EVERY_S = 5
_DATE = "%Y-%m-%d %H:%M UTC"


class BadCertificate(Exception):
    """The certificate or its key cannot be used, for the reason given."""


@implementer(IOpenSSLServerConnectionCreator)
class Certificate:
    def __init__(self, chain: str, key: str) -> None:
        self._chain, self._key = chain, key or chain
        self._stamps = self._read_stamps()
        self._context, self._expiry = self._load()
        self._refusal = ""
        """Why the files that are there now are not in use."""
        self._warned_at = 0.0

    @property
    def expires_at(self) -> int:
        return int(self._expiry.timestamp())

    def warning(self) -> str:
        """Empty until it is due for renewal."""
        if (left_s := self.expires_at - time.time()) > CERTIFICATE_NOTICE_S:
            return ""
        return f"{self._chain} {'expires' if left_s > 0 else 'expired'} on {self._expiry:{_DATE}}; renew it"

    def check(self) -> None:
        """Files that were refused are tried again, since their time may have come."""
        self._refresh(again=bool(self._refusal))
        if (warning := self.warning()) and abs(time.time() - self._warned_at) >= DAY_S:
            self._warned_at = time.time()
            log.warning("The certificate %s", warning)

    def serverConnectionForTLS(self, protocol: TLSMemoryBIOProtocol) -> SSL.Connection:
        self._refresh(again=False)
        return SSL.Connection(self._context, None)

    def _refresh(self, *, again: bool) -> None:
        before, self._stamps = self._stamps, self._read_stamps()
        if self._stamps == before and not again:
            return
        try:
            self._context, self._expiry = self._load()
        except BadCertificate as error:  # as when only one of the two files is written yet
            if str(error) != self._refusal:
                log.warning("Keeping the old certificate: %s", error)
            self._refusal = str(error)
        else:
            self._refusal = ""
            log.info("Read the new certificate", extra={"path": self._chain})

    def _read_stamps(self) -> list[tuple[int, int, int]]:
        try:
            stats = [Path(each).stat() for each in (self._chain, self._key)]
        except OSError:
            return []
        return [(each.st_ino, each.st_ctime_ns, each.st_mtime_ns) for each in stats]

    def _load(self) -> tuple[SSL.Context, datetime]:
        context = SSL.Context(SSL.TLS_SERVER_METHOD)
        context.set_min_proto_version(SSL.TLS1_2_VERSION)
        context.set_cipher_list(b"ECDHE+AESGCM:ECDHE+CHACHA20")
        context.set_options(SSL.OP_NO_COMPRESSION | SSL.OP_NO_RENEGOTIATION)
        context.set_mode(SSL.MODE_RELEASE_BUFFERS)  # or an idle connection keeps 33 KiB
        context.set_session_cache_mode(SSL.SESS_CACHE_OFF)  # clients resume by tickets
        with _reading(self._chain, "a PEM certificate") as pem:
            own, *issuers = x509.load_pem_x509_certificates(pem)
            context.use_certificate(own)
            for issuer in issuers:
                context.add_extra_chain_cert(issuer)
        with _reading(self._key, "the certificate's PEM private key, with no passphrase") as pem:
            key: Any = load_pem_private_key(pem, None)
            context.use_privatekey(key)
            context.check_privatekey()
        begins, ends = own.not_valid_before_utc, own.not_valid_after_utc
        if ends.timestamp() <= time.time():
            raise BadCertificate(f"{self._chain} expired on {ends:{_DATE}}; renew it")
        if begins.timestamp() > time.time():
            raise BadCertificate(
                f"{self._chain} is not valid before {begins:{_DATE}}; check this machine's clock"
            )
        return context, ends


@contextmanager
def _reading(path: str, expected: str) -> Iterator[bytes]:
    try:
        yield Path(path).read_bytes()
    except OSError as error:
        raise BadCertificate(f"cannot read {path}: {error.strerror}") from None
    except (SSL.Error, TypeError, UnsupportedAlgorithm, ValueError):
        raise BadCertificate(f"{path} is not {expected}") from None
