"""A Python that has no authorities of its own, as python.org's for macOS, uses the system's."""

import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.network.test_renewal import Authority, change, owners
from tests.support.sockets import LOOPBACK
from twinwell_server.web import fetch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the store must be a file")


@pytest.fixture
def authority(tmp_path, monkeypatch):
    made, store = Authority(), tmp_path / "store.pem"
    store.write_bytes(made.pem)
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(store)])
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "nothing"))
    return made


async def test_a_renewal_is_accepted(nursery, tmp_path, authority):
    folders = authority.issue(tmp_path / "old"), authority.issue(tmp_path / "new")
    old, new, guest = await change(nursery, *folders)
    await guest.seated()
    assert owners(new) == owners(old) != set()


class Hello(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"hello")


def download_from(folder):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "certificate.pem")
    with HTTPServer((LOOPBACK, 0), Hello) as cdn:
        cdn.socket = context.wrap_socket(cdn.socket, server_side=True)
        threading.Thread(target=cdn.serve_forever, args=[0.01], daemon=True).start()
        try:
            return fetch._download(f"https://localhost:{cdn.server_port}/")
        finally:
            cdn.shutdown()


def test_the_pages_files_are_downloaded_only_from_whom_it_vouches_for(tmp_path, authority):
    assert download_from(authority.issue(tmp_path / "known")) == b"hello"
    with pytest.raises(OSError, match="CERTIFICATE_VERIFY_FAILED"):
        download_from(Authority().issue(tmp_path / "unknown"))
