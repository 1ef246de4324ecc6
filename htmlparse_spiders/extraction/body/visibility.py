"""Which elements a reader does not see, by the markup alone."""

import re

from htmlparse_spiders.extraction.tree import Element, collapse

# Never text of the page: labels for screen readers, line numbers, and the controls of code
# blocks and headings.
_NEVER_TEXT = frozenset(
    """sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr
    element-invisible u-visually-hidden a11y-hidden offscreen linenos lineno linenodiv line-number
    line-numbers-rows line-numbers-wrapper linenumber hljs-ln-numbers blob-num rouge-gutter
    crayon-nums pre-numbering copybtn copy-button copy-code-button copy-btn headerlink hash-link
    header-anchor mw-editsection katex-html MathJax_Preview
    mwe-math-fallback-image-inline mwe-math-fallback-image-display""".split()  # noqa: SIM905
)
_HIDING = frozenset({"hidden", "hide", "d-none", "is-hidden", "u-hidden"})
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-]!?(?:block|flex|inline|grid|table|contents)")
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.I)
_PANEL = re.compile(r"accordion|faq|answer|tab-?(?:pane|content)|spoiler|mathml", re.I)

_LEAST_PROSE = 300
_CHARS_A_LINK = 30

SHOWN, HIDDEN, NEVER_TEXT = range(3)


def class_visibility(classes: str) -> int:
    names = classes.split()
    if not _NEVER_TEXT.isdisjoint(names):
        return NEVER_TEXT
    if _HIDING.isdisjoint(names) or _SHOWN_WHEN_WIDE.search(classes) or _PANEL.search(classes):
        return SHOWN
    return HIDDEN


def hidden_elements(root: Element) -> set[Element]:
    """What attributes hide, but for the panels that a reader opens with a click."""
    return {
        element
        for element in root.select("[hidden], [style*=none i], [style*=hidden i], dialog")
        if _is_hidden(element) and not _is_panel(element)
    }


def holds_prose(element: Element) -> bool:
    """Whether the element has a few sentences besides its links."""
    text = element.text
    if len(text) < _LEAST_PROSE:
        return False
    links = len(list(element.iter_elements(("a", "option"))))
    return len(collapse(text)) - _CHARS_A_LINK * links >= _LEAST_PROSE


def _is_hidden(element: Element) -> bool:
    if element.attr("hidden") not in (None, "until-found"):
        return True
    if element.tag == "dialog" and element.attr("open") is None:
        return True
    return bool(_HIDING_STYLE.search(element.attr("style") or ""))


def _is_panel(element: Element) -> bool:
    name = element.attr("id") or ""
    # React streams parts of a page into hidden elements, and moves them into place.
    if name.startswith("S:") or element.attr("role") in ("tabpanel", "region"):
        return True
    return bool(_PANEL.search(f"{name} {element.attr('class') or ''}"))
