"""From labelled pages to contests: for the name, for the price, and for being a product at all."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from benchmarks.corpora import Page, load_corpora, scorer
from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.layout.headline import likeness
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.product.declared import declared_products, prices_of
from htmlparse_spiders.extraction.product.for_sale import (
    PAGE_RANKER,
    may_be_for_sale,
    page_features,
)
from htmlparse_spiders.extraction.product.name import NAME_RANKER
from htmlparse_spiders.extraction.product.price import PRICE_RANKER, Prices
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from training.fields.contests import Contest
from training.products.variants import VARIANTS

_VARIANT_WEIGHT, _MADE_UP_WEIGHT, _PRICELESS_WEIGHT = 0.5, 0.3, 0.1
_SURELY_OTHERS = ("articles", "news", "recipes", "forums", "searches", "threads", "bylines")


def labelled_pages(folder: Path) -> list[Page]:
    """Those with `product` are products' pages, and the others are not. The unsure are left out."""
    sets = load_corpora(folder) | {
        name: [page | {"corpus": name} for page in scorer(folder).load(path)]
        for name in ("products", "searches", "pagination")
        for path in folder.parent.glob(f"records/{name}.jsonl*")
    }
    labelled = {page["url"] for page in sets["products"]}
    pages = sets.pop("products")
    for page in (page for corpus in sets.values() for page in corpus):
        kind = page.get("type") or ("other" if page["corpus"] in _SURELY_OTHERS else None)
        if page["url"] in labelled:
            continue
        declared = _declared_labels(page) if kind in ("product", None) else None
        if kind == "product" and declared:
            pages.append(page | {"product": declared})
        elif kind != "product" and not declared:
            pages.append(page)
    return pages


def _declared_labels(page: Page) -> dict[str, list[str]] | None:
    if "roduct" not in page["html"]:
        return None
    declared = declared_products(Document(parse_page(page["html"])))
    prices = {str(v) for each in declared for facts in each.variants for v in prices_of(facts)}
    names = {each.facts["name"] for each in declared if "name" in each.facts}
    return {"price": sorted(prices)} if len(prices) == 1 and len(names) < 2 else None


def parsed(tree: Tree, page: Page) -> ParsedPage:
    document = Document(tree, url=page["url"])
    return ParsedPage(document, find_body(document))


def name_contests(pages: list[Page], seed: int) -> Iterator[Contest]:
    named = [page for page in pages if page.get("product", {}).get("name")]
    for page, shop, weight in _shops(named, seed, VARIANTS[:2]):
        names, features = shop.names.options()
        wanted = [set(words(name)) for name in page["product"]["name"]]
        scores = [max(likeness(set(words(name.text)), bag) for bag in wanted) for name in names]
        best = max(scores, default=0)
        right = [score == best > 0.6 for score in scores]
        # Of two blocks with the name, a crumb is not the one that the price stands by.
        headings = [a and "tag: h1" in cues for a, cues in zip(right, features, strict=False)]
        right = headings if any(headings) else right
        yield Contest(NAME_RANKER, scorer().fold(page), features, [*right, best <= 0.6], weight)


def offer_contests(pages: list[Page], seed: int) -> Iterator[Contest]:
    """These depend on the name's ranker."""
    for page, shop, weight in _shops(pages, seed, VARIANTS):
        fold, labels = scorer().fold(page), page.get("product")
        options, features = Prices(shop).options() if labels else ([], [])
        wanted = set(map(Decimal, labels.get("price", ()))) if labels else set()
        right = [option.value in wanted for option in options]
        # A variant may have lost the only trace of its product.
        if any(right) or not wanted:
            is_product = [bool(labels), not labels]
            yield Contest(PAGE_RANKER, fold, page_features(shop), is_product, weight)
        if options:
            yield Contest(PRICE_RANKER, fold, features, [*right, not any(right)], weight)
        if any(right) and not shop.all_declared and page["corpus"] != "made up":
            options, features = Prices(_priceless(shop, wanted)).options()
            none = [False] * len(options) + [True]
            yield Contest(PRICE_RANKER, fold, features, none, weight * _PRICELESS_WEIGHT)


def _priceless(shop: ShopPage, wanted: set[Decimal]) -> ShopPage:
    """As when it is sold out: the price and those beside it are gone, and the neighbours' stay."""
    front = shop.front
    places = [each.position for each in front.prices if each.value in wanted]
    front.prices = [
        each for each in front.prices if all(abs(each.position - p) > 8 for p in places)
    ]
    shop.stored, shop.sources = None, []
    return shop


def _shops(
    pages: list[Page], seed: int, variants: Iterable
) -> Iterator[tuple[Page, ShopPage, float]]:
    """Each page and variant that passes the quick look, and its weight."""
    counts = Counter((host_of(page["url"]), "product" in page) for page in pages)
    for page in pages:
        chance = random.Random(f"{seed} {page['id']}")
        is_made_up = page["corpus"] == "made up"
        weight = counts[host_of(page["url"]), "product" in page] ** -0.5
        whole = parsed(parse_page(page["html"]), page)
        if not ("product" in page or is_made_up or may_be_for_sale(whole)):
            continue
        yield page, ShopPage(whole), _MADE_UP_WEIGHT if is_made_up else weight
        for vary in () if is_made_up else variants:
            vary(tree := parse_page(page["html"]), chance)
            yield page, ShopPage(parsed(tree, page)), weight * _VARIANT_WEIGHT
