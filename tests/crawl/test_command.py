import csv
import gzip
import io
import json
import os
import pty
import termios
from contextlib import suppress

import pytest
from lxml import etree

from htmlparse_spiders import extract
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    RECORD,
    assert_fails,
    htmlparse,
    outcome,
    read_records,
    scrapy_crawl,
    start,
)
from tests.support.servers import article


@pytest.fixture
def listing(site, tmp_path):
    path = tmp_path / "urls.txt"
    path.write_text(f"{site.add('/a', article('Grüße'))}\n{site.url}/a\nnonsense\n")
    return path


def test_every_way_in_gives_the_same_documents(site, tmp_path):
    html = article(body="See <a href='/x'>the tables</a> before you sail from the harbour today.")
    url = site.add("/a", html)
    (tmp_path / "urls.txt").write_text(url)
    formats = "parse,html_parser,markdown,details"
    out = tmp_path / "out.jsonl"
    scrapy = scrapy_crawl("-a", f"urls={tmp_path}/urls.txt", "-a", f"formats={formats}", "-O", out)
    assert scrapy.returncode == 0
    records = read_records(out.read_text())
    records += read_records(htmlparse("crawl", url, *ALLOW, "--formats", formats).stdout)
    records.append(extract(html, url=url, formats=formats))
    for record in records:
        del record["fetch"], record["parse"]["data"]["jobId"]
    assert [record["parse"]["data"].pop("scrape", None) for record in records] == [
        {"httpStatus": 200},
        {"httpStatus": 200},
        None,
    ]
    assert records[0] == records[1] == records[2]


def test_the_command_prints_a_summary_and_no_log(listing, tmp_path):
    result = htmlparse("crawl", listing, *ALLOW, "--summary", tmp_path / "run.json")
    assert result.returncode == 0
    [line] = result.stderr.splitlines()
    assert line.startswith("2 records in ")
    assert all(part in line for part in ("1 ok", "1 invalid_url", "skipped 1 repeated"))
    summary = json.loads((tmp_path / "run.json").read_text())
    assert summary["status"] == "finished"
    assert (summary["outcomes"], summary["skipped"]) == (
        {"ok": 1, "invalid_url": 1},
        {"repeated": 1},
    )


def test_a_terminal_gets_a_progress_bar(listing, tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    shown = b""
    with start(*HTMLPARSE, "crawl", listing, "-o", tmp_path / "o.jsonl", *ALLOW, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    assert b"/3 [" in shown
    assert b"2 records" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "'missing.txt' is not a file"),
        (["empty.txt"], "empty.txt holds no URLs"),
        ([], "name an input"),
        (["urls.txt", "--formats", "pdf"], "unknown format 'pdf'"),
        (["urls.txt", "--timeout", "soon"], "--timeout"),
        (["urls.txt", "--colour"], "unknown option --colour (see htmlparse crawl --help)"),
        (["urls.txt", "--allow-network", "lan"], "--allow-network takes a CIDR"),
        (["urls.txt", "-s", "DOWNLOAD_TIMEOUT=0"], "DOWNLOAD_TIMEOUT must be"),
        (["urls.txt", "-s", "DOWNLOAD_DELAY=1s"], "DOWNLOAD_DELAY must be"),
        (["urls.txt", "-s", 'ITEM_PIPELINES={"no.Such": 1}'], "No module named 'no'"),
        (["urls.txt", "-s", "JOBDIR=jobs"], "--resume"),
        (["urls.txt", "-o", "out.pdf"], "cannot tell the format of out.pdf"),
        (["urls.txt", "-o", ""], "cannot tell the format"),
        (["urls.txt", "-o", "out.md"], "--formats markdown --output-dir"),
        (["urls.txt", "-o", "urls.txt/out.jsonl"], "cannot write"),
        (["urls.txt", "-o", "urls.txt:jsonl", "--overwrite"], "both an input and the output"),
        (["urls.txt", "--output-dir", "urls.txt/pages"], "cannot write"),
        (["urls.txt", "-o", "out.csv", "--resume"], "resume needs"),
        (
            ["urls.txt", "-o", "a-12:30.jsonl", "-sCONCURRENT_REQUESTS=0"],
            "every input failed; for example: ",
        ),
    ],
)
def test_a_failed_run_gives_one_line_of_cause(tmp_path, arguments, cause):
    (tmp_path / "empty.txt").write_text("# nothing yet\n\n")
    (tmp_path / "urls.txt").write_text("http://nowhere.test/\n")
    result = htmlparse("crawl", *arguments, cwd=tmp_path)
    assert_fails(result, cause)
    assert len(result.stderr.splitlines()) == 1 + ("every input" in cause)


def test_when_every_input_fails_the_commonest_cause_is_named(site, tmp_path):
    (tmp_path / "urls.txt").write_text(f"My links\n{site.url}/a\n{site.url}/b\n")
    assert_fails(htmlparse("crawl", tmp_path / "urls.txt"), "--allow-network 127.0.0.1")


def test_the_bare_command_lists_the_commands():
    assert "write an HTML report" in htmlparse().stdout


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("urls=missing.txt", "missing.txt"),
        ("url=x", "unknown argument 'url'"),
        ("resume=", "resume"),
    ],
)
def test_scrapy_crawl_fails_loudly_and_leaves_the_output_alone(tmp_path, argument, cause):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier\n")
    assert_fails(scrapy_crawl("-a", argument, "-O", out), cause)
    assert out.read_text() == "earlier\n"


def test_json_and_gzip_feeds_are_utf8(listing, tmp_path):
    outputs = [f"-O{tmp_path}/{name}" for name in ("o.json", "o.jsonl.gz", "o.json.gz", "o.pickle")]
    assert scrapy_crawl("-a", f"urls={listing}", *outputs).returncode == 0
    text = (tmp_path / "o.json").read_text(encoding="utf-8")
    assert "Grüße" in text
    records = json.loads(text)
    assert [RECORD.is_valid(record) for record in records] == [True, True]
    assert json.loads(gzip.decompress((tmp_path / "o.json.gz").read_bytes())) == records
    assert read_records(gzip.decompress((tmp_path / "o.jsonl.gz").read_bytes()).decode()) == records


def test_text_stays_text_in_csv_and_xml(site, tmp_path):
    head = '<meta name="a&gt;&lt;b" content="x\x01"><meta name=description content="  @SUM(1)">'
    url = site.add("/a", article("=1+1", "Long enough, and then some more. " * 2000, head))
    (tmp_path / "in.csv").write_text(f"url,=note\n{url},-2+3\nnonsense,\n")
    outputs = (f"-O{tmp_path}/o.csv", f"-O{tmp_path}/o.xml")
    assert scrapy_crawl("-a", f"urls={tmp_path}/in.csv", *outputs).returncode == 0

    text = (tmp_path / "o.csv").read_text(encoding="utf-8-sig")
    rows = {row["url"]: row for row in csv.DictReader(io.StringIO(text))}
    row = rows[url]
    assert (row["title"], row["description"], row["input.=note"]) == ("'=1+1", "'@SUM(1)", "'-2+3")
    assert (row["status"], row["word_count"], len(row["text"])) == ("200", "12000", 32_001)
    assert rows["nonsense"]["error"] == "invalid_url"
    assert "a><b" in etree.parse(tmp_path / "o.xml").xpath("//meta//name/text()")


def test_the_output_folder_gets_bare_documents_under_safe_names(site, tmp_path):
    urls = [f"{site.url}/{end}" for end in ("..%2F..%2Fup", "A", "a", "a" * 900)]
    folder = tmp_path / "pages"
    records = read_records(htmlparse("crawl", *urls, *ALLOW, "--output-dir", folder).stdout)
    assert sorted(path.name for path in folder.iterdir()) == ["html-parser", "parse"]
    for name in ("parse", "html_parser"):
        files = list((folder / name.replace("_", "-")).iterdir())
        assert all(file.stem.replace("-", "").isalnum() and len(file.name) < 100 for file in files)
        written = [json.loads(file.read_text()) for file in files]
        assert sorted(written, key=str) == sorted((record[name] for record in records), key=str)


def test_saved_pages_and_folders(tmp_path):
    (tmp_path / "saved/deep").mkdir(parents=True)
    (tmp_path / "one.HTM").write_text(article("One"))
    (tmp_path / "saved/deep/two.html.gz").write_bytes(gzip.compress(article("Two").encode()))
    (tmp_path / "saved/nested.html").write_text("<div>" * 10_000 + "deep" + "<p>wide" * 10_000)
    (tmp_path / "saved/huge.html.gz").write_bytes(gzip.compress(b" " * (32 * 2**20 + 1), 1))
    (tmp_path / "saved/broken.html.gz").write_text("not gzip")
    (tmp_path / "saved/notes.log").write_text("not a page")
    records = read_records(htmlparse("crawl", "one.HTM", "saved", cwd=tmp_path).stdout)
    assert {record["path"]: outcome(record) for record in records} == {
        "one.HTM": "ok",
        "saved/deep/two.html.gz": "ok",
        "saved/nested.html": "ok",
        "saved/huge.html.gz": "too_large",
        "saved/broken.html.gz": "extraction_failed",
    }
    assert {(record["url"], record["fetch"]) for record in records} == {(None, None)}
