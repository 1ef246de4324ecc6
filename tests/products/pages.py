"""Small pages in the markup that shop software writes."""

import json

from htmlparse_spiders import extract
from tests.support.commands import RECORD
from tests.support.servers import SENTENCES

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
