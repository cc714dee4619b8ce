"""Being oneself on a new device: asking for one's name, and answering a device that asks."""

from functools import partial

from twinwell_protocol import messages as m

from ...cells.veil import veil
from ...controls.control import Device
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Message
from ...ui.intents import Act, Copy, Intents, Notify, Send
from ...ui.screen import QUESTION_DEAF_SECONDS, Screen


class IsThisYou(Message):
    def __init__(self, context: Context, session: Session, enter_key: Act, put_off: Act) -> None:
        held, guest = session.held_name, session.name
        text = (
            f"{held} has played here before, on another device or by another link. If that is"
            f" you, ask to be {held} here too. You play as {guest} until it is approved, and those"
            " rounds then become yours."
        )
        super().__init__(context, "Is this you?", text, put_off)
        self._session, self._enter_key = session, enter_key

    def bindings(self) -> list[Binding]:
        return [
            on("y enter", "yes, ask", self._ask),
            on("k", "I have my key or link", lambda: [self.back(), self._enter_key()]),
            on("n escape", "no", self.back),
        ]

    def tick(self) -> Intents:
        return self.back() if self._session.claim or not self._session.held_name else None

    def _ask(self) -> Intents:
        return Send(m.Claim()) if self._session.online else Notify("there is no link just now")


class ClaimQuestion(Message):
    """Enter does nothing here, since that is the key that everyone keeps pressing."""

    def __init__(
        self, context: Context, session: Session, claim: m.OpenClaim, put_off: Act = lambda: None
    ) -> None:
        is_own = claim.name == session.record_name
        who, whose = ("you", "your") if is_own else (claim.name, f"{claim.name}'s")
        text = (
            f"Someone on a new device, playing as {claim.guest}, says that they are {who}."
            f" Approve it only if {whose} new screen shows the code {claim.code}."
        )
        super().__init__(context, f"Is this {claim.name}?", text, put_off)
        self._session, self._claim, self._opened_at = session, claim, context.now

    def bindings(self) -> list[Binding]:
        where = "K" if self.context.device is Device.KEYS else "Player key"
        return [
            on("y", "approve", lambda: self._judge(approve=True)),
            on("n", "refuse", lambda: self._judge(approve=False)),
            *([on("c", "copy the code", self._copy)] if veil else []),
            on("escape", f"later, under {where}", self.back),
        ]

    def tick(self) -> Intents:
        return None if self._claim in self._session.claims else self.back()

    def _copy(self) -> Intents:
        return [Copy(self._claim.code), Notify(self.context.copied)]

    def _judge(self, *, approve: bool) -> Intents:
        if self.context.now < self._opened_at + QUESTION_DEAF_SECONDS:
            return None
        return Send(m.JudgeClaim(self._claim.code, approve))


class Questions:
    """Which of those two to put to the player next. Each is put until they answer or put it off."""

    def __init__(self, context: Context, session: Session, enter_key: Act) -> None:
        self._context, self._session, self._enter_key = context, session, enter_key
        self._put_off: set[str | m.OpenClaim] = set()

    def next(self) -> Screen | None:
        context, session, held = self._context, self._session, self._session.held_name
        if held and not session.claim and held not in self._put_off:
            return IsThisYou(context, session, self._enter_key, partial(self._put_off.add, held))
        for claim in session.claims:
            if claim not in self._put_off:
                return ClaimQuestion(context, session, claim, partial(self._put_off.add, claim))
        return None
