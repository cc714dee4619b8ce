"""A real nginx that ends TLS on loopback, as a host's own proxy or a tunnel's far end does."""

import datetime
import ipaddress
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.processes import wait_until

LOOPBACK = "127.0.0.1"

# The location is the one that docs/hosting.md gives.
_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        location / {{
            proxy_pass http://127.0.0.1:{upstream};
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_buffering off;
        }}
    }}
}}
"""


class Nginx:
    """`url` is known at once, for --public-url. `certificate` is its own authority."""

    def __init__(self, folder):
        self._folder = folder
        self.certificate = folder / "certificate.pem"
        _write_certificate(self.certificate, folder / "key.pem")
        # Bound but not listening: nobody else is given the port, and nginx may take it.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind((LOOPBACK, 0))
        self.port = self._reserved.getsockname()[1]
        self.url = f"https://localhost:{self.port}"

    def client_context(self):
        return ssl.create_default_context(cafile=self.certificate)

    @contextmanager
    def in_front_of(self, upstream_port):
        config = self._folder / "nginx.conf"
        config.write_text(_CONFIG.format(port=self.port, upstream=upstream_port))
        program = ["nginx", "-p", self._folder, "-c", config, "-e", "stderr"]
        with subprocess.Popen(program) as process:
            try:
                wait_until(self._is_listening, "nginx")
                yield self
            finally:
                process.kill()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.port)) == 0

    def close(self):
        self._reserved.close()


@pytest.fixture
def nginx(tmp_path_factory):
    if not shutil.which("nginx"):
        pytest.skip("needs nginx: see .ci/install-packages")
    proxy = Nginx(tmp_path_factory.mktemp("nginx"))
    yield proxy
    proxy.close()


def _write_certificate(certificate_path, key_path):
    key, pem = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    names = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address(LOOPBACK))]
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(key, hashes.SHA256())
    )
    certificate_path.write_bytes(certificate.public_bytes(pem))
    key_path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
