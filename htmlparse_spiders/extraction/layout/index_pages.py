"""Index pages that the body model takes for something else."""

import re
from typing import TYPE_CHECKING

from htmlparse_spiders.extraction.page.sites import host_of

if TYPE_CHECKING:
    from htmlparse_spiders.extraction.piece import Piece

_INDEX_PATH = re.compile(r"/(?:categor(?:y|ies|ie|ia)|tags?|topics?|collections)/[^/]+/?$")


def is_index(piece: "Piece") -> bool:
    data = piece.document.linked_data
    if data.articles or piece.body.page_type in ("listing", "collection"):
        return False
    name = piece.headline.text if piece.headline else piece.document.title
    is_named = data.of_type("searchresultspage") or piece.phrases.starts("results_title", name)
    if is_named and len(name) < 80:
        return all(len(block.text) < 600 for block in piece.body.kept)
    if piece.body.page_type != "article" or "article:published_time" in piece.document.meta:
        return False
    if piece.headline and piece.body.blocks[piece.top].element.closest("article") is not None:
        # Some themes wrap an index in an article too; its entries then trail off.
        trailing = sum(block.text.endswith(("…", "...", "…]")) for block in piece.body.kept)
        return trailing >= 5 and _is_only_teasers(piece)
    return _has_index_path(piece) or _is_only_teasers(piece)


def _has_index_path(piece: "Piece") -> bool:
    is_light = all(len(block.text) < 300 for block in piece.body.kept)
    return is_light and bool(_INDEX_PATH.search(piece.site.url[:500].partition("?")[0]))


def _is_only_teasers(piece: "Piece") -> bool:
    """Whether the body is headings that link to the site's other pages, with a line on each."""
    body = piece.body
    entries = [
        block.element
        for block in body.blocks[piece.top : piece.span.stop][:400]
        if block.link_chars > 0.9 * len(block.text) and block.element.tag in ("h2", "h3")
    ]
    links = (entry.select_one("a") or entry.closest("a") for entry in entries)
    targets = {link.attr("href") or "#" for link in links if link is not None}
    own = [url for url in targets if url[0] != "#" and host_of(url) in ("", piece.site.host)]
    if len(own) < 5:
        return False
    # A list article links its headings too, and says more about each.
    longest = max((len(block.text) for block in body.kept), default=0)
    is_home = piece.site.url.rstrip("/").count("/") == 2
    return is_home or len(body.text) < (450 if longest < 300 else 100) * len(own)
