"""The lines of a menu's items: a label, and its value beside it or under it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..cells.canvas import Row, cells, pad
from .clickable import KeyTarget, StepTarget, clickable
from .page import flowed, paragraph
from .theme import Theme


class Labelled(NamedTuple):
    label: str
    value: str
    note: str
    changes: bool


def menu_entries(
    items: Sequence[Labelled], chosen: int, theme: Theme, width: int, label_width: int
) -> list[list[Row]]:
    """Under a finger nothing is chosen before it is tapped, so each has its note and arrows."""
    valued = [item for item in items if item.value]
    if not all(_fits(item, theme, width, label_width) for item in valued):
        label_width = min(label_width, max(len(cells(x.label, theme.text)) for x in valued))
    if 2 * sum(_fits(item, theme, width, label_width) for item in valued) <= len(valued):
        label_width = -1  # with so few beside their labels, it is tidier with none
    entries = []
    for index, item in enumerate(items):
        label, value = cells(item.label, theme.text), cells(item.value, theme.muted)
        if theme.for_fingers:
            label = cells(item.label, theme.bold)
            value = cells(item.value, theme.accent if item.changes else theme.text)
        elif item.changes and index == chosen:
            less = clickable(cells("◄ ", theme.muted), KeyTarget("left"))
            value = less + cells(f"{item.value} ►", theme.muted)
        else:
            value = cells("  ", theme.text) + value
        room = width - _arrows_width(item, theme) if theme.for_fingers else width
        if not item.value:
            lines = flowed([label], room)
        elif _fits(item, theme, width, label_width):
            lines = [pad(label, label_width + 1 + theme.for_fingers, theme.text) + value]
        else:
            lines = flowed([label], room) + _hanging(value, theme, room)
        entries.append(_for_a_finger(item, index, lines, theme, width))
    return entries


def _arrows_width(item: Labelled, theme: Theme) -> int:
    if not item.changes:
        return 0
    return 4 * theme.finger_rows if theme.for_fingers else 2


def _fits(item: Labelled, theme: Theme, width: int, label_width: int) -> bool:
    label, value = cells(item.label, theme.text), cells(item.value, theme.text)
    spare = width - label_width - 3 + theme.for_fingers - _arrows_width(item, theme)
    return len(label) <= label_width and len(value) <= spare


def _hanging(value: Row, theme: Theme, width: int) -> list[Row]:
    """With keys, its first two columns are for the arrow."""
    if theme.for_fingers:
        return flowed([value], width)
    first, *rest = flowed([value[2:]], width - 2)
    return [value[:2] + first, *(cells("  ", theme.text) + line for line in rest)]


def _for_a_finger(
    item: Labelled, index: int, lines: list[Row], theme: Theme, width: int
) -> list[Row]:
    if not theme.for_fingers:
        return lines
    if arrows := _arrows_width(item, theme):
        lines[0] = pad(lines[0], width - arrows, theme.text)
        for arrow, direction in (("◄", -1), ("►", 1)):
            button = cells(arrow.center(arrows // 2), theme.accent)
            lines[0] = lines[0] + clickable(button, StepTarget(index, direction))
    return lines + paragraph(item.note, theme.muted, width) if item.note else lines
