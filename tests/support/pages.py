"""Reading a results page as a browser would."""

from html.parser import HTMLParser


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
