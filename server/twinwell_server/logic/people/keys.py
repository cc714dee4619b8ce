"""Player keys: what lets several devices be one player. A device is the digest of its secret."""

from hashlib import sha256
from random import Random

from twinwell_protocol import messages as m
from twinwell_protocol import player_key
from twinwell_protocol.text import name_key

from ... import limits
from ...errors import RefusalError
from ..ports import Archive, KeyRing, Reply
from .person import Person


class PlayerKeys:
    def __init__(self, archive: Archive, random: Random) -> None:
        self._archive, self._random = archive, random
        self._by_owner: dict[bytes, KeyRing] = {}
        self._by_digest: dict[bytes, KeyRing] = {}
        self._by_device: dict[bytes, KeyRing] = {}
        for ring in archive.key_rings:
            self._index(ring)

    def owner_of(self, device: bytes) -> bytes:
        """A device is its own owner until it uses a key, or is signed out of the one it made."""
        if ring := self._by_device.get(device):
            return ring.owner
        while device in self._by_owner:
            device = sha256(device).digest()
        return device

    def name_for(self, device: bytes, wanted: str) -> str:
        """The name that a device had when it used a key stands for the player's own."""
        ring = self._by_device.get(device)
        stands_in = ring and ring.devices[device] == name_key(wanted)
        return (ring and stands_in and self._archive.name_of(ring.owner, wanted)) or wanted

    def has_several_devices(self, owner: bytes) -> bool:
        return (ring := self._by_owner.get(owner)) is not None and len(ring.devices) > 1

    def find(self, key: str) -> KeyRing | None:
        try:
            return self._by_digest.get(_digest(player_key.parse(key)))
        except ValueError:
            return None

    def opens_for(self, key: str, owner: bytes) -> bool:
        return (ring := self.find(key)) is not None and ring.owner == owner

    def sign_in(self, ring: KeyRing, device: bytes, wanted: str) -> None:
        if not device:
            raise RefusalError("player_key", "a player key needs a client that keeps an identity")
        if device not in ring.devices and len(ring.devices) >= limits.MAX_DEVICES:
            most = f"that key has its limit of {limits.MAX_DEVICES} devices"
            raise RefusalError("player_key", f"{most}; replace it on one of them")
        if (old := self._by_device.get(device)) and old is not ring:
            others = {each: name for each, name in old.devices.items() if each != device}
            self._keep(old._replace(devices=others))
        if ring.devices.get(device) != name_key(wanted):
            self._keep(ring._replace(devices={**ring.devices, device: name_key(wanted)}))

    def tell(self, person: Person, known: str, reply: Reply) -> bool:
        """Answer with the key that they have, if they have one."""
        if (ring := self._by_owner.get(person.owner)) is None:
            return False
        if self.find(known) is not ring:
            lost = (
                "neither this device nor the server holds your key; enter it again, or replace it"
            )
            raise RefusalError("lost_key", lost)
        reply(m.PlayerKey(player_key.parse(known)))
        return True

    def make(self, person: Person, reply: Reply) -> None:
        """In place of any earlier one, with only this device signed in."""
        if not person.owner:
            raise RefusalError("no_identity", "your client keeps no identity, so it has no key")
        old = self._by_owner.get(person.owner)
        if not old and len(self._by_owner) >= limits.MAX_PLAYER_KEYS:
            raise RefusalError("full", f"the server has its limit of {limits.MAX_PLAYER_KEYS} keys")
        key = player_key.make(self._random.choices(player_key.ALPHABET, k=player_key.LENGTH))
        devices = {person.device: old.devices.get(person.device, "") if old else ""}
        self._keep(KeyRing(person.owner, _digest(key), devices), key, reply)

    def _keep(self, ring: KeyRing, key: str = "", reply: Reply = lambda _: None) -> None:
        if old := self._by_owner.get(ring.owner):
            del self._by_digest[old.digest]
            for device in old.devices:
                self._by_device.pop(device, None)
        self._index(ring)
        self._archive.keep_key_ring(ring, m.PlayerKey(key), reply)

    def _index(self, ring: KeyRing) -> None:
        self._by_owner[ring.owner] = self._by_digest[ring.digest] = ring
        self._by_device |= dict.fromkeys(ring.devices, ring)


def device_of(login: m.Login) -> bytes:
    return sha256(login.secret).digest() if login.secret and not login.bot else b""


def _digest(key: str) -> bytes:
    return sha256(key.encode()).digest()
