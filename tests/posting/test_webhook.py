"""One request, to a stand-in for the chat."""

import socket
import ssl
import sys

import pytest

from tests.support.chat import PATH, SILENCE, TOKEN, stand_in_chat
from tests.support.proxies import write_certificate
from twinwell_server import limits
from twinwell_server.posting.webhook import Outcome, Webhook, checked_url

SPENT = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}


async def test_a_post_is_json_that_allows_no_mention_and_keeps_the_query():
    with stand_in_chat() as chat:
        assert (await Webhook(chat.url).send("李 won")).outcome is Outcome.POSTED
    [(path, headers, post)] = chat.requests
    assert post == {"content": "李 won", "allowed_mentions": {"parse": []}, "flags": 4}
    assert (path, headers["Content-Type"]) == (PATH, "application/json")
    assert headers["User-Agent"].startswith("DiscordBot (")


@pytest.mark.parametrize(
    ("answer", "outcome", "wait"),
    [
        ((200, {**SPENT, "X-RateLimit-Remaining": "4"}, b"{}"), Outcome.POSTED, 0),
        ((204, SPENT, b""), Outcome.POSTED, 1.5),
        ((429, {"Retry-After": "65"}, b"<html>"), Outcome.TRY_AGAIN, 65),
        ((429, {}, b'{"retry_after": 64.57}'), Outcome.TRY_AGAIN, 64.57),
        ((429, {"Retry-After": "inf"}, b""), Outcome.TRY_AGAIN, 3600),
        ((429, {"Retry-After": "nan"}, b'{"retry_after": [1]}'), Outcome.TRY_AGAIN, 0),
        ((429, {"Retry-After": "-1"}, b"[" * 10**5), Outcome.TRY_AGAIN, 0),
        ((502, {}, PATH.encode()), Outcome.TRY_AGAIN, 0),
        (PATH.encode(), Outcome.TRY_AGAIN, 0),
        (b"", Outcome.TRY_AGAIN, 0),
        ((400, {}, b""), Outcome.GIVE_UP, 0),
        *(((status, {"Location": "/else"}, b""), Outcome.GIVE_UP, 0) for status in (302, 307)),
        *(((status, {}, b""), Outcome.GONE, 0) for status in (401, 403, 404)),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_each_answer_is_understood_and_no_redirect_is_followed(answer, outcome, wait):
    with stand_in_chat(answer) as chat:
        heard = await Webhook(chat.url).send("a")
    assert (heard.outcome, heard.wait, len(chat.requests)) == (outcome, wait, 1)
    assert TOKEN not in heard.why


async def test_a_post_that_gets_no_answer_is_not_repeated(monkeypatch):
    monkeypatch.setattr(limits, "WEBHOOK_SECONDS", 0.2)
    with stand_in_chat(SILENCE) as chat:
        assert (await Webhook(chat.url).send("a")).outcome is Outcome.GIVE_UP


async def test_a_closed_port_is_tried_again():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        heard = await Webhook(f"http://127.0.0.1:{closed.getsockname()[1]}{PATH}").send("a")
    assert (heard.outcome, "refused" in heard.why) == (Outcome.TRY_AGAIN, True)


async def test_the_systems_proxy_does_not_get_what_is_for_this_machine(monkeypatch):
    with stand_in_chat() as chat, stand_in_chat() as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "")
        await Webhook(chat.url).send("a")
    assert (chat.contents, proxy.requests) == (["a"], [])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system has the authorities")
async def test_https_needs_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    write_certificate(certificate := tmp_path / "certificate.pem", key := tmp_path / "key.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with stand_in_chat(tls=tls) as chat:
        assert "certificate is not trusted" in (await Webhook(chat.url).send("a")).why
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        await Webhook(chat.url).send("b")
    assert chat.contents == ["b"]


@pytest.mark.parametrize(
    "start", ["https://chat.example", "http://localhost:1", "http://[::1]:1", "http://10.0.0.5"]
)
def test_https_goes_anywhere_and_plain_http_stays_at_home(start):
    assert checked_url(f" {start}{PATH}\n") == start + PATH


@pytest.mark.parametrize(
    "start",
    [
        *("http://chat.example", "http://192.0.2.1", "ftp://localhost", "file://", "localhost"),
        *("https://", "https://a:b@localhost", "https://localhost:x", "https://localhost:0"),
        *("https://[::1", "https://a..example", "https://localhost/a b", "https://localhost/é"),
    ],
)
def test_any_other_url_is_refused_without_being_quoted(start):
    with pytest.raises(ValueError, match="https") as refusal:
        checked_url(start + PATH)
    assert TOKEN not in str(refusal.value)
