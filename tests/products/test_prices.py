"""A product's price and currency."""

import random
from decimal import Decimal

import pytest

from tests.products.pages import declared, priced, product, shop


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
