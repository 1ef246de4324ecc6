"""From a page's markup to the tree that its reader gets, without running a script."""

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page import xhtml
from htmlparse_spiders.extraction.page.decoding import decoded
from htmlparse_spiders.extraction.page.shadow_roots import flatten_shadow_roots
from htmlparse_spiders.extraction.page.stored_body import show_stored_body
from htmlparse_spiders.extraction.page.streaming import place_streamed_pieces
from htmlparse_spiders.extraction.page.tree import Element, Text, Tree, is_one_text, parse_markup

_UNSHOWN = ("script", "style", "textarea", "iframe", "noframes", "title")
_OPENING = 1024
_LEVELS = 512  # the parser, like a browser, puts deeper elements side by side on the last level
_MOST_TOO_DEEP = 200_000


def parse_page(
    html: str | bytes, encoding: str | None = None, *, is_xhtml: bool | None = None
) -> Tree:
    """The tree that a browser shows. `is_xhtml` is None where no type or file name tells."""
    tree = _parsed(html, encoding, is_xhtml)
    if len(html) > len("<b>") * _MOST_TOO_DEEP:
        _check_nesting(tree)
    if templates := tree.select("template"):
        if any(":" in (template.attr("id") or "") for template in templates):
            place_streamed_pieces(tree)
        flatten_shadow_roots(templates)
    show_stored_body(tree)
    return tree


def _check_nesting(tree: Tree) -> None:
    if tree.xpath(f"count({'/*' * _LEVELS}/descendant-or-self::*) > {_MOST_TOO_DEEP}"):
        message = f"The page has over {_MOST_TOO_DEEP:,} elements nested {_LEVELS} levels deep."
        raise PageError(Code.TOO_LARGE, message)


def _parsed(html: str | bytes, encoding: str | None, is_xhtml: bool | None) -> Tree:
    if not is_xhtml:
        tree = parse_markup(html, encoding)
        may_be_xhtml = not _has_words(tree) or (
            is_xhtml is None and xhtml.claims_xhtml(decoded(html[:_OPENING], tree.encoding))
        )
        if not (may_be_xhtml and xhtml.has_swallowing_tag(decoded(html, tree.encoding))):
            return tree
    return parse_markup(xhtml.as_html(decoded(html, encoding)))


def _has_words(tree: Tree) -> bool:
    body = tree.select_one("body")
    if body is None:
        return False
    # The quick answer: a link with only text in it.
    for link in body.iter_elements("a"):
        if is_one_text(link) and link.text.strip():
            return True
    return any(
        type(node) is Text
        and not node.data.isspace()
        and not (isinstance(parent := node.parent, Element) and parent.tag in _UNSHOWN)
        for node in body.descendants
    )
