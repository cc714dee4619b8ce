"""What lets several devices be one player. A device is the digest of its secret.

Friends who share a computer share a device, so one device may be on the rings of several players.
The name that it asks for says which of them it is.
"""

from collections import defaultdict
from hashlib import sha256
from random import Random

from twinwell_protocol import messages as m
from twinwell_protocol import player_key
from twinwell_protocol.text import name_key

from ... import limits
from ...errors import RefusalError
from ..ports import Alias, Archive, KeyRing
from .person import Person


class PlayerKeys:
    """Whoever calls a method that returns rings must have them saved."""

    def __init__(self, archive: Archive, random: Random) -> None:
        self._records, self._random = archive.records, random
        self._by_owner: dict[bytes, KeyRing] = {}
        self._by_handle: dict[bytes, KeyRing] = {}
        self._by_device: defaultdict[bytes, dict[bytes, KeyRing]] = defaultdict(dict)  # and owner
        for ring in archive.key_rings:
            self._keep(ring)

    def owners_of(self, device: bytes) -> frozenset[bytes]:
        return frozenset([self.first_owner(device), *self._rings_of(device)] if device else ())

    def first_owner(self, device: bytes) -> bytes:
        """Normally the device itself. One that was signed out gets a new owner, by hashing."""
        owner = device
        while (ring := self._by_owner.get(owner)) and not ring.devices.keys() & {device, owner}:
            owner = sha256(owner).digest()
        return owner

    def player_for(self, device: bytes, wanted: str) -> tuple[bytes, str]:
        """Which owner and name a device means by asking for `wanted`, after any alias."""
        key, own, rings = name_key(wanted), self.first_owner(device), self._rings_of(device)
        for owner, ring in rings.items():
            alias = ring.devices.get(device) or ring.devices[own]
            if alias.key == key:
                return owner, self._records.name_of(owner, alias.means or wanted) or wanted
        holder = self._records.holder_of(wanted)
        return holder if holder in rings else own, wanted

    def ring_of(self, owner: bytes) -> KeyRing:
        return self._by_owner.get(owner) or KeyRing(owner, b"", {owner: Alias()})

    def with_handle(self, handle: bytes) -> KeyRing | None:
        return self._by_handle.get(handle)

    def find(self, key: str) -> KeyRing | None:
        try:
            return self.with_handle(player_key.handle(player_key.digest(key)))
        except ValueError:
            return None

    def opens_for(self, key: str, owner: bytes) -> bool:
        return (ring := self.find(key)) is not None and ring.owner == owner

    def sign_in(self, owner: bytes, device: bytes, wanted: str, means: str = "") -> list[KeyRing]:
        ring, alias, changed = self.ring_of(owner), Alias(name_key(wanted), means), []
        if ring.devices.get(device) == alias:
            return []
        for other in list(self._by_device.get(device, {}).values()):
            if other.devices[device].key == alias.key:
                changed.append(
                    self._keep(other._replace(devices={**other.devices, device: Alias()}))
                )
        devices = {**ring.devices, device: alias}
        if len(devices) > limits.MAX_DEVICES:
            del devices[list(devices)[1]]  # the second oldest: the first is the player's own
        return [*changed, self._keep(ring._replace(devices=devices))]

    def confirm(self, person: Person, known: str) -> str:
        """The key that they have. Empty if there is none yet."""
        if not (ring := self.ring_of(person.owner)).digest:
            return ""
        if self.find(known) is not ring:
            lost = "neither this device nor the server holds your key"
            raise RefusalError("lost_key", f"{lost}; enter it again, or replace it")
        return player_key.parse(known)

    def make(self, person: Person, *, alone: bool) -> tuple[str, KeyRing]:
        """In place of any earlier one. With `alone`, every other device is signed out."""
        if not person.owner:
            raise RefusalError("no_identity", "your client keeps no identity, so it has no key")
        old = self.ring_of(person.owner)
        if not old.digest and len(self._by_handle) >= limits.MAX_PLAYER_KEYS:
            raise RefusalError("full", f"the server has its limit of {limits.MAX_PLAYER_KEYS} keys")
        key = player_key.make(self._random.choices(player_key.ALPHABET, k=player_key.LENGTH))
        devices = {person.device: old.devices.get(person.device, Alias())} if alone else old.devices
        return key, self._keep(KeyRing(person.owner, player_key.digest(key), devices))

    def _rings_of(self, device: bytes) -> dict[bytes, KeyRing]:
        return self._by_device.get(self.first_owner(device), {}) | self._by_device.get(device, {})

    def _keep(self, ring: KeyRing) -> KeyRing:
        if old := self._by_owner.get(ring.owner):
            self._by_handle.pop(player_key.handle(old.digest), None)
            for device in old.devices:
                del self._by_device[device][old.owner]
        self._by_owner[ring.owner] = ring
        if ring.digest:
            self._by_handle[player_key.handle(ring.digest)] = ring
        for device in ring.devices:
            self._by_device[device][ring.owner] = ring
        return ring


def device_of(login: m.Login) -> bytes:
    return sha256(login.secret).digest() if login.secret and not login.bot else b""


def wrong_key() -> RefusalError:
    return RefusalError("player_key", "that is not the key of any player on this server")
