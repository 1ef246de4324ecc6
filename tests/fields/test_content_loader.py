import random
import re
from datetime import UTC, datetime

import pytest
from itemloaders.processors import MapCompose

from htmlparse_spiders import extract
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.phrases import languages, phrases_for, read_table
from htmlparse_spiders.items.content_loader import PrimaryContentLoader
from tests.fields.pages import HEADLINE, URL, article, json_ld, meta

PAGE = article(head=meta("author", "Ada Reed"), after='<nav class="by">By Tom Vale</nav>')


def load(before=None, after=None, loader_class=PrimaryContentLoader, **context):
    loader = loader_class(document=Document(parse_page(PAGE), url=URL), **context)
    for step in (before, loader_class.populate, after):
        if step:
            step(loader)
    return loader.load_item()


def test_first_value_wins_and_may_be_replaced():
    assert load(before=lambda loader: loader.add_value("title", " Mine ")).title == "Mine"
    assert load(after=lambda loader: loader.add_value("title", "Mine")).title == HEADLINE
    item = load(after=lambda loader: loader.replace_css("author", ".by::text"))
    assert item.author == "Tom Vale"
    assert item.sources["author"] == {"rule": "loader", "raw": "By Tom Vale"}


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("published_at", "4 March 2024", "2024-03-04T00:00:00.000Z"),
        ("published_at", datetime(2024, 3, 4, 9, tzinfo=UTC), "2024-03-04T09:00:00.000Z"),
        ("published_at", ["soon", "2024-03-04"], "2024-03-04T00:00:00.000Z"),
        ("image_url", "/a.jpg", "https://www.harbourpost.example/a.jpg"),
        ("video_url", "javascript:alert(1)", None),
        ("simplified_html", '<p onclick="x()">Hi<script>x()</script></p>', "<p>Hi</p>"),
        ("is_sponsored", True, True),
        ("is_consumable", False, False),
        ("access_restrictions", ["geo", "other", "geo"], ["geo", "other"]),
    ],
)
def test_added_values_end_up_well_formed(name, value, expected):
    assert getattr(load(after=lambda loader: loader.replace_value(name, value)), name) == expected


def test_a_subclass_may_declare_processors():
    class Shouting(PrimaryContentLoader):
        title_in = MapCompose(str.upper)

    assert load(loader_class=Shouting).title == HEADLINE.upper()


def test_overrides_come_first_and_are_cleaned():
    overrides = {
        "author": "By Al Roe",
        "published_at": "never",
        "is_digest": "true",
        "original_url": "https://www.tidings.example/ferry",
    }
    item = load(overrides=overrides)
    assert (item.author, item.published_at, item.is_digest) == ("Al Roe", None, True)
    assert (item.syndicated, item.original_domain) == (True, "tidings.example")
    assert item.sources["author"] == {"rule": "override", "raw": "By Al Roe"}


def test_details_name_each_rule_and_raw_value():
    page = article(
        head=meta("article:published_time", "2024-03-04") + meta("description", "x" * 900)
    )
    sources = extract(page, formats=["details"])["details"]["sources"]
    assert sources["published_at"] == {"rule": "meta_tag", "raw": "2024-03-04"}
    assert len(sources["description"]["raw"]) == 200
    assert sources["is_consumable"]["rule"] == "whole_piece"


@pytest.mark.parametrize("code", languages())
def test_phrases_compile_and_never_match_nothing(code):
    assert set(read_table(code)) <= set(read_table("en"))
    for key in read_table(code):
        assert not phrases_for(code).search(key, ""), key


ODD = [
    *(
        None,
        True,
        1e400,
        10**30,
        [],
        [[]],
        {},
        {"@id": 3},
        {"name": {"name": []}},
        "",
        " ",
        "\ud800",
    ),
    *("http://[", "//", "9" * 5000, "²³", "0000-00-00", "9999-12-31T23:59-23:00", "(" * 900, "By"),
    *("31.02.2024 25:61", "1 May 2024 10:00 +99", "©", ", and ,", "P" + "9" * 400 + "D", "|", "İ"),
]
KEYS = """headline author publisher image video datePublished dateModified description mainEntity
    @graph @id wordCount isAccessibleForFree sponsor articleSection""".split()  # noqa: SIM905
TAGS = [
    "og:title",
    "og:image",
    "og:video",
    "og:url",
    "author",
    "date",
    "og:site_name",
    "video:duration",
]


def test_odd_values_give_well_formed_fields():
    chance = random.Random(7)
    texts = [value for value in ODD if isinstance(value, str)]
    for _ in range(250):
        node = {"@type": "NewsArticle"} | {
            key: chance.choice(ODD) for key in chance.sample(KEYS, 6)
        }
        a, b, c, d = chance.choices(texts, k=4)
        page = article(
            head=json_ld(node)
            + meta(chance.choice(TAGS), a)
            + f'<link rel="canonical" href="{b}">',
            top=f'<p class=author>By {c}<time>{d}</time><figure><img src="{a}x.jpg">{b}</figure>',
            end=f'<p>This story first appeared in <a href="{d}">{c}</a></p>',
            lang=chance.choice(["en", "de", "zh", "", "x-1"]),
        )
        record = extract(page, url=chance.choice([URL, None]), formats=["parse", "details"])
        assert record["error"] is None, page
        found = record["parse"]["data"]["primaryContent"]
        for moment in filter(None, (found["publishedAt"], found["updatedAt"])):
            assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", moment)
        assert "\\ud800" not in repr(record)
