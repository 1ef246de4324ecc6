"""The product format's value."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.product.codes import brand_of, gtin_of, labelled, sku_of
from htmlparse_spiders.extraction.product.declared import Declared, Facts, prices_of
from htmlparse_spiders.extraction.product.for_sale import is_for_sale, may_be_for_sale
from htmlparse_spiders.extraction.product.money import currency_of, written
from htmlparse_spiders.extraction.product.price import Prices
from htmlparse_spiders.extraction.product.rating import rating_of, review_count_of
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from htmlparse_spiders.extraction.product.stock import availability_of, level_in
from htmlparse_spiders.extraction.product.storefront import Shown


def product_of(page: ParsedPage) -> dict[str, Any] | None:
    if not (may_be_for_sale(page) and is_for_sale(shop := ShopPage(page))):
        return None
    prices = Prices(shop)
    price = prices.best()
    facts = [_variant(shop, each, price.value if price else None) for each in shop.sources]
    currency = regular = None
    value = _of_chosen(shop, price.value) if price else None
    if price:
        sign = price.shown.sign if price.shown else ""
        currency = currency_of(page, sign, _currencies(shop, facts, price.shown))
        priced = (each for each in facts if value in prices_of(each))
        declared = (value for each in priced for value in prices_of(each, "regular_price")[:1])
        shown = prices.regular(price) if value == price.value else None
        regular = shown or next((each for each in declared if value and each > value), None)
    return {
        "name": (TITLE.of(page) if TITLE.is_given(page) else shop.name.text) or None,
        "brand": brand_of(shop, facts),
        "sku": sku_of(shop, facts),
        "gtin": gtin_of(shop, facts),
        "price": written(value, currency) if value is not None else None,
        "regular_price": written(regular, currency) if regular else None,
        "currency": currency,
        "availability": availability_of(shop, facts),
        "rating": rating_of(shop, facts),
        "review_count": review_count_of(shop, facts),
    }


def _of_chosen(shop: ShopPage, shown: Decimal) -> Decimal:
    """Until its script runs, a page may show the first variant's price, or the lowest."""
    for variants in (each.variants for each in shop.declared):
        own = prices_of(shop.chosen(variants) or {})
        if own and shown not in own and any(shown in prices_of(each) for each in variants):
            return own[0]
    return shown


def _variant(shop: ShopPage, product: Declared, price: Decimal | None) -> Facts:
    """The chosen variant's facts. If none is chosen, those of the first that is on offer."""
    variants = product.variants
    if len(variants) == 1:
        return variants[0]
    if chosen := shop.chosen(variants):
        return chosen
    codes = {text.partition(" ")[0] for text in labelled(shop, "sku")}
    variants = [each for each in variants if price in prices_of(each)] or variants
    variants = [each for each in variants if each.get("sku") in codes] or variants
    stocked = (each for each in variants if level_in(each.get("availability", "")) == "InStock")
    return next(stocked, variants[0])


def _currencies(shop: ShopPage, facts: list[Facts], shown: Shown | None) -> Iterator[str]:
    yield from (each["currency"] for each in facts if "currency" in each)
    yield from shop.page.document.meta_values("pricecurrency", "currency")
    if shown:
        yield from (shown.after[:3], shown.before[-3:])
    yield from shop.scripts.currencies()
