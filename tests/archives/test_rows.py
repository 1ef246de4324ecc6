"""Lists of objects from rules files, and `export --rows`."""

import csv
import gzip
import json
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest

from htmlparse_spiders import extract
from tests.support.commands import assert_fails, htmlparse

URL = "https://shop.example/teas/"
CARDS = """<h3>Teas</h3>
<div class=card><h3>Assam</h3><a href=assam>More</a><img src=/a.jpg><i>black</i><i>loose</i></div>
<div class=card><a href="/sencha?g=50">More</a></div>
<div class=card><h3>=1+1 &amp; Rooibos</h3></div>"""
MEMBERS = {"name": "h3", "link": "a::attr(href)", "the image": "img", "tags": {"all": "i"}}
OFFERS = {"each": ".card", "fields": MEMBERS}
ROWS = [
    {"page_url": URL} | dict(zip(MEMBERS, values, strict=True))
    for values in (
        ("Assam", f"{URL}assam", "https://shop.example/a.jpg", ["black", "loose"]),
        (None, "https://shop.example/sencha?g=50", None, []),
        ("=1+1 & Rooibos", None, None, []),
    )
]


def record(html=CARDS, **fields):
    return extract(html, url=URL, formats="markdown", rules={"fields": fields})


@pytest.fixture
def export(tmp_path):
    rules = {"offers": OFFERS, "heads": {"all": "h3"}, "head": "h3"}
    failed = record(**rules) | {"url": f"{URL}2", "error": {"code": "http_status", "message": ""}}
    records = [record("<p>None today", **rules), record(**rules), failed]
    (tmp_path / "out.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return lambda *options: htmlparse("export", "out.jsonl", "--rows", *options, cwd=tmp_path)


def test_a_missing_member_is_null_and_shifts_nothing():
    assert [{"page_url": URL} | each for each in record(o=OFFERS)["fields"]["o"]] == ROWS


def test_an_xpath_looks_only_inside_its_match():
    rule = {"each": "//div", "fields": {"name": "//h3", "tag": "(//i)[2]"}}
    assert [list(each.values()) for each in record(o=rule)["fields"]["o"]][:2] == [
        ["Assam", "loose"],
        [None, None],
    ]


@pytest.mark.parametrize("table", ['["shop.example".fields]', "[shop.example]", '["*".fields]'])
def test_each_in_a_rules_file(tmp_path, table):
    path = tmp_path / "rules.toml"
    path.write_text(f'{table}\noffers = {{ each = ".card", fields = {{ title = "h3" }} }}')
    assert extract(CARDS, url=URL, rules=path)["fields"]["offers"][0] == {"title": "Assam"}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"each": ".card"}, "fields.o: expected .* each ="),
        ({"all": ".card", "fields": {"a": "b"}}, "fields.o: expected .* each ="),
        ({"each": "a::attr(href)", "fields": {"a": "b"}}, "needs elements"),
        ({"each": ".card", "fields": {"name": "h3["}}, "fields.o: name: bad CSS"),
    ],
)
def test_a_bad_rule_is_named(rule, cause):
    with pytest.raises(ValueError, match=cause):
        record(o=rule)


def test_rows_as_json(export, tmp_path):
    result = export("fields.offers")
    assert [json.loads(line) for line in result.stdout.splitlines()] == ROWS
    assert result.stderr == "3 rows from 3 records (1 failed, and gave none)\n"
    export("fields.heads", "-o", "rows.json")
    assert json.loads((tmp_path / "rows.json").read_text())[1] == {
        "page_url": URL,
        "value": "Assam",
    }


def test_rows_as_csv_are_safe_in_a_spreadsheet(export, tmp_path):
    export("fields.offers", "-o", "rows.csv.gz")
    with gzip.open(tmp_path / "rows.csv.gz", "rt", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["Assam", "", "'=1+1 & Rooibos"]
    assert rows[0] == ROWS[0] | {"tags": '["black", "loose"]'}


def test_rows_as_parquet_are_typed(export, tmp_path):
    export("fields.offers", "-o", "rows.parquet")
    assert pq.read_table(tmp_path / "rows.parquet").to_pylist() == ROWS


def test_rows_as_xml_may_have_any_names(export, tmp_path):
    export("fields.offers", "-o", "rows.xml")
    items = ElementTree.parse(tmp_path / "rows.xml").getroot()
    assert [item.findtext("name") for item in items] == ["Assam", "", "=1+1 & Rooibos"]
    assert items[0].findtext("value/name") == "the image"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("markdown", "fields.NAME, not 'markdown'"),
        ("fields.ofers", "no record has the field 'ofers'"),
        ("fields.head", "head is not a list"),
    ],
)
def test_what_has_no_rows_is_refused_before_the_output_is_made(export, tmp_path, name, cause):
    assert_fails(export(name, "-o", "rows.csv"), cause)
    assert not (tmp_path / "rows.csv").exists()
