"""How a reader sees an element, by the markup alone: as it is, as something else, or not."""

import re

from htmlparse_spiders.extraction.page.tree import Element, collapse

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
# Highlighters and editors that show code without a <pre>.
_CODE = frozenset(
    {"syntaxhighlighter", "cm-content", "CodeMirror-code", "crayon-pre", "blob-wrapper"}
)
_POSTS = frozenset(
    """twitter-tweet twitter-video instagram-media tiktok-embed fb-post fb-video bluesky-embed
    text-post-media""".split()  # noqa: SIM905
)
_SPECIAL = _NEVER_TEXT | _HIDING | _CODE | _POSTS
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-]!?(?:block|flex|inline|grid|table|contents)")
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.I)
_PANEL = re.compile(r"accordion|faq|answer|tab-?(?:pane|content)|spoiler|mathml", re.I)

_LEAST_PROSE = 300
_CHARS_A_LINK = 30

SHOWN, HIDDEN, NEVER_TEXT, AS_CODE, AS_POST = range(5)


def class_visibility(classes: str) -> int:
    names = classes.split()
    if _SPECIAL.isdisjoint(names):
        return SHOWN
    for special, visibility in ((_NEVER_TEXT, NEVER_TEXT), (_CODE, AS_CODE), (_POSTS, AS_POST)):
        if not special.isdisjoint(names):
            return visibility
    return SHOWN if _SHOWN_WHEN_WIDE.search(classes) or _PANEL.search(classes) else HIDDEN


def post_url(post: Element) -> str | None:
    """The address of the post that a site's script would show in this element's place."""
    links = post.select("a[href]")
    declared = map(post.attr, ("data-instgrm-permalink", "cite", "data-href"))
    return next(filter(None, declared), links[-1].attr("href") if links else None)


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
