"""A real nginx or Caddy that ends TLS on loopback, as a proxy or a tunnel's far end does."""

import datetime
import ipaddress
import re
import shlex
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import trio
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.processes import wait_until
from tests.support.web import WebSocketStream, web_server
from twinwell_protocol.limits import DEFAULT_PORT

LOOPBACK = "127.0.0.1"

_HOSTING = Path(__file__).parents[2] / "docs" / "hosting.md"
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
        {location}
    }}
}}
"""


class _Proxy:
    """`url` is known at once, for --public-url. `certificate` is its own authority."""

    def __init__(self, folder):
        self._folder = folder
        self.certificate = folder / "certificate.pem"
        write_certificate(self.certificate, folder / "key.pem")
        # Bound but not listening: nobody else is given the port, and the proxy may take it.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind((LOOPBACK, 0))
        self.port = self._reserved.getsockname()[1]
        self.url = f"https://localhost:{self.port}"

    def client_context(self):
        return ssl.create_default_context(cafile=self.certificate)

    @contextmanager
    def _running(self, *program, **options):
        with subprocess.Popen(program, **options) as process:
            try:
                wait_until(self._is_listening, program[0])
                yield self
            finally:
                process.kill()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.port)) == 0

    def close(self):
        self._reserved.close()


class Nginx(_Proxy):
    def in_front_of(self, upstream_port, without=None):
        """As docs/hosting.md says, but for the line that sets the header `without`."""
        location = documented("nginx").replace(f":{DEFAULT_PORT};", f":{upstream_port};")
        location = re.sub(f"proxy_set_header {without} .*", "", location)
        assert f"proxy_pass http://{LOOPBACK}:{upstream_port};" in location
        config = self._folder / "nginx.conf"
        config.write_text(_CONFIG.format(port=self.port, location=location))
        return self._running("nginx", "-p", self._folder, "-c", config, "-e", "stderr")


class Caddy(_Proxy):
    def in_front_of(self, upstream_port):
        """As docs/hosting.md says, but on loopback and with a certificate that is at hand."""
        ours = f"{self.url} {{\nbind {LOOPBACK}\ntls certificate.pem key.pem"
        site = documented("caddyfile").replace("game.example {", ours)
        site = site.replace(f":{DEFAULT_PORT}", f":{upstream_port}")
        assert ours in site
        (self._folder / "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + site)
        return self._running("caddy", "run", "--config", "Caddyfile", cwd=self._folder)


async def through(proxy, source=LOOPBACK, **headers):
    tcp = await trio.open_tcp_stream(LOOPBACK, proxy.port, local_address=source)
    tls = trio.SSLStream(
        tcp, proxy.client_context(), server_hostname="localhost", https_compatible=True
    )
    return await WebSocketStream.open(tls, host=f"localhost:{proxy.port}", **headers)


@contextmanager
def service(caddy, folder, **options):
    """A server with the flags of the documented systemd unit, behind Caddy."""
    [line] = re.findall("ExecStart=(.*)", documented("ini").replace("\\\n", ""))
    line = line.replace("https://game.example", caddy.url).replace("/var/lib/twinwell", str(folder))
    with (
        web_server(folder, *shlex.split(line)[1:], **options) as server,
        caddy.in_front_of(server.port),
    ):
        yield server


def documented(language):
    """The one block in docs/hosting.md that is marked so."""
    [block] = re.findall(f"```{language}\n(.*?)```", _HOSTING.read_text(), re.DOTALL)
    return block


def _installed(kind, tmp_path_factory):
    if not shutil.which(name := kind.__name__.lower()):
        pytest.skip(f"needs {name}: see .ci/install-packages")
    with closing(kind(tmp_path_factory.mktemp(name))) as proxy:
        yield proxy


@pytest.fixture
def nginx(tmp_path_factory):
    yield from _installed(Nginx, tmp_path_factory)


@pytest.fixture
def caddy(tmp_path_factory):
    yield from _installed(Caddy, tmp_path_factory)


def write_certificate(certificate_path, key_path):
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
