import json
import random
from html import escape

import pytest
import yaml

from htmlparse_spiders import extract
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.front_matter import front_matter
from tests.body.pages import OPENING, STORY, page
from tests.support.commands import ALLOW, htmlparse

TITLE = 'Ferry: "yes" # and no --- {a: [b]} \\ 渡轮'
HEAD = """<meta name="author" content="Ada Quill">
    <meta property="article:published_time" content="2024-02-04T12:30:00Z">"""
PAGE = page(STORY, title=escape(TITLE), head=HEAD, root='lang="en"')
ABOUT = {
    "title": TITLE,
    "author": "Ada Quill",
    "published_at": "2024-02-04T12:30:00.000Z",
    "updated_at": None,
    "language": "en",
}


def test_markdown_files_open_with_yaml_when_asked(site, tmp_path):
    url = site.add("/ferry", PAGE)
    for name, options in (("with", ["--front-matter"]), ("without", [])):
        options += ["--formats", "markdown", "--output-dir", tmp_path / name]
        record = json.loads(htmlparse("crawl", url, *ALLOW, *options).stdout)
        assert record["markdown"].startswith(OPENING)
    plain, opened = (
        next((tmp_path / name / "markdown").iterdir()).read_text("utf-8")
        for name in ("without", "with")
    )
    head, _, body = opened.removeprefix("---\n").partition("\n---\n\n")
    assert yaml.safe_load(head) == {"url": url, **ABOUT}
    assert body == plain == record["markdown"] + "\n"


def test_a_stored_record_gives_what_its_formats_hold():
    record = Record(extract(PAGE, formats="parse,details,markdown"))
    assert next(yaml.safe_load_all(front_matter(record).removesuffix("---\n\n"))) == {
        "url": None,
        **ABOUT,
    }


def test_any_text_stays_text():
    chance = random.Random(0)
    signs = [*"\n\r\t\0\x7f\x85\u2028\ufeff\uffff\"'\\:#&*!|>% 😀", "---", "null", "1", "!!python"]
    for _ in range(300):
        record = Record(url="".join(chance.choices(signs, k=4)))
        lines = front_matter(record).split("\n")
        assert yaml.safe_load("\n".join(lines[1:-3]))["url"] == record["url"]
        assert len(lines) == 10


@pytest.mark.parametrize("options", [["--formats", "markdown"], ["--output-dir", "pages"]])
def test_front_matter_without_markdown_files_is_refused(options):
    result = htmlparse("crawl", "page.html", "--front-matter", *options)
    assert result.returncode == 2 and "--front-matter needs" in result.stderr
