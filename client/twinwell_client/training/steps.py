"""Long work that can pause at each `yield`, since a browser tab has no thread to do it on."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]
