"""A certificate that changes: renewed under the system's authorities, or not."""

import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.sockets import LOOPBACK, Guest, Host, Proxy, listen
from twinwell_client.address import Address
from twinwell_client.cli.folders import data_folder
from twinwell_client.profile.renewal import Change, Renewal, Verdict

PEM = serialization.Encoding.PEM


@pytest.mark.parametrize(
    ("links", "verdicts"),
    [
        ("none", "accept"),
        ("suspect", "refuse"),
        ("renewable renewable", "ask renew"),
        ("renewable fails renewable", "ask refuse"),
        ("named named", "ask renew"),
        ("named fails named", "ask accept"),
        # Another certificate answers the second link.
        ("renewable none", "ask accept"),
        ("renewable suspect", "ask refuse"),
        ("renewable fails none", "ask accept"),
        ("renewable fails suspect", "ask refuse"),
        # An outage is no answer from the authorities, nor does an answer hold for a later change.
        ("fails renewable renewable", "ask renew"),
        ("renewable fails fails renewable", "ask refuse"),
        ("renewable renewable renewable", "ask renew ask"),
        ("named fails named renewable renewable", "ask accept ask renew"),
    ],
)
def test_each_run_of_links_gets_its_verdicts(links, verdicts):
    renewal, found = Renewal(), []
    for link in links.split():
        verdict = None
        if link == "fails":
            renewal.link_failed()
        else:
            found.append(verdict := renewal.link_opened(Change[link.upper()]))
        assert renewal.asking == (verdict is Verdict.ASK)
    assert found == [Verdict[word.upper()] for word in verdicts.split()]


class Authority:
    def __init__(self):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Test authority")])
        self.pem = self._sign(self._name, self._key, x509.BasicConstraints(True, None), 1)

    def issue(self, folder, host="localhost", days_left=1):
        """As the certificate of a server whose data folder this is."""
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
        pem = self._sign(name, key, x509.SubjectAlternativeName([x509.DNSName(host)]), days_left)
        private = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        folder.mkdir()
        (folder / "certificate.pem").write_bytes(pem + key.private_bytes(PEM, *private))
        return folder

    def _sign(self, name, key, extension, days_left):
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        dates = now - 9 * day, now + days_left * day
        builder = x509.CertificateBuilder(
            self._name, name, key.public_key(), x509.random_serial_number(), *dates
        )
        return (
            builder.add_extension(extension, False)
            .sign(self._key, hashes.SHA256())
            .public_bytes(PEM)
        )


@pytest.fixture
def authority(tmp_path, monkeypatch):
    made = Authority()
    (tmp_path / "authorities.pem").write_bytes(made.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authorities.pem"))
    return made


async def change(nursery, old_folder, new_folder, *, also_at=None, trusting=None):
    """Meet one server, and then dial the same address with another behind it."""
    old, new = Host(nursery, old_folder), Host(nursery, new_folder)
    proxy = Proxy(old.port)
    address = Address("localhost", await listen(nursery, proxy.carry))
    for each in (address, *([also_at(old)] if also_at else [])):
        await (await Guest(each).seated()).kill()
    proxy.port = new.port
    named = {"old": old.fingerprint, "new": new.fingerprint}.get(trusting)
    return old, new, Guest(address, trusting=named)


def owners(host):
    return {person.owner for person in host.hub.people.by_token.values()}


def directly(host):
    return Address(LOOPBACK, host.port)


@pytest.mark.parametrize("also_at", [None, directly])
async def test_a_renewal_costs_no_name_and_no_warning(nursery, tmp_path, authority, also_at):
    folders = authority.issue(tmp_path / "old"), authority.issue(tmp_path / "new")
    old, new, guest = await change(nursery, *folders, also_at=also_at)
    await guest.seated()
    assert owners(new) == owners(old) != set()


@pytest.mark.parametrize("flaw", ["other authority", "other name", "expired", "self-signed"])
async def test_any_other_change_stops_the_client_with_nothing_sent(
    nursery, tmp_path, authority, flaw
):
    folder = tmp_path / "new"
    {
        "other authority": lambda: Authority().issue(folder),
        "other name": lambda: authority.issue(folder, "elsewhere.test"),
        "expired": lambda: authority.issue(folder, days_left=-1),
        "self-signed": lambda: None,
    }[flaw]()
    _, new, guest = await change(nursery, authority.issue(tmp_path / "old"), folder)
    assert "has a new certificate" in await guest.failure()
    assert not owners(new)


async def test_a_relay_with_a_good_certificate_gets_no_secret_of_the_server_it_passed_on(
    nursery, tmp_path, authority
):
    relays_own = authority.issue(tmp_path / "relay")
    _, relay, guest = await change(nursery, tmp_path / "real", relays_own, also_at=directly)
    assert "has a new certificate" in await guest.failure()
    assert not owners(relay)


async def test_the_fingerprint_flag_means_that_certificate_and_no_other(
    nursery, tmp_path, authority
):
    folders = authority.issue(tmp_path / "old"), authority.issue(tmp_path / "new")
    _, _, guest = await change(nursery, *folders, trusting="old")
    assert "nothing was sent" in await guest.failure()


@pytest.mark.parametrize("vouched", [True, False])
async def test_an_invitation_from_after_a_change_lets_a_player_in_and_a_renewal_keeps_their_name(
    nursery, tmp_path, authority, vouched
):
    issuer = authority if vouched else Authority()
    folders = authority.issue(tmp_path / "old"), issuer.issue(tmp_path / "new")
    old, new, guest = await change(nursery, *folders, trusting="new")
    await guest.seated()
    assert (owners(new) == owners(old)) == vouched


async def test_a_kept_certificate_that_was_emptied_is_kept_anew(nursery, tmp_path):
    host = Host(nursery, tmp_path / "server")
    await (await Guest(host.port).seated()).kill()
    path = data_folder() / "certificates" / host.fingerprint
    whole = path.read_bytes()
    path.write_bytes(b"")
    await Guest(host.port).seated()
    assert path.read_bytes() == whole != b""
