"""The product format on hosts that its rankers never saw: python -m benchmarks.products"""

import argparse
import random
import runpy
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.corpora import DEFAULT_FOLDER, Page, scorer
from benchmarks.formats import cpu_ms
from benchmarks.held_out_rankers import SEED, HeldOutRankers
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.product.product import product_of
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from htmlparse_spiders.extraction.product.stock import level_in
from training.products.contests import labelled_pages, name_contests, offer_contests, parsed
from training.products.shops import made_up_pages
from training.products.variants import VARIANTS, undeclared

_PIECE = "articles, recipes and manuals"
_PIECES = ("articles", "news", "recipes", "bylines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    folder = parser.parse_args().corpora.resolve()
    sys.path.append(str(folder.parent))
    judge = runpy.run_path(str(folder.parent / "score_records.py"))["product"]
    pages = labelled_pages(folder)
    taught = pages + made_up_pages(SEED)
    rankers = HeldOutRankers([*name_contests(taught, SEED), *offer_contests(taught, SEED)])
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    invented, others = Counter[str](), Counter[str]()
    for fold in range(5):
        with rankers.without(fold):
            for page in (each for each in pages if scorer().fold(each) == fold):
                if "product" not in page:
                    others[kind := _kind(page)] += 1
                    invented[kind] += bool(product_of(parsed(parse_page(page["html"]), page)))
                for vary in (None, *VARIANTS) if page["corpus"] == "products" else ():
                    tree = parse_page(page["html"])
                    if vary:
                        vary(tree, random.Random(page["id"]))
                    labels = (_declared(page) if vary is undeclared else {}) | page["product"]
                    record = {"product": product_of(parsed(tree, page))}
                    for key, result in judge({"product": labels}, record):
                        counts[vary.__name__ if vary else "as saved"][key].update(result)
    del counts["abroad"]["currency"], counts["abroad"]["name"], counts["abroad"]["brand"]
    for variant, figures in counts.items():
        print(f"{variant}:", *(f"{key} {_f1(n):.3f} " for key, n in sorted(figures.items())))
    for kind, count in sorted(others.items()):
        print(f"{kind}: {invented[kind]} of {count} pages get a product")
    runs = {name: (sys.executable, name) for name in ("parse", "parse,product")}
    pieces = [page for page in pages if "product" not in page and _kind(page) == _PIECE]
    for kind, sample in (
        (_PIECE, pieces[::4]),
        ("products", [page for page in pages if "product" in page]),
    ):
        costs = cpu_ms(runs, [(page["html"], page["url"]) for page in sample])
        print(f"{kind}: with product ÷ parse: {costs['parse,product'] / costs['parse']:.2f}")


def _declared(page: Page) -> dict[str, list[str]]:
    """Labels for a page whose declarations are then hidden."""
    shop = ShopPage(parsed(parse_page(page["html"]), page))
    variants = [facts for each in shop.declared for facts in each.variants]
    labels = {
        "sku": [facts["sku"] for facts in variants if "sku" in facts],
        "availability": [level_in(facts.get("availability", "")) for facts in variants],
    }
    return {key: known for key, values in labels.items() if (known := list(filter(None, values)))}


def _kind(page: Page) -> str:
    if page["corpus"] in _PIECES or page.get("type") in ("article", "documentation"):
        return _PIECE
    is_list = page["corpus"] == "searches" or page.get("type") in ("collection", "listing")
    return "categories and searches" if is_list else "other kinds, or unknown"


def _f1(counts: Counter[str]) -> float:
    return 2 * counts["hit"] / (2 * counts["hit"] + counts["extra"] + counts["missed"] or 1)


if __name__ == "__main__":
    main()
