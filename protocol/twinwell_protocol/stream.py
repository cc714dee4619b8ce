"""A player's stream as bytes: frame-stamped inputs, most of them a single byte.

An entry is the varint `frames since the previous entry << 4 | code`, then its fields as varints.
"""

from twinwell_engine import Action, Forfeit, Garbage, IllegalInputError, Input, Skip

_GARBAGE, _SKIP, _FORFEIT = 13, 14, 15
_ACTIONS = tuple(Action)
_MAX_VARINT_BITS = 28


def encode_entry(frames_since_previous: int, given: Input) -> bytes:
    if isinstance(given, Action):
        if (head := frames_since_previous << 4 | given) <= 0x7F:
            return head.to_bytes()  # most moves
        numbers = [head]
    else:
        code = {Garbage: _GARBAGE, Skip: _SKIP, Forfeit: _FORFEIT}[type(given)]
        numbers = [frames_since_previous << 4 | code, *given]
    data = bytearray()
    for number in numbers:
        while number > 0x7F:
            data.append(number & 0x7F | 0x80)
            number >>= 7
        data.append(number)
    return bytes(data)


def decode_entry(data: bytearray, position: int) -> tuple[int, Input, int] | None:
    """Frames since the previous entry, the input, and where the next entry starts.

    None if the data ends before a whole entry.
    """
    if position == len(data):
        return None  # the usual case, which is too common to leave to the exception
    try:
        head, position = _varint(data, position)
        code = head & 15
        if code < len(_ACTIONS):
            return head >> 4, _ACTIONS[code], position
        if code == _FORFEIT:
            return head >> 4, Forfeit(), position
        if code not in (_GARBAGE, _SKIP):
            raise IllegalInputError(f"unknown entry code {code}")
        fields = []
        for _ in Garbage._fields if code == _GARBAGE else Skip._fields:
            field, position = _varint(data, position)
            fields.append(field)
    except IndexError:
        return None
    return head >> 4, Garbage(*fields) if code == _GARBAGE else Skip(*fields), position


def _varint(data: bytearray, position: int) -> tuple[int, int]:
    number = 0
    for shift in range(0, _MAX_VARINT_BITS, 7):
        byte = data[position]
        position += 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number, position
    raise IllegalInputError("a number in the stream is too large")
