"""A page's values without what moves by itself, for telling whether it has changed.

State files hold digests of these. When a recipe changes, give its part a new name.
"""

import re
from functools import lru_cache
from html import unescape
from typing import Any

from htmlparse_spiders.extraction.page.tracking import lasting_part
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.results import Drift

VIEWS = "\0views "
"""A label that opens so is a digest of the figures in a column of view counts."""
_TAG = re.compile(r"<[^<>]*+>")
_CODE = re.compile(r"<pre\b.*?(?:</pre>|\Z)", re.DOTALL)
_ADDRESS = re.compile(r"""\b(href|src|action)=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_PASSING_KEY = re.compile(
    r"csrf|token|nonce|request.?id|trace|baggage|timestamp|modified|updated|generated"
    r"|^(?:date|created|expires)$|interactioncount|view.?count",
    re.IGNORECASE,
)


def steady_text(drift: Drift, text: str | None) -> str:
    """Without labels such as "2 hours ago". The same words in a sentence stay."""
    words = " ".join((text or "").split())
    if not drift.labels:
        return words
    pattern, known = _looks_of(drift.labels, drift.stated)
    rest = pattern.sub(lambda found: "" if found[0].replace(" ", "") in known else found[0], words)
    return " ".join(rest.split())


@lru_cache(maxsize=8)
def _looks_of(labels: frozenset[str], stated: tuple[str, ...]) -> tuple[re.Pattern[str], set[str]]:
    """A page can have thousands of labels, but few that differ in more than their figures.

    Tags may have stood inside one, so its spaces do not count.
    """
    looks = {re.sub(r"\d+", r"\\d+", re.escape(each)).replace(r"\ ", " ?") for each in labels}
    choices = "|".join(sorted(looks, key=lambda look: (-len(look), look)))
    # A stretch of a sentence is matched first, and is then kept since it is no label.
    pattern = re.compile("|".join([*map(re.escape, stated), rf"(?<!\d)(?:{choices})"]))
    return pattern, {label.replace(" ", "") for label in labels}


def has_view_column(drift: Drift) -> bool:
    return any(label.startswith(VIEWS) for label in drift.labels)


def steady_markup(drift: Drift, markup: str) -> list[Any]:
    """Its text, the white space of its code, and its tags with the lasting part of each URL."""
    if has_view_column(drift):  # few runs need the parser in their main process
        from htmlparse_spiders.formats.drift_columns import without_views

        markup = without_views(markup)
    tags = [_ADDRESS.sub(_lasting_address, tag) for tag in _TAG.findall(markup)]
    return [steady_text(drift, unescape(_TAG.sub("", markup))), _CODE.findall(markup), tags]


def steady_value(drift: Drift, value: Any) -> Any:
    """A value of JSON's types, without tokens, counters and times of writing."""
    if isinstance(value, dict):
        return {k: steady_value(drift, v) for k, v in value.items() if not _PASSING_KEY.search(k)}
    if isinstance(value, list):
        return [steady_value(drift, each) for each in value]
    if not isinstance(value, str):
        return value
    is_url = value.startswith(("http://", "https://", "/")) and " " not in value
    return lasting_part(value) if is_url else steady_text(drift, value)


def content_parts(*names: str) -> dict[str, Any]:
    """For `Format.compared`: the body, its headline and byline, and these other fields."""

    def field(name: str) -> Any:
        return lambda page: steady_value(page.results.drift, getattr(page.content, name))

    return {"body": _body} | {name: field(name) for name in ("title", "author", *names)}


def _body(page: Page) -> list[Any]:
    return steady_markup(page.results.drift, (page.content and page.content.simplified_html) or "")


def _lasting_address(found: re.Match[str]) -> str:
    return f"{found[1]}={lasting_part(unescape(found[2] or found[3] or found[4] or ''))}"
