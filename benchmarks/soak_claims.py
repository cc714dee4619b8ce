"""The soak's claims: a player's new device is approved or refused, or the old one vanishes."""

from collections import Counter
from pathlib import Path
from random import Random

import trio

from benchmarks.soak_matches import play_a_match
from tests.support.bad_claims import ANSWERS
from tests.support.processes import Server
from tests.support.sockets import Guest, until
from twinwell_protocol import messages as m
from twinwell_server.limits import CLAIM_RATE_FROM_ADDRESS

_, _CLAIMS = CLAIM_RATE_FROM_ADDRESS  # all that one address may make without waiting


class Claimants:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._answers: dict[str, str] = {}  # by the name that was claimed

    async def come(self, server: Server, seconds: float, counts: Counter) -> None:
        """Spread over that time."""
        random, started = Random(0), trio.current_time()
        for number in range(_CLAIMS):
            await trio.sleep_until(started + seconds * number / _CLAIMS)
            name, answer = f"mover{number}", ANSWERS[number % len(ANSWERS)]
            await self._claim(server, name, answer, random)
            self._answers[name] = answer
            await self._check(server, name)
            counts[f"claims {answer}"] += 1

    async def check_all(self, server: Server) -> None:
        for name in self._answers:
            await self._check(server, name)

    async def _claim(self, server: Server, name: str, answer: str, random: Random) -> None:
        old = await self._device(server, name, "old")
        rival = await Guest(server.port, f"{name}rival", join=_room_of(name)).seated()
        await play_a_match([old.session, rival.session], random, Counter())  # to hold the name
        new = await self._device(server, name, "new")
        new.session.request(m.Claim())
        await until(lambda: new.session.claim and old.session.claims)
        assert new.session.record_name != name, "a device became the player unapproved"
        if answer == "unanswered":
            await old.kill()
        else:
            old.session.request(m.JudgeClaim(new.session.claim.code, answer == "approved"))
            await until(lambda: new.session.claim.outcome == answer)
        for guest in (old, new, rival):
            await _quit(guest)

    async def _check(self, server: Server, name: str) -> None:
        for device, is_player in (("new", self._answers[name] == "approved"), ("old", True)):
            guest = await self._device(server, name, device)
            assert (guest.session.record_name == name) == is_player, (name, device)
            await _quit(guest)

    async def _device(self, server: Server, name: str, device: str) -> Guest:
        folder = self._folder / name / device
        return await Guest(server.port, name, join=_room_of(name), folder=folder).seated()


def _room_of(name: str) -> m.Join:
    return m.Join(name, options=m.RoomOptions(first_to=1))


async def _quit(guest: Guest) -> None:
    guest.session.quit()
    await until(lambda: guest.done)
