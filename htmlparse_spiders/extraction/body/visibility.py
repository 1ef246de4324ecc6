"""How a reader sees an element, by the markup alone: as it is, as something else, or not."""

import re
from enum import IntEnum, auto

from htmlparse_spiders.extraction.body.panels import PANEL_NAME, Panels, label_text
from htmlparse_spiders.extraction.body.signatures import SPREAD_SIGNATURES
from htmlparse_spiders.extraction.page.embeds import POST_CLASSES, post_url
from htmlparse_spiders.extraction.page.tree import Element, Text, collapse


class View(IntEnum):
    SHOWN = 0
    HIDDEN = auto()
    """A script may yet show it."""
    NEVER_TEXT = auto()
    CODE = auto()
    SIGNATURE = auto()
    """One block, however its parts are laid out."""
    POST = auto()
    FORMULA = auto()
    PANEL = auto()
    """Shown when its tab or heading is clicked."""
    LABEL = auto()
    """A tab, met at the head of its panel."""
    # A class name only hints at the rest. `Viewer.view` turns each into one of the above.
    LIKE_NUMBERS = auto()
    LIKE_PERMALINK = auto()
    LIKE_CODE = auto()
    LIKE_TABS = auto()


_SHOWN = View.SHOWN  # an enum is slow to give a member, and most classes get this one
_NAMES = {
    View.LIKE_TABS: "tabs tabbed-labels nav-tabs ui-tabs-nav tab-list tabs-list tabs-nav tab-nav",
    View.LIKE_CODE: """code code-block codeblock codeBlock code_block code-snippet code-sample
        code-example codebox sourcecode source-code sourceCode programlisting literal-block
        fragment highlight hljs shiki prettyprint codehilite verbatim font-mono cm-content""",
    View.HIDDEN: "hidden hide d-none is-hidden u-hidden",
    View.SIGNATURE: SPREAD_SIGNATURES,
    View.POST: " ".join(POST_CLASSES),
    View.FORMULA: """katex katex-display MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display
        MathJax_CHTML MJXc-display MathJax_MathML mwe-math-element""",
    # Highlighters and editors that show code without a <pre>.
    View.CODE: """syntaxhighlighter CodeMirror-code crayon-pre blob-wrapper view-lines
        ace_text-layer w3-code""",
    View.LIKE_PERMALINK: "headerlink hash-link header-anchor copiable-anchor copiable-link",
    View.LIKE_NUMBERS: """linenos lineno linenodiv line-number line-numbers-rows
        line-numbers-wrapper linenumber hljs-ln-numbers blob-num rouge-gutter crayon-nums
        pre-numbering""",
    # Labels for screen readers, second copies of formulas, and controls.
    View.NEVER_TEXT: """sr-only visually-hidden visuallyhidden screen-reader-text
        screen-reader-only show-for-sr element-invisible u-visually-hidden a11y-hidden offscreen
        copybtn copy-button copy-code-button copy-btn mw-editsection MathJax_Preview
        viewcode-link srclink test-arrow ttname ttdeci ttdoc ttdef mlabels-right""",
}
_VIEW_OF_NAME = {name: view for view, names in _NAMES.items() for name in names.split()}
_PRECEDENCE = list(_NAMES)
_SPECIAL = frozenset(_VIEW_OF_NAME)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-]!?(?:block|flex|inline|grid|table|contents)")
# What waits to be animated shows as soon as the reader scrolls to it.
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden(?!.{0,99}animation))", re.I
)
_CODE_STYLE = re.compile(r"(?=.*mono).*white-space: ?pre|.*white-space: ?pre(?!-)", re.S)
_CODE_NAME = re.compile(r"(?<![a-z])code[-_]?(?:block|snippet|sample|listing)|\blanguage-", re.I)
# A common plug-in for adverts calls each of its slots "code-block code-block-3".
_SURE_CODE_NAME = re.compile(r"(?!.*-\d).*(?<!\S)code[-_]?(?:block|snippet|sample)(?!\S)", re.I)
_MARKED = "[hidden], [style*=none i], [style*=hidden i], div[style*=pre], [role=tablist], dialog"
_NEVER_IN_CODE = "pre p h1 h2 h3 h4 ul th blockquote form img iframe script style ins".split()  # noqa: SIM905
_CODE_SIGN = re.compile(r"\w\(|[{}=]|;\s*+\n|</|\s--?[a-z]|^\s*+\$ ", re.M)
_LINE_OF_CODE = ".cm-line, .fragment > .line"
_IN_HEADING = ":is(h1, h2, h3, h4, h5, h6) > *"
_NUMBERS = re.compile(r"\s*+\d[\d\s.:|]*+")
_LETTER = re.compile(r"[^\W\d]")
# One of these says as much as three letters.
_DENSE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")

_LEAST_PROSE = 300
_CHARS_A_LINK = 30
# Each look reads all that is inside, so a page of nested look-alikes must not get many.
_MOST_CHARS_READ = 20_000_000


def class_view(classes: str) -> View:
    names = classes.split()
    if _SPECIAL.isdisjoint(names):
        is_named = ("ode" in classes or "language-" in classes) and _CODE_NAME.search(classes)
        return View.LIKE_CODE if is_named else _SHOWN
    view = max(map(_VIEW_OF_NAME.__getitem__, _SPECIAL.intersection(names)), key=_PRECEDENCE.index)
    if view == View.HIDDEN and (_SHOWN_WHEN_WIDE.search(classes) or PANEL_NAME.search(classes)):
        return View.SHOWN
    return view


class Viewer:
    """Answers for the few elements whose class or attributes say that they are not plain."""

    def __init__(self, roots: list[Element]) -> None:
        self.marked: dict[Element, View] = {
            element: view
            for root in roots
            for element in root.select(_MARKED)
            if (view := _attribute_view(element))
        }
        self._panels = Panels(roots)
        self._label_of: dict[Element, Element] = {}
        self._strips: set[Element] = set()
        self._chars_left = _MOST_CHARS_READ

    def view(self, element: Element, by_class: View) -> View:
        marked = self.marked.get(element, View.SHOWN)
        if marked in (View.PANEL, View.LABEL, View.NEVER_TEXT):
            return marked
        view = by_class if by_class < View.LIKE_NUMBERS else self._settle(element, by_class)
        if view == View.POST and element.tag != "blockquote" and not post_url(element):
            return View.SHOWN
        if view == View.FORMULA and _is_followed_by_source(element):
            return View.NEVER_TEXT
        if not view and marked and marked != by_class:
            view = marked if marked < View.LIKE_NUMBERS else self._settle(element, marked)
        if view == View.HIDDEN and self._chars_left > 0 and self._panels.is_panel(element):
            return View.PANEL if self._is_more_than_links(element) else view
        return view

    def label_of(self, panel: Element) -> list[Element]:
        """The tab that was passed over, so that it is read now, at the head of its panel."""
        label = self._label_of.pop(panel, None)
        heading = next(panel.iter_elements(("h2", "h3", "h4")), None)
        if label is None or (heading is not None and heading.text.strip() == label_text(label)):
            return []
        self.marked[label] = View.LABEL
        return [label]

    def holds_tabs(self, element: Element) -> bool:
        return element in self._strips

    def _settle(self, element: Element, hint: View) -> View:
        if hint == View.LIKE_TABS:
            for tab, panel in self._panels.of_tabs(element):
                self.marked[tab], self.marked[panel] = View.NEVER_TEXT, View.PANEL
                self._label_of.setdefault(panel, tab)
                self._strips.add(element)
            return View.SHOWN
        if self._chars_left <= 0:
            return View.SHOWN
        if hint == View.LIKE_CODE:
            is_hidden = self.marked.get(element) == View.HIDDEN
            return View.CODE if not is_hidden and self._is_code(element) else View.SHOWN
        # Some tools put these names on the line of code, or on the heading's own words.
        if hint == View.LIKE_NUMBERS:
            return View.NEVER_TEXT if _NUMBERS.fullmatch(self._text(element)) else View.SHOWN
        is_whole = element.matches(_IN_HEADING) and _stands_alone(element)
        is_heading = is_whole and _LETTER.search(self._text(element))
        return View.SHOWN if is_heading else View.NEVER_TEXT

    def _is_code(self, element: Element) -> bool:
        if element.tag != "div" and not (element.tag == "code" and _stands_alone(element)):
            return False
        if next(element.iter_elements(_NEVER_IN_CODE), None) is not None:
            return False
        text = self._text(element).strip()
        language = element.attr("data-lang") or element.attr("data-language")
        names = element.attr("class") or ""
        if (language and "code" in names.lower()) or element.select_one(_LINE_OF_CODE):
            return bool(text)
        has_lines = "\n" in text or element.select_one("br, .line, div + div") is not None
        if element.tag == "code":
            return has_lines
        if _SURE_CODE_NAME.match(names) and not element.select("a, table"):
            return bool(text)
        return bool(_CODE_SIGN.search(text)) and (has_lines or element.has_class("fragment"))

    def _is_more_than_links(self, panel: Element) -> bool:
        if PANEL_NAME.search(panel.attr("class") or ""):
            return True
        text = collapse(self._text(panel))
        links = sum(len(collapse(self._text(link))) for link in panel.iter_elements("a"))
        return 2 * links <= len(text) or panel.attr("role") in ("tabpanel", "region")

    def _text(self, element: Element) -> str:
        text = element.text
        self._chars_left -= len(text)
        return text


def holds_prose(element: Element) -> bool:
    """Whether the element has a few sentences besides its links."""
    text = element.text
    if 3 * len(text) < _LEAST_PROSE:
        return False
    least = _LEAST_PROSE + _CHARS_A_LINK * len(list(element.iter_elements(("a", "option"))))
    if 3 * len(text) < least or 3 * len(text := collapse(text)) < least:
        return False
    if len(text) >= least or text.isascii():
        return len(text) >= least
    return len(text) + 2 * sum(map(len, _DENSE.findall(text))) >= least


def is_formula_source(script: Element) -> bool:
    return (script.attr("type") or "").startswith("math/")


def _attribute_view(element: Element) -> View:
    attribute = element.attr
    style = attribute("style")
    if style and _HIDING_STYLE.search(style):
        return View.HIDDEN
    if attribute("hidden") not in (None, "until-found"):
        return View.HIDDEN
    if element.tag == "dialog" and attribute("open") is None:
        return View.HIDDEN
    if style and "pre" in style and _CODE_STYLE.match(style):
        return View.LIKE_CODE
    return View.LIKE_TABS if attribute("role") == "tablist" else View.SHOWN


def _stands_alone(element: Element) -> bool:
    for step in ("previous_sibling", "next_sibling"):
        neighbour = getattr(element, step)
        if isinstance(neighbour, Text) and neighbour.data.isspace():
            neighbour = getattr(neighbour, step)
        if neighbour is not None and neighbour.text.strip():
            return False
    return True


def _is_followed_by_source(formula: Element) -> bool:
    """MathJax 2 leaves the source in a script after what it draws."""
    following = formula.next_sibling
    if isinstance(following, Text) and following.data.isspace():
        following = following.next_sibling
    return (
        isinstance(following, Element)
        and following.tag == "script"
        and is_formula_source(following)
    )
