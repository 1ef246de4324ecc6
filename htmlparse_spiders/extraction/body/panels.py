"""Tabs and accordions: text that the markup hides until the reader clicks for it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from htmlparse_spiders.extraction.page.tree import HEADING_TAGS, Element, Node

PANEL_NAME = re.compile(r"accordion|faq|answer|tab-?(?:pane|content)|spoiler|mathml", re.I)
_GROUP_NAME = re.compile(
    r"accordion|faq|spoiler|collaps[ei]|expandable|\btabs\b|tab-?content", re.I
)
_CONTROLS = "[aria-controls], [data-toggle=collapse], [data-bs-toggle=collapse]"
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")
_CHROME = "nav, header, footer, dialog, [role=dialog], [role=menu], [role=listbox], [role=tooltip]"
_POPUP_NAME = re.compile(r"menu|nav|modal|popup|popover|dropdown|tooltip|search|share|cookie", re.I)
_NEVER_PANELS = frozenset({"a", "span", "p", *HEADING_TAGS})
_LONGEST_LABEL = 80
_MOST_TABS = 60
_MOST_STRIPS = 2000
_NEAR = 4


class Panels:
    def __init__(self, roots: list[Element]) -> None:
        self._roots = roots
        self._strips_left = _MOST_STRIPS

    def is_panel(self, hidden: Element) -> bool:
        """Whether a click on a tab or a heading shows this hidden element."""
        name = hidden.attr("id") or ""
        # A piece that React streamed, and for which the page has no place.
        if name.startswith("S:") or hidden.attr("role") in ("tabpanel", "region"):
            return True
        names = f"{name} {hidden.attr('class') or ''}"
        if PANEL_NAME.search(names):
            return True
        if hidden.tag not in ("div", "section", "dd", "p", "ul", "ol", "span", "tr", "tbody"):
            return False
        parent, before = hidden.parent, next(_elements(hidden.previous_siblings), None)
        is_opened = (
            (before is not None and _is_switch(before))
            or (isinstance(parent, Element) and _is_group(parent))
            or (name and name in self._controlled)
        )
        return bool(is_opened) and not _POPUP_NAME.search(names) and not hidden.closest(_CHROME)

    def of_tabs(self, strip: Element) -> list[tuple[Element, Element]]:
        """Each tab in a strip of them, with its panel."""
        self._strips_left -= 1
        if self._strips_left < 0:
            return []
        tabs = strip.select("[role=tab]")
        if not tabs and next(strip.iter_elements(("p", "pre", "table", "h2", "h3")), None) is None:
            tabs = strip.select("a, button, label")
        if len(tabs) > _MOST_TABS or any(len(label_text(tab)) > _LONGEST_LABEL for tab in tabs):
            return []
        panels = [self._panel_of(tab) for tab in tabs]
        if not any(panels):
            panels = [*(_panels_after(strip, len(tabs)) or _unnamed_panels(strip, tabs))]
        return [
            (tab, panel)
            for tab, panel in zip(tabs, panels, strict=False)
            # An accordion may call itself a strip. Its headings are in place already.
            if panel is not None and strip not in islice(panel.ancestors, _NEAR)
        ]

    def _panel_of(self, tab: Element) -> Element | None:
        names = (_target(tab), _target(tab.find("a") or tab), f"for {tab.attr('id')}")
        panel = next(filter(None, map(self._by_name.get, names)), None)
        if panel is None or panel.tag in _NEVER_PANELS or panel == tab or panel in tab.ancestors:
            return None
        return panel

    @cached_property
    def _by_name(self) -> dict[str, Element | None]:
        """By id, and as "for ID" by its label's. A name that is used twice names nothing."""
        found: dict[str, Element | None] = {}
        for root in self._roots:
            for element in root.select("[id], [role=tabpanel]"):
                label = element.attr("aria-labelledby")
                for name in filter(None, (element.attr("id"), label and f"for {label}")):
                    found[name] = None if name in found else element
        return found

    @cached_property
    def _controlled(self) -> set[str]:
        return {
            name
            for root in self._roots
            for control in root.select(_CONTROLS)
            if control.attr("aria-haspopup") in (None, "false") and control.tag != "input"
            for name in _target(control).split()
        }


def label_text(tab: Element) -> str:
    text = tab.text
    for style in tab.iter_elements("style"):
        text = text.replace(style.text, "", 1)
    return text.strip()


def _target(control: Element) -> str:
    return next(filter(None, map(control.attr, _POINTERS)), "").removeprefix("#")


def _elements(nodes: Iterator[Node]) -> Iterator[Element]:
    return (node for node in nodes if isinstance(node, Element))


def _is_switch(element: Element) -> bool:
    """Whether this is a button that unfolds something, or a heading that holds one."""
    if element.tag in ("h2", "h3", "h4", "h5", "h6", "dt"):
        button = next(element.iter_elements("button"), None)
        if button is not None:
            return True
    return element.attr("aria-expanded") == "false" and not element.attr("aria-haspopup")


def _is_group(element: Element) -> bool:
    return element.tag == "amp-accordion" or bool(_GROUP_NAME.search(element.attr("class") or ""))


def _panels_after(strip: Element, count: int) -> list[Element]:
    """The panels that follow the strip, side by side, if there is one for each tab."""
    for start in (strip, *islice(_elements(strip.ancestors), 2)):
        row = list(islice(_elements(start.next_siblings), count + 1))
        for _ in range(3):
            panels = [element for element in row if _is_tab_panel(element)]
            if panels:
                return panels if len(panels) == count else []
            row = list(islice(_elements(iter(row[0])), 2 * count + 2)) if row else []
    return []


def _unnamed_panels(strip: Element, tabs: list[Element]) -> list[Element]:
    """Radio buttons' labels, followed by a box that holds one thing for each."""
    box = next(_elements(strip.next_siblings), None)
    if box is None or len(tabs) < 2 or any(tab.tag != "label" for tab in tabs):
        return []
    panels = list(islice(_elements(iter(box)), len(tabs) + 1))
    return panels if len(panels) == len(tabs) else []


def _is_tab_panel(element: Element) -> bool:
    if element.attr("role") == "tabpanel":
        return True
    return any(map(element.has_class, ("tabbed-block", "tab-pane", "tab-panel")))
