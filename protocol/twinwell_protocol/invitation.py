"""How an invitation is written, by a server or a client. `facts` are by the name of their flag."""

import re
from collections.abc import Mapping
from urllib.parse import quote, urlencode

PROGRAM = "tetris-client"
PLACEHOLDER = "PASSWORD"  # stands for the password where that must not be shown
_PLAIN_WORD = re.compile(r"[\w@+=:,./-]*[\w/]")


def as_link(url: str, facts: Mapping[str, str]) -> str:
    """Facts go after the #, which browsers keep to themselves."""
    fragment = urlencode({k: v for k, v in facts.items() if v}, quote_via=quote, errors="replace")
    link = f"{url}#{fragment}" if fragment else url
    return f"{link[:-1]}%2E" if link.endswith(".") else link  # or it would end the sentence


def as_command(address: str, facts: Mapping[str, str]) -> str:
    words = [PROGRAM, _quoted(address)]
    for flag, value in facts.items():
        if value:
            words.append(f"--{flag}{'=' if value.startswith('-') else ' '}{_quoted(value)}")
    return " ".join(words)


def _quoted(word: str) -> str:
    if _PLAIN_WORD.fullmatch(word):
        return word
    # Double quotes are the only kind that Windows' prompt knows too.
    if not set(word) & set('"$`\\!'):
        return f'"{word}"'
    return "'" + word.replace("'", "'\"'\"'") + "'"
