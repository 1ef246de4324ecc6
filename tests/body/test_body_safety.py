import random
import re
from urllib.parse import urlsplit

import pytest

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import parse_fragment
from htmlparse_spiders.extraction.writing import allowlist
from htmlparse_spiders.extraction.writing.plain_text import plain_text
from htmlparse_spiders.extraction.writing.simplified_html import sanitized_html
from tests.body.pages import OPENING, URL, body, page, record, within_story

TAGS = """p div span a a img img b i code pre ul ol li dl dt dd table tr td th caption figure h1 h2
    figcaption blockquote br hr script style svg math mi mtext annotation-xml mglyph iframe video
    source noscript template form button object embed textarea xmp abbr select base""".split()  # noqa: SIM905
ATTRIBUTES = """href src srcset data-src alt title class style onclick onerror colspan start type
    dir alttext data-lang videoid data-instgrm-permalink""".split()  # noqa: SIM905
VALUES = [
    "javascript:alert(1)",
    " JaVa&#9;Script:alert(1)",
    "&#1;javascript:alert(1)",
    "&nbsp;javascript:alert(1)",
    "data:text/html,<script>alert(1)</script>",
    "vbscript:x",
    "http://[bad",
    "//example.org/a.png",
    "/a.png 2x",
    "&quot; onload=&quot;x",
    "language-&quot;><script>",
    "9" * 5000,
    "²",
    "2",
    "",
]
TEXTS = [
    OPENING,
    "word",
    " ",
    "&lt;script&gt;alert(1)&lt;/script&gt;",
    "&amp;lt;",
    "\ud800",
    "\0\x02\uffff",
    "<!--",
    "]]>",
]


def soup(chance):
    parts = []
    for _ in range(chance.randint(1, 60)):
        tag = chance.choice(TAGS)
        attributes = (f' {name}="{chance.choice(VALUES)}"' for name in chance.sample(ATTRIBUTES, 4))
        parts.append(
            chance.choice(
                [f"<{tag}{''.join(attributes)}>"] * 2 + [f"</{tag}>", chance.choice(TEXTS)]
            )
        )
    return "".join(parts)


def assert_allowed(html):
    assert not re.search("[\0-\x08\ud800-\udfff\uffff]", html)
    for element in parse_fragment(html).iter_elements():
        assert element.tag in allowlist.TAGS
        assert set(element.attrs) <= set(allowlist.ATTRIBUTES.get(element.tag, ()))
        for url in filter(None, map(element.attr, ("href", "src"))):
            scheme = re.match(r"([a-z][a-z0-9+.-]*):", re.sub(r"[\0- ]", "", url).lower())
            assert not scheme or scheme[1] in ("http", "https", "mailto", "tel")


@pytest.mark.parametrize("seed", range(8))
def test_no_input_gives_markup_outside_the_allowlist(seed):
    chance = random.Random(seed)
    written = 0
    for _ in range(60):
        markup = soup(chance)
        document = Document(parse_page(""), url=chance.choice([URL, None]))
        for html in (body(within_story(markup)), body(markup), sanitized_html(document, markup)):
            assert_allowed(html)
            written += bool(html)
    assert written > 60


@pytest.mark.parametrize("seed", range(4))
def test_every_word_comes_out_once_and_in_order(seed):
    chance = random.Random(seed)
    tags = ("p div span b a ul ol li dl dd table tr td th blockquote h2 pre figure br").split()  # noqa: SIM905
    for _ in range(100):
        markup = "".join(
            chance.choice([f"<{tag}>", f"<{tag}>", f"</{tag}>", f" w{number} "])
            for number, tag in enumerate(chance.choices(tags, k=50))
        )
        html = sanitized_html(Document(parse_page("")), markup)
        assert plain_text(html).split() == parse_fragment(markup).text.split()
        assert parse_fragment(html).text.split() == re.sub("<[^>]*>", "", html).split()


@pytest.mark.parametrize("tag", ["div", "blockquote", "ul><li", "b", "table><tr><td", "div hidden"])
def test_deep_nesting_is_read(tag):
    found = record(page(f"<p>{OPENING}</p>" + f"<{tag}>" * 20_000 + OPENING[::-1]))
    assert OPENING in found["details"]["text"] and OPENING in found["markdown"]


def test_links_stay_relative_without_a_base():
    html = sanitized_html(
        Document(parse_page("")), '<a href="/a">a</a> <a href="//b.example/">b</a>'
    )
    assert [urlsplit(a.attr("href")).netloc for a in parse_fragment(html).select("a")] == [
        "",
        "b.example",
    ]
