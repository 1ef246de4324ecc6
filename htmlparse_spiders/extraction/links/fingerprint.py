"""Knowing one page under several URLs: the same content, under the same canonical URL.

What differs between two answers for one page is left out: tokens, the time, the URL that was asked.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from htmlparse_spiders.extraction.links.addresses import address, bare
from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tracking import (
    lasting_part,
    may_be_tracking,
    without_tracking,
)
from htmlparse_spiders.extraction.page.urls import resolve

_LONGEST_SHELL = 200
_FIRST_PAGE = "?page=1"
_FILE_NAME = re.compile(r"/(?:index|default)\.\w+$|\.html?$")
_TOKEN = re.compile(r"[^=]*=(?=.{0,200}\d).{8,}")
_WAY_BACK = re.compile(
    r"(?:(?:return|redirect|back|dest)\w*|next|continue|came_from|from|u|url)=", re.IGNORECASE
)
_OF_ONE_ANSWER = re.compile(r"token|nonce|[cx]srf|trace|baggage|request|session|hmac")
_RANDOM = re.compile(r"[\w+/=-]{16,}|\d{9,}")
_CLOCK = re.compile(r"\d\d?:(\d\d)")
_URL = re.compile(r"https?://[^\s\"<>#]*")
# They begin with a fixed word, which is quick to search a long text for.
_COUNTERS = [
    re.compile(rb"ed in \d[\d.,]* ?(?:ms|s|secs?|(?:milli)?seconds)\b"),
    re.compile(rb"iew(?:s:|ed) \d[\d.,]*"),
]
_MEDIA = ("img", "video", "audio", "source", "track", "iframe", "frame", "embed", "object", "param")
_SOURCES = ("src", "srcset", "data-src", "poster", "data", "value", "srcdoc", "alt")
_OTHER_VALUES = {
    "[style*='url(']": "style",
    "[data-src]": "data-src",
    "[data-video-id]": "data-video-id",
    "[videoid]": "videoid",
    "[itemprop][content]": "content",
}


class Fingerprints(NamedTuple):
    content: str
    """The same for the spellings of one page."""
    loose: str | None
    """So is this, though more has moved on the page, where its URLs give good reason for that."""
    links: str
    """Differs too between spellings whose links lead to different places."""
    kin: str
    """The spellings of one page share it on other nights too. So may other pages."""
    preferred: str
    """The address that would be the better one for its record, if that is the same page."""

    def plus(self, more: bytes) -> "Fingerprints":
        """With something else that must be the same."""
        return self._replace(content=_hash([self.content], more)) if more else self


def fingerprints(document: Document, links: list[Link]) -> Fingerprints:
    own = address(bare(document.url or ""))
    canonical = _canonical(document) or own
    places, name = {_place(own), _place(canonical)}, _place(canonical)
    targets = [link.address for link in links if not link.limit]
    carried, renewed = _token_names(own, targets)
    text = document.shown_text
    hrefs = {href.partition("#")[0] for href in set(document.hrefs)}
    if len(places) > 1:  # a wiki serves a page under its other names, and says so
        for note in document.tree.select("[class*=redirect]:not(a):not(body)"):
            if len(note.text) < _LONGEST_SHELL:
                text = text.replace(note.text, "")
                hrefs -= {link.attr("href") or "" for link in note.select("a")}

    base = (document.base_url or "").partition("?")[0].rpartition("/")[0] + "/"

    def steady(url: str) -> str:
        if "?" not in url and ";" not in url:
            return url.rstrip("/")
        path = url.partition("?")[0]
        if not path or _place_of_link(base, path) in places:  # as to its next page
            url = path
        return steady_address(url, carried)

    shown = text.encode(errors="replace")
    for counter in _COUNTERS:
        shown = counter.sub(b"", shown)
    declared = _URL.sub(lambda url: steady(url[0]), "\0".join(_declared(document, text)))
    parts = document.title, *_media(document, own), *sorted({*map(steady, hrefs)})
    content = _hash((name, declared, *parts), shown.translate(None, b" \n"))
    loose = None
    if renewed:
        headlines = (each.text for each in document.tree.select("h1"))
        loose = _hash((steady_address(own, renewed), document.title, *headlines))
    elif own.endswith(_FIRST_PAGE) or own + _FIRST_PAGE in targets:
        # A forum counts the readers of its threads, and so those of a crawl.
        loose = _hash((_place(own), *parts), shown.translate(None, b" \n-|0123456789"))
    leads = sorted({steady_address(each, carried) if "?" in each else each for each in targets})
    plainer = own.partition("?")[0] if "?" in own else f"{own}/"
    preferred = plainer if canonical == own else canonical
    kin = _hash((name, document.title))
    return Fingerprints(content, loose, loose or _hash((content, *leads)), kin, preferred)


@lru_cache(maxsize=4096)
def steady_address(url: str, token_names: frozenset[str] = frozenset()) -> str:
    """Without tokens, and without the way back to the page that holds the link."""
    path, _, query = without_tracking(url).partition("?")
    kept = (each for each in query.split("&") if each and not _is_passing(each, token_names))
    return "&".join((path.rstrip("/"), *sorted(kept)))


def _is_passing(parameter: str, token_names: frozenset[str]) -> bool:
    if not _TOKEN.fullmatch(parameter):
        return bool(_WAY_BACK.match(parameter))
    is_known = parameter not in lasting_part(f"?{parameter}")
    return is_known or _name(parameter) in token_names or bool(_WAY_BACK.match(parameter))


def pictures(document: Document) -> Iterable[str]:
    return (image.attr("src") or "" for image in document.tree.select("img"))


def _canonical(document: Document) -> str | None:
    for link in document.tree.select("link"):
        if "canonical" in (link.attr("rel") or "").lower():
            url = document.absolute(link.attr("href") or "")
            return address(bare(url)) if "://" in url else None
    return None


def _place(target: str) -> str:
    """Its host and path, which a page without a canonical URL goes by."""
    path = target.partition("#")[0].partition("?")[0].partition(";")[0].lower()
    return _FILE_NAME.sub("", path).rstrip("/")


@lru_cache(maxsize=1024)
def _place_of_link(folder: str, path: str) -> str:
    return _place(address(resolve(folder, path)))


def _token_names(own: str, targets: list[str]) -> tuple[frozenset[str], frozenset[str]]:
    """The parameters that carry a token from page to page, and those of them that renew it."""
    own_tokens = set(_tokens_of(own))
    tokens = {t: found for t in targets if "?" in t and (found := _tokens_of(t))}
    if not tokens:
        return frozenset(map(_name, own_tokens)), frozenset()
    pages: dict[str, list[str]] = {}
    for target, each in tokens.items():
        for token in each:
            pages.setdefault(_name(token), []).append(target.replace(token, ""))
    likely = {_name(token) for each in tokens.values() for token in each if may_be_tracking(token)}
    carried, renewed = set(map(_name, own_tokens)), set[str]()
    for name, linked in pages.items():
        # An id stands on many links to one place, and a session on links to many places.
        places = len(set(linked))
        if 2 * places >= len(linked) and (name in likely or 2 * len(linked) > len(targets)):
            carried.add(name)
            renewed.update([name] if places >= (2 if name in likely else 3) else [])
    kept = {_name(token) for each in tokens.values() for token in own_tokens.intersection(each)}
    return frozenset(carried), frozenset(renewed - kept)


@lru_cache(maxsize=4096)
def _tokens_of(target: str) -> tuple[str, ...]:
    return tuple(filter(_TOKEN.fullmatch, _parameters(target)))


def _declared(document: Document, text: str) -> Iterator[str]:
    for name, values in document.meta.items():
        if not _OF_ONE_ANSWER.search(name):
            is_dated = "publish" in name or "modif" in name
            yield from (f"{name} {v}" for v in values if is_dated or not _is_now(v, document))
    for script in document.tree.select("script"):
        if "ld+json" in (script.attr("type") or ""):
            yield script.text.replace("\\/", "/")
        elif len(text) < _LONGEST_SHELL:  # its scripts are all that it has
            yield _RANDOM.sub("", script.text)


def _is_now(value: str, document: Document) -> bool:
    """In any zone, and by a clock that is up to a minute out."""
    now = document.fetched_at
    if not (now and str(now.year) in value and (clock := _CLOCK.search(value))):
        return False
    days = {(now + timedelta(hours=hours)).day for hours in (-12, 14)}
    date = map(int, re.findall(r"\d{1,4}", value[: clock.start()]))
    return (int(clock[1]) - now.minute + 1) % 30 <= 2 and not days.isdisjoint(date)


def _media(document: Document, own: str) -> Iterator[str]:
    asked = _parameters(own)
    for element in chain.from_iterable(map(document.tree.select, _MEDIA)):
        for value in filter(None, map(element.attr, _SOURCES)):
            if "?" not in value:
                yield value
            elif element.attr("height") not in ("0", "1"):  # or it counts visits
                yield from lasting_part(value)
                yield from (each for each in _parameters(value) if each in asked)
    for element in document.tree.select(",".join(_OTHER_VALUES)):
        yield from filter(None, map(element.attr, _OTHER_VALUES.values()))


def _parameters(url: str) -> list[str]:
    return url.partition("?")[2].split("&")


def _name(parameter: str) -> str:
    return parameter.partition("=")[0]


def _hash(parts: Iterable[str], more: bytes = b"") -> str:
    return blake2b("\0".join(parts).encode(errors="replace") + more, digest_size=16).hexdigest()
