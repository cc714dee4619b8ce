"""A page as HTML: to serve under its link, or as one file that stands alone."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from twinwell_protocol.counting import counted
from twinwell_protocol.formats import traits_of
from twinwell_protocol.results_link import results_link

from .. import limits
from . import charts, lines
from .pages import Page, Pages

_FOLDER = Path(__file__).with_name("templates")
_STYLE = (_FOLDER / "style.css").read_text(encoding="utf-8")
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src data:;"
    " base-uri 'none'; form-action 'none'"
)


def _marked(line: str) -> Markup:
    return Markup(str(escape(line)).replace(lines.START, "<bdi>").replace(lines.END, "</bdi>"))


_templates = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    marked=_marked,
    plain=lines.plain,
    isolated=lines.isolated,
    day=lines.day,
    length_in_words=lines.length,
    counted=counted,
    heights=charts.heights,
)
_templates.globals.update(lines=lines, traits_of=traits_of, style=Markup(_STYLE), policy=POLICY)


def compile_templates() -> None:
    """So that the first visitor does not wait for it."""
    for name in _templates.list_templates(["html"]):
        _templates.get_template(name)


def served(page: Page, key: str = "") -> bytes:
    """With no key, it leads nowhere."""

    def href(kind: str = "", id: int | str = "", **query: int) -> str:
        if not key or id == 0:
            return ""
        asked = urlencode({name: n for name, n in query.items() if n}) if query else ""
        path = results_link("", key) + (f"{kind}/{id}" if kind else "")
        return _href(f"{path}?{asked}" if asked else path)

    return _render([page], href, is_live=bool(key))


def saved(page: Page, pages: Pages) -> bytes:
    """With its matches and brackets. Links to all else are left out, and so is the key."""
    readers = {"match": pages.match, "tournament": pages.tournament}
    parts = [readers[kind](id) for kind, id in [*page.parts][: limits.SAVED_PARTS]]
    whole = [page, *filter(None, parts)]
    inside = {(each.kind, each.id) for each in whole}

    def href(kind: str = "", id: int | str = "", **query: int) -> str:
        return _href(f"#{kind}-{id}") if (kind, id) in inside and not query else ""

    return _render(whole, href, is_live=False)


def _href(url: str) -> Markup:
    """The whole attribute, since an `<a>` with none is plain text."""
    return Markup(f' href="{escape(url)}"')


def _render(pages: list[Page], href: Callable[..., str], is_live: bool) -> bytes:
    shared = {"href": href, "is_live": is_live}
    articles = []
    for page in pages:
        template = _templates.get_template(f"{page.kind}.html")
        articles.append((page, Markup(template.render(page=page, **shared, **page.values))))
    frame = _templates.get_template("frame.html")
    return frame.render(page=pages[0], articles=articles, **shared).encode()
