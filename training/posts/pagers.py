"""Contests for the ranker that finds the next page."""

import random
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from benchmarks.corpora import Page, scorer
from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.fields.next_page import NEXT_PAGE
from htmlparse_spiders.extraction.links.page_numbers import Step, step_between
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from training.fields.contests import Contest

_ADDRESSES = ("/2/", "?page=2", "/page/2/", "/page-2", "_2.html", "?p=2", "?start=20", "?part=2")
_PAGERS = (
    '<p>Pages: 1 <a href="{0}">2</a></p>',
    '<div class="pagination"><b>1</b> <a href="{0}">2</a> <a href="{0}">»</a></div>',
    '<p><a href="{0}">Next page</a></p>',
    '<p><a rel="next" href="{0}">Next</a></p>',
    '<link rel="next" href="{0}">',
)
_TO_A_STORY = (
    '<div class="nav-next"><a rel="next" href="{0}">Next</a></div>',
    '<p><a href="{0}">Next story »</a></p>',
    '<p><a href="{0}">Next →</a></p>',
    '<link rel="next" href="{0}">',
)


def pager_contests(pages: Iterable[Page], seed: int) -> list[Contest]:
    return [
        each for page in pages for each in _contests(page, random.Random(f"{seed}{page['id']}"))
    ]


def _contests(page: Page, chance: random.Random) -> Iterator[Contest]:
    """The labelled pages are nearly all indexes, so stories are given pagers and next stories."""
    if "next" in page:
        yield from _contest(page, page["html"], page["next"], 1)
        # As on a site whose markup names nothing.
        bare = re.sub(r"""\s(?:class|rel|id)=(?:"[^"]*"|'[^']*')""", "", page["html"])
        yield from _contest(page, bare, page["next"], 0.4)
    elif page["url"] and page.get("type", "article") in ("article", "documentation", "forum"):
        yield from _contest(page, page["html"], None, 0.3)
        url = page["url"].removesuffix(".html").rstrip("/")
        if chance.random() < 0.25 and "?" not in url and url.count("/") > 2:
            following = url + chance.choice(_ADDRESSES)
            numbered = re.sub(r"\d+(?=\D*$)", lambda found: str(int(found[0]) + 1), page["url"])
            others = [f"{url.rpartition('/')[0]}/by-the-sea", f"{url}-in-summer", f"{url}-2/"]
            other = chance.choice(others + [numbered] * 2 * (numbered != page["url"]))
            pager, onward = chance.choice(_PAGERS), chance.choice(_TO_A_STORY).format(other)
            yield from _contest(page, page["html"] + onward, None, 0.3)
            markup = pager.format(following) + onward * (chance.random() < 0.5)
            yield from _contest(page, page["html"] + markup, [following], 0.3)


def _contest(page: Page, html: str, wanted: list[str] | None, weight: float) -> Iterator[Contest]:
    """With no label, only the page's own address with the next number may be its next page."""
    document = Document(parse_page(html), url=page["url"])
    parsed = ParsedPage(document, find_body(document))
    *_, options = NEXT_PAGE.options_by_round(parsed)
    urls = [option.value.key for option in options]
    if wanted is None:
        right = [step_between(page["url"], url) is Step.NEXT for url in urls]
    else:
        right = [
            unquote(url) in {unquote(each.partition("#")[0]) for each in wanted} for url in urls
        ]
    if options and (any(right) or not wanted):
        features = NEXT_PAGE.features(parsed, options, 1)
        yield Contest(
            NEXT_PAGE.name, scorer().fold(page), features, [*right, not any(right)], weight
        )
