"""The servers that were joined lately: a convenience, so trouble with the file is passed over."""

from contextlib import suppress
from pathlib import Path

from twinwell_system.files import write_whole

from ..address import Address
from .files import as_text, locked

_KEPT = 8


def newest_first(path: Path) -> list[Address]:
    addresses = []
    with suppress(OSError):
        for line in as_text(path.read_bytes(), "replace").splitlines():
            with suppress(ValueError):
                addresses.append(Address.parse(line))
    return addresses[:_KEPT]


def add(path: Path, address: Address) -> None:
    with suppress(OSError), locked(path):
        addresses = list(dict.fromkeys([address, *newest_first(path)]))[:_KEPT]
        write_whole(path, "".join(f"{each}\n" for each in addresses).encode())
