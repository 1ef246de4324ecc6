"""Word, plain text, Markdown and MHTML."""

import pytest

from htmlparse_spiders import extract
from tests.support.browser import MARKUP
from tests.support.commands import content
from tests.support.documents import WORD_TYPE, docx, mhtml, paragraph
from tests.support.servers import SENTENCES, article


def read(file, kind=None, url="https://example.com/docs/a"):
    headers = kind and {"Content-Type": kind}
    return extract(file, url=url, headers=headers, formats="parse,details,markdown")


def fields(record):
    return [content(record)[key] for key in ("title", "author", "publishedAt")]


def test_a_word_file_has_its_title_levels_and_metadata():
    record = read(
        docx(
            paragraph("Tides &amp; times", "Title"),
            paragraph("Reading", "heading 1"),
            paragraph("The gauge", "heading 2"),
            paragraph("&lt;b&gt; is text."),
            paragraph("if high:", "Code"),
            paragraph("  sail()", "Code"),
            core="<title>Document1</title><creator>Ada Reed</creator>"
            "<created>2021-03-04T05:06:00Z</created>",
        )
    )
    assert fields(record) == ["Tides & times", "Ada Reed", "2021-03-04T05:06:00.000Z"]
    assert content(record)["text"]["simplifiedHtml"] == (
        "<h2>Reading</h2><h3>The gauge</h3><p>&lt;b&gt; is text.</p>"
        "<pre><code>if high:\n  sail()</code></pre>"
    )


def test_a_word_files_first_line_is_its_title_if_it_stands_out():
    large = '<w:p><w:r><w:rPr><w:sz w:val="40"/></w:rPr><w:t>Tides</w:t></w:r></w:p>'
    for first, title in ((large, "Tides"), (paragraph("Tides"), None)):
        assert content(read(docx(first, paragraph(SENTENCES))))["title"] == title


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
WHOLE = docx(paragraph(SENTENCES))


@pytest.mark.parametrize(
    ("file", "code", "cause"),
    [
        (WHOLE[:-40], "extraction_failed", "cut short or damaged"),
        (WHOLE[:200] + bytes(20) + WHOLE[220:], "extraction_failed", "cut short or damaged"),
        (docx("<w:p>"), "extraction_failed", "cut short or damaged"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "extraction_failed", "needs a password"),
        (OLE, "not_html", "older .doc format"),
    ],
    ids=["cut", "zeros", "xml", "password", "doc"],
)
def test_a_bad_word_file_names_its_cause(file, code, cause):
    error = read(file, WORD_TYPE)["error"]
    assert error["code"] == code
    assert cause in error["message"]


def test_a_word_file_that_unpacks_too_far_is_refused():
    assert read(docx(" " * 51 * 2**20))["error"]["code"] == "too_large"


TEXT = """Tide notes
==========

The harbour master reads the gauge at the café on the pier
every morning, see https://example.com/gauge.

Times
-----

- Ebb
- Flood

Ada Reed
North Pier 1

    Place     Metres
    Pier      4.1
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_keeps_its_shape_however_it_was_saved(encoding):
    record = read(TEXT.replace("\n", "\r\n").encode(encoding), "text/plain")
    assert content(record)["title"] == "Tide notes"
    assert record["markdown"].split("\n\n") == [
        "The harbour master reads the gauge at the café on the pier every morning, "
        "see <https://example.com/gauge>.",
        "## Times",
        "- Ebb\n- Flood",
        "Ada Reed  \nNorth Pier 1",
        "```\nPlace     Metres\nPier      4.1\n```",
    ]


def test_markdown_keeps_its_structure_and_its_front_matter_is_metadata():
    body = (
        "## Times\n\nSee [it](https://example.com/docs/b).\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"
    )
    front = (
        '---\ntitle: "Tides: a guide"\nauthor:\n  - Ada Reed\n  - Bo Lind\ndate: 2021-03-04\n---\n'
    )
    written = body.replace("https://example.com/docs/", "")
    record = read((front + written).encode(), "text/plain", "https://example.com/docs/a.md")
    assert fields(record) == ["Tides: a guide", "Ada Reed, Bo Lind", "2021-03-04T00:00:00.000Z"]
    assert record["markdown"] == body
    untyped = read(f"# Tides\n\n{written}".encode())
    assert (content(untyped)["title"], untyped["markdown"]) == ("Tides", body)
    sections = read(
        "# Tides\n\n# Ebb\n\nOut.\n\n## Slack\n\nStill.\n\n# Flood\n\nIn.", "text/markdown"
    )
    assert [each["level"] for each in sections["details"]["outline"]] == [2, 3, 2]


@pytest.mark.parametrize("kind", ["text/plain", "text/markdown"])
def test_markup_in_a_document_stays_text(kind):
    record = read(f"It says so.\n\n{MARKUP}\n\n[a](javascript:run())".encode(), kind)
    markup = content(record)["text"]["simplifiedHtml"]
    assert MARKUP in record["details"]["text"]
    assert not any(tag in markup for tag in ("<img", "<script", "<a"))


def test_the_bytes_outrank_a_wrong_type():
    for kind in ("text/plain", "application/pdf", "application/octet-stream"):
        assert read(article().encode(), kind)["details"]["page_type"] == "article"
    for data in (b'<?xml version="1.0"?><a>b c</a>', b'{"a": 1}', bytes(100)):
        assert read(data, "text/plain")["error"]["code"] == "not_html"


def test_mhtml_is_a_page_with_its_own_address():
    saved = mhtml(article("Café", f"{SENTENCES} <a href=chart>Chart</a>"))
    record = read(saved, url=None)
    assert (content(record)["title"], record["details"]["page_type"]) == ("Café", "article")
    assert "(https://example.com/tides/chart)" in record["markdown"]
    assert read(saved[:-30])["error"]["message"] == "The MHTML file is cut short."
