"""Keeping the player's settings on the server, and taking those of their other devices."""

from collections.abc import Callable
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_KEPT_SETTINGS_BYTES

from ...profile.following import Agreement, Comparison, as_kept, differences, with_following
from ...profile.settings import Settings
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Message
from ...ui.intents import Act, Configure, Intents, Notify, Send, WakeAt, Work
from ...ui.screen import QUESTION_DEAF_SECONDS, Push
from ..saving import not_saved
from .shared import Shared

_GAP_SECONDS = 2.0  # between looks, however fast a setting is stepped through
_TOO_LARGE = f"your settings are over the {MAX_KEPT_SETTINGS_BYTES} bytes that a server keeps"


class Follower:
    """It always reads the server's copy before it writes, so a stale device overwrites nothing."""

    def __init__(self, shared: Shared) -> None:
        self._context, self._connection = shared.context, shared.connection
        self._looked: object = None  # the `_state` of the last look
        self._next_look = 0.0
        self._on_answer: Callable[[str], Intents] | None = None
        self._news: Act | None = None

    def tick(self) -> Intents:
        plan, now = self._connection.plan, self._context.now
        if not self._connection.session.online or (plan.bot_level and not plan.address):
            self._looked = None
        elif self._state != self._looked:
            if now < self._next_look:
                return WakeAt(self._next_look)
            self._looked, self._next_look = self._state, now + _GAP_SECONDS
            self._news, self._on_answer = None, self._compare
            return Send(m.AskKeptSettings())
        return None

    def hear(self, answer: m.KeptSettings) -> Intents:
        then, self._on_answer = self._on_answer, None
        return then(answer.settings) if then else None

    def bring_news(self) -> Intents:
        """Call it when the player is free to be asked, and has no screen of settings open."""
        return self._news() if self._news and self._state == self._looked else None

    @property
    def _state(self) -> object:
        session = self._connection.session
        return session.token, session.record_name, self._context.settings

    @property
    def _agreement(self) -> Agreement:
        return Agreement(self._connection.trust.identity.folder, self._context.profile.config)

    def _compare(self, kept: str) -> Intents:
        looked = self._looked

        def compared(found: Comparison) -> Intents:
            if found.offer and looked is self._looked:
                self._news = partial(self._offer, kept, found, found.offer)
            return self._keep(found.to_keep, found.own) if found.to_keep else None

        return Work(partial(self._agreement.compare, kept), compared)

    def _offer(self, kept: str, found: Comparison, theirs: Settings) -> Intents:
        context, what = self._context, differences(found.own, theirs)

        def take() -> Intents:
            self._news = None
            return [
                Configure(with_following(context.settings, theirs)),
                Notify(f"your {what} came from your other device"),
                Work(partial(self._agreement.take, kept, found.own), failed=not_saved),
            ]

        def decline() -> Intents:
            self._news = None
            return Work(partial(self._agreement.settle, kept, found.own))

        def overrule() -> Intents:
            self._news = None
            return self._keep(as_kept(found.own), found.own)

        # A tab has one server. A terminal meets many, and only the player can say which to heed.
        if found.is_fresh and (context.page_server or self._connection.session.asked_to_sign_in):
            return take()
        return Push(_Question(context, what, take, decline, overrule))

    def _keep(self, text: str, own: Settings) -> Intents:
        if len(text.encode()) > MAX_KEPT_SETTINGS_BYTES:
            return Notify(_TOO_LARGE)
        self._on_answer = lambda _: Work(partial(self._agreement.settle, text, own))
        return Send(m.KeepSettings(text))


class _Question(Message):
    """Enter does nothing here, since that is the key that everyone keeps pressing."""

    def __init__(self, context: Context, what: str, take: Act, decline: Act, overrule: Act) -> None:
        text = f"This server has other {what} for you, from another device. Use them here?"
        super().__init__(context, "Your settings", text)
        self._answers, self._opened_at = (take, decline, overrule), context.now

    def bindings(self) -> list[Binding]:
        take, decline, overrule = (partial(self._answer, act) for act in self._answers)
        return [
            on("y", "use them", take),
            on("n escape", "keep mine", decline),
            on("m", "send mine instead", overrule),  # no preset has M for a move
        ]

    def _answer(self, act: Act) -> Intents:
        if self.context.now < self._opened_at + QUESTION_DEAF_SECONDS:
            return None
        return [self.back(), act()]
