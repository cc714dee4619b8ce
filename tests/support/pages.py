"""Reading a results page as a browser would."""

from html.parser import HTMLParser
from http import HTTPStatus

import trio

from twinwell_protocol.results_link import results_link
from twinwell_server.results.site import ResultsSite
from twinwell_server.transport.response import Body, Response

GAME = Response(HTTPStatus.OK, Body(b"the game"))


class Html(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source = source.decode()
        self.elements = []  # each is a tag and its attributes
        self.texts = []  # each with the tag that was last opened
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.texts.append((tag, ""))

    def handle_endtag(self, tag):
        self.texts.append(("", " " if tag in ("td", "th") else ""))

    def handle_data(self, data):
        tag, before = self.texts.pop() if self.texts else ("", "")
        self.texts.append((tag, before + data))

    @property
    def text(self):
        shown = (text for tag, text in self.texts if tag not in ("style", "title"))
        return " ".join("".join(shown).split())

    @property
    def links(self):
        return [each["href"] for tag, each in self.elements if tag == "a" and "href" in each]

    def preview(self, part):
        [found] = (each for _, each in self.elements if each.get("property") == f"og:{part}")
        return found["content"]


class Reader:
    """Someone who has a link, and meets no limit."""

    def __init__(self, folder, key):
        self.folder, self.home = folder, results_link("", key)

    def get(self, path=""):
        site = ResultsSite(self.folder, lambda *_: GAME)
        target = path if path.startswith("/") else self.home + path
        response = trio.run(site.answer, target, "", "guest")
        return response.status, response.body.open(gzipped=False).read()

    def page(self, path=""):
        status, body = self.get(path)
        assert status == 200, path
        return Html(body)

    def crawl(self):
        """Every page that links lead to, and its saved file. None may be missing."""
        pages, waiting = {}, [self.home]
        for link in waiting:
            pages[link] = self.page(link)
            waiting += {x for x in pages[link].links if x.startswith("/")}.difference(waiting)
        return pages
