"""TLS with no set-up: the server makes a certificate once, and clients pin it."""

import datetime
import logging
import ssl
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from twinwell_protocol.fingerprint import fingerprint
from twinwell_system.files import write_whole

from ..errors import StartupError

log = logging.getLogger(__name__)

FILE_NAME = "certificate.pem"
_COST = "With a new one, every friend is warned of the change, and loses the name that they hold"


def own_context(folder: Path, expected: bool = False) -> tuple[ssl.SSLContext, str]:
    """The context for the certificate kept in `folder`, and its fingerprint."""
    path = folder / FILE_NAME
    try:
        if not path.exists():
            if expected:
                advice = (
                    "stop the server and restore it from a backup, or approve each friend's claim"
                )
                log.error("%s is missing. %s: %s", path, _COST, advice)
            write_whole(path, _new_pem())
    except OSError as error:
        raise StartupError(f"cannot keep a certificate in {folder}: {error.strerror}") from error
    try:
        return load_context(path, path)
    except StartupError as error:
        raise StartupError(f"{error}. Restore it from a backup, or remove it. {_COST}") from error


def load_context(cert: Path, key: Path) -> tuple[ssl.SSLContext, str]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    try:
        certificate = x509.load_pem_x509_certificate(cert.read_bytes())
        key.read_bytes()  # for an error that names the file, which ssl's does not
        context.load_cert_chain(cert, key, password="")
    except (ssl.SSLError, ValueError) as error:
        files = cert if cert == key else f"{cert} and {key}"
        raise StartupError(
            f"cannot load {files}: a PEM certificate and its unencrypted key are needed"
        ) from error
    except OSError as error:
        raise StartupError(f"cannot read {error.filename}: {error.strerror}") from error
    return context, fingerprint(certificate.public_bytes(serialization.Encoding.DER))


def _new_pem() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Twinwell")])
    now = datetime.datetime.now(datetime.UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + datetime.timedelta(days=36500))
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
