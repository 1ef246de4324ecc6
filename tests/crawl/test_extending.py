"""Users' loaders, pipelines and rules, and what happens when they misbehave."""

import pytest

from tests.support.commands import assert_fails, content, crawl, htmlparse, outcome
from tests.support.servers import SENTENCES, article

OWN_CODE = """
import os, signal
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.content_loader import PrimaryContentLoader
from htmlparse_spiders.items.metadata_loader import MetadataLoader

class Content(PrimaryContentLoader):
    def populate(self):
        print("chatter")
        while "hang" in self.document.url:
            pass
        if "kill" in self.document.url:
            os.kill(os.getpid(), signal.SIGKILL)
        if "raise" in self.document.url:
            raise KeyError("oops")
        super().populate()
        self.replace_css("author", "i::text")

class Head(MetadataLoader):
    def populate(self):
        self.add_xpath("title", "//i/text()")
        super().populate()

class Shout:
    def process_item(self, item):
        if "pipeline-fault" in item.url:
            raise KeyError("oops")
        if item.metadata:
            item.metadata.text = "three new words"
        return item
"""


def test_loaders_and_pipelines_change_the_output_and_their_faults_cost_one_record(site, tmp_path):
    (tmp_path / "own.py").write_text(OWN_CODE)
    site.default = lambda handler: handler.answer(article(body=f"{SENTENCES} <i>Ada Quay</i>"))
    faulty = [f"{site.url}/{fault}" for fault in ("hang", "kill", "raise", "pipeline-fault")]
    good = [f"{site.url}/{n}" for n in range(6)]
    records = crawl(
        [*faulty, *good],
        *("-s", "HTMLPARSE_CONTENT_LOADER=own.Content", "-s", "HTMLPARSE_METADATA_LOADER=own.Head"),
        *("-s", 'ITEM_PIPELINES={"own.Shout": 300}', "-s", "HTMLPARSE_EXTRACTION_TIMEOUT=6"),
        env={"PYTHONPATH": str(tmp_path)},
    )
    for record in map(records.get, faulty):
        assert outcome(record) == "extraction_failed"
        assert record["html_parser"]["error"]["code"] == "upstream_error"
    for record in map(records.get, good):
        assert content(record)["author"] == record["html_parser"]["title"] == "Ada Quay"
        assert record["html_parser"]["word_count"] == 3


def test_a_pipeline_reads_fields_that_the_format_does_not_show(site, tmp_path):
    (tmp_path / "own.py").write_text(
        "class Note:\n"
        "    def process_item(self, item):\n"
        "        item.fields['seen'] = [item.content.publisher, item.content.language]\n"
        "        return item\n"
    )
    head = '<html lang="en"><meta property="og:site_name" content="Harbour Post">'
    url = site.add("/a", f"{head}<h1>Ferries</h1><p>{SENTENCES}")
    options = ("--formats", "markdown", "-s", 'ITEM_PIPELINES={"own.Note": 300}')
    record = crawl([url], *options, env={"PYTHONPATH": str(tmp_path)})[url]
    assert record["fields"] == {"seen": ["Harbour Post", "en"]}


def test_a_loader_that_cannot_be_found_stops_the_run(site):
    result = htmlparse("crawl", site.url, "-s", "HTMLPARSE_CONTENT_LOADER=own.Missing")
    assert_fails(result, "cannot load own.Missing")


def test_rules_choose_the_body_drop_things_and_give_fields(site, tmp_path):
    (tmp_path / "rules.toml").write_text(
        """
        [127-0-0-1.test]
        body = ".note"
        drop = ["//span[@class='plug']"]
        author = ".who"
        published_at = "//b/@data-day"
        image_url = "img.lead"
        is_sponsored = ".plug"
        """
    )
    extra = (
        "<footer><div class=note>Only this. <span class=plug>Buy rope.</span></div>"
        "<u class=who>Ada Quay</u><u class=who>Bo Reef</u><b data-day=2024-03-05></b>"
        "<img class=lead src=/boat.jpg></footer>"
    )
    other = site.add("/a", article() + extra)
    ruled = other.replace("127.0.0.1", "127-0-0-1.test")
    records = crawl(
        [ruled, other], "--rules", tmp_path / "rules.toml", "--formats", "parse,details"
    )
    found = content(records[ruled])
    assert found["text"]["simplifiedHtml"] == "<p>Only this.</p>"
    assert (found["author"], found["isSponsored"]) == ("Ada Quay, Bo Reef", True)
    assert found["publishedAt"] == "2024-03-05T00:00:00.000Z"
    assert found["primaryImage"]["url"] == ruled.replace("/a", "/boat.jpg")
    assert records[ruled]["details"]["sources"]["author"]["rule"] == "override"
    assert SENTENCES in content(records[other])["text"]["simplifiedHtml"]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('body = "div["', '"example.com".body: bad CSS selector'),
        ('title = "//h1["', '"example.com".title: XPath error'),
        ('drop = "p::text"', '"example.com".drop:'),
        ('headline = "h1"', '"example.com".headline: unknown key'),
        ("body = 3", '"example.com".body: expected a selector'),
        ("body = ", "line 2"),
    ],
)
def test_a_bad_rule_is_reported_at_start_up_with_its_key(site, tmp_path, rule, cause):
    (tmp_path / "rules.toml").write_text(f'["example.com"]\n{rule}\n')
    assert_fails(htmlparse("crawl", site.url, "--rules", tmp_path / "rules.toml"), cause)
