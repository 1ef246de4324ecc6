"""Emphasis as asterisks wherever CommonMark would read them back as meant, and else as HTML."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from unicodedata import category

SIGNS = {"em": "*", "strong": "**", "s": "~~"}
_ROUNDS = 4


class Mark(NamedTuple):
    """The start or the end of a stretch of emphasis."""

    number: int
    """The two marks of one stretch share it."""
    tag: str
    opens: bool


@dataclass(slots=True)
class _Run:
    """Signs of one kind that stand side by side."""

    sign: str
    marks: list[Mark]
    """One for each character that is not yet paired."""
    length: int
    may_open: bool
    may_close: bool


def with_emphasis(parts: list[str | Mark]) -> str:
    if _is_plain(parts):
        return _written(parts)
    numbers = {part.number for part in parts if isinstance(part, Mark)}
    # Symbols such as © are punctuation to some parsers and letters to others.
    readings = ("PS",) if all(p.isascii() for p in parts if isinstance(p, str)) else ("PS", "P")
    for attempt in range(_ROUNDS + 1):
        if not (misread := {number for stops in readings for number in _misread(parts, stops)}):
            break
        # Each tag changes what stands beside the other signs, so they are looked at again.
        misread = numbers if attempt == _ROUNDS else misread
        parts = [_as_tag(p) if isinstance(p, Mark) and p.number in misread else p for p in parts]
    return _written(parts)


def _written(parts: list[str | Mark]) -> str:
    return "".join([part if isinstance(part, str) else SIGNS[part.tag] for part in parts])


def _is_plain(parts: list[str | Mark]) -> bool:
    """The usual case: each sign has a space or a stop on its outer side, and a letter within."""
    for before, part, after in zip([" ", *parts], parts, [*parts[1:], " "], strict=False):
        if isinstance(part, Mark):
            if not (isinstance(before, str) and isinstance(after, str)):
                return False
            inner, outer = (after[0], before[-1]) if part.opens else (before[-1], after[0])
            if outer not in " ,.:;)(" or not (
                inner.isalnum() or (outer == " " and inner in ".:?!,“”[)")
            ):
                return False
    return True


def _as_tag(mark: Mark) -> str:
    return f"<{mark.tag}>" if mark.opens else f"</{mark.tag}>"


def _misread(parts: list[str | Mark], stops: str) -> set[int]:
    """Pair the signs as CommonMark does, and name the stretches that come out otherwise."""
    runs = _runs(parts, stops)
    stranded = {
        mark.number
        for run in runs
        for mark in run.marks
        if not (run.may_open if mark.opens else run.may_close)
    }
    if stranded:
        return stranded
    misread: set[int] = set()
    opened: list[_Run] = []
    for run in runs:
        while run.may_close and run.marks:
            fitting = (at for at in range(len(opened))[:-9:-1] if _may_pair(opened[at], run))
            if (at := next(fitting, None)) is None:
                break
            opener = opened[at]
            size = min(2, len(opener.marks), len(run.marks))
            paired = {*opener.marks[-size:], *run.marks[:size]}
            names = {mark.number for mark in paired}
            # "***a***" is read as emphasis around strong, which shows the same as the reverse.
            if (len(names) > 1 or len(paired) < 2) and not _are_twins(opener, run):
                misread |= names
            elif len(names) > 1:
                size = 3
            del opener.marks[-size:], run.marks[:size]
            misread.update(mark.number for skipped in opened[at + 1 :] for mark in skipped.marks)
            del opened[at + bool(opener.marks) :]
        if run.marks and run.may_open:
            opened.append(run)
    return misread | {mark.number for run in runs for mark in run.marks}


def _are_twins(opener: _Run, closer: _Run) -> bool:
    starts, ends = ([mark.number for mark in run.marks] for run in (opener, closer))
    return len(starts) == 3 and starts == ends[::-1]


def _may_pair(opener: _Run, closer: _Run) -> bool:
    if opener.sign != closer.sign:
        return False
    is_two_faced = opener.may_close or closer.may_open
    return not is_two_faced or bool((opener.length + closer.length) % 3) or not closer.length % 3


def _runs(parts: list[str | Mark], stops: str) -> list[_Run]:
    groups = [
        (sign, list(group))
        for sign, group in groupby(parts, lambda p: SIGNS[p.tag][0] if isinstance(p, Mark) else "")
    ]
    texts = [sign or "".join(map(str, group)) for sign, group in groups]
    runs = []
    for (sign, group), before, after in zip(groups, [" ", *texts], [*texts[1:], " "], strict=False):
        if sign:
            marks = [mark for mark in group if isinstance(mark, Mark) for _ in SIGNS[mark.tag]]
            left, right = before[-1], after[0]
            # Parsers differ on tildes beside other signs, and read no more than two.
            is_clear = "~" not in (left, right) and (
                sign == "*" or (len(marks) == 2 and "*" not in (left, right))
            )
            may_open, may_close = _flanks(right, left, stops), _flanks(left, right, stops)
            runs.append(
                _Run(sign, marks, len(marks), is_clear and may_open, is_clear and may_close)
            )
    return runs


def _flanks(inner: str, outer: str, stops: str) -> bool:
    """Whether signs may stand on this side of `inner`, with `outer` on their other side."""
    if inner.isspace():
        return False
    return not _is_stop(inner, stops) or outer.isspace() or _is_stop(outer, stops)


def _is_stop(character: str, categories: str) -> bool:
    return category(character)[0] in ("PS" if character.isascii() else categories)
