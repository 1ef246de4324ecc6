import csv
import gzip
import io
import json
import random

import openpyxl
import pytest

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.lists import ListFile
from tests.support.commands import ALLOW, assert_fails, content, htmlparse, outcome, read_records

A, B = "https://example.com/a?x=1,2;3", "example.org/b c"


@pytest.fixture
def pages(tmp_path):
    def read(name, text, url_column=None):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return list(ListFile(str(tmp_path / name), url_column))

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l.txt", f"{A}\n{B}"),
        ("l.txt", f"\ufeff# mine\r\n\r\n  {A}  # the first\r\n\t\r\n'{B}'\r\n"),
        ("l.txt", f'"{A}",\r"{B}",\r'),
        ("l.txt", f"{A}\n{B}\n".encode("utf-16")),
        ("l.txt.gz", gzip.compress(f"{A}\n{B}\n".encode())),
        ("l.txt", f"Pages to read\n\nURL\n{A}\n{B}\n"),
        ("l.csv", f"url\n{A}\n{B}\n"),
        ("l.csv", f'Report, spring\n,\nName, Page URL\nx, "{A}"\n,\ny,{B}\n'),
        ("l.csv", f'sep=;\nNr;LINK\n1;"{A}"\n2;{B}\nNr;LINK\n'),
        ("l.csv", f'#,Where\n1,"{A}"\n# a comment, "\n2,{B}\n'),
        ("l.csv", f'Tag,Link\n#news,"{A}"\n#https://example.com/off,x\n#1,{B}\n'),
        ("l.csv", f'1,"{A}"\n2,{B}\n'),
        ("l.csv", f'"{A}",x\n{B},y\n'),
        ("l.csv", f'site,url,image_url\nexample.com,"{A}",{B}\nexample.org,{B},{B}\n'),
        ("l.csv", f'website,story\nexample.com,"{A}"\nexample.org,{B}\n'),
        ("l.csv", f'url,note\n"{A}","never closed\n{B},fine\n'),
        ("l.tsv", f'href\tnote\n{A}\t"two\nlines"\n{B}\n'),
        ("l.txt", f"{A}\tfirst\n{B}\tsecond\n"),
        ("l.jsonl", f'{{"URL": "{A}", "n": NaN}}\n\n{{"url": "{B}"}}\n'),
        ("l.jsonl", f'"{A}"\n"{B}"\n'),
        ("l.jsonl", f'```jsonl\n// exported\n{{"url": "{A}"}}\n{{"url": "{B}"}}\n```'),
        ("l.json", json.dumps([{"link": A}, B], indent=1)),
        ("l.json", f"```json\n{json.dumps([A, B], indent=1)}\n```"),
    ],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(pages, name, text):
    assert [(page.url, page.error) for page in pages(name, text)] == [(A, None), (B, None)]


def test_any_table_that_a_csv_writer_makes_reads_back(pages):
    generator = random.Random(4)
    for _ in range(200):
        names = generator.sample(["URL", "note", "Größe"], 3)
        notes = ["".join(generator.choices('ab,;"\n\t é', k=6)).strip() for _ in range(4)]
        rows = [{"URL": f"{A}{n}", "note": note, "Größe": "1,5"} for n, note in enumerate(notes)]
        text = io.StringIO()
        writer = csv.DictWriter(text, names, delimiter=generator.choice(",;\t|"))
        writer.writeheader()
        writer.writerows(rows)
        assert [{"URL": p.url} | p.columns for p in pages("l.csv", text.getvalue())] == rows


def test_every_sheet_of_a_workbook_that_holds_urls(pages):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Notes only"])
    for rows in (
        [["My list"], [], ["ID", "Link", "Score"], [7.0, A, 2.5]],
        [[B]],
        [["Link"], ["Open"]],
    ):
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    workbook.save(saved)
    first, second, third = pages("l.xlsx", saved.getvalue())
    assert [page.url for page in pages("l.xlsx", saved.getvalue(), "link")] == [A, third.url]
    assert (first.url, first.job_id, first.columns, second.url) == (A, "7", {"Score": "2.5"}, B)


@pytest.mark.parametrize(
    ("name", "text"),
    [("l.csv", f'url,Link\n"{A}",{B}\n'), ("l.jsonl", json.dumps({"url": A, "Link": B}))],
)
def test_two_possible_url_columns_are_named_with_the_option_that_chooses(pages, name, text):
    with pytest.raises(RunError, match=r"(?i)'url' and 'link'.*--url-column"):
        pages(name, text)
    assert [page.url for page in pages(name, text, "link")] == [B]
    with pytest.raises(RunError, match="has no column 'page'"):
        pages(name, text, "page")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (gzip.compress(b"example.com\n" * 99)[:-9], "cannot read"),
        (b"PK\x03\x04 and no more", "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\0\0", "not a list of URLs"),
        (b"name,price\nrope,3\n", "no URL column among name, price"),
        (b"example.com/q?ids=1,2\nexample.com/q?ids=1,3\n", "add a header row"),
        pytest.param(b"a" * 70_000_000, "over 64 MiB", id="long line"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(pages, text, cause):
    with pytest.raises(RunError, match=cause):
        pages("l.csv", text)


def test_rows_carry_ids_hints_and_columns_and_bad_rows_get_records(site, tmp_path):
    url = site.add("/a", "<p>A page with <a href=x>a link</a> and with no headline of its own.")
    rows = [
        "Job ID,url,Title,base_url,team",
        f"one,{url},A hint,https://base.test/,red",
        f"two,{url},,,blue",
        f"two,{url},,,blue",
        "three,,,,green",
        ",,,,lost",
        ",,,,also lost",
        f"four,{url},caf\udce9,,",
        f"five,{url},{'t' * 1001},,",
    ]
    (tmp_path / "l.csv").write_bytes("\n".join(rows).encode(errors="surrogateescape"))
    result = htmlparse("crawl", tmp_path / "l.csv", *ALLOW)
    records = {record["id"]: record for record in read_records(result.stdout)}
    assert sorted(map(outcome, records.values())) == ["invalid_url"] * 4 + ["ok"] * 3
    one = records["one"]
    assert (one["parse"]["data"]["jobId"], one["input"]) == ("one", {"team": "red"})
    assert content(one)["title"] == "A hint"
    assert one["html_parser"]["links"][0]["url"] == "https://base.test/x"
    assert records["three"]["error"]["message"] == "Row 5 of l.csv has no URL."
    assert content(records["four"])["title"] == "café"
    assert "skipped 1 repeated" in result.stderr
    assert len(site.hits_on("/a")) == 1


def test_a_list_that_breaks_halfway_keeps_what_was_read(tmp_path):
    lines = "".join(f"bad {n}\n" for n in range(3000)).encode()
    (tmp_path / "l.gz").write_bytes(gzip.compress(lines)[:-9])
    result = htmlparse("crawl", tmp_path / "l.gz")
    assert_fails(result, "cannot read")
    assert len(result.stdout.splitlines()) > 1000
