"""The kind of page: an article, a thread, an index and so on."""

import re

from htmlparse_spiders.extraction.layout.headline import likeness
from htmlparse_spiders.extraction.layout.landmarks import Layout
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.strings import words

_WORKS = ("Recipe", "HowTo", "JobPosting")
_INDEX_PATH = re.compile(r"/(?:categor(?:y|ies|ie|ia)|tags?|topics?|collections)/[^/]+/?$")


def page_kind(layout: Layout) -> str:
    """The body model's answer, unless the page plainly is an index, or plainly is none."""
    if layout.body.page_type in ("listing", "collection"):
        return "article" if _is_one_work(layout) else layout.body.page_type
    return "listing" if _is_index(layout) and not _is_one_work(layout) else layout.body.page_type


def _is_one_work(layout: Layout) -> bool:
    """Whether the page is about one recipe, job or video: short lines amid many teasers."""
    document, headline = layout.document, layout.headline
    if not headline:
        return False
    if next(document.meta_values("og:type"), "").startswith("video."):
        return True
    data, shown = document.linked_data, set(words(headline.text))
    for kind in _WORKS:
        if nodes := data.about(kind.lower()):
            names = (name for key in ("name", "title") for name in data.texts(nodes[0], key))
            return len(nodes) < 3 and any(likeness(set(words(n)), shown) > 0.3 for n in names)
    if len(document.tree.select(", ".join(f"[itemtype$='/{kind}']" for kind in _WORKS))) == 1:
        return True
    below = layout.short_blocks(
        range(layout.top, min(layout.top + 60, len(layout.body.blocks))), 30
    )
    labels = [block.text for block in below if not block.link_chars]
    return all(
        any(layout.phrases.is_all(key, text) for text in labels) for key in ("ingredients", "steps")
    )


def _is_index(layout: Layout) -> bool:
    data = layout.document.linked_data
    if data.articles:
        return False
    name = layout.headline.text if layout.headline else layout.document.title
    is_named = data.of_type("searchresultspage") or layout.phrases.starts("results_title", name)
    if is_named and len(name) < 80:
        return all(len(block.text) < 600 for block in layout.body.kept)
    if layout.body.page_type != "article" or "article:published_time" in layout.document.meta:
        return False
    if layout.headline and layout.body.blocks[layout.top].element.closest("article") is not None:
        # Some themes wrap an index in an article too; its entries then trail off.
        trailing = sum(block.text.endswith(("…", "...", "…]")) for block in layout.body.kept)
        return trailing >= 5 and _is_only_teasers(layout)
    return _has_index_path(layout) or _is_only_teasers(layout)


def _has_index_path(layout: Layout) -> bool:
    is_light = all(len(block.text) < 300 for block in layout.body.kept)
    return is_light and bool(_INDEX_PATH.search(layout.site.url[:500].partition("?")[0]))


def _is_only_teasers(layout: Layout) -> bool:
    """Whether the body is headings that link to the site's other pages, with a line on each."""
    body = layout.body
    entries = [
        block.element
        for block in body.blocks[layout.top : layout.span.stop][:400]
        if block.link_chars > 0.9 * len(block.text) and block.element.tag in ("h2", "h3")
    ]
    links = (entry.select_one("a") or entry.closest("a") for entry in entries)
    targets = {link.attr("href") or "#" for link in links if link is not None}
    own = [url for url in targets if url[0] != "#" and host_of(url) in ("", layout.site.host)]
    if len(own) < 5:
        return False
    # A list article links its headings too, and says more about each.
    longest = max((len(block.text) for block in body.kept), default=0)
    is_home = layout.site.url.rstrip("/").count("/") == 2
    return is_home or len(body.text) < (450 if longest < 300 else 100) * len(own)
