"""Any invitation that we print can be pasted whole."""

import shlex

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from twinwell_client.address import Address
from twinwell_client.cli.client import parse_arguments
from twinwell_client.invitation import Invitation
from twinwell_protocol.checks import room_name

MARK = "0123abcd-0123abcd-0123abcd-0123abcd"
DEN = Address("host", 5000, "den")
WEB = DEN._replace(scheme="http")


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("tetris-client host:5000/den --password sesame", Invitation(DEN, "sesame")),
        ("Friends type: tetris-client host:5000/den --password=sesame.", Invitation(DEN, "sesame")),
        ("friends type: tetris-client host:5000/den --password PASSWORD", Invitation(DEN)),
        ("$ `tetris-client host:5000/den`", Invitation(DEN)),
        (f"host:5000/den --fingerprint {MARK}", Invitation(DEN, fingerprint=MARK)),
        ("host:5000.", Invitation(DEN._replace(room=""))),
        ("host:5000/den.", Invitation(DEN)),
        ("tetris-client 'host:5000/ada'\"'\"'s room'", Invitation(DEN._replace(room="ada's room"))),
        ("host:5000/ada's room", Invitation(DEN._replace(room="ada's room"))),
        ("host:5000/#1?", Invitation(DEN._replace(room="#1?"))),
        ("http://host:5000/den", Invitation(WEB)),
        ("in a browser: http://host:5000/den#password=a%20b+c.", Invitation(WEB, "a b+c")),
        ("come to <http://host:5000/den>, everyone", Invitation(WEB)),
        ("tetris-client 'http://host:5000/den#password=x'", Invitation(WEB, "x")),
        ("http://host:5000/den?name=ann&ready=1", Invitation(WEB, name="ann", ready=True)),
        ("यहाँ आओ: http://host:5000/den#password=x।", Invitation(WEB, "x")),
        ("\u202bتعال \u202ahttp://host:5000/den#password=x\u202c،\u200f", Invitation(WEB, "x")),
        ("\u200ehost:5000/den --password x\u200e", Invitation(DEN, "x")),
        ("(have you got http://host:5000/den#password=x?)", Invitation(WEB, "x")),
        ("HTTPS://Host/a%20b", Invitation(Address("host", 443, "a b", "https"))),
    ],
)
def test_an_invitation_is_read_as_people_paste_it(pasted, meant):
    assert Invitation.parse(pasted) == meant


texts = st.text("ab .,'\"$\\!#?&%+=-/é界", max_size=8)


@example("r.", "--", "-", "")
@given(texts.map(lambda text: room_name(f"r{text}")), texts, texts, st.sampled_from(["", "https"]))
def test_both_forms_say_the_same_pasted_or_typed_into_a_shell(room, password, other, scheme):
    sent = Invitation(Address("host", 5000, room, scheme), password, other, MARK)
    linked = sent._replace(address=sent.address._replace(scheme=scheme or "http"))
    assert Invitation.parse(f"Join me: {sent.link}.") == linked
    assert Invitation.parse(f"Friends type: {sent.command}") == sent
    typed = parse_arguments(shlex.split(sent.command)[1:])
    assert (typed.address, typed.password, typed.room_password, typed.fingerprint) == sent[:4]


def test_a_room_that_is_drawn_wider_than_its_letters_count_can_be_invited_to():
    sent = Invitation(WEB._replace(room=room_name("सीता" * 10)))
    assert Invitation.parse(sent.link) == Invitation.parse(sent.command) == sent
