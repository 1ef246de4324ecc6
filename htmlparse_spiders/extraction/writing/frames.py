"""The elements of the output that stand open around a piece of text."""

from typing import Self

HOLD_PARTS_ONLY = frozenset({"ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "tr"})


class Frame:
    """One open element, which knows the one around it. The outermost stands for none at all."""

    __slots__ = ("depth", "end", "entries", "node", "outer", "start", "tag")

    def __init__(self, outer: Self | None = None, tag: str = "", start: str = "", node: int = 0):
        self.outer: Frame = outer or self
        self.depth: int = outer.depth + 1 if outer else 0
        self.tag = tag
        self.start = start
        self.end = f"</{tag}>"
        self.node = node
        self.entries = 0
        """How many blocks stand directly in it."""

    def is_within(self, tag: str) -> bool:
        frame = self
        while frame.depth and frame.tag != tag:
            frame = frame.outer
        return frame.depth > 0


def tags_between(old: Frame, new: Frame, gap: str = "") -> str:
    """The end tags and start tags that lead from one frame to another, with `gap` between them."""
    ends = starts = ""
    while old is not new:
        if old.depth >= new.depth:
            ends += old.end
            old = old.outer
        else:
            starts = new.start + starts
            new = new.outer
    return ends + gap + starts


def common_frame(one: Frame, other: Frame) -> Frame:
    while one is not other:
        one, other = (one.outer, other) if one.depth >= other.depth else (one, other.outer)
    return one
