"""The certificate that each server had when we last met it."""

import json
from contextlib import suppress
from pathlib import Path

from twinwell_system.files import write_whole

from ..address import Address
from ..errors import ClientError
from .files import as_text, locked


class Pins:
    """As they concern one address."""

    def __init__(self, folder: Path, address: Address, notices: list[str]) -> None:
        self._path, self._certificates = folder / "pins.json", folder / "certificates"
        self._address, self._notices = address, notices

    def pinned(self) -> str | None:
        return self._read().get(self._address.server)

    def pin(self, fingerprint: str, certificate: bytes) -> None:
        with suppress(OSError), locked(self._path):
            pins = self._read()
            if not pins and self._path.exists():
                self._notices.append(
                    f"no pins are left in {self._path}; each server is trusted anew"
                )
            if pins.get(self._address.server) != fingerprint:
                pins[self._address.server] = fingerprint
                write_whole(self._path, json.dumps(pins, indent=2).encode() + b"\n")
            path = self._certificates / fingerprint
            if certificate and not (path.exists() and path.read_bytes() == certificate):
                write_whole(path, certificate)

    def was_this_hosts(self, fingerprint: str) -> bool:
        """Whether it was the host's own, and not that of a server behind a tunnel or a relay.

        A relay can get a valid certificate for its own name, which must not pass for a renewal.
        """
        pins = self._read().items()
        hosts = {server.rpartition(":")[0].strip("[]") for server, x in pins if x == fingerprint}
        only_here = not self._address.scheme and hosts == {self._address.host}
        return self.names_this_host(fingerprint) or only_here

    def names_this_host(self, fingerprint: str) -> bool:
        """Whether the certificate that we kept was made out to this host, by anyone."""
        from cryptography import x509  # slow, and needed only when a certificate has changed

        try:
            kept = x509.load_der_x509_certificate((self._certificates / fingerprint).read_bytes())
            names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        except (OSError, ValueError, x509.ExtensionNotFound):
            return False
        host = self._address.host.removesuffix(".")
        return any(str(x.value).lower() in (host, f"*.{host.partition('.')[2]}") for x in names)

    def _read(self) -> dict[str, str]:
        try:
            pins = json.loads(as_text(self._path.read_bytes()).strip() or "{}")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, RecursionError):
            pins = None
        if not isinstance(pins, dict) or not all(isinstance(pin, str) for pin in pins.values()):
            raise ClientError(f"cannot read the pinned servers in {self._path}; fix or delete it")
        return pins
