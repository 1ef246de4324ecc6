"""The product format, on small pages in the markup that shop software writes."""

import json
import random
from decimal import Decimal

import pytest

from htmlparse_spiders import extract
from tests.support.commands import RECORD, ROOT
from tests.support.servers import SENTENCES, article

NAME = "Copper kettle 2 l"
BUY = "<form><input name=qty value=1><button>Add to cart</button></form>"


def cards(count=4):
    return "".join(
        f"<li><a href=/p/{n}><img src={n}.jpg></a><h3><a href=/p/{n}>Teapot {n}</a></h3>"
        f"<span class=price>£{n + 11}.50</span><p>SKU: T-{n}0</p><p>{n + 3} reviews</p>"
        f"<button {'disabled>Sold out' if n % 2 else '>Add to cart'}</button></li>"
        for n in range(count)
    )


def shop(offer, buy=BUY, head="", lang="en"):
    return f"""<html lang="{lang}"><title>{NAME} | Quay Stores</title>{head}
        <header><a href=/>Quay Stores</a><p>Free delivery over £50</p></header>
        <main><img src=k.jpg><div><h1>{NAME}</h1>{offer}{buy}</div><p>{SENTENCES}</p>
        <section><h2>You may also like</h2><ul>{cards()}</ul></section></main>"""


def product(html, url="https://shop.example/kettle"):
    record = extract(html, url=url, formats="product")
    RECORD.validate(record)
    assert not record["error"]
    return record["product"]


def priced(markup, url="https://shop.example/kettle", **parts):
    found = product(shop(f"<div class=price>{markup}</div>", **parts), url)
    return found["price"], found["currency"]


def declared(**facts):
    data = {"@context": "https://schema.org", "@type": "Product", "name": NAME} | facts
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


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
    ("markup", "price", "currency"),
    [
        ("1.299,00 €", "1299.00", "EUR"),
        ("1 299 zł", "1299.00", "PLN"),
        ("1\u202f299,90\xa0€", "1299.90", "EUR"),
        ("€ 12,-", "12.00", "EUR"),
        ("12€99", "12.99", "EUR"),
        ("12<sup>€99</sup>", "12.99", "EUR"),
        ("£1,299<sup>95</sup>", "1299.95", "GBP"),
        ("<div>£</div><div>24</div><div>99</div>", "24.99", "GBP"),
        (
            "<span>R$</span> <span>1</span><span>.</span><span>299</span>,<i>90</i>",
            "1299.90",
            "BRL",
        ),
        ("CHF 1'299.50", "1299.50", "CHF"),
        ("₹1,29,999", "129999.00", "INR"),
        ("１，２９９円（税込）", "1299", "JPY"),
        ("12 990 руб.", "12990.00", "RUB"),
        ("1.290.000₫", "1290000", "VND"),
        ("12.500 KWD", "12.500", "KWD"),
        ("$19.99 CAD", "19.99", "CAD"),
        ("AU $19.99", "19.99", "AUD"),
        ("40,00 – 60,00 €", "40.00", "EUR"),
        ("6 – 44,50 €", "44.50", "EUR"),
        ("£44.50p", "44.50", "GBP"),
        ("1+ £44.50", "44.50", "GBP"),
        ("De 40,00 € à 60,00 €", "40.00", "EUR"),
        ("44.50", "44.50", None),
        ("1 299:-", "1299.00", None),
    ],
)
def test_amounts_as_shops_write_them(markup, price, currency):
    assert priced(markup) == (price, currency)


@pytest.mark.parametrize("markup", ["99p", "£1.2m", "$45k", "₹1.25 Lakh", "1万2800円", "1,2 млн ₽"])
def test_a_number_on_another_scale_is_no_price(markup):
    assert priced(markup, head=declared())[0] is None


@pytest.mark.parametrize(
    ("raw", "currency", "price"), [("12.345", "KWD", "12.345"), ("-1", "EUR", None)]
)
def test_a_declared_price_keeps_its_meaning(raw, currency, price):
    head = declared(offers={"price": raw, "priceCurrency": currency})
    assert priced("", head=head)[0] == price


@pytest.mark.parametrize(
    ("offer", "price"),
    [
        ("<p class=price>Free</p>", "0.00"),
        ("<p>Preis: Kostenlos</p>", "0.00"),
        ("<p class=price><del>£9.99</del> <ins>Free</ins></p>", "0.00"),
        ("<p class=price>Free</p><p>Delivery £4.95</p>", "0.00"),
        ("<p>Free</p>", None),
        ("<p class=price>Free shipping</p>", None),
        ("<p>Shipping: <span class=price>Free</span></p>", None),
        ("<dl><dt>Delivery<dd class=price>Free</dl>", None),
        ("<p class=shipping-price>Free</p>", None),
        ("<p class=price>£44.50</p><p>Engraving</p><p class=price>Free</p>", "44.50"),
        ("<p class=price>£0.00</p><p>Gift wrap +£3.00</p>", None),
        ("<p class=price><del>£44.50</del></p><p>Sold out</p>", None),
    ],
)
def test_a_product_with_no_amount_to_pay(offer, price):
    assert product(shop(f"<p>SKU: K2</p>{offer}"))["price"] == price


def test_any_amount_in_any_locale_reads_back():
    chance = random.Random(5)
    for _ in range(40):
        value = Decimal(chance.randrange(1, 10 ** chance.randint(2, 9))) / 100
        thousands, point = chance.choice([",.", ".,", " ,", "\xa0,", "'.", ("", ",")])
        number = f"{value:,.2f}".translate({44: thousands, 46: point})
        form = chance.choice(["€{}", "{} €", "EUR {}", "{}<b>€</b>"])
        assert priced(form.format(number)) == (f"{value:.2f}", "EUR"), form.format(number)


@pytest.mark.parametrize(
    ("markup", "parts", "currency"),
    [
        ("$25", {}, None),
        ("$25", {"lang": "en-US"}, "USD"),
        ("$25", {"lang": "en-US", "url": "https://shop.example.com.au/kettle"}, "AUD"),
        ("$25", {"url": "https://shop.example/en-ca/kettle"}, "CAD"),
        ("$25", {"head": "<meta property=og:price:currency content=NZD>"}, "NZD"),
        ("$25", {"lang": "de-DE"}, None),
        ("25 kr", {}, None),
        ("25 kr", {"lang": "sv"}, "SEK"),
        ("kr. 25", {"url": "https://shop.example.dk/kettle"}, "DKK"),
        ("¥25", {"lang": "ja"}, "JPY"),
        ("¥25", {"lang": "zh-CN"}, "CNY"),
        ("25 €", {"head": "<meta property=og:price:currency content=USD>"}, "EUR"),
    ],
)
def test_a_shared_sign_is_settled_or_null(markup, parts, currency):
    assert priced(markup, **parts)[1] == currency


@pytest.mark.parametrize(
    ("offer", "regular"),
    [
        ("<p><s>59,99 €</s> <b>44,50 €</b></p><p>Sie sparen 15,49 €</p>", "59.99"),
        ("<p>UVP 59,99 €</p><p>44,50 € inkl. MwSt.</p><p>zzgl. 4,95 € Versand</p>", "59.99"),
        ("<p>(89,00 € / 1 kg)</p><p>44,50 €</p>", None),
        ("<p>3 x 14,83 € par mois</p><p>44,50 € TTC</p><p>37,08 € HT</p>", None),
        ("<h2>£44.50</h2><p>Ex Tax: £37.08</p><p>10 or more £40.00</p>", None),
        ("<p>£37.08 ex VAT</p><p>£44.50 inc VAT</p>", None),
        (
            """<span class=old-price>Regular Price <span class=price>£59.99</span></span>
            <span class=special-price>Special Price <span class=price>£44.50</span></span>""",
            "59.99",
        ),
        ("<p>Free delivery</p><p>£44.50</p><p>Care plan £9.99</p>", None),
        ("<p class=price>£40.00 – £59.00</p><p>Size: L</p><p class=price>£44.50</p>", None),
        (
            """<p class=regular-price>59,99 €</p><p class=current-price><span>44,50 €</span>
            <span class=discount>Économisez 15,49 €</span></p><p>Dont 0,50 € de taxe</p>""",
            "59.99",
        ),
        ("<p>De: R$ 59,90 Por: <b>R$ 44,50</b> ou 10x de <b>R$ 4,45</b></p>", "59.90"),
        ("<p class=price>£37.08 (£44.50 inc VAT)</p>", None),
        ("<p class=price>£44.50</p><p>Great value: 3 for £120.00</p>", None),
        ("<p class=price>44,50 €</p><p>Livraison offerte à partir de 60 €</p>", None),
        ("<p class=price>£44.50</p><p>Free delivery on order value £60.00</p>", None),
        ("<p class=price>£44.50 <span class=base-price>£89.00 per 100 sheets</span></p>", None),
        ("<p class=price>44,50 € <span class=base-price>(1 Stück = 89,00 €)</span></p>", None),
        ("<p>£44.50</p><p>or 4 payments of £11.13</p><p>Gift wrap +£3.00</p>", None),
    ],
)
def test_the_price_is_what_a_buyer_pays_now(offer, regular):
    found = product(shop(offer))
    assert (found["price"], found["regular_price"]) == ("44.50", regular)


@pytest.mark.parametrize(
    ("query", "form"),
    [("?variant=7002", ""), ("", "<input type=hidden name=id value=7002>"), ("", "")],
)
def test_the_variant_is_the_chosen_one(query, form):
    offers = [
        {"sku": f"K{n}", "price": 40 + n, "url": f"/kettle?variant=700{n}", "availability": level}
        for n, level in enumerate(("InStock", "InStock", "PreOrder"))
    ]
    html = shop(f"<p class=price>£42.00</p>{form}", head=declared(offers=offers))
    found = product(html, f"https://shop.example/kettle{query}")
    assert (found["price"], found["sku"], found["availability"]) == ("42.00", "K2", "PreOrder")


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


REVIEW = f"<p>At £44.50 it is cheap. {SENTENCES}</p>" + f"<p>{SENTENCES}</p>" * 5


@pytest.mark.parametrize(
    "html",
    [
        f"<title>Teapots</title><h1>Teapots</h1><ul>{cards(12)}</ul>",
        f"<title>Teapots</title>{declared(name='Teapots')}<h1>Teapots</h1><ul>{cards(12)}</ul>",
        f"<title>Search</title><h1>Results for teapot</h1><ul>{cards(2)}</ul>",
        f"""<title>{NAME} review</title>{declared(review={"author": "Ada Quay"})}
        <meta property=og:type content=article><article><h1>{NAME} review</h1>{REVIEW}""",
        article("Fares rise to £4.50"),
        (ROOT / "examples/pages/members-only.html").read_text(),
        "",
    ],
    ids=["category", "declared category", "search", "review", "story", "wall", "empty"],
)
def test_other_pages_have_none(html):
    assert product(html) is None


TITLE = "<a href=/p/teapot>Brown teapot</a>"
PICTURE = "<a href=/p/teapot><img src=t.jpg></a>"
OFFER = "<p class=price>£12.00</p><p>In stock</p><button>Add to cart</button>"
CARD = f"<div>{PICTURE}<h3>{TITLE}</h3>{OFFER}</div>"
ROW = f"<table><tr><td>{PICTURE}<td>{TITLE}<td class=price>£12.00<td><input name=qty></table>"


def page(title, body, head=""):
    return f"<title>{title} | Quay Stores</title>{head}<main><h1>{title}</h1>{body}</main>"


@pytest.mark.parametrize(
    "html",
    [
        page("Teapots", CARD),
        page("Teapots", CARD.replace("h3", "div")),
        page("Teapots", CARD.replace(PICTURE, "<img src=t.jpg>")),
        page("Teapots", CARD, declared(name="Brown teapot", offers={"price": 12})),
        page("Suchergebnisse für teapot", CARD),
        page("Saved for later", ROW),
        page("The lid rattles", f"{CARD}<p>It pours well, but the lid is loose.</p>"),
        f"<title>Brown teapot</title>{CARD}<p>It pours well, but the lid is loose.</p>",
    ],
    ids=["category", "plain title", "plain picture", "declared", "search", "row", "review", "bare"],
)
def test_one_card_does_not_make_a_product(html):
    assert product(html) is None


@pytest.mark.parametrize(
    "opening",
    [
        "<img src=t.jpg><h2><a href=/brands/tidewell>Tidewell</a></h2>",
        "<a href=/seller/9><img src=s.jpg></a><p><a href=/seller/9>Harbour Goods</a></p>",
        "<h2><a href=/tidewell>Tidewell</a></h2>",
        "<a href=/kettle><img src=k.jpg></a><p><a href=/kettle>Copper kettle</a></p>",
        "<a href=/k2><img src=k.jpg></a><p>Also sold as <a href=/k2>seconds</a></p>",
    ],
)
def test_a_link_above_the_price_does_not_make_a_card(opening):
    assert product(page(NAME, f"<div>{opening}{OFFER}</div>"))["price"] == "12.00"


@pytest.mark.parametrize(
    ("title", "path"), [("Your basket", "a"), ("Compare products", "a"), ("Basket", "basket/")]
)
def test_a_cart_or_a_comparison_is_no_product(title, path):
    assert product(page(title, OFFER), f"https://shop.example/{path}") is None


def test_a_basket_may_be_for_sale():
    assert product(page("Basket", OFFER), "https://shop.example/p/17")["price"] == "12.00"


@pytest.mark.parametrize(
    "other", [f"<h2>Try instead</h2>{CARD}", f"<h2>Similar items</h2><p>{TITLE} <b>£12.00</b></p>"]
)
def test_a_sold_out_product_takes_nothing_from_its_one_neighbour(other):
    found = product(page(NAME, f"<p>SKU: K2</p><p>Out of stock</p>{other}"))
    assert (found["price"], found["availability"]) == (None, "OutOfStock")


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
