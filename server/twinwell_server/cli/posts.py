"""Wiring `--webhook` to the history and the results pages."""

from argparse import Namespace

from twinwell_protocol.results_link import results_link

from ..history.history import History
from ..posting.poster import Poster
from ..posting.webhook import Webhook
from ..reach.invitation import Invitation


def poster_for(options: Namespace, history: History, invitation: Invitation) -> Poster:
    def link(kind: str, id: int) -> str:
        origin, key = invitation.known_url, history.records.results_key
        return results_link(origin, key, kind, id) if options.web and origin and key else ""

    poster = Poster(Webhook(options.webhook).send, link)
    history.follow_results(poster.add)
    return poster
