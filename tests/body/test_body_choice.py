import json

import pytest

from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.writing.simplified_html import simplified_html
from tests.body.pages import CLOSING, MENU, MIDDLE, OPENING, STORY, URL, body, page, record

REPLIES = [
    "I took the trial boat in January and it was full both ways, so I am glad to hear about this.",
    "Has anybody asked what happens when the wind is from the east? The north pier is no use then.",
    "They tie up at the old slip in an easterly. It adds ten minutes, but it has always worked.",
    "My daughter boarded for three winters and hated it. This should have been done years ago.",
]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<article><h1>Breaking News</h1><p>Article content here...</p></article>",
            "Article content here...",
        ),
        ("<h1>Hi</h1><p>Hi World</p>", "Hi World"),
        ("<p>High water at six.", "High water at six."),
        ("Just some text", "Just some text"),
        (page("<p>The ferry is cancelled today.</p>"), "The ferry is cancelled today."),
    ],
)
def test_very_short_page_has_a_body(html, expected):
    assert body(html) == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    "html", ["", "<frameset></frameset>", f"<nav><ul>{MENU}</ul></nav>", page("")]
)
def test_page_without_text_of_its_own_has_no_body(html):
    assert body(html) == ""


def test_body_split_by_adverts_comes_out_whole():
    advert = '<div class="ad"><span>Advertisement</span></div>'
    parts = (
        f'<div class="text"><div><p>{text}</p></div></div>' for text in (OPENING, MIDDLE, CLOSING)
    )
    assert body(page(advert.join(parts))) == STORY


@pytest.mark.parametrize("name", ['id="cookie-banner"', 'class="box consent"', 'role="dialog"'])
def test_longer_cookie_banner_never_wins(name):
    terms = "".join(
        f"<p>We and our {n} partners use cookies to store and read data on your device, to measure "
        "our audience and to show adverts. You can withdraw your consent at any time.</p>"
        for n in range(10, 18)
    )
    banner = f"<div {name}><h2>Your privacy</h2>{terms}<button>Accept</button></div>"
    assert body(page(f"<p>{OPENING}</p>", before=banner)) == f"<p>{OPENING}</p>"


def test_comments_and_teasers_are_not_a_story_s_body():
    comments = "".join(f'<li class="comment"><b>reader</b><p>{text}</p></li>' for text in REPLIES)
    teasers = "".join(
        f'<div><h3><a href="/{n}">Harbour story {n}</a></h3>'
        f"<p>What story {n} is about, in a line.</p></div>"
        for n in range(4)
    )
    after = (
        f'<section><h2>Related</h2>{teasers}</section><div id="comments">'
        f"<h2>4 comments</h2><ol>{comments}</ol></div>"
    )
    assert body(page(STORY, after=after)) == STORY


def test_replies_are_a_forum_s_body():
    posts = "".join(
        '<div class="post message"><div class="user">'
        f'<a href="/member/{n}">sailor{n}</a> Posts: {n}2</div>'
        f'<div class="message-body">{text}</div>'
        f'<a href="/reply/{n}">Reply</a> <a href="/q">Quote</a></div>'
        for n, text in enumerate([OPENING, *REPLIES])
    )
    html = body(
        f"<title>Winter ferry - Forum</title><ul>{MENU}</ul>"
        f'<h1>Winter ferry</h1><div class="thread">{posts}</div>'
    )
    assert all(text in html for text in [OPENING, *REPLIES]) and "Weather" not in html


def test_poem_keeps_its_lines():
    poem = (
        "<p>Grey water,<br>grey sky,<br>one gull.</p><p>The rope<br>goes slack.</p>"
        "<p>We are<br>nearly home.</p>"
    )
    assert body(page(poem, title="Crossing")) == poem


@pytest.mark.parametrize(
    ("title", "paragraphs"),
    [
        (
            "渡轮冬季照常运行",
            ["港务局周二表示，渡轮今年冬季将照常运行。", "票价保持不变，每天两班。"],
        ),
        (
            "フェリー、冬も運航",
            ["港湾局は火曜日、フェリーを冬も運航すると発表した。", "運賃は変わらない。"],
        ),
        (
            "เรือข้ามฟากวิ่งตลอดฤดูหนาว",
            ["การท่าเรือแถลงเมื่อวันอังคารว่าเรือข้ามฟากจะวิ่งตลอดฤดูหนาว", "ค่าโดยสารยังคงเท่าเดิม"],
        ),
    ],
)
def test_unspaced_scripts(title, paragraphs):
    story = "".join(f"<p>{text}</p>" for text in paragraphs)
    assert body(page(story, title=title)) == story


def test_right_to_left_text_keeps_its_direction():
    text = "قالت هيئة الميناء يوم الثلاثاء إن العبارة ستعمل طوال فصل الشتاء."
    assert (
        body(page(f"<p>{text}</p>", root='dir="rtl"', title="العبارة"))
        == f'<p dir="rtl">{text}</p>'
    )


@pytest.mark.parametrize(
    "wrapper", ["<noscript>{}</noscript>", '<div style="display:none">{}</div>']
)
def test_story_that_waits_for_a_script_is_found(wrapper):
    assert body(page(wrapper.format(STORY))) == STORY


def declared(text):
    data = json.dumps({"@type": "NewsArticle", "articleBody": text}).replace("</", "<\\/")
    return f'<script type="application/ld+json">{data}</script>'


@pytest.mark.parametrize(
    "text", [f"{OPENING}\n\n{MIDDLE}\n{CLOSING}", f"{STORY}<script>x()</script>"]
)
def test_json_ld_stands_in_for_a_missing_body(text):
    assert body(page("", head=declared(text))) == STORY


def test_json_ld_does_not_replace_a_body_that_is_there():
    assert body(page(STORY, head=declared(" ".join(REPLIES * 4)))) == STORY


def test_only_keeps_exactly_what_is_inside():
    document = Document(parse_page(page(STORY)), url=URL)
    found = find_body(document, only=document.tree.select("footer, footer p, nav li:first-child a"))
    assert simplified_html(document, found) == (
        '<p><a href="https://example.org/home">Home</a></p>'
        "<p>© Harbour Post. All rights reserved.</p>"
    )
    # Among the page's blocks, the whole menu is one.
    assert ["Home", *(block.text for block in found.blocks if block.kept)] == found.text.split("\n")


def test_details_name_the_type_and_are_surer_of_a_plain_story():
    story = record(page(STORY))["details"]
    scraps = "".join(
        f'<div><a href="/{n}">Item {n}</a><div>{text}</div></div><div>Box {n}</div>'
        for n, text in enumerate(REPLIES)
    )
    assert story["page_type"] == "article"
    assert 1 >= story["confidence"] > 0.9
    assert story["confidence"] > record(scraps)["details"]["confidence"] > 0


def test_a_glossary_too_long_to_judge_block_by_block_is_whole():
    entries = "".join(f"<dt>Buoy {n}</dt><dd>It marks rock {n}.</dd>" for n in range(16_000))
    assert body(page(f"{STORY}<dl>{entries}</dl>")).count("</dd>") == 16_000
