"""Becoming a player on another device: by their key, by a claim, or by the operator's merge."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import chain

from twinwell_protocol import messages as m
from twinwell_protocol import player_key
from twinwell_protocol.text import name_key

from ...errors import RefusalError
from ..people.claims import Claims
from ..people.directory import Directory
from ..people.guesses import Guesses
from ..people.keys import wrong_key
from ..people.names import is_in_place_of
from ..people.person import Person
from ..ports import Link, Merge, PlayersChange, Reply, Services
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..stored import StoredClaim

log = logging.getLogger(__name__)

_MOST_SHOWN = 20


class Devices:
    """A change is in force at once. A new key or an answer is told only once it is on the disk."""

    def __init__(self, guesses: Guesses, people: Directory, lobby: Lobby, shared: Services) -> None:
        self.claims = Claims(shared.random)
        self._archive, self._records = shared.archive, shared.archive.records
        self._people, self._keys, self._lobby, self._guesses = people, people.keys, lobby, guesses

    def show_claims(self, person: Person) -> None:
        held = self._people.held_name(person)
        if held and (own := self.claims.by(person.device, held)):
            person.send(_state_of(own, person))
        if (to_judge := self._to_judge(person)).claims:
            person.send(to_judge)

    def tick(self, now: float) -> None:
        if expired := self.claims.expire(now):
            self._archive.change_players(PlayersChange(closed_claims=expired), lambda _: None)
            self._tell_judges(expired)

    def use_key(self, link: Link, key: str, device: bytes, wanted: str, now: float) -> None:
        ring = self._keys.find(key)
        self._guesses.check(ring is not None, wrong_key(), link.origin, now)
        assert ring
        if not device:
            raise RefusalError("player_key", "a player key needs a client that keeps an identity")
        self._people.check_not_banned([ring.owner], link.origin)
        self._archive.check_not_swamped()
        self._adopt(ring.owner, device, wanted, now, partial(self._save, warn=link.send))
        link.send(m.PlayerKey(player_key.parse(key)))

    def give_key(self, person: Person, request: m.AskPlayerKey, now: float) -> None:
        if not request.replace and (known := self._keys.confirm(person, request.known)):
            person.send(m.PlayerKey(known))
            return
        if person.owner:
            self._guesses.spend("new keys", person.origin, now)  # each is a disk write
        self._archive.check_not_swamped()
        key, ring = self._keys.make(person, alone=request.replace)
        self._save(PlayersChange([ring]), person.send, lambda: person.send(m.PlayerKey(key)))
        if request.replace:
            self._people.sign_out_others(person)

    def claim(self, person: Person, request: m.Claim, now: float) -> None:
        if not person.device:
            raise RefusalError("no_identity", "your client keeps no identity, so it can claim none")
        if not (name := self._people.held_name(person)):
            raise RefusalError("claim", "the name that you asked for is not another player's")
        if earlier := self.claims.by(person.device, name):
            person.send(_state_of(earlier, person))
            return
        self._archive.check_not_swamped()
        change = self.claims.make(person, name, now)
        [claim] = change.claims
        log.info(
            "%s, at %s, asks to be %s. If they show you the code %s: tetris-server --approve %s",
            *(claim.guest, person.origin, name, claim.code, claim.code),
        )
        self._save(change, person.send, lambda: person.send(_state_of(claim, person)))
        self._tell_judges([claim, *change.closed_claims])

    def judge(self, judge: Person | None, request: m.JudgeClaim, now: float) -> None:
        """With no judge, it is the operator's command."""
        claim, approve = self.claims.waiting(request.code), request.approve
        if judge and not self._may_judge(judge, claim):
            raise RefusalError("claim", "no claim with that code is waiting")
        holder = self._records.holder_of(claim.name)
        if approve and not holder:
            raise RefusalError("claim", f"{claim.name} is released, so anyone can take that name")
        guests = [each for each in self._people.by_token.values() if self._is_claimant(each, claim)]
        outcome = m.Outcome.APPROVED if approve else m.Outcome.REFUSED
        log.info("the claim of %s to be %s is %s", claim.guest, claim.name, outcome)

        def tell_all(message: m.Message) -> None:
            for person in filter(None, (judge, *guests)):
                person.send(message)

        def tell_guests() -> None:
            for guest in guests:
                guest.send(m.ClaimState(claim.name, claim.code, outcome.value, guest.name))

        save = partial(self._save, warn=tell_all, confirm=tell_guests)
        if approve:
            self._adopt(holder, claim.device, claim.name, now, save)
        else:
            save(self.claims.refuse(claim, now))
            self._tell_judges([claim])

    def merge(self, name: str, into: str, now: float) -> None:
        """Merge the record `name` into the record `into`, which gets its devices too."""
        for each in (name, into):
            if not self._records.has_record(each):
                raise RefusalError("name", f"nobody is called {each!r}; see --list-players")
        old, new = (self._records.holder_of(each) for each in (name, into))
        if name_key(name) == name_key(into):
            raise RefusalError("name", "those are one name")
        if not new:
            raise RefusalError("name", f"{into} is released; merge once its player has taken it")
        rings = []
        for device, alias in list(self._keys.ring_of(old).devices.items()) if old else ():
            # Leave a shared computer's device with the other player whom it signed in as.
            if name_key(self._keys.player_for(device, alias.key or name)[1]) == name_key(name):
                rings += self._keys.sign_in(new, device, alias.key or name, means=into)
        self._archive.change_players(PlayersChange(rings, [Merge(name, into)]), lambda _: None)
        self._reassign(old, lambda each: name_key(each) == name_key(name), new, into, now)
        log.info("%s is merged into %s", name, into)

    def _adopt(
        self,
        owner: bytes,
        device: bytes,
        wanted: str,
        now: float,
        save: Callable[[PlayersChange], None],
    ) -> None:
        """What the device played as a guest, such as `ann-2`, becomes the player's."""
        guest = self._keys.first_owner(device)
        rings = self._keys.sign_in(owner, device, wanted)
        _, name = self._keys.player_for(device, wanted)
        keys = self._records.keys_held_by(guest) if self._records.has_record(name) else []
        merges = [Merge(key, name) for key in keys if is_in_place_of(key, name)]
        closed = self.claims.close([claim] if (claim := self.claims.by(device, name)) else [])
        self._tell_judges(closed)
        # First, since that frees the guest's name, which they keep if the player's is in use.
        save(PlayersChange(rings, merges, closed_claims=closed))
        self._reassign(guest, lambda each: is_in_place_of(each, name), owner, name, now)

    def _reassign(
        self, old: bytes, goes_by: Callable[[str], bool], owner: bytes, name: str, now: float
    ) -> None:
        """Whoever is `old` under a name that `goes_by` accepts becomes `owner`, as `name`."""

        def is_theirs(person: Person) -> bool:
            return bool(old) and person.owner == old and goes_by(person.record_name)

        rooms: dict[Room, list[Person]] = {}
        for room in self._lobby.all_rooms():
            if theirs := [each.person for each in room.roster.everyone() if is_theirs(each.person)]:
                rooms[room] = theirs
        logged_in = filter(is_theirs, self._people.by_token.values())
        for person in dict.fromkeys(chain(logged_in, *rooms.values())):
            self._people.reassign(person, owner, name)
        for room, theirs in rooms.items():
            with self._lobby.guarding(room):
                room.merge_duplicates(theirs[0])
                room.settle(now)

    def _save(
        self, change: PlayersChange, warn: Reply, confirm: Callable[[], None] = lambda: None
    ) -> None:
        def written(trouble: str) -> None:
            if trouble:
                warn(m.Chat(f"That is not saved yet: {trouble}"))
            else:
                confirm()

        if any(change):
            self._archive.change_players(change, written)

    def _is_claimant(self, person: Person, claim: StoredClaim) -> bool:
        same_name = name_key(person.wanted_name) == name_key(claim.name)
        return person.device == claim.device and same_name

    def _may_judge(self, person: Person, claim: StoredClaim) -> bool:
        """The operator, or the name's holder. Not a room's host, since anyone can make a room."""
        holder = self._records.holder_of(claim.name)
        return person.operator or (bool(holder) and holder == person.owner)

    def _to_judge(self, person: Person) -> m.Claims:
        theirs = [claim for claim in self.claims if self._may_judge(person, claim)][-_MOST_SHOWN:]
        return m.Claims([m.OpenClaim(each.code, each.name, each.guest) for each in theirs])

    def _tell_judges(self, changed: list[StoredClaim]) -> None:
        for person in self._people.by_token.values():
            if any(self._may_judge(person, claim) for claim in changed):
                person.send(self._to_judge(person))


def _state_of(claim: StoredClaim, guest: Person) -> m.ClaimState:
    outcome = m.Outcome.REFUSED if claim.refused else m.Outcome.WAITING
    return m.ClaimState(claim.name, claim.code, outcome.value, guest.name)
