"""A page as it is, and as it would be if it declared less, or declared wrongly.

Most labelled pages declare everything, so without these the rankers would not learn to read
what a page shows.
"""

import random
from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.linked_data import LinkedData

MISATTRIBUTED = "declares the wrong author"
_ACCOUNTS = (
    *("Feed import", "Content Sync", "News Desk", "Web Team", "CMS User", "Auto Publisher"),
    *("Syndication service", "Online editor", "webdesk2", "siteuser", "jsmith", "api_user"),
)


def variants(
    document: Document, authors: list[str], chance: random.Random
) -> Iterator[tuple[str, Document]]:
    yield "whole", document
    bare = replace(document, url=chance.choice([document.url, None]))
    bare.linked_data, bare.properties = LinkedData(parse_page("")), {}
    bare.meta = {}
    yield "bare", bare
    if chance.random() < 0.5 and document.linked_data.works:
        tagged = replace(document)
        tagged.linked_data = bare.linked_data
        yield "tags only", tagged
    if chance.random() < 0.3 and document.linked_data.articles:
        yield MISATTRIBUTED, _declaring(document, bare, chance.choice(_ACCOUNTS))
    # Many systems declare only the first of several authors.
    if len(authors) > 1 and document.linked_data.articles:
        yield MISATTRIBUTED, _declaring(document, bare, authors[0])


def _declaring(document: Document, bare: Document, author: str) -> Document:
    """`bare`, with the article of `document` declared as that author's."""
    changed = replace(bare)
    changed.meta, changed.properties, changed.linked_data = {}, {}, copy(bare.linked_data)
    article = document.linked_data.articles[0] | {"author": {"@type": "Person", "name": author}}
    changed.linked_data.works = changed.linked_data.articles = [article]
    return changed
