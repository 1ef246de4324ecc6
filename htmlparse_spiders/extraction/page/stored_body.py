"""A body that the page holds only as data for its scripts, put where they would show it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.page.rich_text import rich_text_html
from htmlparse_spiders.extraction.page.script_state import states_of
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.page.tree import Element, Text, Tree, collapse, parse_fragment

STORED_BODY = "data-stored-body"
"""The attribute of the element that is added."""

_BODY_KEY = re.compile(
    r"(?:article|story|post|main|page|full|rendered|raw|rich|html|data)?"
    r"(?:body|content|text|html|markdown|paragraphs|blocks|elements)"
    r"(?:html|text|raw|rendered|markdown|blocks|elements|json)?"
)
_OTHER_KEY = re.compile(
    r"cookie|consent|privacy|terms|legal|disclaim|footer|header|banner|modal|popup|newsletter|i18n"
    r"|translat|locale|messages|dictionary|related|recommend|comments|replies|authors?$|promo"
    r"|paywall|error|notfound|^(?:next|prev|previous)(?:post|story|article)?$"
)
_SUMMARY_KEY = re.compile(r"descr|excerpt|summary|teaser|seo|meta|caption|alt|bio|class|title")
_PLAIN_WORDS = re.compile(r"(?<= )(?:[^\W\d_]{1,20}+,? ){6}|[\u3040-\u9fff]{12}")
_TITLE_KEYS = ("title", "headline", "headlines", "heading", "subject")
_NOT_LETTER = re.compile(r"[^a-z0-9]")
_CHROME = "nav, header, footer, aside, noscript, dialog, template, [hidden], [role=dialog]"
_NOT_PROSE = frozenset(
    """script style a button svg nav header footer aside noscript dialog template select
    h1""".split()  # noqa: SIM905
)
_NOTICE = re.compile(r"cookie|consent|footer", re.I)
_MOUNTS = "article, main, [role=main], #__next, #__nuxt, #root, #app"
_MOST_SHOWN = 300
_LEAST_STORED = 250
_MOST_CANDIDATES = 200
_MOST_CHARS = 8_000_000
_MOST_VALUES = 50_000
_MOST_LEFT_OUT = 0.25
_SUMMARY = 200


class _Candidate(NamedTuple):
    title: str
    markup: str
    text: str
    piece: Any
    """The object that has the title, or else the whole state."""


def show_stored_body(tree: Tree) -> None:
    """If the page shows next to no prose, add the body that its data holds, if it is clear."""
    body = tree.select_one("body")
    if body is None or _has_paragraphs(body):
        return
    shown = _shown_prose(body)
    if _size(shown) > _MOST_SHOWN:
        return
    found: dict[str, _Candidate] = {}
    for state in states_of(tree):
        for candidate in _candidates(state):
            known = found.get(candidate.text[:100])
            if not known or (bool(candidate.title), len(candidate.markup)) > (
                bool(known.title),
                len(known.markup),
            ):
                found[candidate.text[:100]] = candidate
            if len(found) > _MOST_CANDIDATES:
                return
    chosen = _choose(tree, list(found.values()))
    if chosen and len(chosen.text) > 2 * len(shown) and _is_whole(chosen):
        _insert(body, chosen)


def _size(text: str) -> int:
    """Bytes, since a character that takes more of them mostly says more."""
    return len(text.encode(errors="replace"))


def _has_paragraphs(body: Element) -> bool:
    """The quick answer, for nearly every page."""
    total = 0
    for paragraph in body.iter_elements("p"):
        text = paragraph.text
        if len(text) > 80 and not paragraph.closest(_CHROME) and "ookie" not in text:
            total += len(text.strip())
            if total > _MOST_SHOWN:
                return True
    return False


def _shown_prose(body: Element) -> str:
    """The text outside links and the page's frame, as far as it takes to pass the limit."""
    texts, total, pending = [], 0, list(body.children)
    while pending and total <= _MOST_SHOWN:
        node = pending.pop()
        if isinstance(node, Text):
            if text := collapse(node.data):
                texts.append(text)
                total += len(text)
        elif isinstance(node, Element) and node.tag not in _NOT_PROSE:
            is_wrapper = node.select_one("main, h1") is not None if _is_notice(node) else True
            pending += node.children if is_wrapper else ()
    return "".join(texts)


def _is_notice(element: Element) -> bool:
    return bool(_NOTICE.search(f"{element.attr('id')} {element.attr('class')}"))


def _candidates(state: Any) -> Iterator[_Candidate]:
    """Each long value under a key that names a body, with the title that stands nearest above."""
    pending, seen = [(state, "", state)], set()
    chars_left = _MOST_CHARS
    while pending:
        value, title, piece = pending.pop()
        if not isinstance(value, dict | list) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list):
            pending += [(item, title, piece) for item in value]
            continue
        if own := _title_of(value):
            title, piece = own, value
        for key, inner in value.items():
            if not isinstance(inner, str | dict | list):
                continue
            if isinstance(inner, str) and 3 * len(inner) < _LEAST_STORED:
                continue
            name = _NOT_LETTER.sub("", key.lower())
            if len(name) < 30 and _OTHER_KEY.search(name):
                continue
            # An object with a title is a whole piece, with its body further in.
            is_piece = isinstance(inner, dict) and _title_of(inner)
            if _BODY_KEY.fullmatch(name) and not is_piece and (markup := rich_text_html(inner)):
                # Values may be shared, so a small state can take long to read.
                if (chars_left := chars_left - len(markup)) < 0:
                    return
                if text := _prose_of(markup):
                    yield _Candidate(title, markup, text, piece)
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
    is_prose = _size(text) >= _LEAST_STORED and 2 * linked < len(text)
    return text if is_prose and not is_code and not is_token else ""


def _choose(tree: Tree, candidates: list[_Candidate]) -> _Candidate | None:
    """The one with the page's title; else the only one, unless the page names another piece."""
    elements = tree.select('title, h1, meta[property="og:title"]')[:6]
    titles = [" ".join(words((each.attr("content") or each.text)[:300])) for each in elements]

    def is_titled_alike(candidate: _Candidate) -> bool:
        own = " ".join(words(candidate.title))
        return bool(own) and any(own in title and 3 * len(own) > len(title) for title in titles)

    if alike := list(filter(is_titled_alike, candidates)):
        longest = max(alike, key=lambda candidate: len(candidate.text))
        # Several of a size are the parts of something, and one alone would pass for the whole.
        is_most = 3 * len(longest.text) > 2 * sum(len(candidate.text) for candidate in alike)
        return longest if is_most else None
    if len(candidates) != 1:
        return None
    names_a_piece = any(title.count(" ") > 3 for title in titles)
    return None if candidates[0].title and names_a_piece else candidates[0]


def _is_whole(candidate: _Candidate) -> bool:
    """Whether its piece holds little other prose. A part must not pass for the whole."""
    known = " ".join(words(" ".join(parse_fragment(candidate.markup).strings)))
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
            room -= 0 if " ".join(words(sample[0])) in known else len(value)
    return room > 0 and not pending


def _is_aside(key: str) -> bool:
    name = key.lower()[:30]
    return name != "replies" and bool(_OTHER_KEY.search(name) or _SUMMARY_KEY.search(name))


def _insert(body: Element, stored: _Candidate) -> None:
    article = Element("article", {STORED_BODY: ""})
    article.set_inner_html(stored.markup)
    article.remove("script, style, meta, link, base, title")
    headline = body.select_one("main h1, article h1") or body.select_one("h1")
    if headline is None and stored.title and article.find("h1") is None:
        article.insert(0, Element("h1", None, [Text(parse_fragment(stored.title).text)]))
    mounts = [mount for mount in body.select(_MOUNTS)[:20] if not mount.closest(_CHROME)]
    mount = headline.closest(_MOUNTS) if headline is not None else None
    mount = mount or next((each for each in mounts if each.tag == "main"), None)
    mount = mount or (mounts[0] if mounts else body)
    footer = mount.select_one("footer")
    if footer is None:
        mount.append(article)
    else:
        footer.insert_before(article)
