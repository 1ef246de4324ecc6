"""A page as it is, and as it would be if it declared less, or declared wrongly.

Most labelled pages declare everything, so without these the rankers would not learn to read
what a page shows.
"""

import random
from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import replace

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.linked_data import LinkedData
from htmlparse_spiders.extraction.page.tree import parse_page

_ACCOUNTS = (
    *("Feed import", "Content Sync", "News Desk", "Web Team", "CMS User", "Auto Publisher"),
    *("Syndication service", "Online editor", "webdesk2", "siteuser", "jsmith", "api_user"),
)


def variants(document: Document, chance: random.Random) -> Iterator[tuple[str, Document]]:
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
        posted = replace(bare)
        posted.meta, posted.properties = {}, {}
        posted.linked_data = copy(bare.linked_data)
        article = deepcopy(document.linked_data.articles[0])
        article["author"] = {"@type": "Person", "name": chance.choice(_ACCOUNTS)}
        posted.linked_data.works = posted.linked_data.articles = [article]
        yield "posted by an account", posted
