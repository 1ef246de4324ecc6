"""XHTML, rewritten so that an HTML parser builds the tree that an XML parser would."""

import re
from html import escape

_VOID = "area base br col embed hr img input link meta param source track wbr".split()  # noqa: SIM905
_ATTRIBUTES = r"""(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+"""
_CONSTRUCT = re.compile(
    rf"<(?P<tag>[a-zA-Z][\w:.-]*+){_ATTRIBUTES}/>"
    r"|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    rf"|<(?P<code>script|style)\b{_ATTRIBUTES}>.*?(?:</(?P=code)|\Z)",
    re.S,
)
# In HTML these take all that follows for their own text, unless an end tag closes them.
_SWALLOWING = re.compile(
    rf"<(?:script|style|title|textarea|iframe|noscript|noframes|video|audio)\b{_ATTRIBUTES}/>", re.I
)
_CLAIM = re.compile(r"<\?xml\s|www\.w3\.org/1999/xhtml|DTD XHTML")


def claims_xhtml(opening: str) -> bool:
    return bool(_CLAIM.search(opening))


def has_swallowing_tag(markup: str) -> bool:
    return bool(_SWALLOWING.search(markup))


def as_html(markup: str) -> str:
    """
    >>> as_html('<script src="a.js"/><p>1<br/><![CDATA[<2]]></p>')
    '<script src="a.js"></script><p>1<br/>&lt;2</p>'
    """
    return _CONSTRUCT.sub(_rewritten, markup)


def _rewritten(found: re.Match[str]) -> str:
    if (tag := found["tag"]) and tag.lower() not in _VOID:
        return f"{found[0][:-2]}></{tag}>"
    return found[0] if found["text"] is None else escape(found["text"], quote=False)
