import csv
import json

import pytest

from tests.support.commands import scrapy_crawl
from tests.support.servers import article

TITLE = "Grüße aus Łódź 🌊"


@pytest.fixture
def export(tmp_path):
    (tmp_path / "a.html").write_text(article(TITLE), encoding="utf-8-sig")

    def to(feeds):
        named = {str(tmp_path / name): options for name, options in feeds.items()}
        result = scrapy_crawl("-a", f"urls={tmp_path}/a.html", "-s", f"FEEDS={json.dumps(named)}")
        assert result.returncode == 0, result.stderr

    return to


def test_encoding_holds_for_every_format_and_loses_no_character(export, tmp_path):
    encodings = ("utf-8", "latin-1", "utf-16", "ascii")
    kinds = ("jsonl", "json", "csv", "xml")
    export({f"{e}.{k}": {"format": k, "encoding": e} for e in encodings for k in kinds})
    for encoding in encodings:
        texts = {kind: (tmp_path / f"{encoding}.{kind}").read_text(encoding) for kind in kinds}
        for record in (json.loads(texts["jsonl"]), *json.loads(texts["json"])):
            assert record["html_parser"]["title"] == TITLE
        written = TITLE.encode(encoding, "xmlcharrefreplace").decode(encoding)
        assert written in texts["csv"]
        assert written in texts["xml"]
    assert "Grüße".encode("latin-1") in (tmp_path / "latin-1.jsonl").read_bytes()


def test_fields_choose_and_rename_and_csv_takes_its_own_options(export, tmp_path):
    bare = {"delimiter": ";", "include_headers_line": False}
    export(
        {
            "a.jsonl": {"format": "jsonl", "fields": {"error": "Fault", "url": "Link"}},
            "a.csv": {"format": "csv", "fields": {"title": "Headline", "lang": "Language"}},
            "b.csv": {"format": "csv", "fields": ["title", "lang"], "item_export_kwargs": bare},
        }
    )
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"Fault": None, "Link": None}
    rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert list(rows) == [["Headline", "Language"], [TITLE, "en"]]
    assert (tmp_path / "b.csv").read_bytes().decode() == f'"{TITLE}";"en"\r\n'


def test_store_empty_decides_whether_a_feed_without_items_is_written(export, tmp_path):
    nothing = {"format": "json", "item_classes": ["scrapy.Item"], "overwrite": True}
    (tmp_path / "old.json").write_text("[1]")
    unstored = nothing | {"store_empty": False}
    export({"kept.json": nothing, "new.json": unstored, "old.json": unstored})
    assert json.loads((tmp_path / "kept.json").read_text()) == []
    assert not (tmp_path / "new.json").exists()
    assert (tmp_path / "old.json").read_text() == "[1]"
