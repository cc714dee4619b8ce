"""One request to the webhook. Its URL is a secret, so nothing here quotes it or what comes back."""

import http.client
import json
import re
import ssl
import urllib.request
from contextlib import suppress
from enum import Enum, auto
from importlib.metadata import version
from typing import NamedTuple
from urllib.error import URLError
from urllib.parse import urlsplit

import trio
import truststore

from .. import limits
from ..transport.origins import is_our_name

_NO_PREVIEWS = 1 << 2  # Discord's SUPPRESS_EMBEDS: a preview would show the names unquoted


class Outcome(Enum):
    POSTED = auto()
    TRY_AGAIN = auto()
    GIVE_UP = auto()  # on this post
    GONE = auto()  # Discord bars an address that keeps asking


class Answer(NamedTuple):
    outcome: Outcome
    why: str = ""
    wait: float = 0.0  # the seconds for which the receiver wants no request


_SILENT = Answer(Outcome.GIVE_UP, "it did not answer in time")  # it may have the post already


def checked_url(text: str) -> str:
    """Raises ValueError."""
    try:
        url = urlsplit(text := text.strip())
        is_plain = re.fullmatch("[!-~]+", text) and "@" not in url.netloc and url.port != 0
        is_sound = is_plain and url.scheme in ("http", "https") and url.hostname
        (url.hostname or "").encode("idna")
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValueError("it must be an http or https URL, in ASCII, with no space or user name")
    if url.scheme == "http" and not is_our_name(url.netloc):
        raise ValueError(
            "use https: plain http shows the secret on the way, so it is only for localhost"
            " or a private IP address"
        )
    return text


class Webhook:
    def __init__(self, url: str) -> None:
        self._url = url
        self._headers = {
            "Content-Type": "application/json",
            "User-Agent": f"DiscordBot (twinwell, {version('twinwell')})",  # it bars Python's own
        }
        # With only these handlers, no redirect is followed and no status is an exception.
        self._opener = opener = urllib.request.OpenerDirector()
        opener.add_handler(urllib.request.HTTPHandler())
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        opener.add_handler(urllib.request.HTTPSHandler(context=context))
        if not is_our_name(urlsplit(url).netloc):
            opener.add_handler(urllib.request.ProxyHandler())
        self._threads = trio.CapacityLimiter(limits.WEBHOOK_THREADS)

    async def send(self, content: str) -> Answer:
        post = {"content": content, "allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS}
        # Connecting and answering each have their time, but a trickle of bytes escapes both.
        with trio.move_on_after(3 * limits.WEBHOOK_SECONDS):
            return await trio.to_thread.run_sync(
                self._send, json.dumps(post).encode(), abandon_on_cancel=True, limiter=self._threads
            )
        return _SILENT

    def _send(self, body: bytes) -> Answer:
        request = urllib.request.Request(self._url, body, self._headers)
        try:
            with self._opener.open(request, timeout=limits.WEBHOOK_SECONDS) as response:
                return _answer_in(response)
        except TimeoutError:  # one that comes before the request is sent is a URLError
            return _SILENT
        except (OSError, ValueError, http.client.HTTPException) as error:
            return Answer(Outcome.TRY_AGAIN, f"it cannot be reached ({_cause(error)})")


def _answer_in(response: http.client.HTTPResponse) -> Answer:
    status, headers = response.status, response.headers
    wait, why = _seconds(headers["Retry-After"]), f"it answered {status}"
    if status == 429 and not wait:
        with suppress(ValueError, LookupError, TypeError, RecursionError, TimeoutError):
            wait = _seconds(json.loads(response.read(limits.WEBHOOK_ANSWER_BYTES))["retry_after"])
    if headers["X-RateLimit-Remaining"] == "0":
        wait = max(wait, _seconds(headers["X-RateLimit-Reset-After"]))
    if 200 <= status < 300:
        return Answer(Outcome.POSTED, wait=wait)
    if status in (401, 403, 404):
        return Answer(Outcome.GONE, why)
    if status in (408, 429) or status >= 500:
        return Answer(Outcome.TRY_AGAIN, why, wait)
    is_redirect = 300 <= status < 400
    return Answer(Outcome.GIVE_UP, f"{why}, a redirect" if is_redirect else why, wait)


def _seconds(value: str | float | None) -> float:
    with suppress(ValueError, OverflowError):
        if (seconds := float(value or 0)) > 0:
            return min(seconds, limits.WEBHOOK_LONGEST_WAIT_SECONDS)
    return 0.0


def _cause(error: object) -> str:
    """Not in the error's own words, which may hold some of the URL."""
    if isinstance(error, URLError):
        return _cause(error.reason)
    if isinstance(error, ssl.SSLCertVerificationError):
        return "its certificate is not trusted"
    return (error.strerror if isinstance(error, OSError) else None) or type(error).__name__
