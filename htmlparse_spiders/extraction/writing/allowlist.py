"""The only tags, attributes and URL schemes that simplified HTML holds."""

import re

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, escape

MATH_TAGS = frozenset(
    """math mi mn mo ms mtext mspace mrow mfrac msqrt mroot msub msup msubsup munder mover
    munderover mmultiscripts mprescripts mtable mtr mtd""".split()  # noqa: SIM905
)
TAGS = MATH_TAGS | frozenset(
    """p h2 h3 h4 h5 h6 blockquote pre hr br ul ol li dl dt dd table caption thead tbody tfoot tr
    th td figure figcaption img a strong em u s code sub sup mark abbr kbd q ruby
    rt""".split()  # noqa: SIM905
)
_NUMBER = re.compile(r"-?[0-9]{1,6}")
_SPAN = re.compile(r"[1-9][0-9]{0,2}")
_TEXT = re.compile(r".+", re.S)
_DIRECTION = {"dir": re.compile("rtl|ltr")}
_CELL = {"colspan": _SPAN, "rowspan": _SPAN}
ATTRIBUTES: dict[str, dict[str, re.Pattern[str]]] = {
    **dict.fromkeys(("p", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "dl"), _DIRECTION),
    "table": _DIRECTION,
    "a": {"href": _TEXT},
    "img": {"src": _TEXT, "alt": _TEXT},
    "abbr": {"title": _TEXT},
    "ol": {
        "start": _NUMBER,
        "type": re.compile("[1aAiI]"),
        "reversed": re.compile(""),
        **_DIRECTION,
    },
    "li": {"value": _NUMBER},
    "td": _CELL,
    "th": {**_CELL, "scope": re.compile("row|col|rowgroup|colgroup")},
    "code": {"class": re.compile(r"language-[\w+#.-]{1,30}", re.A)},
    "math": {"display": re.compile("block"), "alttext": _TEXT},
}
_COPIED = {tag: names for tag, names in ATTRIBUTES.items() if tag != "code"}
SCHEMES = ("http", "https", "mailto", "tel")
_IGNORED_IN_URLS = re.compile(r"[\x00-\x1f\x7f]")
_SCHEME = re.compile(r"([^/?#:]*+):")


def text_markup(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def start_tag(tag: str, values: dict[str, str | None]) -> str:
    """The start tag, with those of `values` that the allowlist accepts for it."""
    patterns = ATTRIBUTES.get(tag, {})
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in values.items()
        if value is not None and name in patterns and patterns[name].fullmatch(value)
    )
    return f"<{tag}{attributes}>"


def copied_start_tag(tag: str, element: Element) -> str:
    """The start tag, with those of the element's attributes that it may have."""
    for name in _COPIED.get(tag, ()):
        if element.attr(name) is not None:
            return start_tag(tag, {each: element.attr(each) for each in _COPIED[tag]})
    return f"<{tag}>"


def safe_url(document: Document, reference: str | None) -> str | None:
    """`reference` made absolute where there is a base, or None if its scheme is unsafe."""
    if not reference:
        return None
    url = (reference if reference.isprintable() else _IGNORED_IN_URLS.sub("", reference)).strip()
    if url.startswith(("https://", "http://")):
        return url
    url = document.absolute(url)
    if url.startswith("//"):
        url = "https:" + url
    scheme = _SCHEME.match(url)
    return url if url and (not scheme or scheme[1].lower() in SCHEMES) else None
