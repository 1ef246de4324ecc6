"""The product format: each key, from what a page shows or declares."""

import json
import random

import pytest

from htmlparse_spiders import extract
from tests.products.pages import BUY, NAME, declared, product, shop
from tests.support.commands import RECORD


def test_every_key_from_what_the_page_shows():
    offer = """<p><span aria-label="4.5 out of 5 stars"></span> <a href=#r>1,204 reviews</a></p>
        <p class=price><del>£59.99</del> <ins>£44.50</ins></p><p>In stock</p>
        <table><tr><th>Brand<td>Tidewell<tr><th>Product code<td>CK-200/B
        <tr><th>EAN<td>4006381333931</table>"""
    assert product(shop(offer)) == {
        "name": NAME,
        "brand": "Tidewell",
        "sku": "CK-200/B",
        "gtin": "4006381333931",
        "price": "44.50",
        "regular_price": "59.99",
        "currency": "GBP",
        "availability": "InStock",
        "rating": 4.5,
        "review_count": 1204,
    }


def test_nothing_comes_from_the_neighbours():
    found = product(shop("<p class=price>£44.50</p>"))
    known = {"name": NAME, "price": "44.50", "currency": "GBP", "availability": "InStock"}
    assert found == dict.fromkeys(found) | known


def test_every_key_from_json_ld_in_a_page_that_shows_nothing():
    old = {"priceType": "https://schema.org/StrikethroughPrice", "price": 1500}
    offer = {"price": 1299, "priceCurrency": "SEK", "priceSpecification": [old]}
    head = declared(
        brand={"@type": "Brand", "name": "Tidewell"},
        sku=2001,
        gtin13="4006381333931",
        aggregateRating={"ratingValue": "90", "bestRating": "100", "reviewCount": "7"},
        offers=offer | {"availability": "https://schema.org/PreOrder"},
    )
    assert list(product(f"<title>{NAME}</title>{head}<div id=app></div>").values()) == [
        *(NAME, "Tidewell", "2001", "4006381333931", "1299.00", "1500.00", "SEK", "PreOrder"),
        *(4.5, 7),
    ]


def test_microdata_leaves_out_a_reviews_and_a_sellers_values():
    offer = """<div itemprop=review itemscope itemtype=https://schema.org/Review>
        <meta itemprop=ratingValue content=1></div><meta itemprop=sku content=K2>
        <div itemprop=offers itemscope itemtype=https://schema.org/Offer>
        <span itemprop=price content=1299.00>1.299,00 kr</span>
        <meta itemprop=priceCurrency content=DKK>
        <link itemprop=availability href=https://schema.org/BackOrder></div>"""
    found = product(shop(offer).replace("<main", "<main itemscope itemtype=//schema.org/Product"))
    keys = ("price", "currency", "sku", "availability", "rating")
    assert [found[key] for key in keys] == ["1299.00", "DKK", "K2", "BackOrder", None]


def test_a_script_shell_is_read_from_its_state():
    own = {"name": NAME, "sku": "K2", "price": {"value": 44.5}, "currency": "EUR", "inStock": False}
    state = {"props": {"related": [{"name": "Teapot", "price": 12}], "product": own}}
    script = f"<script id=__NEXT_DATA__ type=application/json>{json.dumps(state)}</script>"
    found = product(f"<title>{NAME}</title><div id=__next></div>{script}")
    keys = ("price", "currency", "sku", "availability")
    assert [found[key] for key in keys] == ["44.50", "EUR", "K2", "OutOfStock"]


@pytest.mark.parametrize(
    ("buy", "level"),
    [
        ("<button>In den Warenkorb</button>", "InStock"),
        ("<input type=submit value='Dodaj do koszyka'>", "InStock"),
        ("<button>カートに入れる</button>", "InStock"),
        ("<button class=add-to-cart>Setja í körfu</button>", "InStock"),
        ("<button disabled>Agotado</button>", "OutOfStock"),
        ("<p>Derzeit nicht lieferbar</p>", "OutOfStock"),
        ("<p>Нет в наличии</p>", "OutOfStock"),
        ("<p>Ej i lager</p>", "OutOfStock"),
        (f"<p>Availability: Out of stock</p>{BUY}", "OutOfStock"),
        (f"<label>Large: sold out</label><p hidden>Out of stock</p>{BUY}", "InStock"),
        (f"<span class=price__badge-sold-out>Sold out</span>{BUY}", "InStock"),
        ("<button class=add-to-cart>Pre-order</button>", "PreOrder"),
        ("<p>0 in stock</p>", "OutOfStock"),
        ("<p>In stock: No</p>", "OutOfStock"),
        ("<p>Back in stock soon</p>", "OutOfStock"),
        ("<p>Bientôt disponible</p>", "OutOfStock"),
        (f"<p>Almost sold out</p>{BUY}", "InStock"),
        (f"<p>Gift wrap not available</p>{BUY}", "InStock"),
        (f"<p>Not available in Ireland</p>{BUY}", "InStock"),
        (f"<p>Replaces the discontinued K1</p>{BUY}", None),
        ("", None),
    ],
)
def test_stock(buy, level):
    found = product(shop("<p class=price>44,50 €</p><p>SKU: K2</p>", buy))
    assert found["availability"] == level


def test_a_sold_out_button_outweighs_a_stale_declaration():
    head = declared(offers={"price": "44.50", "availability": "InStock"})
    found = product(shop("<p>£44.50</p>", "<button disabled>Sold out</button>", head))
    assert found["availability"] == "OutOfStock"


def test_a_product_without_a_price_does_not_take_a_neighbours():
    found = product(shop("<p>Out of stock</p>", "", declared(sku="K2")))
    assert (found["price"], found["availability"]) == (None, "OutOfStock")


@pytest.mark.parametrize(
    ("line", "sku", "gtin"),
    [
        ("Art.-Nr.: 12-345 | EAN: 4006381333931", "12-345", "4006381333931"),
        ("<b>Réf.</b> AB12<br>EAN 4006381333932", "AB12", None),
        ("商品番号：kt-200", "kt-200", None),
        ("<i>Article number</i><i>802.758</i><i>12 sold</i>", "802.758", None),
        ("SKU: N/A<br>ISBN-13: 978-0-306-40615-7", None, "9780306406157"),
        ("Get 10% off with code: TEA10", None, None),
    ],
)
def test_codes(line, sku, gtin):
    found = product(shop(f"<p class=price>£44.50</p><p>{line}</p>"))
    assert (found["sku"], found["gtin"]) == (sku, gtin)


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><th>Brand<td><tr><th>Colour<td>Red",
        "<tr><td>Brand<td><tr><td>Colour<td>Red",
        "<tr><th>Brand<th>Colour<tr><td><td>Red",
    ],
)
def test_the_next_label_is_no_value(rows):
    assert product(shop(f"<p class=price>£44.50</p><table>{rows}</table>"))["brand"] is None


@pytest.mark.parametrize(
    ("markup", "rating", "count"),
    [
        ("<img src=a.jpg alt='Image 1 of 5'><p>Roast: 4 out of 5</p>", None, None),
        ("<p>Seller rating 4.8 out of 5</p>", None, None),
        ("<p class=stars>1 out of 5</p><p>Awful</p><p class=stars>5 out of 5</p>", None, None),
        ("<p><b>5</b> <a href=#r>120 reviews</a></p>", None, 120),
        ("<p>4.5 out of 5 120 reviews</p>", 4.5, 120),
        ("<p>1 204 avis</p>", None, 1204),
        ("<p>Bewertung: 4/5</p>", 4, None),
        ("<p>IP67 rating</p><p>Energy rating: 3</p>", None, None),
        ("<p>Rated 4 out of 5</p><p>1 rating</p>", 4, 1),
        (declared(aggregateRating={"ratingValue": "4/10", "ratingCount": "1.2K"}), 2, None),
    ],
)
def test_ratings(markup, rating, count):
    found = product(shop(f"<p class=price>£44.50</p>{markup}"))
    assert (found["rating"], found["review_count"]) == (rating, count)


def test_declared_nonsense_is_no_fault():
    chance = random.Random(2)
    odd = [
        None,
        True,
        -1,
        1e300,
        "",
        "NaN",
        "0",
        "9" * 99,
        "²٣",
        "{{ x }}",
        [],
        {},
        [[1]],
        {"a": 1},
    ]
    keys = "name brand sku gtin price offers priceCurrency priceSpecification availability "
    keys += "aggregateRating ratingValue bestRating reviewCount hasVariant variants url"

    def made_up(depth):
        inner = odd + [made_up(depth - 1)] * 8 if depth else odd
        return {key: chance.choice(inner) for key in keys.split()}

    for _ in range(40):
        state = json.dumps(made_up(2) | {"title": NAME})
        head = f"{declared(**made_up(2))}<script>{state}</script>"
        record = extract(shop("<p class=price>£44.50</p>", head=head), formats="product")
        RECORD.validate(record)
        assert not record["error"]


def test_a_sold_out_product_that_declares_nothing_takes_no_neighbours_price():
    found = product(shop("<p>SKU: K2</p><p class=out-of-stock>Uppselt</p>", ""))
    assert (found["price"], found["availability"]) == (None, "OutOfStock")


def _drill(more, head="", url="https://shop.example/p/drill"):
    html = f"<title>Drill</title>{head}<main><h1>Drill</h1>{more}<button>Add to basket</button>"
    return extract(html, url=url, formats=["product"])["product"]


@pytest.mark.parametrize("words", ["Out of stock", "Currently unavailable"])
def test_a_plain_line_outweighs_a_button_that_was_left_on(words):
    assert _drill(f"<p class=price>£120.00</p><p>{words}</p>")["availability"] == "OutOfStock"


def test_the_price_is_the_chosen_variants_though_a_script_has_yet_to_show_it():
    offers = [
        {"sku": f"D-{n}", "price": price, "priceCurrency": "GBP", "url": f"/p/drill?variant={n}"}
        for n, price in enumerate(("20.00", "25.00"), 1)
    ]
    data = json.dumps({"@type": "Product", "name": "Drill", "offers": offers})
    head = f'<script type="application/ld+json">{data}</script>'
    found = _drill("<p class=price>£20.00</p>", head, "https://shop.example/p/drill?variant=2")
    assert (found["sku"], found["price"]) == ("D-2", "25.00")
