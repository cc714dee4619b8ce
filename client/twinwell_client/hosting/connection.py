"""Being connected to one server, over any number of links. If we host, it starts the server."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from twinwell_engine import Rules
from twinwell_protocol import messages
from twinwell_protocol.limits import DEFAULT_ROOM
from twinwell_protocol.messages import AddBot, Join, PlayerKey, RoomOptions
from twinwell_protocol.results_link import results_link
from twinwell_protocol.rounds import RulesData

from ..address import Address
from ..errors import ClientError
from ..invitation import Invitation
from ..net.driver import Driver
from ..net.events import Closed, Entered, SessionEvent, Trouble
from ..net.link import Connect
from ..net.session import Session
from ..profile import Profile, recent
from ..profile.trust import Trust
from ..runtime import Runtime
from .launcher import Hosted, Launcher, Stop

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
DIRECTORS_NAME = "director"


@dataclass(frozen=True)
class Plan:
    """With no address we run the server. A game with a bot gets a server or room to itself."""

    name: str
    address: Address | None = None
    server_flags: Sequence[str] = ()
    bot_level: int | None = None
    fingerprint: str | None = None
    password: str = ""
    room_password: str = ""
    rules: Rules | None = None
    ready: bool = False
    watch: bool = False
    player_key: str = ""
    firm: bool = False  # the fingerprint came from --fingerprint, so not even a renewal will do
    format: str | None = None
    first_to: int | None = None
    win_by: int | None = None
    to_lobby: bool = False
    daily: bool = False  # play it on arrival
    director: bool = False  # a screen for an audience, which is nobody and leaves no trace
    usual_rules: Rules | None = None  # the player's, for when no `rules` were asked for

    @property
    def secrets(self) -> list[str]:
        return [self.password, self.room_password, self.address.host if self.address else ""]

    @property
    def join(self) -> Join | None:
        room = self.address.room if self.address else ""
        if self.address and self.bot_level:
            return Join(room, options=RoomOptions(self._rules_data, unlisted=True))
        options, by_habit = self.room_options, self.rules is None
        join = Join(
            room or DEFAULT_ROOM,
            self.room_password,
            self.watch,
            options=options,
            any_rules=by_habit,
        )
        return None if self.to_lobby else join

    @property
    def room_options(self) -> RoomOptions | None:
        """For a room that we make, if any were asked for."""
        if (self.rules, self.format, self.first_to) == (None, None, None) and not self._rules_data:
            return None
        options = RoomOptions(
            self._rules_data, first_to=self.first_to or 0, win_by=self.win_by or 1
        )
        return options.with_format(self.format or "")

    @property
    def _rules_data(self) -> RulesData:
        rules = self.rules or (None if self.watch else self.usual_rules)
        return rules.to_data() if rules else {}

    def against_bot(self, level: int, room: str) -> "Plan":
        address = self.address and self.address._replace(room=room)
        return replace(self, address=address, bot_level=level, watch=False)

    def accepting(self, invitation: Invitation) -> "Plan":
        name = invitation.name if invitation.player_key and invitation.name else self.name
        return replace(
            self,
            address=invitation.address,
            name=DIRECTORS_NAME if invitation.director else name,
            director=invitation.director,
            player_key=invitation.player_key or self.player_key,
            fingerprint=self.fingerprint or invitation.fingerprint,
            password=invitation.password or self.password,
            room_password=invitation.room_password or self.room_password,
            ready=self.ready or invitation.ready,
        )


class Connection:
    """`wake` is called whenever there may be news, which `take_events` must then be asked for."""

    def __init__(
        self,
        plan: Plan,
        runtime: Runtime,
        connect: Connect,
        profile: Profile,
        launcher: Launcher | None,
        wake: Callable[[], None],
    ) -> None:
        self.plan = plan
        self.address = address = plan.address
        self.bot_level = plan.bot_level  # also while we are away from a room to play one
        self.session = Session(
            plan.name,
            join=plan.join,
            insists=bool(address and (address.room or address.scheme)),  # a link names its room
            ready=plan.ready or plan.bot_level is not None,
            password=plan.password,
            player_key=plan.player_key,
        )
        self._runtime, self._connect, self._profile = runtime, connect, profile
        self._in_tab, self._wake = launcher is None, wake
        self._driver: Driver | None = None
        self.over = self._arrived = False
        self._stop_server: Stop = lambda: None
        if plan.address:
            self._dial(plan.address, plan.fingerprint)
        elif launcher:
            flags = None if plan.bot_level else plan.server_flags
            self._stop_server = launcher(flags, plan.password, self._hosting, self._lose_server)

    def take_events(self) -> Iterator[SessionEvent]:
        while self._driver and self.trust.notices:
            yield Trouble(self.trust.notices.pop(0))
        while self.session.events:
            event = self.session.events.popleft()
            if isinstance(event, Entered) and not self._arrived:
                self._arrive()
            elif isinstance(event, PlayerKey):
                self._keep(partial(self.trust.identity.keep_player_key, event.key))
            elif isinstance(event, Closed):
                self.over = True
                self._stop_server()
            yield event

    def end(self, *, on_purpose: bool) -> None:
        """Unless it is on purpose, the seat is kept for a client that is started again."""
        if on_purpose and self.session.online:
            self.session.quit()
        elif self._driver:
            self._driver.stop()
        else:
            self._report(Closed(None))

    def way_back(self, last: Plan) -> Plan:
        """A plan to rejoin our room in our present role. From the lobby, it keeps `last`'s room."""
        session, address = self.session, last.address
        plan = replace(last, password=session.password, ready=False, player_key="")
        if not (session.room and session.joining and address):
            return plan
        name, joined = session.room.name, session.joining
        address = address._replace(room="" if name == DEFAULT_ROOM else name)
        return replace(plan, address=address, room_password=joined.password, watch=joined.watch)

    @property
    def secrets(self) -> Iterator[str]:
        """Those that their shape may not give away."""
        session = self.session
        yield from (*self.plan.secrets, session.password, session.given_password)
        if session.joining:
            yield session.joining.password
        if session.room:
            yield session.room.results_key
        if session.invitation and (best := _address(session.invitation.addresses[0])):
            yield best.host

    @property
    def servers_invitation(self) -> messages.Invitation | None:
        return self.session.invitation if self._is_local and not self.plan.bot_level else None

    def invitations(self) -> tuple[Invitation | None, Invitation | None]:
        """To our room, for a terminal and for a browser, if friends could use one."""
        address, joined = self.plan.address, self.session.joining
        if not joined or not self._driver or self.plan.bot_level:
            return None, None
        page, fingerprint = address if address and address.scheme else None, self._pinned
        if own := self.servers_invitation:
            address, page = _address(own.addresses[0]), _address(own.page)
            fingerprint = own.fingerprint
        elif self._is_local:
            return None, None
        room = "" if joined.room == DEFAULT_ROOM else joined.room
        facts = self.session.password, joined.password, fingerprint
        command, link = (
            each and Invitation(each._replace(room=room), *facts) for each in (address, page)
        )
        return command, link

    def results_link(self, key: str, kind: str = "", id: int = 0) -> str:
        """Empty if the server has no pages, or has given us no key to them."""
        session, address = self.session, self.address
        if not (key and address and messages.PAGE in session.features):
            return ""
        origin = str(address._replace(room="", scheme=address.scheme or "http"))
        if session.invitation and (self._is_local or not address.scheme):
            origin = session.invitation.page or origin
        return results_link(origin, key, kind, id)

    def personal_link(self, key: str) -> Invitation | None:
        """A link that logs in as us. With no page to open, it is pasted into "Join a game"."""
        command, link = self.invitations()
        here = self.address and Invitation(self.address, self.session.password, "", self._pinned)
        if not (best := link or command or here):
            return None
        address, name = best.address._replace(room=""), self.session.record_name
        return best._replace(address=address, room_password="", name=name, player_key=key)

    @property
    def _is_local(self) -> bool:
        """Whether the address that we came by is no use to friends."""
        return not self.plan.address or self.plan.address.host in _THIS_COMPUTER

    @property
    def _pinned(self) -> str | None:
        return None if self._in_tab else self.trust.fingerprint  # a tab sees no certificate

    def _hosting(self, hosted: Hosted) -> None:
        self.address = hosted.address
        self.session.password, self.session.operators_key = hosted.password, hosted.operators_key
        if not self._driver and not self.over:
            self._dial(hosted.address, hosted.fingerprint)
        self._wake()

    def _lose_server(self, why: str) -> None:
        if self._driver:
            self._driver.stop(ClientError(f"your server stopped: {why}"))
        else:
            self._report(Closed(ClientError(why, "server")))

    def _dial(self, address: Address, fingerprint: str | None) -> None:
        pin = self.plan.address is not None
        identify = (pin or not self.plan.bot_level) and not self.plan.director
        self.trust = Trust(
            self._profile.folder,
            address,
            fingerprint,
            firm=self.plan.firm,
            pin=pin,
            identify=identify,
        )
        self._driver = Driver(
            self._runtime, self._connect, self.session, address, self.trust, self._wake
        )
        self._driver.start()

    def _arrive(self) -> None:
        self._arrived = True
        if self.plan.address and not self.plan.director:
            self._keep(partial(recent.add, self._profile.recent, self.plan.address))
        room = self.session.room
        if self.plan.bot_level and room and not any(x.bot for x in (*room.members, *room.absent)):
            self.session.send(AddBot(self.plan.bot_level))

    def _keep(self, save: Callable[[], None]) -> None:
        self._runtime.off_loop(save, lambda _: None, lambda why: self._report(Trouble(str(why))))

    def _report(self, event: SessionEvent) -> None:
        self.session.events.append(event)
        self._wake()


def _address(text: str) -> Address | None:
    try:
        return Address.parse(text)
    except ValueError:
        return None
