import html
import random

import pytest
from markdown_it import MarkdownIt

from htmlparse_spiders.extraction.page.images import picture_key
from htmlparse_spiders.extraction.page.tree import parse_fragment
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from tests.body.pages import CLOSING, MIDDLE, OPENING, page, record, within_story


def test_markdown_and_text_come_from_the_same_body():
    found = record(
        within_story(
            '<h2>Fares</h2><ul><li>Pay <a href="/pay">here</a>'
            "</li><li>Keep the <b>ticket</b></li></ul>"
            "<table><tr><th>Who</th><th>Day</th><th>Week</th></tr><tr>"
            "<td>Adult</td><td></td><td>9</td></tr></table>"
            '<pre class="language-sh">fares\n  --all</pre>'
        )
    )
    assert found["markdown"] == (
        f"{OPENING}\n\n{MIDDLE}\n\n## Fares\n\n- Pay "
        "[here](https://example.org/pay)\n- Keep the **ticket**\n\n"
        "| Who | Day | Week |\n| --- | --- | --- |\n| Adult |  | "
        f"9 |\n\n```sh\nfares\n  --all\n```\n\n{CLOSING}"
    )
    assert found["details"]["text"] == (
        f"{OPENING}\n\n{MIDDLE}\n\nFares\n\nPay here\nKeep the "
        "ticket\n\nWho\tDay\tWeek\nAdult\t\t9\n\n"
        f"fares\n  --all\n\n{CLOSING}"
    )


def test_markdown_keeps_scripts_and_formulas():
    markup = '<p>H<sub>2</sub>O if <math alttext="a &lt; b"><mi>a</mi></math></p>'
    assert to_markdown(markup) == r"H<sub>2</sub>O if $a \lt  b$"


SIGNS = [
    "<img src=x>",
    "[a](b)",
    "![a](b)",
    "*a*",
    "`",
    "```",
    "# ",
    "1. ",
    "- ",
    "> ",
    "|",
    "\\",
    "&lt;",
    "a",
    " ",
    "$",
]
PLACES = [
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<ul><li>{}</li></ul>",
    "<p><code>{}</code></p>",
    "<p>x<sup>{}</sup></p>",
    "<pre><code>x\n\n{}</code></pre>",
    "<table><tr><th>x</th></tr><tr><td>{}</td></tr></table>",
    "<table><tr><th>x</th></tr><tr><td><ul><li>{}</li></ul></td></tr></table>",
    '<table><tr><td colspan="2"><pre><code>x\n\n{}</code></pre></td></tr></table>',
    "<p><math><mi>{}</mi></math></p>",
    "<dl><dt>{}</dt></dl>",
]


@pytest.mark.parametrize("place", PLACES)
def test_page_text_stays_text_in_markdown(place):
    chance, reader = random.Random(0), MarkdownIt("commonmark").enable("table")
    for _ in range(60):
        text = "".join(chance.choices(SIGNS, k=5)).strip() + "z"
        markup = place.format(html.escape(text))
        shown = parse_fragment(reader.render(to_markdown(markup)))
        assert "".join(shown.text.split()) == "".join(plain_text(markup).split())
        assert not shown.select("a, img, em")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's high water — at six.", 5),
        ("배는 겨울에도 운항합니다", 3),
        ("港务局周二表示，渡轮今年冬季将照常运行。", 10),
        ("港湾局は火曜日、フェリーを冬も運航すると発表した。", 14),
        ("เรือข้ามฟากจะวิ่งตลอดฤดูหนาว", 7),
        ("", 0),
    ],
)
def test_word_count_is_near_a_reader_s(text, words):
    assert count_words(text) == pytest.approx(words, rel=0.15)


def test_reading_time_counts_unspaced_text():
    story = "".join(
        f"<p>第{n}天，港务局表示，渡轮今年冬季将照常运行，票价保持不变。</p>" for n in range(30)
    )
    assert record(page(story, title="渡轮"))["details"]["reading_time_min"] == 3


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("/a/harbour-300x200.jpg?w=2", "https://cdn.example/b/harbour.webp", True),
        ("/resize?url=https%3A%2F%2Fa.example%2Fharbour.jpg&w=64", "/harbour.jpg", True),
        ("/9f8e7d6c5b4a39281706/640.jpg", "/9f8e7d6c5b4a39281706/1200.jpg", True),
        ("/a/harbour.jpg", "/a/harbour-2.jpg", False),
        ("https://a.example/gallery/1.jpg", "https://a.example/gallery/2.jpg", False),
        ("/picture.php?id=1&w=300", "/picture.php?id=2&w=300", False),
    ],
)
def test_sizes_of_one_picture_share_a_key(one, other, is_same):
    assert (picture_key(one) == picture_key(other)) is is_same
