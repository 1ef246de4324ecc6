"""What is kept of a page in order to compare a later answer with it."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from zlib import crc32

from htmlparse_spiders.formats import FORMATS, value_of
from htmlparse_spiders.formats.comparing import steady_text
from htmlparse_spiders.formats.text import body_text
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.digests import digest

_JSON = json.JSONEncoder(default=str, skipkeys=True, ensure_ascii=False)
_SAMPLED = 16
_CHOSEN = {"body", "title", "author", "image_url", "image_caption"}
_SENTENCE_END = re.compile(r"[.!?。！？\n]")
_DIGITS = str.maketrans("", "", "0123456789")
_LONGEST_NAME = 40
_LONGEST_NOTICE = 3000
_SAMPLED_FROM = 5000
# An address, a time or a request's number; or a name in quotation marks.
_QUOTED = re.compile(
    r"(?<!\S)(?:[^\s/]*+/\S*|(?=\S{5})[^\s\d]*+\d\S*)|[\"“„«][^\"“”„«»]{1,80}[\"”“»]"
)


class Impression(NamedTuple):
    wholeness: Wholeness
    parts: dict[str, str]
    """A digest of each thing that the user asked for."""
    gist: str
    """The same for pages that have the same body."""
    title: str
    sample: list[int]
    """Of the body's sentences."""
    labels: str
    rest: str | None
    """Digests of its drifting labels, and of all else on the page."""


class Earlier(NamedTuple):
    """What we had of a page, beside its new answer."""

    wholeness: Wholeness
    is_same: bool
    is_alike: bool
    """Whether it is evidently the same piece, edited or not."""
    mark: str
    """Differs between pages that used to differ."""
    has_title: bool = False
    final_url: str | None = None


def impression_of(page: Page) -> Impression:
    parts = {name: _short(part(page)) for name, part in _compared(page).items()}
    if page.fields:
        parts["fields"] = _short(page.fields)
    title = _short(steady_text(page.results.drift, page.content.title if page.content else None))
    gist = _short(_general_text(page) or parts)
    drift, sample = page.results.drift, sample_of(text_of(page))
    return Impression(
        page.wholeness, parts, gist, title, sample, _short(sorted(drift.labels)), drift.rest
    )


def compare(page: Page, now: Impression, then: Impression) -> Earlier:
    shared = now.parts.keys() & then.parts.keys()  # the formats may be others now
    # A label's new length can tip the choice of a body's edge, or of an author.
    if now.rest and now.rest == then.rest and now.labels != then.labels:
        shared, now = shared - _CHOSEN, now._replace(gist=then.gist, title=then.title)
    is_same = all(now.parts[name] == then.parts[name] for name in shared)
    is_same &= bool(shared) or now.gist == then.gist
    has_title = now.title == then.title
    is_alike = now.gist == then.gist
    if not is_alike:  # under another title, as when pages are merged, it must be all but whole
        is_alike = share_held(text_of(page), then.sample) > (0.5 if has_title else 0.9)
    mark = then.gist + ("" if has_title else then.title)
    return Earlier(then.wholeness, is_same, is_alike, mark, has_title)


def notice_marks(page: Page, now: Impression, *, has_its_title: bool) -> tuple[str, ...]:
    """A notice may name the page whose title it keeps. One with its own may count the minutes."""
    title = page.content and page.content.title
    if not (title and 0 < len(text_of(page)) <= _LONGEST_NOTICE):
        return (now.gist,)
    text = _general_text(page)
    untitled = _short(" ".join(text.replace(title, "").split()))
    uncounted = () if has_its_title else (_short([title, text.translate(_DIGITS).split()]),)
    return tuple(dict.fromkeys((now.gist, untitled, *uncounted)))


def text_of(page: Page) -> str:
    body = page.content and page.content.simplified_html
    return page.results.conversions.of(body_text, body)[0] if body else ""


def sample_of(text: str) -> list[int]:
    return sorted(_sentences(text[:_SAMPLED_FROM]))[:_SAMPLED]


def share_held(text: str, sample: list[int]) -> float:
    return len(_sentences(text).intersection(sample)) / max(1, len(sample))


def _general_text(page: Page) -> str:
    """Its body, but for what a notice may repeat of the request. A short line may be its name."""
    if len(text_of(page)) > _LONGEST_NOTICE:
        return steady_text(page.results.drift, text_of(page))
    lines = text_of(page).splitlines()
    prose = [line for line in lines if len(line) > _LONGEST_NAME]
    is_mostly_prose = 2 * sum(map(len, prose)) > sum(map(len, lines))
    text = steady_text(page.results.drift, " ".join(prose if is_mostly_prose else lines))
    return " ".join(_QUOTED.sub("", text).split())


def _sentences(text: str) -> set[int]:
    pieces = map(str.strip, _SENTENCE_END.split(text.translate(_DIGITS)))
    return {crc32(piece.encode(errors="replace")) for piece in pieces if piece}


def _compared(page: Page) -> dict[str, Callable[[Page], Any]]:
    formats = {name: FORMATS[name] for name in page.formats}
    has_body = any(each.content_fields for each in formats.values())
    parts: dict[str, Callable[[Page], Any]] = {}
    for name, each in formats.items():
        parts |= each.compared or {name: partial(value_of, name)}
        parts |= {} if has_body else each.compared_without_body
    return parts


def _short(value: Any) -> str:
    return digest([_JSON.encode(value)])[:8].hex()
