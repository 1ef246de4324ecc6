"""Markdown, judged by what GitHub's own parser reads back from it."""

import random
from html import escape

import pytest

from htmlparse_spiders.extraction.page.tree import Text, parse_fragment
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from tests.body.markup import markdown, read_back, simplified


def characters(tree, tags):
    """Each visible character, with the elements of `tags` that it stands in."""
    found = []
    for node in tree.descendants:
        if isinstance(node, Text):
            around = [each for each in node.ancestors if getattr(each, "tag", "") in tags]
            names = {"s" if each.tag == "del" else each.tag for each in around}
            found += [(character, names) for character in node.data if not character.isspace()]
    return found


WORDS = [*"a b c é 港 7 . ! “ ( ) [ ] * _ ` ~ \\ < > | # - + = : & © ;".split(" "), " ", " ", " "]  # noqa: SIM905
WORDS += ["&amp;", "1. ", "<b>", "](", "--", "a_b"]


def inline_soup(chance, depth=0, words=WORDS):
    parts = []
    for _ in range(chance.randint(1, 4)):
        if depth < 3 and chance.random() < 0.45:
            tag = chance.choice(["em", "em", "strong", "strong", "s", "u", "sup", "a", "code"])
            inner = inline_soup(chance, 3 if tag == "code" else depth + 1, words)
            parts.append(f'<{tag} href="/a_(b">{inner}</{tag}>')
        elif chance.random() < 0.07:
            parts.append("<br>")
        else:
            parts.append(escape("".join(chance.choices(words, k=chance.randint(1, 3)))))
    return "".join(parts)


PLACES = ["<p>{}</p>", "<h3>{}</h3>", "<ul><li>{}</li></ul>", "<blockquote>{}</blockquote>"]
PLACES += ["<table><tr><th>a</th><th>b</th></tr><tr><td>{}</td><td>c</td></tr></table>"]
ROUNDS = 300


@pytest.mark.parametrize("place", PLACES)
def test_text_and_its_formatting_read_back_the_same(place):
    chance = random.Random(place)
    tags = {"em", "strong", "s", "del", "sup", "a", "h3", "li", "blockquote", "td", "th", "pre"}
    for _ in range(ROUNDS):
        html = simplified(place.format(inline_soup(chance)))
        text = to_markdown(html)
        assert characters(read_back(text), tags) == characters(parse_fragment(html), tags), text


@pytest.mark.parametrize("place", PLACES)
def test_text_around_bare_urls_reads_back_the_same(place):
    chance = random.Random(place)
    words = WORDS + ["https://a.example/b", "www.a.example/", "a@b.example"] * 3
    for _ in range(ROUNDS):
        html = simplified(place.format(inline_soup(chance, 1, words)))
        text = to_markdown(html)
        assert characters(read_back(text), ()) == characters(parse_fragment(html), ()), text


def block_soup(chance, depth=0):
    parts = []
    for _ in range(chance.randint(1, 3)):
        kind = chance.choice(["p", "pre", "table", "hr"] + ["ul", "ol", "blockquote"] * (depth < 3))
        if kind in ("ul", "ol"):
            inner = "".join(f"<li>{block_soup(chance, depth + 1)}</li>" for _ in range(2))
        elif kind == "blockquote":
            inner = "<p>w</p>" + block_soup(chance, depth + 1)
        else:
            inner = {"table": "<tr><th>a<th>b<tr><td>c<td>d", "pre": "```\n\n  - x"}.get(kind, "w")
        parts.append(f"<{kind}>{inner}</{kind}>")
    return "".join(parts)


def test_blocks_nest_as_they_did():
    def nesting(tree):
        tags = ("li", "ul", "ol", "blockquote", "pre", "table")
        return [
            [each.tag for each in node.ancestors if getattr(each, "tag", "") in tags]
            for node in tree.descendants
            if isinstance(node, Text) and node.data.strip()
        ]

    chance = random.Random(0)
    for _ in range(ROUNDS):
        html = simplified(block_soup(chance))
        assert nesting(read_back(to_markdown(html))) == nesting(parse_fragment(html)), html


@pytest.mark.parametrize(
    "url",
    ["https://a.example/max_wait_time", "https://a.example/_static/a_(b)", "http://a.example/~a*b"],
)
def test_a_bare_url_survives(url):
    text = markdown(f"<p>See {url}, or ({url}).</p>")
    assert text.count(url) == 2
    assert [link.attr("href") for link in read_back(text).select("a")] == [url, url]


TABLE = "<table><tr><th>a<th>b<tr><td>c<td>d</table>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Un <em>café</em> et un <b>thé</b>", "Un *café* et un **thé**"),
        ("<p><b>a<br>b</b> c", "**a  \nb** c"),
        ("<p><i><b>Tip:</b> sail <b>now</b> or not</i>", "***Tip:** sail **now** or not*"),
        ("<blockquote>a</blockquote><blockquote>b</blockquote>", "> a\n\n> b"),
        ("<ul><li>a</ul><ul><li>b</ul><ul><li>c</ul>", "- a\n\n* b\n\n- c"),
        (f"<p>x<ol><li>{TABLE}</ol>", "x\n\n1. | a | b |\n   | --- | --- |\n   | c | d |"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ("<ol><li>a<li value=7>b<li>c</ol>", "1. a\n7. b\n8. c"),
        ("<ul><li>---a<li>- b", "- ---a\n- \\- b"),
        ("<h2>Part #</h2>", "## Part \\#"),
        (TABLE.replace("<td>d", "<td>d<tr><td>-"), "| a | b |\n| --- | --- |\n| c | d |\n| - |"),
        ('<p><a href="https://a.example/b c">d</a>', "[d](https://a.example/b%20c)"),
        ("<p><code><a href=//a.example>b</a></code>", "[`b`](https://a.example/)"),
        ("<p>Run <code>a<br>b</code>", "Run `a`  \n`b`"),
    ],
)
def test_what_a_stock_converter_would_write_otherwise(markup, expected):
    assert markdown(markup) == expected


def test_a_pipelines_own_markup_is_written_too():
    markup = """<div>\n <p>\n # a <b>b</b></p>\n <p><span>- c</span></p> <address>[d](e)</address>
        <ul>\n <li> f </li>\n <li></li>\n </ul> <p><code><br></code></p></div>"""
    assert to_markdown(markup) == "\\# a **b**\n\n\\- c\n\n\\[d\\](e)\n\n- f"


def test_a_deep_list_stays_markdown():
    assert markdown("<p>x" + "<ul><li>a_*" * 15).split("\n")[-1] == "  " * 14 + "- a\\_\\*"
