"""The rules of the chunks format, with markdown-it as the judge of what a block is."""

import csv
import json
import random
import re
from collections import Counter

import pyarrow.parquet as pq
import pytest
from markdown_it import MarkdownIt

from htmlparse_spiders import extract
from htmlparse_spiders.extraction.writing.chunking import pieces_of
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from tests.support.browser import chromium  # noqa: F401
from tests.support.commands import ALLOW, htmlparse, read_records
from tests.support.servers import SENTENCES, reply

URL = "https://example.com/manual"
READER = MarkdownIt("commonmark").enable("table")
WORD = re.compile(r"w\d+x")
WHOLE = {"fence", "table_open", "bullet_list_open", "ordered_list_open", "html_block"}


def test_a_huge_heading_is_not_repeated_with_each_chunk():
    html = f'<h1>Tides</h1><h2 id="{"x" * 9000}">{SENTENCES * 100}</h2><p>{SENTENCES * 30}</p>'
    chunks = extract(html, url=URL, formats="chunks")["chunks"]
    assert len(chunks) > 10 and {chunk["url"] for chunk in chunks} == {URL}
    assert all(490 < len(chunk["headings"][0]) <= 500 for chunk in chunks)


class Body:
    """Every word is used once, so that each can be traced."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def words(self, most):
        first, self.count = self.count, self.count + self.random.randint(1, most)
        return " ".join(f"w{n}x" for n in range(first, self.count))

    def some(self, make, between=""):
        most = self.random.choice((2, 2, 5, 25))
        return between.join(make() for _ in range(self.random.randint(1, most)))

    def paragraph(self):
        stop = self.random.choice((". ", "。", "! ", " ", ".<br>"))
        return f"<p>{self.some(lambda: self.words(9), stop)}.</p>"

    def code(self):
        starts = ("", "", "  ", "## ", "- ", "\n", "| ", "``` ")
        lines = self.some(lambda: self.random.choice(starts) + self.words(4), "\n")
        return f'<pre><code class="language-sh">{lines}</code></pre>'

    def table(self):
        rows = self.some(lambda: f"<tr><td>{self.words(2)}</td><td>{self.words(2)}</td></tr>")
        wide = '<tr><td colspan="2">a</td><td>b</td></tr>' * (self.random.random() < 0.2)
        return f"<table><tr><th>Port</th><th>Depth</th></tr>{rows}{wide}</table>"

    def block(self, depth=0):
        kinds = "pppcct" + "uoq" * (depth < 2)
        match kind := self.random.choice(kinds):
            case "u" | "o":
                inner = lambda: self.block(depth + 1) if self.random.random() < 0.15 else ""  # noqa: E731
                return (
                    f"<{kind}l>{self.some(lambda: f'<li>{self.words(6)}{inner()}</li>')}</{kind}l>"
                )
            case "q":
                return f"<blockquote>{self.paragraph()}{self.block(depth + 1)}</blockquote>"
        return {"p": self.paragraph, "c": self.code, "t": self.table}[kind]()

    def sections(self):
        found, was_empty = [], True
        for _ in range(self.random.randint(1, 14)):
            blocks = self.random.choice((1, 1, 1, 2, 5) + (0,) * (not was_empty))
            level, was_empty = self.random.randint(2, 4), not blocks
            content = "".join(self.block() for _ in range(blocks))
            found.append(f"<h{level}>{self.words(2)}</h{level}>{content}")
        return found


def blocks(markdown):
    lines = markdown.split("\n")
    return [
        (token.type, "\n".join(lines[slice(*token.map)]).rstrip())
        for token in READER.parse(markdown)
        if token.level == 0 and token.map
    ]


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(each in rest for each in part)


@pytest.mark.parametrize("seed", range(150))
def test_the_rules_hold_for_any_body(seed):
    body = Body(seed)
    markdown, size = to_markdown("".join(body.sections())), body.random.choice((200, 500, 2000))
    texts = [piece.text for piece in pieces_of(markdown, [], size)]
    joined = "\n\n".join(texts)

    assert max(map(len, texts)) <= size
    assert WORD.findall(joined) == WORD.findall(markdown)
    assert is_subsequence("".join(markdown.split()), joined)
    for text in texts:
        assert {kind for kind, _ in blocks(text)} != {"heading_open"}
        fences = Counter(re.findall(r"(?m)^[ >]*(`{3,})(?:sh)?$", text))
        assert not any(count % 2 for count in fences.values()), text
        if re.search(r"x \| w\d+x|<td>w", text):
            assert "| Port | Depth |" in text or "<th>Port</th>" in text
    found = blocks(markdown)
    for at, (kind, block) in enumerate(found):
        if kind in WHOLE and len(block) <= size and not any(block in text for text in texts):
            # Only if a heading beside it would otherwise be alone.
            near = [text for kind, text in found[max(at - 2, 0) : at + 2] if kind == "heading_open"]
            assert len("\n\n".join([*near, block])) > size
        elif kind == "fence":
            for text in (
                text for text in texts if set(WORD.findall(text)) & set(WORD.findall(block))
            ):
                assert "```sh\n" in text


@pytest.mark.parametrize("seed", range(60))
def test_an_edit_moves_only_its_own_chunks_and_the_small_ones_beside_them(seed):
    body, size = Body(seed), 1000
    sections = [f"<h{2 + n % 3 % 2}>s{n}</h{2 + n % 3 % 2}>{body.paragraph()}" for n in range(60)]

    def chunks():
        return [piece.text for piece in pieces_of(to_markdown("".join(sections)), [], size)]

    before, at = chunks(), body.random.randrange(60)
    sections[at] = sections[at].replace("<p>", f"<p>{body.words(150)} ")
    after, own = chunks(), set(WORD.findall(sections[at]))
    lost = [text for text in before if text not in after and not own & set(WORD.findall(text))]
    assert len(lost) <= 2
    assert all(len(text) <= size * 2 // 3 for text in lost)


def page(body):
    return f"<title>Pilot's manual</title><article><h1>Pilot's manual</h1>{body}</article>"


def chunks_of(body, **options):
    return extract(page(body), url=URL, formats="chunks", **options)["chunks"]


def test_a_chunk_has_its_path_and_its_sections_address():
    text = f"<p>{SENTENCES}</p>"
    chunks = chunks_of(
        f'{text}<h2 id="tides">The <a href="/t">tides</a> of <code>May_1</code></h2>'
        f'<h3 id="high water">High</h3>{text}<h3>Low</h3>{text}'
        f"<h2>Fog</h2>{text}<h2>Fog</h2>{text}",
        chunk_size=len(SENTENCES) + 90,
    )
    assert [(chunk["headings"], chunk["url"]) for chunk in chunks] == [
        ([], URL),
        (["The tides of May_1", "High"], f"{URL}#high%20water"),
        (["The tides of May_1", "Low"], f"{URL}#tides"),
        (["Fog"], URL),
        (["Fog"], URL),
    ]
    assert len({chunk["id"] for chunk in chunks}) == 5


def test_small_sections_share_a_chunk():
    body = "".join(
        f"<h2>Buoy {n}</h2><p>Keep buoy {n} to port when you come in.</p>" for n in range(90)
    )
    assert 3 <= len(chunks_of(body)) <= 7


def test_chinese_is_cut_after_its_sentences():
    text = "".join(f"第{n}天早上六点涨潮，渡船在码头等候。" for n in range(60))
    texts = [chunk["text"] for chunk in chunks_of(f"<p>{text}</p>", chunk_size=100)]
    assert "".join(texts) == text
    assert all(each.endswith("。") and len(each) <= 100 for each in texts)


def test_a_pdfs_chunk_names_the_page_on_which_it_starts(chromium):  # noqa: F811
    def sheet(n):
        text = "".join(f"<p>{SENTENCES} It is sheet {n}, line {m}.</p>" for m in range(4))
        return f"{'<h2>Buoys</h2>' * (n == 2)}{text}<div style='break-after: page'></div>"

    tab = chromium.new_page()
    tab.set_content(page("".join(map(sheet, range(1, 6)))))
    chunks = extract(tab.pdf(), url=URL, formats="chunks", chunk_size=500)["chunks"]
    numbers = [re.search(r"sheet (\d)", chunk["text"])[1] for chunk in chunks]
    assert [chunk["url"] for chunk in chunks] == [f"{URL}#page={n}" for n in numbers]
    assert set(numbers) == set("12345")


@pytest.mark.parametrize("seed", range(20))
def test_a_thread_is_cut_between_its_posts(seed):
    body = Body(seed)
    posts = [
        to_markdown(f"<p><strong>Ann {n}</strong></p>{body.paragraph()}{body.paragraph()}")
        for n in range(30)
    ]
    texts = [piece.text for piece in pieces_of("\n\n".join(posts), [], 600)]
    assert all(any(post in text for text in texts) for post in posts if len(post) <= 600)
    assert not any(text.endswith("**") for text in texts)


def test_a_listing_that_only_just_fits_leaves_its_heading_to_the_chunk_before():
    listing = "```\n" + "tide --high\n" * 16 + "```"
    texts = [piece.text for piece in pieces_of(f"Read on.\n\n## Usage\n\n{listing}", [], 200)]
    assert texts == ["Read on.\n\n## Usage", listing]


@pytest.mark.parametrize("size", [20, 33, 100])
@pytest.mark.parametrize(
    "markdown",
    [
        "x" * 500,
        "## " + "long " * 90 + "\n\nText.",
        "\n\n".join(f"## Story {n}" for n in range(50)),
        "Text.\n\n" + "\n\n".join(f"## Story {n}" for n in range(50)),
        "```\n" + "x" * 500 + "\n```",
        "```\n" + "\n" * 500 + "x\n```",
        "| " + "wide | " * 40 + "\n|" + " --- |" * 40 + "\n| " + "cell | " * 40,
        "\n\n".join(f"**Name {n}**" for n in range(50)),
        "> " * 80 + "deep",
    ],
    ids=lambda markdown: repr(markdown[:12]),
)
def test_what_no_rule_can_suit_is_still_whole_and_short_enough(markdown, size):
    texts = [piece.text for piece in pieces_of(markdown, [], size)]
    assert max(map(len, texts)) <= size
    assert is_subsequence("".join(markdown.split()), "".join(texts))


def test_every_output_has_them_and_a_new_size_is_a_change(site, tmp_path):
    html = page(f"<p>{SENTENCES}</p><h2 id=fog>Fog</h2><p>{SENTENCES}</p>")
    url, gone = site.add("/manual", html), site.add("/gone", reply("", 404))

    def crawl(size, output):
        options = "--formats", "chunks", "--chunk-size", size, "--output-dir", "pages"
        watching = "--state", "state.db", "--changed-only"
        result = htmlparse(
            "crawl", url, gone, *ALLOW, *options, *watching, "-o", output, cwd=tmp_path
        )
        assert result.returncode == 0, result.stderr
        return tmp_path / output

    def expected(size):
        return extract(html, url=url, formats="chunks", chunk_size=size)["chunks"]

    records = read_records(crawl(100, "a.jsonl").read_text())
    assert {each["url"]: each["chunks"] for each in records} == {url: expected(100), gone: None}
    assert expected(200) in pq.read_table(crawl(200, "b.parquet"))["chunks"].to_pylist()
    rows = csv.DictReader(crawl(2000, "c.csv").read_text("utf-8-sig").splitlines())
    assert expected(2000) in [json.loads(row["chunks"] or "null") for row in rows]
    [file] = tmp_path.glob("pages/chunks/*.json")
    assert json.loads(file.read_text()) == expected(2000)
