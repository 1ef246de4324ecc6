"""Telling from its markup that a page stops halfway, where HTTP cannot tell."""

import re
from collections import Counter

_SMALL_PAGE_BYTES = 2048
_LAST_TAG = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
# A comment, an element that holds no tags, or a tag. Each may lack its end.
_PIECE = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?P<raw>script|style|textarea|title)\b.*?(?:</(?P=raw)\s*>|\Z)"
    rb"|<(?P<slash>/?)(?P<name>[a-z!][\w-]*+)[^>]*+>?|</?\Z",
    re.IGNORECASE | re.DOTALL,
)
_CONTAINERS = (
    *(b"div", b"main", b"article", b"section", b"header", b"footer", b"nav", b"aside", b"form"),
    *(b"ul", b"ol", b"table", b"pre", b"blockquote", b"h1", b"h2", b"h3", b"a", b"span"),
)
# A page may leave out the end tags of these. One that writes them is careful with all its tags.
_OPTIONAL_ENDS = (b"head", b"p", b"li", b"td")
_CLEAN_END = re.compile(rb"(?:[.!?\"')\]>\n]|%s)[ \t]*\Z" % "。".encode())
_NO_CONTENT = re.compile(rb"(?:[\s\0]|</[\w-]*+\s*+>?|<!--.*?-->)*+", re.DOTALL)


def stops_midway(page: bytes) -> bool:
    """A page need not close its tags, so it is held only to its own habits.

    >>> stops_midway(b"<div><p>High water.</p><p>Low wa"), stops_midway(b"<div><p>High water")
    (True, False)
    """
    if _LAST_TAG.search(page[-256:]) or b"\0" in page[:1024]:  # the latter is UTF-16
        return False
    tags = _Tags(page)
    if tags.close_the_page:
        return False
    if tags.last_is_torn:
        return True
    is_small = len(page) <= _SMALL_PAGE_BYTES
    if _CLEAN_END.search(page[-64:]):
        return not is_small and tags.leave_one_open
    return not is_small or tags.leave_one_open


def goes_on(page: bytes, rest: bytes) -> bool:
    """Whether bytes that follow a page's declared end are more of its content.

    >>> goes_on(b"<p>High wa", b"ter"), goes_on(b"<p>High water</bo", b"dy>\\n")
    (True, False)
    """
    torn_tag = re.search(rb"(?:</?[\w-]*)?\Z", page[-16:])
    assert torn_tag
    if _NO_CONTENT.fullmatch(torn_tag[0] + rest) or not rest.strip():
        return False
    return not (_LAST_TAG.search(page[-256:]) or _Tags(page).close_the_page)


class _Tags:
    def __init__(self, page: bytes) -> None:
        self._opened: Counter[bytes] = Counter()
        self._closed: Counter[bytes] = Counter()
        last = None
        for last in _PIECE.finditer(page):
            if name := last["name"]:
                (self._closed if last["slash"] else self._opened)[name.lower()] += 1
        self._ends_in_text = bool(page[last.end() if last else 0 :].strip())
        self.close_the_page = bool(self._closed[b"body"] or self._closed[b"html"])
        self.last_is_torn = bool(last and _is_torn(last))

    @property
    def leave_one_open(self) -> bool:
        """Whether an element is open that this page would have closed."""
        opened, closed = self._opened, self._closed
        if opened[b"head"] > closed[b"head"] and not (opened[b"body"] or opened[b"p"]):
            return True
        if self._ends_in_text and any(0 < closed[n] == opened[n] - 1 for n in _OPTIONAL_ENDS):
            return True
        is_careful = any(closed[name] for name in _OPTIONAL_ENDS)
        return any(opened[n] > closed[n] and (is_careful or closed[n]) for n in _CONTAINERS)


def _is_torn(piece: re.Match[bytes]) -> bool:
    end = piece[0][-64:].lower()
    if piece["raw"]:
        return not re.search(rb"</%s\s*>\Z" % piece["raw"].lower(), end)
    if b"</body".startswith(end) or b"</html".startswith(end):
        return len(end) < len(b"</bo")  # from there on, all the content has come
    return not end.endswith(b"-->" if piece[0].startswith(b"<!--") else b">")
