"""A new reader is one file and one line, and every way in then knows it."""

import gzip
import json
import shutil
import sys

import pytest

from tests.support.commands import ALLOW, ROOT, htmlparse, outcome, read_records, run
from tests.support.servers import SENTENCES, article, reply

TOY_READER = """
from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.tree import escape, parse_markup
from htmlparse_spiders.readers.reader import Reader

class ToyReader(Reader):
    media_types = ("application/x-toy",)
    endings = (".toy", ".eps")
    first_bytes = (b"%TOY",)

    def tree(self, page):
        lines = page.html.decode().removeprefix("%TOY").splitlines()
        if len(lines) != 2:
            raise PageError(Code.EXTRACTION_FAILED, "The toy is broken.")
        return parse_markup("<title>{0}</title><h1>{0}</h1><p>{1}".format(*map(escape, lines)))
"""
UNMARKED = f"Tides <b>\n{SENTENCES}".encode()
MARKED = b"%TOY" + UNMARKED


@pytest.fixture(scope="module")
def with_toy(tmp_path_factory):
    """Options for a command that runs from a copy of the package, with the toy reader added."""
    folder = tmp_path_factory.mktemp("copy")
    readers = shutil.copytree(ROOT / "htmlparse_spiders", folder / "htmlparse_spiders") / "readers"
    (readers / "toy.py").write_text(TOY_READER)
    table = (readers / "table.py").read_text()
    (readers / "table.py").write_text(table.replace("\n]\n", '\n    "toy.ToyReader",\n]\n', 1))
    return {"cwd": folder}


def titles(result):
    """By the last part of each record's URL or path; an error's code where it has one."""
    return {
        (each["url"] or each["path"]).rpartition("/")[2]: (
            outcome(each) if each["error"] else each["html_parser"]["title"]
        )
        for each in read_records(result.stdout)
    }


def test_extract_gives_its_record_in_every_format(with_toy):
    script = f"""
import json
from htmlparse_spiders import extract
print(json.dumps([
    extract({MARKED!r}, formats="parse,markdown,html"),
    extract({UNMARKED!r}, headers={{"Content-Type": "application/x-toy"}}),
    extract(b"%TOY"),
    extract("<title>Page</title>", url="https://example.com/about/a.toy"),
]))
"""
    marked, typed, broken, page = json.loads(run(sys.executable, "-c", script, **with_toy).stdout)
    assert marked["parse"]["data"]["primaryContent"]["title"] == "Tides <b>"
    assert marked["markdown"] == SENTENCES
    assert "<h1>Tides &lt;b&gt;</h1>" in marked["html"]
    assert typed["html_parser"]["title"] == "Tides <b>"
    assert broken["error"] == {"code": "extraction_failed", "message": "The toy is broken."}
    assert page["html_parser"]["title"] == "Page"


def test_fetched_linked_and_archived_files_are_read(with_toy, site, tmp_path):
    toys = {
        "typed": reply(UNMARKED, Content_Type="application/x-toy"),
        "any-file": reply(MARKED, Content_Type="application/octet-stream"),
        "wrong-type": reply(MARKED),
        "no-type": reply(gzip.compress(MARKED), Content_Type=None, Content_Encoding="gzip"),
    }
    urls = [site.add(f"/{name}", route) for name, route in toys.items()]
    urls.append(site.add("/other", reply(b"\0\1", Content_Type="application/octet-stream")))
    urls.append(site.add("/start", article("Start", "<a href=a.eps>A</a> <a href=b.zip>B</a>")))
    site.add("/b.zip", reply(b"PK", Content_Type="application/zip"))
    site.add("/a.eps", toys["typed"])
    expected = dict.fromkeys([*toys, "a.eps"], "Tides <b>") | {"start": "Start"}
    archive = tmp_path / "kept.warc.gz"
    fetched = htmlparse("crawl", *urls, *ALLOW, "--follow", "--warc", archive, **with_toy)
    assert titles(fetched) == expected | {"other": "not_html"}
    assert titles(htmlparse("crawl", archive, **with_toy)) == expected

    without_toy = htmlparse("crawl", urls[0], urls[-1], *ALLOW, "--follow")
    assert titles(without_toy) == {"typed": "not_html", "start": "Start"}


def test_saved_files_are_read(with_toy, tmp_path):
    (tmp_path / "a.TOY").write_bytes(UNMARKED)
    (tmp_path / "b.toy.gz").write_bytes(gzip.compress(UNMARKED))
    (tmp_path / "c.html").write_bytes(MARKED)
    expected = dict.fromkeys(("a.TOY", "b.toy.gz", "c.html"), "Tides <b>")
    assert titles(htmlparse("crawl", tmp_path, **with_toy)) == expected
    assert titles(htmlparse("crawl", tmp_path / "a.TOY", **with_toy)) == {"a.TOY": "Tides <b>"}
    assert "is not a file" in htmlparse("crawl", "missing.toy", **with_toy).stderr
