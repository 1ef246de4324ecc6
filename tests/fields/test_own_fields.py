"""Users' own fields, through the command."""

import csv
import json
from xml.etree import ElementTree

import pytest

from tests.fields.pages import article, json_ld
from tests.support.commands import assert_fails, htmlparse

PAGE = article(
    head=json_ld(headline="Ferries"),
    end='<p class="price">=9.50</p><ul class="sizes"><li>S<li>M</ul>',
)
RULES = """
["*".fields]
price = ".price"
sizes = { all = ".sizes li" }
"no such" = ["//blink", ".none"]

[other.example.fields]
weight = ".weight"
"""
LOADER = """
from decimal import Decimal
from itemloaders.processors import MapCompose
from htmlparse_spiders.items.content_loader import PrimaryContentLoader

class Loader(PrimaryContentLoader):
    cost_in = MapCompose(Decimal)

    def populate(self):
        super().populate()
        self.add_css("cost", ".price::text", re=r"[\\d.]+")
        self.add_css("stock", ".stock::text")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    (tmp_path / "rules.toml").write_text(RULES)
    (tmp_path / "own.py").write_text(LOADER)
    (tmp_path / "urls.txt").write_text("https://[bad\n")

    def run(output, *options):
        result = htmlparse(
            *("crawl", tmp_path / "urls.txt", tmp_path / "page.html", "-o", tmp_path / output),
            *("--rules", tmp_path / "rules.toml", *options),
            env={"PYTHONPATH": str(tmp_path)},
        )
        assert result.returncode == 0, result.stderr
        return (tmp_path / output).read_text(encoding="utf-8-sig")

    return run


WITH_LOADER = ("-s", "HTMLPARSE_CONTENT_LOADER=own.Loader")


def test_rules_fields_need_no_particular_format(run):
    failed, record = map(json.loads, run("out.jsonl", "--formats", "html_parser").splitlines())
    assert "fields" not in failed
    assert record["fields"] == {"price": "=9.50", "sizes": ["S", "M"], "no such": None}


def test_csv_has_a_column_for_each_though_the_first_page_failed(run):
    failed, row = csv.DictReader(run("out.csv", *WITH_LOADER).splitlines(keepends=True))
    assert failed["error"] == "invalid_url"
    assert {name: value for name, value in row.items() if name.startswith("fields")} == {
        "fields.price": "'=9.50",
        "fields.sizes": '["S", "M"]',
        "fields.no such": "",
        "fields.weight": "",
        "fields.cost": "9.50",
        "fields.stock": "",
        "fields": "",
    }


def test_xml_stays_well_formed(run):
    root = ElementTree.fromstring(run("out.xml", "--formats", "parse,structured", *WITH_LOADER))
    names = [name.text for name in root.iter("name")]
    assert {"no such", "cost", "@type"} <= set(names)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('["a.example"]\nprice = ".p"', '["a.example".fields]'),
        ('["a.example".fields]\nprice = "p["', '"a.example".fields.price: bad CSS'),
        ('["a.example".fields]\nprice = { every = "p" }', "all ="),
    ],
)
def test_a_bad_rule_is_named(tmp_path, rule, message):
    (tmp_path / "rules.toml").write_text(rule)
    (tmp_path / "page.html").write_text(PAGE)
    result = htmlparse("crawl", tmp_path / "page.html", "--rules", tmp_path / "rules.toml")
    assert_fails(result, message)
