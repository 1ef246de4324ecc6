"""Which value in a page's data is its body, where that is clear."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.page.rich_text import rich_text_html
from htmlparse_spiders.extraction.page.script_state import json_in, states_of
from htmlparse_spiders.extraction.page.strings import plain, words
from htmlparse_spiders.extraction.page.tree import Tree, collapse, parse_fragment

_BODY_KEY = re.compile(
    r"(?:article|story|post|main|page|full|rendered|raw|rich|html|data|body|content)?"
    r"(?:body|content|text|html|markdown|paragraphs|blocks|elements)"
    r"(?:html|text|raw|rendered|markdown|blocks|elements|json)?"
)
_OTHER_KEY = re.compile(
    r"cookie|consent|privacy|terms|legal|disclaim|footer|header|banner|modal|popup|newsletter|i18n"
    r"|translat|locale|messages|dictionary|related|recommend|comments|replies|authors?$|promo"
    r"|paywall|error|notfound|^(?:next|prev|previous)(?:post|story|article)?$"
)
_SUMMARY_KEY = re.compile(r"descr|excerpt|summary|teaser|seo|meta|caption|alt|bio|class|title|keyw")
_PLAIN_WORDS = re.compile(r"(?<= )(?:[^\W\d_]{1,20}+,? ){6}|[\u3040-\u9fff]{12}")
_TITLE_KEYS = ("title", "headline", "headlines", "heading", "subject")
_ADDRESS_KEYS = ("slug", "url", "uri", "path", "permalink", "canonical_url", "canonicalUrl")
_SEPARATOR = re.compile(r" [-|–—•·] ")
_NOT_LETTER = re.compile(r"[^a-z0-9]")
_LEAST_STORED = 250
_MOST_CANDIDATES = 200
_MOST_CHARS = 8_000_000
_MOST_VALUES = 50_000
_MOST_LEFT_OUT = 0.25
_SUMMARY = 200
_SECTION = 1000


class Candidate(NamedTuple):
    title: str
    markup: str
    text: str
    piece: Any
    """The object that has the title, or else the whole state."""


def stored_piece(tree: Tree) -> Candidate | None:
    found: dict[str, Candidate] = {}
    for state in states_of(tree):
        for candidate in _candidates(state):
            known = found.get(candidate.text[:100])
            if not known or (bool(candidate.title), len(candidate.markup)) > (
                bool(known.title),
                len(known.markup),
            ):
                found[candidate.text[:100]] = candidate
            if len(found) > _MOST_CANDIDATES:
                return None
    chosen = _choose(tree, list(found.values()))
    return chosen if chosen and _is_whole(chosen) else None


def _candidates(state: Any) -> Iterator[Candidate]:
    """Each long value under a key that names a body, with the title that stands nearest above."""
    pending = [(state, "", state)]
    seen: dict[int, Any] = {}  # an id is unique only while its value lives
    chars_left = _MOST_CHARS
    while pending:
        value, title, piece = pending.pop()
        if not isinstance(value, (dict, list)) or id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, list):
            pending += [(item, title, piece) for item in value]
            continue
        if own := _title_of(value):
            title, piece = own, value
        for key, inner in value.items():
            if not isinstance(inner, (str, dict, list)):
                continue
            if isinstance(inner, str) and 3 * len(inner) < _LEAST_STORED:
                continue
            name = _NOT_LETTER.sub("", key.lower())
            if len(name) < 30 and _OTHER_KEY.search(name):
                continue
            if isinstance(inner, str):
                inner = json_in(inner) or inner
            # An object with a title is a whole piece, with its body further in.
            is_piece = isinstance(inner, dict) and _title_of(inner)
            if _BODY_KEY.fullmatch(name) and not is_piece and (markup := rich_text_html(inner)):
                # Values may be shared, so a small state can take long to read.
                if (chars_left := chars_left - len(markup)) < 0:
                    return
                if text := _prose_of(markup):
                    yield Candidate(title, markup, text, piece)
                    continue
                if len(markup) > 20 * _LEAST_STORED:
                    continue
            pending.append((inner, title, piece))


def _title_of(holder: dict[str, Any]) -> str:
    for key in _TITLE_KEYS:
        title = holder.get(key)
        if isinstance(title, dict):
            title = next(iter(title.values()), None)
        if isinstance(title, str) and 0 < len(title) < 300:
            return title
    return ""


def _prose_of(markup: str) -> str:
    """The markup's text, if it is long enough and reads as sentences."""
    fragment = parse_fragment(markup).remove("script, style, nav, footer")
    text = collapse(fragment.text)
    linked = sum(len(link.text) for link in fragment.iter_elements("a"))
    signs = sum(map(text.count, "{};="))
    is_code = text.startswith(("{", "[{")) or (60 * signs > len(text) and not fragment.find("code"))
    is_token = text.isascii() and (12 * text.count(" ") < len(text) or "." not in text)
    is_prose = len(text.encode(errors="replace")) >= _LEAST_STORED and 2 * linked < len(text)
    return text if is_prose and not is_code and not is_token else ""


def _choose(tree: Tree, candidates: list[Candidate]) -> Candidate | None:
    """The one with the page's title or address; else the only one, unless it is another's."""
    elements = tree.select('title, h1, meta[property="og:title"]')[:6]
    written = [(each.attr("content") or each.text)[:300] for each in elements]
    titles = list(map(_words_of, written))
    exact = {_words_of(part) for title in written for part in (title, *_SEPARATOR.split(title))}
    link = tree.select_one('link[rel=canonical], meta[property="og:url"]')
    slug = _slug(link.attr("href") or link.attr("content")) if link is not None else ""

    def is_this_page(candidate: Candidate) -> bool:
        if slug and candidate.title and slug in _slugs(candidate):
            return True
        own = _words_of(plain(candidate.title))
        return bool(own) and any(own in title and 3 * len(own) > len(title) for title in titles)

    if own := list(filter(is_this_page, candidates)):
        chosen = _one_of(own)
        # A short section's title may be a few words of the page's, beside longer sections.
        if chosen and len(chosen.text) < _SECTION and _words_of(plain(chosen.title)) not in exact:
            others = (other for other in candidates if other.title and not _slugs(other))
            return None if any(len(o.text) > 2 * len(chosen.text) for o in others) else chosen
        return chosen
    if len(candidates) != 1:
        return None
    names_a_piece = any(title.count(" ") > 3 for title in titles)
    return None if candidates[0].title and names_a_piece else candidates[0]


def _words_of(text: str) -> str:
    return " ".join(words(text))


def _one_of(candidates: list[Candidate]) -> Candidate | None:
    """The longest. Several of a size are parts, and one alone would pass for the whole."""
    longest = max(candidates, key=lambda candidate: len(candidate.text))
    known = set(pairwise(words(longest.text)))
    rest = 0
    for other in candidates:
        # The same text may be there in a second format.
        pairs = set(pairwise(words(other.text)))
        rest += 0 if 5 * len(pairs - known) < len(pairs) else len(other.text)
    return longest if len(longest.text) > 2 * rest else None


def _slug(address: Any) -> str:
    """The last part of a URL's path, if it is words that name one piece."""
    if not isinstance(address, str):
        return ""
    last = address.partition("?")[0].rstrip("/").rpartition("/")[2]
    return last if "-" in last else ""


def _slugs(candidate: Candidate) -> set[str]:
    """Of a candidate with a title, whose piece is thus an object."""
    return {_slug(candidate.piece.get(key)) for key in _ADDRESS_KEYS} - {""}


def _is_whole(candidate: Candidate) -> bool:
    """Whether its piece holds little other prose. A part must not pass for the whole."""
    known = _words_of(" ".join(parse_fragment(candidate.markup).strings))
    room = _MOST_LEFT_OUT * len(candidate.text) + _SUMMARY
    pending = [candidate.piece]
    seen: set[int] = set()
    while pending and room > 0 and len(seen) < _MOST_VALUES:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            is_teaser = value is not candidate.piece and _title_of(value) and "slug" in value
            if not is_teaser or _title_of(value) == candidate.title:
                pending += [inner for key, inner in value.items() if not _is_aside(key)]
        elif isinstance(value, str) and (sample := _PLAIN_WORDS.search(value[:2000])):
            room -= 0 if _words_of(sample[0]) in known else len(value)
    return room > 0 and not pending


def _is_aside(key: str) -> bool:
    name = key.lower()[:30]
    return name != "replies" and bool(_OTHER_KEY.search(name) or _SUMMARY_KEY.search(name))
