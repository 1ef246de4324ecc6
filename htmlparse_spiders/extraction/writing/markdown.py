"""The body as GitHub-flavoured Markdown."""

import re

from htmlparse_spiders.extraction.page.tree import Element, Markdown, collapse, parse_fragment

# Markdown has no signs for these, so they stay HTML.
_KEPT_AS_HTML = """sub sup ruby rt mi mn mo ms mtext mrow mfrac msqrt mroot msub msup msubsup munder
    mover munderover mmultiscripts mtable mtr mtd""".split()  # noqa: SIM905
# TeX that a reader without maths would take for HTML, a link or code, and its harmless equal.
_TEX_EQUALS = {"<": r"\lt ", ">": r"\gt ", "](": "] (", "`": "'", "$": r"\$"}
_UNSAFE_TEX = re.compile(r"[<>`]|\]\(|(?<!\\)\$")


def _as_html(element: Element, inner: str) -> str:
    return f"<{element.tag}>{inner}</{element.tag}>"


def _formula(element: Element, inner: str) -> str:
    tex = collapse(element.attr("alttext") or "")
    if not tex:
        return _as_html(element, inner)
    fence = "$$" if element.attr("display") else "$"
    return fence + _UNSAFE_TEX.sub(lambda match: _TEX_EQUALS[match[0]], tex) + fence


_OPTIONS = Markdown(converters={**dict.fromkeys(_KEPT_AS_HTML, _as_html), "math": _formula})


def to_markdown(simplified_html: str) -> str:
    """Text from the page is escaped, so none of it turns into a link, an image or HTML.

    >>> to_markdown("<h2>Tides</h2><p>H<sub>2</sub>O, <em>not</em> *salt*</p>")
    '## Tides\\n\\nH<sub>2</sub>O, *not* \\\\*salt\\\\*'
    """
    return parse_fragment(simplified_html).to_markdown(_OPTIONS)
