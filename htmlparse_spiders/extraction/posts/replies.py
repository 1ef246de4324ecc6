"""Each post's permalink, and the post that it answers."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from htmlparse_spiders.extraction.posts.column_features import Span
from htmlparse_spiders.extraction.posts.sheet import Sheet, fragment, is_profile
from htmlparse_spiders.extraction.writing.allowlist import safe_url

_NUMBER = re.compile(r"\d+")
_ITS_NUMBER = re.compile(r"#\s?\d[\d,]*")
_ACTS = re.compile(r"repl|quote|report|edit|like|vote|react|thank|login|share|respond|delete", re.I)
_LEVEL = re.compile(r"(?:depth|level|indent)[-_=]?(\d+)|(?:margin|padding)-left: ?(\d+)")
_REPLIES = re.compile(r"repl(?:y|ies)|child|nested|indent|sub-?(?:comment|thread)|comments", re.I)
_TO_PARENT = re.compile(r"parent|reply.?to|in.?reply", re.I)


class Links:
    """Of one page's posts, in order."""

    def __init__(self, sheet: Sheet, texts: list[Span], frames: list[Span]) -> None:
        self._sheet, self._texts, self._frames = sheet, texts, frames
        self._nodes = [self._own_nodes(number) for number in range(len(texts))]
        names = [self._names(nodes) for nodes in self._nodes]
        counts = Counter(name for each in names for name in each)
        self._anchors = [[name for name in each if counts[name] == 1] for each in names]

    def permalink(self, number: int, stamp: int | None) -> str | None:
        sheet, anchors = self._sheet, self._anchors[number]
        outline, document = sheet.outline, sheet.page.document
        figures = {found for name in anchors for found in _NUMBER.findall(name)}
        best, url = 0, f"#{anchors[0]}" if anchors else ""
        for node, target in self._links(number):
            start, stop = outline.starts[node], outline.stops[node]
            text = "".join(sheet.texts[start:stop])
            is_other = (
                _ACTS.search(target.rpartition("/")[2].replace("-", " ")[-40:]) and "?" in target
            )
            if is_other or not _NUMBER.search(target) or _ACTS.search(outline.classes[node]):
                continue
            score = (
                2 * (fragment(target) in anchors)
                + 2 * (stamp is not None and start <= stamp < stop)
                + 2
                * bool(
                    _ITS_NUMBER.fullmatch(text)
                    or "permalink" in f"{text} {outline.classes[node]}".lower()
                )
                + (not is_profile(target) and not figures.isdisjoint(_NUMBER.findall(target)[-1:]))
            )
            if score > max(best, 1):
                best, url = score, target
        if url.startswith("#"):
            return (document.url.partition("#")[0] + url) if document.url else None
        return safe_url(document, url) or None if url else None

    def parents(self) -> list[int | None]:
        by_anchor = {name: number for number, names in enumerate(self._anchors) for name in names}
        found = self._by_nesting()
        if not any(parent is not None for parent in found):
            found = _by_level([self._stated_level(number) for number in range(len(found))])
        for number in range(len(found)):
            for node, target in self._links(number):
                other = by_anchor.get(fragment(target), number)
                if other < number and found[number] is None and self._points_up(node):
                    found[number] = other
        return found

    def _points_up(self, link: int) -> bool:
        outline = self._sheet.outline
        start, stop = outline.starts[link], outline.stops[link]
        around = " ".join(self._sheet.texts[max(start - 1, 0) : stop])[-80:]
        names = f"{outline.classes[link]} {outline.classes[outline.parents[link]]}"
        return bool(_TO_PARENT.search(f"{around} {names}")) or "@" in around

    def _by_nesting(self) -> list[int | None]:
        """A reply stands in its parent's frame, or in a box of replies that follows it."""
        sheet = self._sheet
        paths = [sheet.path(frame.node) for frame in self._frames]
        found = _by_level([len(path) for path in paths])
        # Where a tag is left open, each post is inside the one before it.
        if len(paths) > 5 and all(len(one) < len(other) for one, other in pairwise(paths)):
            return [None] * len(paths)
        for number, parent in enumerate(found):
            if parent is not None:
                shared = set(paths[parent])
                below = [node for node in paths[number] if node not in shared]
                common = paths[number][len(below)]
                recurs = sheet.kinds[common] in {sheet.kinds[node] for node in below}
                is_named = any(_REPLIES.search(sheet.kinds[node]) for node in below[1:])
                is_opening = parent == 0 and sheet.outline.stops[common] >= self._texts[-1].stop
                is_inside = common == paths[parent][0]
                if not (
                    is_inside
                    or (recurs and sheet.kinds[common] != "div.")
                    or (is_named and not (is_opening and found.count(None) == 1))
                ):
                    found[number] = None
        return found

    def _stated_level(self, number: int) -> int:
        """How far a flat list indents the post."""
        outline = self._sheet.outline
        for node in self._nodes[number][:8]:
            element = outline.elements[node]
            for name in ("data-depth", "data-level", "aria-level", "depth", "indent"):
                if (value := element.attr(name) or "").isdecimal():
                    return int(value[:6])
        element = outline.elements[self._frames[number].node]
        match = _LEVEL.search(f"{element.attr('class')} {element.attr('style')}")
        return int((match[1] or match[2])[:6]) if match else 0

    def _own_nodes(self, number: int) -> list[int]:
        """Those in its frame, its wrappers, and the empty anchors just before it."""
        outline, frame = self._sheet.outline, self._frames[number]
        first = bisect_left(outline.starts, frame.start)
        last = max(bisect_left(outline.starts, frame.stop), frame.node + 1)
        return [*range(frame.node, last), *range(frame.node - 1, first - 1, -1)]

    def _names(self, nodes: list[int]) -> list[str]:
        outline = self._sheet.outline
        names = (
            outline.elements[node].attr("id") or outline.elements[node].attr("name")
            for node in nodes
            if node in outline.namings or outline.tags[node] in ("a", "span")
        )
        return list(dict.fromkeys(name for name in names if name and _NUMBER.search(name)))

    def _links(self, number: int) -> list[tuple[int, str]]:
        """Those that the site gave the post, and not its author."""
        sheet, text = self._sheet, self._texts[number]
        return [
            (node, sheet.links[node])
            for node in self._nodes[number]
            if sheet.links.get(node) and not text.start <= sheet.outline.starts[node] < text.stop
        ]


def _by_level(levels: list[int]) -> list[int | None]:
    """For each, the last one before it of a lower level."""
    parents: list[int | None] = []
    above: list[int] = []
    for number, level in enumerate(levels):
        while above and levels[above[-1]] >= level:
            above.pop()
        parents.append(above[-1] if above else None)
        above.append(number)
    return parents
