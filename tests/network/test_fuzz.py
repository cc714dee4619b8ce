"""Arbitrary bytes and messages. TWINWELL_EXAMPLES=20000 makes a long run."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import get_args

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import inspect

from tests.support.bad_networks import assert_agreement
from tests.support.duels import seated, top_out
from tests.support.probes import HELLO, Probe
from tests.support.simulation import World, start_round
from twinwell_client.errors import ClientError
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError, client_decoder, encode, server_decoder

SEEDS = st.integers(0, 2**32)
WORDS = ["", "main", "other", "p0", "manual", "weakest", "\x1b[2J", "名" * 9, " ", "x" * 199]
RULES = [{}, {}, {"gravity": "league"}, {"hold": 3}, {"new": [[]]}, {"losing": "never"}]


def framed(body):
    return len(body).to_bytes(4) + body


def arbitrary(shape, random):
    """A value of the right type, mostly small enough to mean something."""
    match shape:
        case inspect.StructType():
            fields = [f for f in shape.fields if f.required or random.random() < 0.5]
            return shape.cls(**{f.name: arbitrary(f.type, random) for f in fields})
        case inspect.UnionType():
            return arbitrary(random.choice(shape.types), random)
        case inspect.IntType():
            low = shape.ge if shape.ge is not None else -(2**52)
            high = shape.le if shape.le is not None else (shape.lt or 2**53) - 1
            wanted = random.choice((0, 1, 1, 1, 2, 3, random.randrange(200), low, high))
            return max(low, min(high, wanted))
        case inspect.FloatType():
            return float(random.choice((shape.ge, 0.5, 61.25, shape.le)))
        case inspect.ListType():
            length = max(shape.min_length or 0, random.choice((0, 1, 2, 2, 3)))
            return [arbitrary(shape.item_type, random) for _ in range(length)]
        case inspect.TupleType():
            return tuple(arbitrary(item, random) for item in shape.item_types)
        case inspect.EnumType():
            return random.choice(list(shape.cls))
        case inspect.StrType(pattern=str(pattern)):
            return random.choice([word for word in (*WORDS, "..GG") if re.search(pattern, word)])
        case inspect.BytesType():
            return random.randbytes(random.choice((0, 1, 2, 40)))
    choices = {
        inspect.StrType: WORDS,
        inspect.BoolType: [False, True],
        inspect.DictType: RULES,
        inspect.NoneType: [None],
    }
    return random.choice(choices[type(shape)])


FROM_CLIENT = [inspect.type_info(kind) for kind in get_args(m.FromClient)]
FROM_SERVER = [inspect.type_info(kind) for kind in get_args(m.FromServer)]
ENDS = [(client_decoder, FROM_CLIENT), (server_decoder, FROM_SERVER)]


@given(st.sampled_from(ENDS), SEEDS)
def test_messages_survive_being_cut_anywhere(end, seed):
    (new_decoder, shapes), random = end, Random(seed)
    messages = [arbitrary(shape, random) for shape in shapes]
    data, decoder, found = b"".join(map(encode, messages)), new_decoder(), []
    while data:
        size = random.choice((1, 3, 50, 5000))
        found += decoder.feed(data[:size])
        data = data[size:]
    assert found == messages


@given(st.sampled_from(ENDS), SEEDS, st.binary(max_size=30))
def test_damaged_bytes_give_a_valid_message_or_a_protocol_error(end, seed, junk):
    (new_decoder, shapes), random = end, Random(seed)
    for shape in shapes:
        body = bytearray(encode(arbitrary(shape, random))[4:])
        start = random.randrange(len(body))
        body[start : start + random.randrange(3)] = random.choice((junk, random.randbytes(1)))
        with suppress(ProtocolError):
            for message in filter(None, new_decoder().feed(framed(body))):
                assert list(new_decoder().feed(encode(message))) == [message]


@pytest.mark.parametrize(
    "data",
    [
        b"\xff\xff\xff\xff",
        framed(b""),
        framed(b"\x91" * 8000),
        framed(b"\x82\xa4kind\xa1x\xa1y" + b"\x91" * 8 + b"\x00"),
        framed(b"\xdd\xff\xff\xff\xff"),
        framed(b"\xdb\xff\xff\xff\xff"),
        framed(b"\x81\x01\x02"),
        framed(b"\x81\xa4kind\xa2\xff\xfe"),
        framed(b"\x81\xa4kind\xa4quit\x00"),
        framed(msgpack.packb([1])),
        framed(msgpack.packb({"kind": 3})),
        framed(msgpack.packb({"kind": "say", "text": b"bytes"})),
        framed(msgpack.packb({"kind": "batch", "round": -1, "offset": 0, "through": 0})),
    ],
    ids=lambda data: data[:16].hex(),
)
def test_what_breaks_a_rule_of_the_wire_is_a_protocol_error(data):
    with pytest.raises(ProtocolError):
        list(client_decoder().feed(data))


def test_unknown_kinds_and_fields_are_passed_over():
    values = [{"kind": "teleport"}, {"kind": "ping", "sent": 1, "colour": "red"}]
    data = b"".join(framed(msgpack.packb(value)) for value in values)
    assert list(client_decoder().feed(data)) == [None, m.Ping(1)]


@given(SEEDS)
def test_arbitrary_requests_break_nothing_and_disturb_no_other_room(seed):
    random = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), seed)
        options = m.RoomOptions(seats=2)
        join = m.Join("private", "password", options=options)
        a, b = honest = [world.client(name, room=None) for name in "ab"]
        for client in honest:
            client.session.request(join)
        start_round(world, honest)
        probes, tokens = [], [b""]
        for _ in range(80):
            for probe in probes:
                if probe.closed:
                    probe.hang_up()
            probes = [probe for probe in probes if not probe.closed]
            if len(probes) < 4:
                login = m.Login("p0", resume=random.choice(tokens), have=[random.randrange(9)])
                probes.append(Probe(world, HELLO, login, m.Join("main"), m.SetReady(True)))
                tokens.append(probes[-1].last(m.Welcome).resume)
            probe, luck = random.choice(probes), random.random()
            if luck < 0.03:
                probe.hang_up()
            elif luck < 0.08:
                world.run(random.choice((0.1, 0.1, 2)))
            elif luck < 0.25 and (start := probe.last(m.RoundStart)):
                data = random.choice((b"", b"\x07" * 19, random.randbytes(3)))
                probe.say(m.Batch(start.header.number, 0, random.choice((0, 1, 60)), data))
            elif luck < 0.35:
                probe.say(m.SetReady(True))
            else:
                probe.say(arbitrary(random.choice(FROM_CLIENT), random))
        top_out(a)
        for probe in probes:
            probe.hang_up()
        world.run(0.5)
        assert not b.round.outs[0].forfeit
        assert_agreement(world, honest, "private")
        for client in honest:
            client.session.quit()
        world.run_until(lambda: not world.hub.people.by_token, 90)
        assert not world.hub.lobby.rooms
        world.history.close()


@given(SEEDS)
def test_arbitrary_news_can_only_end_a_session_in_one_of_its_own_errors(seed):
    random = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), seed)
        client, _ = seated(world)
        world.history.close()
    session, time = client.session, client.now
    for _ in range(150):
        time += random.choice((0, 0.01, 0.2))
        with suppress(ProtocolError, ClientError):
            session.receive(arbitrary(random.choice(FROM_SERVER), random), time)
        assert session.tick(time) > time - 1
        if live := session.round:
            live.act(random.choice(list(Action)), time)
            live.follow(time)
            if live.result:
                assert len(live.replay(live.result).streams) == len(live.tracks)
