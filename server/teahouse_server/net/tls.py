"""A certificate that is read again whenever its files change."""

import logging
from pathlib import Path

from OpenSSL import SSL
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
from twisted.protocols.tls import TLSMemoryBIOProtocol
from zope.interface import implementer

log = logging.getLogger(__name__)


class BadCertificate(Exception):
    """The certificate or its key cannot be used, for the reason given."""


@implementer(IOpenSSLServerConnectionCreator)
class Certificate:
    def __init__(self, chain: str, key: str) -> None:
        self._chain, self._key = chain, key or chain
        self._stamps = self._read_stamps()
        self._context = self._load()

    def serverConnectionForTLS(self, protocol: TLSMemoryBIOProtocol) -> SSL.Connection:
        if (stamps := self._read_stamps()) != self._stamps:
            self._stamps = stamps
            try:
                self._context = self._load()
                log.info("Read the new certificate", extra={"path": self._chain})
            except BadCertificate as error:  # as when only one of the two files is written yet
                log.warning("Keeping the old certificate: %s", error)
        return SSL.Connection(self._context, None)

    def _read_stamps(self) -> list[tuple[int, int, int]]:
        try:
            stats = [Path(each).stat() for each in (self._chain, self._key)]
        except OSError:
            return []
        return [(each.st_ino, each.st_ctime_ns, each.st_mtime_ns) for each in stats]

    def _load(self) -> SSL.Context:
        context = SSL.Context(SSL.TLS_SERVER_METHOD)
        context.set_min_proto_version(SSL.TLS1_2_VERSION)
        context.set_cipher_list(b"ECDHE+AESGCM:ECDHE+CHACHA20")
        context.set_options(SSL.OP_NO_COMPRESSION | SSL.OP_NO_RENEGOTIATION)
        context.set_passwd_cb(lambda *_: b"")  # or OpenSSL would prompt on the terminal
        for path, use, expected in (
            (self._chain, context.use_certificate_chain_file, "a PEM certificate"),
            (self._key, context.use_privatekey_file, "the certificate's PEM private key, with no passphrase"),
        ):
            try:
                Path(path).open("rb").close()
                use(path)
            except OSError as error:
                raise BadCertificate(f"cannot read {path}: {error.strerror}") from None
            except SSL.Error:
                raise BadCertificate(f"{path} is not {expected}") from None
        try:
            context.check_privatekey()
        except SSL.Error:
            raise BadCertificate(f"{self._key} is not the key of {self._chain}") from None
        return context
