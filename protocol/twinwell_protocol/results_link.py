"""Where the results pages are. A key stands for the server's open rooms, or one private room."""

PREFIX = "/results/"  # with a key after it, wider than any room's name
KEY_LENGTH = 20  # of 5 bits each


def results_link(origin: str, key: str, kind: str = "", id: int = 0) -> str:
    """Of the latest evening, or of one evening, match, tournament, season, player or round."""
    return f"{origin}{PREFIX}{key}/{f'{kind}/{id}' if kind else ''}"
