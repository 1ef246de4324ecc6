import gc
import random

import pytest
from ada_url import join_url

from htmlparse_spiders import extract
from tests.support.commands import RECORD


def parsed(html, **options):
    record = extract(html, formats=["html_parser"], **options)
    RECORD.validate(record)
    return record["html_parser"]


def test_the_whole_document_in_its_order():
    html = "<html><head><title>Hello</title></head><body><h1>Hi</h1><p>World</p></body></html>"
    assert list(parsed(html).items()) == [
        ("title", "Hello"),
        *((key, "") for key in ("lang", "description", "canonical", "favicon")),
        *((key, {}) for key in ("meta", "opengraph", "twitter")),
        ("headings", {"h1": ["Hi"]}),
        ("links", []),
        ("images", []),
        ("text", "Hi World"),
        ("word_count", 2),
        ("reading_time_min", 1),
    ]


def test_a_heading_counts_as_text_and_no_language_is_guessed():
    page = parsed("<html><head><title>Hello</title></head><body><h1>Hi</h1><p>Hi World</p></body>")
    assert (page["text"], page["word_count"], page["lang"]) == ("Hi Hi World", 3, "")


def test_card_values_stay_as_written():
    html = '<head><title>Hello</title><meta property="og:image" content="/card.png"></head>'
    page = parsed(html, url="https://example.com/")
    assert (page["opengraph"], page["meta"]) == ({"image": "/card.png"}, {})


def test_links_and_images_are_absolute():
    html = '<a href="/about">About</a><img src="/logo.png" alt="Logo">'
    page = parsed(html, base_url="https://example.com")
    assert page["links"] == [{"url": "https://example.com/about", "text": "About"}]
    assert page["images"] == [{"src": "https://example.com/logo.png", "alt": "Logo"}]


def test_head_fields():
    page = parsed(
        """<html lang=de-CH><svg><title>icon</title></svg><title> Two\n words </title>
        <meta name=Description content=" "><meta property=og:description content=Card>
        <meta name=robots content=first><meta name=robots content=second>
        <meta name=og:title content=Named><meta property=twitter:card content=summary>
        <meta property=og:image:width content=5><meta property=article:tag content=unnamed>
        <template><meta name=inert content=x></template>
        <link rel=apple-touch-icon href=a.png><link rel="Shortcut Icon" href=i.ico>
        <link rel=icon href=later.png><link rel=canonical href=../c>""",
        url="https://example.com/a/b/",
    )
    assert (page["title"], page["lang"], page["description"]) == ("Two words", "de-CH", "Card")
    assert page["meta"] == {"robots": "first", "og:title": "Named"}
    assert page["opengraph"] == {"description": "Card", "title": "Named", "image:width": "5"}
    assert page["twitter"] == {"card": "summary"}
    assert page["favicon"] == "https://example.com/a/b/i.ico"
    assert page["canonical"] == "https://example.com/a/c"


def test_which_links_are_listed():
    page = parsed(
        """<a href=#top>x</a><a href=" JavaScript:go()">x</a><a href="java\nscript:1">x</a><a>x</a>
        <nav><a href=a#b> One<br>two </a></nav><a href=a#b><img src=i.png></a>
        <a href="http://[bad"><div>Th<b>ree</b></div><div>four</div><style>a{}</style></a>
        <a href=mailto:desk@example.com><svg><title>Mail</title></svg></a><img alt=none>"""
    )
    assert [(link["url"], link["text"]) for link in page["links"]] == [
        ("a#b", "One two"),
        ("a#b", ""),
        ("http://[bad", "Three four"),
        ("mailto:desk@example.com", ""),
    ]
    assert page["images"] == [{"src": "i.png", "alt": ""}]


@pytest.mark.parametrize(
    ("head", "options", "expected"),
    [
        (
            "<base href=/b/>",
            {"url": "https://u.test/a/", "base_url": "https://g.test/"},
            "https://g.test/x",
        ),
        ("<base href=/b/>", {"url": "https://u.test/a/"}, "https://u.test/b/x"),
        ("<base href=https://b.test/>", {}, "https://b.test/x"),
        ("<base href=javascript:1>", {"url": "https://u.test/a/"}, "https://u.test/a/x"),
        ("", {"base_url": "not a url"}, "x"),
        ("", {}, "x"),
    ],
)
def test_the_base_for_links(head, options, expected):
    assert parsed(f"{head}<a href=x>x</a>", **options)["links"][0]["url"] == expected


def test_relative_links_resolve_as_the_url_standard_says():
    generator, base = random.Random(2), "https://user@Example.com:443/a/b?q#f"
    pieces = ["/", "/", "/", "a", "..", ".", "?", "#", "%2e", "%20", " ", "é", "\\", "'", "=", "@"]
    paths = ["/" + "".join(generator.choices(pieces, k=5)) + "z" for _ in range(2000)]
    paths = [path for path in paths if path[1] not in "/\\"]
    page = parsed("".join(f'<a href="{path}">x</a>' for path in paths), url=base)
    base = base.replace("//user@", "//")  # a URL's credentials are written nowhere
    assert [link["url"] for link in page["links"]] == [join_url(base, path) for path in paths]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<body><script>ignored()</script><p>Hi World</p></body>", "Hi World"),
        ("a<style>x</style><noscript>x</noscript><template>x</template><svg><text>x</svg>", "a"),
        ("<p hidden>x<p style='color:red; DISPLAY : none'>x<p style=visibility:hidden>x<p>a", "a"),
        ("<p style='text-decoration:none;overflow:hidden'>a", "a"),
        ("<header>x</header><nav>x</nav><p>a</p><aside>x</aside><footer>x</footer>", "a"),
        ("<header><h1>a</h1><nav>x</nav></header>b", "a b"),
        ("<article><header>a</header>b<aside>c</aside><footer>d</footer></article>", "a b c d"),
        ("un<b>break</b>a<!-- -->ble<div>b</div>c<br>d<table><td>e<td>f", "unbreakable b c d e f"),
        ("<p>a&nbsp;\n b</p></body></html><p>after", "a b after"),
        ("<frameset><frame src=a></frameset>", ""),
        ("", ""),
    ],
)
def test_visible_text(html, text):
    assert parsed(html)["text"] == text


def test_headings_are_grouped_by_level():
    headings = parsed("<h3>c</h3><h1>a<br>b</h1><h2> </h2><h3>d</h3>")["headings"]
    assert list(headings.items()) == [("h1", ["a b"]), ("h3", ["c", "d"])]


@pytest.mark.parametrize(("words", "minutes"), [(0, 1), (200, 1), (201, 2), (1000, 5)])
def test_reading_time(words, minutes):
    page = parsed("w " * words)
    assert (page["word_count"], page["reading_time_min"]) == (words, minutes)


def test_a_page_that_multiplies_itself_is_refused():
    html = f"<base href=https://example.com/{'a' * 500_000}/>" + "<a href=x>x</a>" * 1000
    assert extract(html, formats="html_parser")["error"]["code"] == "too_large"


def test_tag_soup_always_gives_a_valid_record():
    generator = random.Random(3)
    pieces = '<a href= <img src= <p> </p> <table> <td> <h1> <svg> <base href= > " // : [ é \0 &#0'
    for _ in range(300):
        html = " ".join(generator.choices([*pieces.split(), "\ud800"], k=30))
        record = extract(html, url="https://example.com/", formats="parse,html_parser,details")
        RECORD.validate(record)
        assert record["error"] is None, html


def test_wrong_arguments_are_named():
    with pytest.raises(ValueError, match="unknown format 'pdf'"):
        extract("", formats=["pdf"])
    with pytest.raises(TypeError, match="str or bytes"):
        extract(None)


def test_a_page_of_too_many_blocks_is_refused():
    assert extract("<p>x" * 300_001, formats="parse")["error"]["code"] == "too_large"


def test_only_a_page_with_very_many_elements_nested_too_deep_is_refused():
    error = extract("<b>x" * 201_000, formats="html_parser")["error"]
    assert error["code"] == "too_large"
    assert "512 levels" in error["message"]
    assert parsed("<font>word " * 100_000)["word_count"] == 100_000
    assert parsed("<b>word</b> " * 201_000)["word_count"] == 201_000


@pytest.mark.parametrize("is_running", [True, False])
def test_the_garbage_collector_is_left_as_it_was(is_running):
    (gc.enable if is_running else gc.disable)()
    try:
        extract("<p>High water at six.")
        assert gc.isenabled() == is_running
    finally:
        gc.enable()
