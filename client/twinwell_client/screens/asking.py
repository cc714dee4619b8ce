"""What to show while the server has not answered a request for its records."""

from twinwell_protocol import messages as m

from ..net.session import Session
from ..ui.bindings import Binding, on
from ..ui.intents import Send


def waiting_text(session: Session, request: m.Message) -> str:
    if reason := session.records.refusals.get(m.kind_of(request)):
        return f"The server refused: {reason}."
    return "Asking the server…" if session.online else "No link. It is asked for once there is one."


def retry_bindings(session: Session, request: m.Message) -> list[Binding]:
    refused = m.kind_of(request) in session.records.refusals
    return [on("r", "try again", lambda: Send(request))] if refused else []
