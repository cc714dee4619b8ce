"""`tetris-client ADDRESS --show-player-key`: a visit with no screen, to ask one question."""

import asyncio
import sys
from argparse import Namespace
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.text import clean

from ..asyncio_runtime import AsyncioRuntime
from ..cells.veil import veil
from ..errors import ClientError
from ..net.driver import Driver
from ..net.events import Closed
from ..net.routes import dial
from ..net.session import Session
from ..profile import Profile
from ..profile.trust import Trust


def show_key(options: Namespace, profile: Profile, name: str) -> int:
    print(clean(asyncio.run(_ask(options, profile, name))))
    return 0


async def _ask(options: Namespace, profile: Profile, name: str) -> str:
    runtime, changed = AsyncioRuntime(asyncio.get_running_loop()), asyncio.Event()
    session = Session(name, password=options.password, player_key=options.player_key)
    trust = Trust(
        profile.folder, options.address, options.fingerprint, firm=options.firm, seat=False
    )
    Driver(runtime, partial(dial, runtime), session, options.address, trust, changed.set).start()
    asked = bool(options.player_key)  # a login with a key is answered with it
    try:
        while True:
            await changed.wait()
            changed.clear()
            if session.online and not asked:
                asked = True
                session.request(m.AskPlayerKey(trust.identity.player_key()))
            for event in session.events:
                match event:
                    case m.PlayerKey():
                        trust.identity.keep_player_key(event.key)
                        return event.key
                    case m.Refused():
                        raise ClientError(event.reason)
                    case Closed(ClientError() as error):
                        raise error
    finally:
        for notice in trust.notices:
            print(f"tetris-client: {veil(clean(notice))}", file=sys.stderr)
        session.quit()
        await runtime.wind_down()
