"""Which pages are about one product, and which only show others."""

import pytest

from tests.products.pages import NAME, cards, declared, product
from tests.support.commands import ROOT
from tests.support.servers import SENTENCES, article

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
