"""Whether a server's new certificate is a renewal, or a stranger's.

It is a renewal if the system's authorities vouch for it. They can be asked only in a TLS
handshake, so asking takes a second link, which opens only if they do.
"""

from enum import Enum, auto


class Change(Enum):
    """How a certificate compares with the one that we trust."""

    NONE = auto()
    SUSPECT = auto()  # it is another, and cannot be a renewal
    RENEWABLE = auto()  # it is another, and may be one
    NAMED = auto()  # the player gave its fingerprint, and it may be a renewal of the pinned one


class Verdict(Enum):
    ACCEPT = auto()
    RENEW = auto()  # accept it, and carry the player's identity over
    ASK = auto()  # hang up, and dial again to ask the authorities
    REFUSE = auto()


_UNASKED, _ASKING, _DECLINED = range(3)
# By the state in which the link opened. If it opened while asking, they vouch.
_VERDICTS = {
    Change.NONE: (Verdict.ACCEPT, Verdict.ACCEPT, Verdict.ACCEPT),
    Change.SUSPECT: (Verdict.REFUSE, Verdict.REFUSE, Verdict.REFUSE),
    Change.RENEWABLE: (Verdict.ASK, Verdict.RENEW, Verdict.REFUSE),
    Change.NAMED: (Verdict.ASK, Verdict.RENEW, Verdict.ACCEPT),
}


class Renewal:
    def __init__(self) -> None:
        self._state = _UNASKED

    @property
    def asking(self) -> bool:
        """Whether the next link must have a certificate that the authorities vouch for."""
        return self._state == _ASKING

    def link_opened(self, change: Change) -> Verdict:
        verdict = _VERDICTS[change][self._state]
        self._state = _ASKING if verdict is Verdict.ASK else _UNASKED
        return verdict

    def link_failed(self) -> None:
        if self.asking:
            self._state = _DECLINED
