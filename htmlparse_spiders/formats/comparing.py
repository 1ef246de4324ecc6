"""A page's values without what moves by itself, for telling whether it has changed.

State files hold digests of these. When a recipe changes, give its part a new name.
"""

import re
from html import unescape
from typing import Any

from htmlparse_spiders.extraction.page.tracking import lasting_part
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.results import Drift

_TAG = re.compile(r"""<(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""")
_CODE = re.compile(r"<pre\b.*?(?:</pre>|\Z)", re.DOTALL)
_ADDRESS = re.compile(r"""\b(href|src|action)=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_PASSING_KEY = re.compile(
    r"csrf|token|nonce|request.?id|trace|baggage|timestamp|modified|updated|generated"
    r"|^(?:date|created|expires)$|interactioncount|view.?count",
    re.IGNORECASE,
)


def steady_text(drift: Drift, text: str | None) -> list[str]:
    """Without labels such as "2 hours ago". The same words in a sentence stay."""
    words = " ".join((text or "").split())
    if not (labels := drift.labels):
        return [words]
    # By the look of a label, since a page can have thousands; tags may have stood inside one.
    looks = {re.sub(r"\d+", r"\\d+", re.escape(each)).replace(r"\ ", " ?") for each in labels}
    pattern = "|".join(sorted(looks, key=len, reverse=True))
    known = {label.replace(" ", "") for label in labels}
    rest = re.sub(
        pattern, lambda found: "" if found[0].replace(" ", "") in known else found[0], words
    )
    return [" ".join(rest.split()), *filter(words.__contains__, drift.stated)]


def steady_markup(drift: Drift, markup: str) -> list[Any]:
    """Its text, the white space of its code, and its tags with the lasting part of each URL."""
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
