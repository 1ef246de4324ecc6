"""A PDF reads as its author wrote it, or gives a failure that names the cause."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from htmlparse_spiders import extract
from tests.support.browser import chromium  # noqa: F401
from tests.support.commands import content
from tests.support.documents import lines, pdf, text, tide_pdf

PROSE = """The harbour master reads the gauge on the north pier every morning and
writes the height of the water in the book that lies open in the office, so
that any pilot who comes in can see at once how much room he will have
over the bar."""
JOINED = PROSE.replace("\n", " ")
WORDS = re.findall("[a-z]+", PROSE)


def read(file):
    return extract(file, url="https://example.com/a.pdf", formats="parse,details,markdown,html")


def markdown(*pages, **options):
    return read(pdf(*pages, **options))["markdown"]


def test_a_paragraph_is_whole_across_columns_pages_and_footnotes():
    left = lines("The tide comes in twice on most days of\nthe year, and the pilots who bring the")
    right = lines(
        "large ships over the bar have to know its\nheight to within a few inches if they", 320
    )
    note = text("1 A footnote in small type.", 72, 600, 7)
    expected = (
        "The tide comes in twice on most days of the year, and the pilots who bring the large "
        "ships over the bar have to know its height to within a few inches if they are to keep "
        "their jobs.\n\n1 A footnote in small type."
    )
    last = lines("are to keep their jobs.")
    assert markdown(left + right + note, last) == expected
    assert markdown(note + right + left, last) == expected


def test_columns_that_are_drawn_across_the_page_are_read_downwards():
    left = [" ".join(WORDS[n : n + 5]) for n in range(0, 20, 5)]
    right = [" ".join(WORDS[n : n + 5]) for n in range(20, 40, 5)]
    rows = enumerate(zip(left, right, strict=True))
    page = "".join(text(a, 72, 100 + 12 * n) + text(b, 320, 100 + 12 * n) for n, (a, b) in rows)
    assert markdown(page).split() == WORDS[:40]


def test_an_indent_or_a_gap_starts_a_paragraph():
    indented = text("Nobody else may write in it, not even the mayor of the town, who", 90, 148)
    page = lines(PROSE) + indented + text("has often asked.", 72, 160) + lines(PROSE, y=185)
    assert [each[:6] for each in markdown(page).split("\n\n")] == ["The ha", "Nobody", "The ha"]


def test_a_hyphen_stays_only_where_it_is_the_words_own():
    page = lines(
        "A well-known rule of this harbour is that the gauge at the har-\n"
        "bour mouth is read by the master, and it is just as much a well-\n"
        "known fact that he is late whenever the weather is disagree-\nable."
    )
    assert re.findall(r"harbour|well-known|disagreeable", markdown(page)) == [
        *("well-known", "harbour", "harbour", "well-known", "disagreeable")
    ]


@pytest.mark.parametrize("count", [1, 2, 6])
def test_running_heads_and_page_numbers_go(count):
    pages = [
        text("Harbour Board", 72, 40, 8) + lines(PROSE, y=200) + text(str(n + 7), 300, 760)
        for n in range(count)
    ]
    assert markdown(*pages) == "\n\n".join([JOINED] * count)


def test_text_at_a_pages_edge_stays():
    pages = [
        text(f"The {word} is first.", 72, 45)
        + lines(PROSE, y=70)
        + text(f"Last is {word}.", 72, 765)
        for word in ("pier", "gauge", "book", "bar")
    ]
    assert len(re.findall(r"is first|Last is", markdown(*pages))) == 8
    pages = [text(f"This is day {n}.", 72, 80) + lines(PROSE, y=120) for n in range(5)]
    assert markdown(*pages).count("This is day") == 5


def test_a_table_that_runs_over_a_pages_edge_is_whole():
    rows = [(f"Ship {n}", str(n * 7), str(1950 + n)) for n in range(45)]
    cells = [
        [text(cell, 72 + 99 * c, 30 + 20 * (n % 38)) for c, cell in enumerate(row)]
        for n, row in enumerate(rows)
    ]
    found = markdown(*("".join(map("".join, part)) for part in (cells[:38], cells[38:])))
    assert found.splitlines()[2:] == [f"| {' | '.join(row)} |" for row in rows]


def test_line_numbers_go_and_a_tables_numbers_stay():
    def numbered(*cells):
        rows = ((str(n + 1), *(cell(n) for cell in cells)) for n in range(15))
        places = (
            (each, 50 + 40 * c * c, 200 + 12 * r)
            for r, row in enumerate(rows)
            for c, each in enumerate(row)
        )
        return markdown("".join(text(*place) for place in places))

    assert not re.search(r"\d", numbered(lambda n: " ".join(WORDS[n : n + 6])))
    assert "| 15 | pier | north |" in numbered(lambda n: "pier", lambda n: "north")


def test_headings_come_from_the_type_and_know_their_pages():
    first = text("Tide tables", 72, 90, 22) + text("Reading", 72, 130, 15) + lines(PROSE, y=150)
    second = lines(PROSE) + text("The gauge", 72, 170, font="bold") + lines(PROSE, y=190)
    record = read(pdf(first, second, text("Writing", 72, 130, 15) + lines(PROSE, y=150)))
    assert content(record)["title"] == "Tide tables"
    assert record["details"]["page_type"] == "document"
    assert [tuple(each.values()) for each in record["details"]["outline"]] == [
        (2, "Reading", "page=1"),
        (3, "The gauge", "page=2"),
        (2, "Writing", "page=3"),
    ]
    assert '<p id="page=2">The harbour' in record["html"]
    again = extract(record["html"], formats="details")["details"]
    assert (again["page_type"], again["text"]) == ("document", record["details"]["text"])


def test_a_bookmark_makes_a_heading_of_plain_type():
    page = lines(PROSE) + text("2.1 Spring tides", 72, 170) + lines(PROSE, y=182)
    assert "\n\n## 2.1 Spring tides\n\n" in markdown(page, bookmarks=[("Spring tides", 0)])


def test_lists_code_tables_links_and_powers():
    page = (
        lines(PROSE)
        + text("• Ebb", 72, 160)
        + text("1. Slack", 90, 172)
        + text("2. Low", 90, 184)
        + text("• Flood", 72, 196)
        + text("if high:", 72, 230, font="mono")
        + text("sail(<b>)", 96, 242, font="mono")
        + "".join(
            text(a, 72, y) + text(b, 200, y)
            for a, b, y in (("Pier", "4.1", 294), ("Bar", "2.0", 308))
        )
        + text("Place", 72, 280, font="bold")
        + text("Metres", 200, 280, font="bold")
        + text("See the chart", 72, 350)
        + text("150. It holds 10", 72, 380)
        + text("3", 141.5, 376, 7)
    )
    links = (
        "/Annots [<</Subtype/Link/Rect [108 447 135 460]/A <</S/URI/URI (/chart)>>>>"
        "<</Subtype/Link/Rect [70 447 90 460]/A <</S/URI/URI (javascript:run)>>>>]"
    )
    assert markdown(page, page_extra=links).split("\n\n")[1:] == [
        "- Ebb\n  1. Slack\n  2. Low\n- Flood",
        "```\nif high:\n    sail(<b>)\n```",
        "| Place | Metres |\n| --- | --- |\n| Pier | 4.1 |\n| Bar | 2.0 |",
        "See the [chart](https://example.com/chart)",
        "150\\. It holds 10<sup>3</sup>",
    ]


def test_an_underscore_that_tex_draws_as_a_rule_is_read():
    page = (
        text("Call read", 72, 100) + "112.6 700 3.6 0.4 re f\n" + text("gauge first.", 116.8, 100)
    )
    assert markdown(page, info="/Producer (pdfTeX)") == "Call read_gauge first."


def test_a_turned_page_is_read_and_a_stamp_in_the_margin_is_not():
    stamp = "BT /plain 10 Tf 0 1 -1 0 20 300 Tm (Downloaded on Monday) Tj ET\n"
    assert markdown(stamp + lines(PROSE)) == JOINED
    assert markdown("0 1 -1 0 800 0 cm\n" + lines(PROSE, y=400), page_extra="/Rotate 90") == JOINED


MADE = "/CreationDate (D:20240102030405+01'00')"


@pytest.mark.parametrize(
    ("shown", "info", "expected"),
    [
        (
            ["Tide tables", "Ada Reed", "4 March 2021"],
            f"/Title (Microsoft Word - final3.doc)/Author (admin){MADE}",
            ["Tide tables", "Ada Reed", "2021-03-04T00:00:00.000Z"],
        ),
        ([], "/Title (Microsoft Word - final3.doc)/Author (admin)", [None, None, None]),
        ([], "/Title (Untitled-1)/Author (Microsoft Office User)", [None, None, None]),
        (
            [],
            f"/Title (Tides of 2024)/Author (Ada Reed){MADE}",
            ["Tides of 2024", "Ada Reed", "2024-01-02T02:04:05.000Z"],
        ),
        (
            ["Tide tables", "By Ada Reed"],
            "/Title (Letter template)/Author (Tom Clerk)",
            ["Tide tables", "Ada Reed", None],
        ),
        (["Tide tables", "A Short Guide"], "", ["Tide tables", None, None]),
    ],
)
def test_what_is_shown_outranks_the_metadata(shown, info, expected):
    front = "".join(text(line, 72, 100 + 30 * n, 10 if n else 20) for n, line in enumerate(shown))
    found = content(read(pdf(front + lines(PROSE, y=220), info=info)))
    assert [found["title"], found["author"], found["publishedAt"]] == expected


@pytest.mark.parametrize("stamp", ["", text("Scanned by the library", 72, 20, 8)])
def test_a_scan_is_not_consumable_and_says_why(stamp):
    data = read(pdf(*[f"0 0 600 800 re f {stamp}"] * 3))["parse"]["data"]
    assert not (data["hasPrimaryContent"] or data["consumability"]["isConsumable"])
    assert "no text layer" in data["consumability"]["reason"]


@pytest.mark.parametrize(
    ("scans", "said"), [(0, ""), (1, "page 2 has only a picture"), (2, "2 pages (2, 3) have only")]
)
def test_scanned_pages_amid_text_are_named(scans, said):
    pages = text(JOINED[:80], 72, 300), *["0 0 600 800 re f"] * scans, text(JOINED[80:160], 72, 300)
    verdict = read(pdf(*pages))["parse"]["data"]["consumability"]
    assert verdict["isConsumable"]
    assert said in verdict["reason"]
    assert ("not read" in verdict["reason"]) == bool(scans)


def test_words_of_a_wall_are_only_a_documents_text():
    data = read(tide_pdf("Access denied. Please log in to continue."))["parse"]["data"]
    assert data["consumability"]["isConsumable"]


def test_glyphs_without_letters_are_no_text():
    glyphs = "".join(chr(ord(letter) % 6 + 16) for letter in JOINED[:80])
    assert "which letters" in read(pdf(text(glyphs, 72, 100)))["error"]["message"]


def test_a_password_and_too_many_pages_are_named():
    lock = (
        f"/ID [<00> <00>]/Encrypt <</Filter/Standard/V 1/R 2/P -4/O <{'1' * 64}>/U <{'2' * 64}>>>"
    )
    assert read(tide_pdf(trailer=lock))["error"]["message"] == "The PDF needs a password."
    error = read(pdf(*[""] * 6001))["error"]
    assert error == {"code": "too_large", "message": "The PDF has over 6,000 pages."}


def test_no_cut_or_damaged_file_gives_part_of_its_text():
    chance = random.Random(1)
    whole = pdf(
        *(lines(" ".join(chance.sample(WORDS, 12)) + ".\n" + PROSE, y=200) for _ in range(5))
    )
    expected = read(whole)["details"]["text"]
    assert read(whole + b"\n<!-- 0.02 s -->" + bytes(2000))["details"]["text"] == expected
    for _ in range(150):
        at, size = chance.randrange(10, len(whole) - 30), chance.choice([50, 100, 600])
        assert read(whole[:at])["error"]["message"] == "The PDF is cut short."
        for filling in (bytes(size), chance.randbytes(size), b""):
            record = read(whole[:at] + filling + whole[at + size :])
            if record["error"]:
                assert re.fullmatch("The PDF is (damaged|cut short).", record["error"]["message"])
            elif record["details"]["text"]:
                assert record["details"]["text"].split() == expected.split(), (at, size, filling)


def test_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(markdown, [lines(PROSE)] * 40)) == {JOINED}


@pytest.mark.parametrize("tagged", [False, True])
def test_a_page_that_chromium_printed_reads_as_the_page(chromium, tagged):  # noqa: F811
    chance = random.Random(2)
    paragraphs = [f"The {' '.join(chance.choices(WORDS, k=90))} finds fjords." for _ in range(24)]
    sections = [[f"Part {word}", *paragraphs[n::3]] for n, word in enumerate(("one", "two", "six"))]
    # Only the tags can tell these headings from the text.
    style = "h2 { font: inherit }" * tagged + "main { columns: 2 }"
    body = "".join(f"<h2>{head}</h2><p>{'<p>'.join(rest)}" for head, *rest in sections)
    page = chromium.new_page()
    page.set_content(f"<style>{style}</style><h1>Tides</h1><main>{body}<ul><li>Ebb<li>Flood</ul>")
    margin = dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
    record = read(page.pdf(display_header_footer=True, margin=margin, tagged=tagged))
    blocks = [block for head, *rest in sections for block in (f"## {head}", *rest)]
    assert record["markdown"].split("\n\n") == [*blocks, "- Ebb\n- Flood"]
    assert content(record)["title"] == "Tides"
