"""Products in tables, and from one run to the next."""

import csv
import sys
from decimal import Decimal

import pyarrow.parquet as pq

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.items.content_loader import PrimaryContentLoader
from tests.products.pages import BUY, NAME, shop
from tests.support.commands import ALLOW, htmlparse, run


def offer(price="1,299.00", reviews=3, buy=BUY):
    return shop(f"<p class=price>£{price}</p><p>{reviews} reviews</p>", buy)


def test_a_new_price_or_stock_level_is_a_change(site, tmp_path):
    def crawl(output, *pages):
        urls = [site.add(f"/{number}", page) for number, page in enumerate(pages)]
        options = ("--formats", "product", "--state", "state.db", "-o", output)
        result = htmlparse("crawl", *urls, *ALLOW, *options, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return tmp_path / output

    first = crawl("a.csv", *[offer()] * 4).read_text("utf-8-sig")
    row = next(csv.DictReader(first.splitlines(keepends=True)))
    assert (row["product_name"], row["price"], row["review_count"]) == (NAME, "1299.00", "3")

    gone = offer(buy="<button disabled>Sold out</button>")
    second = crawl("b.parquet", offer("999.95"), gone, offer(reviews=4), offer("1299"))
    rows = sorted(pq.read_table(second).to_pylist(), key=lambda row: row["url"])
    assert [
        (row["change"], row["price"], row["availability"], row["review_count"]) for row in rows
    ] == [
        ("changed", Decimal("999.95"), "InStock", 3),
        ("changed", 1299, "OutOfStock", 3),
        ("unchanged", 1299, "InStock", 4),
        ("unchanged", 1299, "InStock", 3),
    ]


class OwnLoader(PrimaryContentLoader):
    pass


def test_a_users_loader_keeps_the_product():
    document = Document(parse_page(offer()))
    loader = OwnLoader(document=document, wanted={"product"})
    loader.populate()
    assert loader.load_item().product["price"] == "1299.00"


def test_other_formats_do_not_load_it():
    code = f"""import sys, htmlparse_spiders as h; h.extract({offer()!r}, formats="parse,details")
print([name.rpartition(".")[2] for name in sys.modules if "extraction.product." in name])"""
    assert run(sys.executable, "-c", code).stdout == "[]\n"
