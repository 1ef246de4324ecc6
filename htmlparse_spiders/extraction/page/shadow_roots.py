"""Declarative shadow roots, laid out in the tree as a browser shows them."""

from htmlparse_spiders.extraction.page.tree import Element, Node

_DATA_TAGS = ("script", "meta", "link")


def flatten_shadow_roots(templates: list[Element]) -> None:
    """Make each root its host's content, with the host's own children in its slots."""
    # Only a host's first template counts, and an inner root must take its slots before an outer.
    roots: dict[Element, Element] = {}
    for template in templates:
        mode = (template.attr("shadowrootmode") or template.attr("shadowroot") or "").lower()
        if mode in ("open", "closed") and isinstance(host := template.parent, Element):
            roots.setdefault(host, template)
    for host, template in reversed(roots.items()):
        if host.tag not in ("html", "head"):
            _flatten(host, template)


def _flatten(host: Element, template: Element) -> None:
    assigned: dict[str, list[Node]] = {}
    for child in host.children:
        if child != template:
            name = child.attr("slot") if isinstance(child, Element) else None
            assigned.setdefault(name or "", []).append(child)
    slots = template.select("slot")
    for slot in slots:
        if nodes := assigned.pop(slot.attr("name") or "", None):
            slot.clear()
            slot.extend(nodes)
    for slot in slots:
        # An outer root must not take this slot for its own.
        slot.tag = "span"
    for nodes in assigned.values():
        for node in nodes:
            if not (isinstance(node, Element) and node.tag in _DATA_TAGS):
                node.extract()
    template.replace_with(*(node for content in template.children for node in content.children))
