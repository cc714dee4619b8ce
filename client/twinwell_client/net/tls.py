"""TLS inside any other link. The certificate is passed up, for the pin to judge."""

import ssl
from contextlib import suppress

import truststore

from twinwell_protocol.fingerprint import fingerprint

from ..address import Address
from .link import BrokenLinkError, Connect, Link, LinkError, Receiver

_RECORD_BYTES = 2**14


class TlsLink:
    def __init__(
        self, connect: Connect, address: Address, receiver: Receiver, *, outer: bool = False
    ) -> None:
        """An `outer` one ends at a proxy. It is not checked: our pinned TLS runs inside it."""
        context: ssl.SSLContext
        if address.vouched and not outer:
            context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python may have no store
        else:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # the pin decides
        context.minimum_version = ssl.TLSVersion.TLSv1_2 if outer else ssl.TLSVersion.TLSv1_3
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        name = address.host if outer or address.vouched else None
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=name)
        self._receiver = receiver
        self._secure = False
        self._carrier: Link = connect(address, self)

    def send(self, data: bytes) -> None:
        self._tls.write(data)
        self._flush()

    def close(self) -> None:
        self._carrier.close()

    def opened(self, fingerprint: str, certificate: bytes = b"") -> None:
        self.received(b"")

    def received(self, data: bytes) -> None:
        self._incoming.write(data)
        was_secure, plain = self._secure, b""
        try:
            with suppress(ssl.SSLWantReadError, ssl.SSLZeroReturnError):
                if not was_secure:
                    self._tls.do_handshake()
                    self._secure = True
                while self._incoming.pending and (record := self._tls.read(_RECORD_BYTES)):
                    plain += record
        except ssl.SSLError:
            self.close()
            self.closed(BrokenLinkError("the connection broke"))
            return
        self._flush()
        if was_secure:
            self._receiver.received(plain)
        elif self._secure:
            certificate = self._tls.getpeercert(binary_form=True) or b""
            self._receiver.opened(fingerprint(certificate), certificate)

    def closed(self, error: LinkError) -> None:
        self._receiver.closed(error)

    def _flush(self) -> None:
        if self._outgoing.pending:
            self._carrier.send(self._outgoing.read())
