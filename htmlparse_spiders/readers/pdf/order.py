"""Reading order. Most files draw their text in it, so theirs stands unless it is plainly wrong."""

from dataclasses import dataclass, replace
from itertools import pairwise

from htmlparse_spiders.readers.pdf.lines import RIGHT_TO_LEFT, Line, overlap

_MOST_ZONES = 150


@dataclass(slots=True)
class _Zone:
    """Lines that follow each other down the page."""

    lines: list[Line]
    left: float
    right: float

    def comes_before(self, other: "_Zone") -> bool:
        shared = overlap(self.left, self.right, other.left, other.right)
        top, bottom, others = self.lines[0].y, self.lines[-1].y, other.lines
        if shared > min(self.right - self.left, other.right - other.left) / 2:
            return bottom < others[0].y
        is_beside = self.right < other.left and overlap(top, bottom, others[0].y, others[-1].y) > 0
        # A note in the margin is narrower than a column.
        return is_beside and self.right - self.left > 0.6 * (other.right - other.left)


def in_reading_order(lines: list[Line]) -> list[Line]:
    if sum(bool(RIGHT_TO_LEFT.match(line.text)) for line in lines) > len(lines) / 2:
        for line in lines:
            line.left, line.right = -line.right, -line.left
            for word in line.words:
                word.left, word.right = -word.right, -word.left
    zones = _zones(_rejoined(lines))
    ordered: list[_Zone] = []
    for zone in zones:
        later = (at for at, other in enumerate(ordered) if zone.comes_before(other))
        ordered.insert(
            next(later, len(ordered)) if len(zones) < _MOST_ZONES else len(ordered), zone
        )
    return [line for zone in _by_numbers(ordered) for line in zone.lines]


def _zones(lines: list[Line]) -> list[_Zone]:
    zones: list[_Zone] = []
    for line in lines:
        zone = zones[-1] if zones else None
        is_below = zone and 0 < line.y - zone.lines[-1].y < 2.2 * line.style.size
        if zone and is_below and overlap(zone.left, zone.right, line.left, line.right) > 0:
            zone.lines.append(line)
            zone.left, zone.right = min(zone.left, line.left), max(zone.right, line.right)
        else:
            zones.append(_Zone([line], line.left, line.right))
    return zones


def _by_numbers(zones: list[_Zone]) -> list[_Zone]:
    """Columns that were drawn across are read downwards, if that puts their numbers in order."""

    def is_in_order(zones: list[_Zone]) -> bool:
        markers = (zone.lines[0].marker for zone in zones)
        numbers = [int(m[1]) for m in markers if m and (m[1] or "").isdecimal()]
        return all(after == one + 1 for one, after in pairwise(numbers))

    if is_in_order(zones):
        return zones
    middle = (min(zone.left for zone in zones) + max(zone.right for zone in zones)) / 2
    start = next(at for at, zone in enumerate(zones) if zone.lines[0].marker)
    downwards = zones[:start] + sorted(zones[start:], key=lambda zone: zone.left > middle)
    return downwards if is_in_order(downwards) else zones


def _rejoined(lines: list[Line]) -> list[Line]:
    """A large first letter goes back to its line, and so does a piece that was drawn apart."""
    joined: list[Line] = []
    for line in lines:
        last, size = joined[-1] if joined else line, line.style.size
        is_initial = len(last.words) == 1 and last.style.size > 2 * size and last.text.isalpha()
        if is_initial and -size < line.left - last.right < size and line.y < last.y + size:
            first, *rest = line.words
            start = last.text + " " * (len(last.text) > 1)
            first = replace(first, text=start + first.text, left=last.left, raised=range(0))
            joined[-1] = replace(line, words=[first, *rest])
        elif joined and abs(line.y - last.y) < size / 4 and -1 < line.left - last.right < size / 2:
            last.words += line.words
            last.text, last.right = f"{last.text} {line.text}", line.right
        else:
            joined.append(line)
    return joined
