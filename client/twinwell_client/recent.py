"""The servers that were joined lately: a convenience, so trouble with the file is passed over."""

from contextlib import suppress
from pathlib import Path

from .address import Address
from .storage import data_folder, locked, write_whole

_KEPT = 8


def _path() -> Path:
    return data_folder() / "recent.txt"


def newest_first() -> list[Address]:
    addresses = []
    with suppress(OSError):
        for line in _path().read_text("utf-8-sig", errors="replace").splitlines():
            with suppress(ValueError):
                addresses.append(Address.parse(line))
    return addresses[:_KEPT]


def add(address: Address) -> None:
    with suppress(OSError), locked(_path()):
        addresses = list(dict.fromkeys([address, *newest_first()]))[:_KEPT]
        write_whole(_path(), "".join(f"{each}\n" for each in addresses).encode())
