"""A body that the page holds only as data for its scripts, put where they would show it."""

import re

from htmlparse_spiders.extraction.page.tree import Element, Text, Tree, collapse, parse_fragment

STORED_BODY = "data-stored-body"
"""The attribute of the element that is added."""

_CHROME = "nav, header, footer, aside, noscript, dialog, template, [hidden], [role=dialog]"
_NOT_PROSE = frozenset(
    """script style a button svg nav header footer aside noscript dialog template select
    h1""".split()  # noqa: SIM905
)
_NOTICE = re.compile(r"cookie|consent|footer", re.I)
_MOUNTS = "article, main, [role=main], #__next, #__nuxt, #root, #app"
_MOST_SHOWN = 300  # bytes, since a character that takes more of them mostly says more


def show_stored_body(tree: Tree) -> None:
    """If the page shows next to no prose, add the body that its data holds, if it is clear."""
    body = tree.select_one("body")
    if body is None or _has_paragraphs(body):
        return
    shown = _shown_prose(body)
    if len(shown.encode(errors="replace")) > _MOST_SHOWN:
        return
    # Few pages come this far, so the others do not wait for the import.
    from htmlparse_spiders.extraction.page.stored_choice import stored_piece

    stored = stored_piece(tree)
    if stored and len(stored.text) > 2 * len(shown):
        _insert(body, stored.title, stored.markup)


def _has_paragraphs(body: Element) -> bool:
    """The quick answer, for nearly every page."""
    total = 0
    for paragraph in body.iter_elements("p"):
        text = paragraph.text
        if len(text) > 80 and not paragraph.closest(_CHROME) and "ookie" not in text:
            total += len(text.strip())
            if total > _MOST_SHOWN:
                return True
    return False


def _shown_prose(body: Element) -> str:
    """The text outside links and the page's frame, as far as it takes to pass the limit."""
    texts, total, pending = [], 0, list(body.children)
    while pending and total <= _MOST_SHOWN:
        node = pending.pop()
        if isinstance(node, Text):
            if text := collapse(node.data):
                texts.append(text)
                total += len(text)
        elif isinstance(node, Element) and node.tag not in _NOT_PROSE:
            is_wrapper = node.select_one("main, h1") is not None if _is_notice(node) else True
            pending += node.children if is_wrapper else ()
    return "".join(texts)


def _is_notice(element: Element) -> bool:
    return bool(_NOTICE.search(f"{element.attr('id')} {element.attr('class')}"))


def _insert(body: Element, title: str, markup: str) -> None:
    article = Element("article", {STORED_BODY: ""})
    article.set_inner_html(markup)
    article.remove("script, style, meta, link, base, title")
    headline = body.select_one("main h1, article h1") or body.select_one("h1")
    if headline is None and title and article.find("h1") is None:
        article.insert(0, Element("h1", None, [Text(parse_fragment(title).text)]))
    mounts = [mount for mount in body.select(_MOUNTS)[:20] if not mount.closest(_CHROME)]
    mount = headline.closest(_MOUNTS) if headline is not None else None
    mount = mount or next((each for each in mounts if each.tag == "main"), None)
    mount = mount or (mounts[0] if mounts else body)
    footer = mount.select_one("footer")
    if footer is None:
        mount.append(article)
    else:
        footer.insert_before(article)
