"""Small pages of our own, and the ways to run them."""

import json
from datetime import UTC, datetime

from htmlparse_spiders import extract
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Fetch, Page
from htmlparse_spiders.pipelines.documents import DocumentsPipeline

URL = "https://www.harbourpost.example/news/ferry-timetable"
HEADLINE = "Ferry timetable changes for the winter"
PARAGRAPHS = [
    "The island ferry will run four times a day from November, the harbour board said on Tuesday,"
    " after a summer in which passenger numbers rose by a fifth and one boat broke down twice.",
    "Commuters had asked for an earlier first crossing, and the board agreed to move it to half"
    " past six. The last boat of the evening will leave the mainland at nine instead of at ten.",
    "Fares stay as they are until the spring, when the council is due to review its subsidy. Season"
    " tickets bought before the change will be honoured on every crossing, including at weekends.",
    "Work on the new slipway begins in January and should take about ten weeks. During that time"
    " vehicles will board from the old quay, where the tide limits loading to six hours in twelve.",
]
PROSE = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
MENU = '<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/sport">Sport</a></nav>'
FOOTER = "<footer><p>© 2025 Harbour Post. All rights reserved.</p></footer>"
FETCHED_AT = datetime(2025, 6, 10, 12, tzinfo=UTC)


def article(*, head="", before="", top="", body=PROSE, end="", after="", h1=HEADLINE, lang="en"):
    """`top` and `end` are inside the article; `before` and `after` are around it."""
    heading = f"<h1>{h1}</h1>" if h1 else ""
    return (
        f'<!doctype html><html lang="{lang}"><head>{head}</head><body>{MENU}{before}'
        f"<main><article>{heading}{top}{body}{end}</article></main>{after}{FOOTER}</body></html>"
    )


def notice(body, *, title="", head="", lang="en"):
    return (
        f'<html lang="{lang}"><head><title>{title}</title>{head}</head><body>{body}</body></html>'
    )


def meta(key, content):
    return f'<meta property="{key}" content="{content}">'


def json_ld(value=None, **properties):
    value = value or {"@type": "Article", **properties}
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def data(html, url=URL, **options):
    return extract(html, url=url, formats=["parse"], **options)["parse"]["data"]


def content(html, url=URL, **options):
    return data(html, url, **options)["primaryContent"]


def fetched(html, status=200, headers=None, *, rendered=False, url=URL):
    """The parse document's data for a page as a crawl hands it on."""
    fetch = Fetch(url, status, FETCHED_AT, headers or {}, rendered)
    page = Page(url=url, html=html, fetch=fetch, formats=("parse",))
    Loaders().load(page).fill(page)
    return DocumentsPipeline().process_item(page)["parse"]["data"]
