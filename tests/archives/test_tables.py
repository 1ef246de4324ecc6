"""Tables in and out: an html column, Parquet, and `htmlparse export`."""

import csv
import gzip
import json
import os
import re
import subprocess
from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from htmlparse_spiders import extract, parquet_schema
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.formats.columns import COLUMNS
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    ROOT,
    assert_fails,
    content,
    htmlparse,
    outcome,
    read_records,
    scrapy_crawl,
    start,
)
from tests.support.records import documents, record_paths
from tests.support.servers import SENTENCES, article, reply, wait_until
from tests.support.warcs import answer, extracted, record, write

EVERYTHING = f"--formats={','.join(FORMATS)}"
STORY = (ROOT / "examples/pages/tide-tables.html").read_text().strip()
# Lines that would pass for a comment, a header or a row.
AWKWARD = article("Fares", f'{SENTENCES}\n# no comment\nlink;page;id\n"a",https://example.com/b\n')


def write_table(path, rows):
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        with path.open("w", newline="") as file:
            table = csv.DictWriter(file, rows[0], delimiter="," if path.suffix == ".csv" else "\t")
            table.writeheader()
            table.writerows(rows)
    return path


@pytest.mark.parametrize("kind", ["parquet", "jsonl", "csv", "tsv"])
def test_a_rows_html_is_extracted_with_no_fetch(site, tmp_path, kind):
    url, long = f"{site.url}/a", article("Long") + f"<!--{'x' * 5_000_000}-->"
    pages = [(url, AWKWARD), (url, article("Later")), (url, AWKWARD), (None, long)]
    rows = [{"URL": url, "HTML": html, "team": "red"} for url, html in pages]
    rows.append({"URL": f"{site.url}/fetched", "HTML": None, "team": "red"})
    records, said = extracted(write_table(tmp_path / f"a.{kind}", rows), *ALLOW)

    named = {content(each)["title"]: each for each in records}
    assert sorted(named) == ["Fares", "Later", "Long", "Page /fetched"]
    assert "1 repeated" in said
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/fetched"]
    assert documents(named["Fares"]) == documents(extract(AWKWARD, url=url))
    assert (named["Long"]["url"], named["Long"]["id"][:4]) == (None, "row ")
    assert [each["input"] for each in records] == [{"team": "red"}] * 4


@pytest.mark.parametrize("kind", ["parquet", "jsonl", "csv"])
@pytest.mark.parametrize("others", [{}, {"image": "https://example.com/a.jpg"}])
def test_a_table_of_markup_needs_no_urls(tmp_path, kind, others):
    rows = [others | {"html": html} for html in (AWKWARD, article("Second"))]
    records, _ = extracted(write_table(tmp_path / f"a.{kind}", rows), "--formats=html")
    assert sorted((each["url"], each["html"]) for each in records) == [
        (None, row["html"]) for row in rows
    ]


def test_rows_in_two_files_of_one_name_are_distinct(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        write_table(tmp_path / name / "pages.csv", [{"html": f"<p>{name}"}])
    records, _ = extracted("a/pages.csv", "b/pages.csv", "--formats=html", cwd=tmp_path)
    assert sorted(each["html"] for each in records) == ["<p>a", "<p>b"]


def test_an_html_column_of_addresses_is_no_markup(site, tmp_path):
    write_table(tmp_path / "a.csv", [{"HTML": f"{site.url}/a", "year": "2024"}])
    write_table(tmp_path / "b.csv", [{"url": f"{site.url}/b", "html": "https://example.com/b"}])
    records, _ = extracted("a.csv", "b.csv", *ALLOW, cwd=tmp_path)
    assert {content(each)["title"]: each["input"] for each in records} == {
        "Page /a": {"year": "2024"},
        "Page /b": {"html": "https://example.com/b"},
    }


def test_parquet_serves_as_a_list_whatever_its_types(site, tmp_path):
    frame = pd.DataFrame(
        {
            "id": [7, 8],
            "link": pd.Categorical([f"{site.url}/a", None]),
            "seen": pd.to_datetime(["2024-03-05T12:00:00.000000001Z", None], utc=True),
            "price": [Decimal("1.50"), None],
            "score": [float("inf"), 0.5],
            "tags": [["a"], []],
        },
        index=[5, 9],
    )
    (folder := tmp_path / "parts").mkdir()
    frame.iloc[:1].to_parquet(folder / "0.parquet", index=True)
    frame.to_parquet(folder / "1.parquet")
    records, _ = extracted(folder, *ALLOW)
    named = {each["id"]: each for each in records}
    assert {name: outcome(each) for name, each in named.items()} == {"7": "ok", "8": "invalid_url"}
    assert named["7"]["input"] == {
        "seen": "2024-03-05T12:00:00+00:00",
        "price": "1.50",
        "score": None,
        "tags": ["a"],
    }
    (cut := tmp_path / "cut.parquet").write_bytes((folder / "1.parquet").read_bytes()[:-20])
    assert_fails(htmlparse("crawl", cut), "cannot read")


def test_a_table_resumes_after_a_kill(tmp_path):
    rows = [{"url": "https://example.com/", "html": article(f"Edition {n}")} for n in range(300)]
    table, output = write_table(tmp_path / "a.parquet", rows), tmp_path / "out.jsonl"
    command = "crawl", table, "-o", output, "--resume", "--formats=html"
    with start(*HTMLPARSE, *command) as killed:
        wait_until(lambda: output.exists() and output.read_bytes().count(b"\n") > 10)
        killed.kill()
    assert "resumed" in htmlparse(*command).stderr
    stored = [each["html"] for each in read_records(output.read_text())]
    assert sorted(stored) == sorted(row["html"] for row in rows)


@pytest.mark.parametrize("kind", ["jsonl", "parquet", "csv"])
def test_an_output_with_the_html_format_can_be_extracted_again(site, tmp_path, kind):
    urls = site.add("/story", STORY), site.add("/gone", reply(article("Not found"), 404))
    listed = write_table(tmp_path / "a.csv", [{"url": url, "team": "red"} for url in urls])
    extracted(listed, *ALLOW, EVERYTHING, "-o", first := tmp_path / "first.jsonl")
    htmlparse("export", first, "-o", stored := tmp_path / f"stored.{kind}")
    hits = len(site.hits)
    again, _ = extracted(stored, EVERYTHING)
    assert {each["url"]: (documents(each), each["input"]) for each in again} == {
        each["url"]: (documents(each), each["input"]) for each in read_records(first.read_text())
    }
    assert len(site.hits) == hits


def test_a_page_that_a_csv_holds_only_the_start_of_is_not_taken_for_whole(tmp_path):
    (page := tmp_path / "a.html").write_text(article(body="tide " * 10_000))
    extracted(page, "--formats=html", "-o", tmp_path / "out.csv")
    assert_fails(htmlparse("crawl", tmp_path / "out.csv"), "only the start of this page")


def test_every_key_of_a_record_has_a_documented_column():
    repeats = ("parse", "success"), ("parse", "error"), ("html_parser", "error")
    covered = [*(column.path for column in COLUMNS.values()), *repeats, ("parse", "data", "scrape")]
    paths = record_paths()
    assert [path for path in paths if not any(path[: len(c)] == c for c in covered)] == []
    origin = {field.name for field in parquet_schema().field("origin").type}
    assert origin == {path[1] for path in paths if path[0] == "origin"}
    section = (ROOT / "docs/archives.md").read_text().partition("### Columns")[2].split("\n#")[0]
    cells = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    assert sorted(re.findall(r"`(\w+)`", "".join(cells))) == sorted(parquet_schema().names)


def test_parquet_has_one_schema_whatever_the_pages_hold(tmp_path):
    odd = '<meta name=Author content=A><meta name=author content=b><meta name="" content=c>'
    odd += '<script type=application/ld+json>{"@type":"Article","headline":"\\ud83d x"}</script>'
    stored = [
        record("https://example.com/story", answer(STORY), WARC_Date="2026-04-01T00:00:00Z"),
        record("https://example.com/odd", answer(f"{odd}<p>{SENTENCES}")),
        record("https://example.com/cut", answer(STORY[:300]), WARC_Truncated="length"),
    ]
    extracted(write(tmp_path / "a.warc", stored), EVERYTHING, "-o", full := tmp_path / "a.parquet")
    extracted(write(tmp_path / "none.warc", []), "-o", empty := tmp_path / "empty.parquet")
    saved, plain = ROOT / "examples/pages/tide-tables.html", tmp_path / "plain.parquet"
    scrapy_crawl("-a", f"urls={saved}", "-O", plain)
    assert [pq.read_schema(each) for each in (full, empty, plain)] == [parquet_schema()] * 3

    story = pd.read_parquet(full).set_index("url").loc["https://example.com/story"]
    expected = extract(STORY, url="https://example.com/story", formats=FORMATS)
    assert story.published_at == datetime(2026, 3, 5, 8, 30, tzinfo=UTC)
    assert (story.status, story.author, story.html) == (200, "Ada Quay", STORY)
    assert list(story.links) == expected["html_parser"]["links"]
    assert json.loads(story.json_ld) == expected["structured"]["json_ld"]
    assert story.text == expected["details"]["text"] == pd.read_parquet(plain).text[0]
    query = f"SELECT error, meta['Author'], meta['author'] FROM '{full}' ORDER BY url LIMIT 2"
    assert duckdb.sql(query).fetchall() == [("too_large", None, None), (None, "A", "b")]


def test_what_a_users_pipeline_puts_in_a_record_cannot_spoil_the_table(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Meddling:\n"
        "    def process_item(self, item):\n"
        "        item['html_parser'] |= {'title': 5, 'word_count': 'many'}\n"
        "        item['score'] = [1.5]\n"
        "        return item\n"
    )
    feeds = "-o", tmp_path / "a.parquet", "-s", 'ITEM_PIPELINES={"mine.Meddling": 800}'
    columns = "-s", "FEED_EXPORT_FIELDS=page_title,page_word_count,fields"
    page = ROOT / "examples/pages/tide-tables.html"
    extracted(page, *feeds, *columns, env={"PYTHONPATH": str(tmp_path)})
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [
        {"page_title": "5", "page_word_count": None, "fields": [("score", "[1.5]")]}
    ]


def test_export_writes_what_the_crawl_would_have_written(site, tmp_path):
    (rules := tmp_path / "rules.toml").write_text('["*".fields]\nheading = "h1"')
    rows = [{"id": "a", "url": "nowhere"}, {"id": "b", "url": "example.com", "html": STORY}]
    table = write_table(tmp_path / "in.jsonl", rows)
    outputs = [tmp_path / f"crawl.{kind}" for kind in ("jsonl", "parquet", "csv", "json")]
    feeds = [word for output in outputs for word in ("-O", output)]
    scrapy_crawl("-a", f"urls={table}", "-s", f"HTMLPARSE_RULES={rules}", *feeds)
    for output in outputs[1:]:
        result = htmlparse("export", outputs[0], "-o", copy := output.with_stem("export"))
        assert "2 records" in result.stderr
        assert copy.read_bytes() == output.read_bytes()
    assert "fields.heading" in outputs[2].read_text()


def test_export_takes_what_a_killed_crawl_left(tmp_path):
    failed, worked = extract("", url="a", status=503), extract(STORY, url="a")
    lines = [json.dumps(each) for each in (failed, failed | {"url": "b"}, worked, worked)]
    (source := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(lines)[:-9].encode()))
    result = htmlparse("export", source)
    assert "line 4" in result.stderr
    assert [(each["url"], outcome(each)) for each in read_records(result.stdout)] == [
        ("b", "http_status"),
        ("a", "ok"),
    ]


def test_a_mistake_is_named_before_an_output_is_touched(tmp_path):
    (source := tmp_path / "a.jsonl").write_text(json.dumps(extract("", status=503)) + "\n")
    (other := tmp_path / "other.jsonl").write_text('{"name": "Ada"}\n')
    table = tmp_path / "a.parquet"
    assert htmlparse("export", source, "-o", table).returncode == 0
    for arguments, cause in (
        (("export", source, "-o", table), "already holds results"),
        (("export", other, "-o", table, "--overwrite"), "is not a record"),
        (("export", "gone.jsonl", "-o", table, "--overwrite"), "No such file"),
        (("export", source, "-o", source, "--overwrite"), "both the input and the output"),
        (("export", source, "-o", f"{table}.gz"), "compressed already"),
        (("crawl", "example.com", "-o", table, "--resume"), "htmlparse export"),
    ):
        assert_fails(htmlparse(*arguments), cause)
    assert pq.read_table(table)["status"].to_pylist() == [503]


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        (("a.warc",), "warc"),
        (("a.html", "--warc", "b.warc"), "warc"),
        (("a.parquet",), "parquet"),
        (("a.html", "-o", "b.parquet"), "parquet"),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_it(tmp_path, arguments, extra):
    hide = "import sys; sys.modules.update(fastwarc=None, pyarrow=None)"
    for name, text in {
        "sitecustomize.py": hide,
        "a.warc": "",
        "a.html": "",
        "a.parquet": "",
    }.items():
        (tmp_path / name).write_text(text)
    command = (*HTMLPARSE, "crawl", *arguments)
    result = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": "."}, capture_output=True, text=True
    )
    assert_fails(result, f"pip install -e '.[{extra}]'")
    assert not list(tmp_path.glob("b.*"))


def test_a_folder_of_parquet_is_read_as_a_dataset(tmp_path):
    row = {"url": "https://example.com/a", "html": "<p>a"}
    table = pa.Table.from_pylist(
        [row | {"shop": "a/b é", "year": 2024}, row | {"shop": None, "year": 2025}]
    )
    pq.write_to_dataset(table, folder := tmp_path / "_pages", partition_cols=["shop", "year"])
    for name in ("_temporary/0/part.parquet", ".hidden.parquet", "shop=c/year=1/000000_0"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.Table.from_pylist([row]), folder / name)
    (folder / "_SUCCESS").touch()
    records, _ = extracted(folder, "--formats=html")
    columns = sorted((each["input"]["year"], each["input"].get("shop")) for each in records)
    assert columns == [(1, "c"), (2024, "a/b é"), (2025, None)]
