"""What a chat shows of a link."""

import io
import re
import ssl
from contextlib import closing
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import pytest
from PIL import Image

from tests.support.web import LOOPBACK, get, web_server
from twinwell_server.web.site import PREFIX


def tags(page):
    return dict(re.findall(r'<meta property="og:(.*?)" content="(.*?)"', page.decode()))


def origin_in(page):
    return tags(page)["image"].partition(PREFIX)[0]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with web_server(tmp_path_factory.mktemp("server"), "--password", "sesame") as running:
        yield running


def test_every_link_has_the_same_title_and_a_small_picture_with_no_secret(server):
    page = get(server.port, "/hideout?name=quentin").body
    assert page == get(server.port).body
    assert not re.search(f"hideout|quentin|sesame|{server.fingerprint}", page.decode())
    found = tags(page)
    assert "Twinwell" in found["title"]
    assert origin_in(page) == server.url
    picture = get(server.port, urlsplit(found["image"]).path)
    assert picture.headers["Content-Type"] == "image/png"
    size = Image.open(io.BytesIO(picture.body)).size
    assert size == (int(found["image:width"]), int(found["image:height"]))
    assert len(picture.body) < 20_000


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("Game.example:81", "http://game.example:81"),
        ("[::1]:81", "http://[::1]:81"),
        ('x"><script>', ""),
        ("a.example/b", ""),
        ("a.example,b.example", ""),
    ],
)
def test_the_picture_is_at_the_host_that_was_asked_if_that_is_a_plain_one(server, host, origin):
    assert origin_in(get(server.port, Host=host, X_Forwarded_Proto="https").body) == origin


def test_over_tls_the_picture_is_too(server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with closing(HTTPSConnection(LOOPBACK, server.port, context=context)) as connection:
        connection.request("GET", "/")
        assert origin_in(connection.getresponse().read()) == f"https://{server.address}"


@pytest.mark.parametrize(
    ("flags", "origin"),
    [
        (("--public-url", "https://game.example"), "https://game.example"),
        (("--trusted-proxy", LOOPBACK), "https://proxy.example"),
    ],
)
def test_behind_a_proxy_it_is_at_the_public_address(tmp_path, flags, origin):
    with web_server(tmp_path, *flags) as server:
        page = get(server.port, Host="proxy.example", X_Forwarded_Proto="https").body
    assert origin_in(page) == origin
