import json
import random

import pytest

from htmlparse_spiders import extract
from tests.fields.pages import URL, article, json_ld, meta


def structured(**parts):
    record = extract(article(**parts), url=URL, formats="structured")
    assert list(record) == ["url", "fetch", "error", "structured"]
    json.dumps(record, allow_nan=False)
    return record["structured"]


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


def test_json_ld_is_whole_and_keeps_its_numbers():
    product = {"@type": "Product", "offers": {"price": 9.5, "count": 3, "sold": False}}
    graph = {"@graph": [{"@id": "#a"}]}
    assert structured(head=json_ld(product) + json_ld([graph, product]))["json_ld"] == [
        product,
        graph,
        product,
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": [1, 2,], "b": "x,]",}', [{"a": [1, 2], "b": "x,]"}]),
        ('{"a": "b", // why\n /* so */ }', [{"a": "b"}]),
        ('{"a": [1, /* 2 */], "b": 3, /* 4 */ "c": 5}', [{"a": [1], "b": 3, "c": 5}]),
        ('//<![CDATA[\n{"a": "b"}\n//]]>', [{"a": "b"}]),
        (
            '{"a": "https://x.example", // why\n /* so */ "b": 1}',
            [{"a": "https://x.example", "b": 1}],
        ),
        ('{"a": "The "Gull", a ferry", "b": 1}', [{"a": 'The "Gull", a ferry', "b": 1}]),
        ('{"a": "it\\\'s 5\\% \\u00e9\nmore"}', [{"a": "it's 5\\% é\nmore"}]),
        ('{"a": 1}\n{"b": 2};', [{"a": 1}, {"b": 2}]),
        ("{&quot;a&quot;: 1}", [{"a": 1}]),
        (
            '{"a": NaN, "b": 1e999, "c": 99999999999999999999}',
            [{"a": "NaN", "b": "1e999", "c": "9" * 20}],
        ),
        ('{"a": ', []),
        ("[" * 100_000, []),
    ],
    ids=range(12),
)
def test_broken_json_ld_is_repaired(text, expected):
    assert structured(head=script(text))["json_ld"] == expected


def test_a_stray_comma_changes_no_value():
    chance = random.Random(3)
    for _ in range(200):
        value = {key: "".join(chance.choices("a \"\\/*,]}:'", k=8)) for key in "xyz"}
        assert structured(head=script(json.dumps(value)[:-1] + ",}"))["json_ld"] == [value]


def test_deep_data_is_cut():
    assert str(structured(head=script('{"a":' * 500 + "1" + "}" * 500))).count("'a'") == 60


def test_microdata():
    end = """<div itemscope itemtype="https://schema.org/Product" itemid="urn:1">
        <b itemprop=name>Tide\n  clock</b><a itemprop=url href=/clock>more</a>
        <p itemprop=offers itemscope><meta itemprop=price content=9.50></div>"""
    assert structured(end=end)["microdata"] == [
        {
            "type": ["https://schema.org/Product"],
            "id": "urn:1",
            "properties": {
                "name": ["Tide clock"],
                "url": ["https://www.harbourpost.example/clock"],
                "offers": [{"properties": {"price": ["9.50"]}}],
            },
        }
    ]


def test_every_value_of_every_meta_tag():
    head = meta("article:tag", "Ferries") + meta("article:tag", "Winter")
    head += (
        meta("product:price:amount", "9.50")
        + '<meta name="DC.type" property="DC.type" content="x">'
    )
    assert structured(head=head)["meta"] == {
        "article:tag": ["Ferries", "Winter"],
        "product:price:amount": ["9.50"],
        "DC.type": ["x"],
    }


def test_microdata_takes_content_on_any_element():
    html = """<p itemscope><span itemprop=price content=1299.00>1.299,00
        <b itemprop=priceCurrency content=EUR>€</b></span> <i itemprop=name content="">Kettle</i>"""
    record = extract(html, formats="structured,html_parser")
    [item] = record["structured"]["microdata"]
    assert item["properties"] == {
        "price": ["1299.00"],
        "priceCurrency": ["EUR"],
        "name": ["Kettle"],
    }
    assert record["html_parser"]["text"] == "1.299,00 € Kettle"
