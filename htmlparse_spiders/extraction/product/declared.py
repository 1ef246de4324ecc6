"""What a page declares of products: in JSON-LD, in microdata and in meta tags."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.linked_data import Json, LinkedData, types
from htmlparse_spiders.extraction.page.strings import is_unfilled, plain
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.product.money import readings

Facts = dict[str, str]
"""Raw values, under our names for them."""

PRODUCT_TYPES = ("product", "productgroup", "productmodel", "individualproduct", "car", "vehicle")
_SOLD_TYPES = ("book", "softwareapplication", "videogame")
_MOST = 200
_KEYS = {
    "name": "name",
    "brand": "brand manufacturer",
    "sku": "sku",
    "mpn": "mpn productID productGroupID",
    "gtin": "gtin gtin13 gtin12 gtin14 gtin8 isbn ean upc",
    "price": "price lowPrice",
    "currency": "priceCurrency",
    "availability": "availability",
    "url": "url @id",
    "rating": "ratingValue",
    "best_rating": "bestRating",
    "review_count": "reviewCount ratingCount",
}
_OUR_NAMES = {key.lower(): name for name, keys in _KEYS.items() for key in keys.split()}
_TAGS = {
    "brand": "product:brand og:brand",
    "sku": "product:sku",
    "mpn": "product:retailer_item_id product:retailer_part_no product:mfr_part_no",
    "gtin": "product:ean product:upc product:gtin product:isbn og:upc og:ean",
    "price": "product:sale_price:amount product:price:amount og:price:amount "
    "og:product:price:amount product:price og:price",
    "regular_price": "product:original_price:amount og:price:standard_amount product:price:amount",
    "currency": "product:price:currency og:price:currency og:product:price:currency",
    "availability": "product:availability og:availability og:product:availability",
}
_OLD_PRICE = re.compile("listprice|strikethrough|msrp|srp", re.I)
_PARTS = ("offer", "aggregateoffer", "aggregaterating", "pricespecification")


@dataclass
class Declared:
    source: str
    facts: Facts = field(default_factory=dict)
    offers: list[Facts] = field(default_factory=list)
    """Each variant's or seller's own facts."""

    @property
    def variants(self) -> list[Facts]:
        return [self.facts | offer for offer in self.offers] or [self.facts]


def prices_of(facts: Facts, key: str = "price") -> tuple[Decimal, ...]:
    return readings(facts[key], facts.get("currency")) if key in facts else ()


def declared_products(document: Document) -> list[Declared]:
    found = [*_in_json_ld(document.linked_data), *_in_microdata(document)]
    tags = _facts(_TAGS, document.meta_values)
    return found + [Declared("tags", tags)] * bool(tags)


def product_nodes(data: LinkedData) -> list[Json]:
    pages = data.of_type("webpage", "itempage")
    held = [each for page in pages for each in data.objects(page, "about", 1)] + data.entities
    nodes = data.of_type(*PRODUCT_TYPES) + [n for n in held if types(n).intersection(PRODUCT_TYPES)]
    nodes += [node for node in data.of_type(*_SOLD_TYPES) if "offers" in node]
    return list({id(node): node for node in nodes}.values())


def _facts(keys: dict[str, str], values: Callable[[str], Iterator[str]]) -> Facts:
    found = {}
    for name, spellings in keys.items():
        texts = (plain(text, 300) for key in spellings.split() for text in values(key))
        if text := next((text for text in texts if text and not is_unfilled(text)), None):
            found[name] = text
    return found


def _in_json_ld(data: LinkedData) -> Iterator[Declared]:
    def facts(node: Json) -> Facts:
        spelled = {key.lower(): key for key in node}

        def values(key: str) -> Iterator[str]:
            inner = "@id" if key == "availability" else "name"
            return data.texts(node, spelled.get(key.lower(), key), inner)

        found = _facts(_KEYS, values)
        for part in data.objects(node, "priceSpecification", 5):
            is_old = _OLD_PRICE.search(str(part.get("priceType")))
            if "referenceQuantity" not in part or "price" not in found:
                keys = {
                    "regular_price" if is_old else "price": "price",
                    "currency": "priceCurrency",
                }
                found = _facts(keys, lambda key: data.texts(part, key)) | found  # noqa: B023
        return found

    def offers(node: Json, limit: int) -> Iterator[Facts]:
        """An aggregate offer stands for those in it."""
        for offer in data.objects(node, "offers", limit) or data.objects(node, "Offers", limit):
            own = facts(offer)
            for item in data.objects(offer, "itemOffered", 1):
                own = facts(item) | own
            yield from (own | facts(each) for each in data.objects(offer, "offers", limit) or [{}])

    for node in product_nodes(data)[:30]:
        product = Declared("json_ld", facts(node))
        for rating in data.objects(node, "aggregateRating", 1):
            product.facts = facts(rating) | product.facts
        for variant in data.objects(node, "hasVariant", _MOST):
            product.offers += [facts(variant) | each for each in offers(variant, 1)]
        product.offers = product.offers or list(islice(offers(node, _MOST), _MOST))
        yield product


def _in_microdata(document: Document) -> list[Declared]:
    """Themes misplace scopes, so a property belongs to whichever product is around it."""
    products: dict[Element | None, Declared] = {}
    offers: dict[Element, Facts] = {}
    for key, name in _OUR_NAMES.items():
        for element in document.properties.get(key, ())[:_MOST]:
            product = offer = None
            scopes = (each for each in element.ancestors if isinstance(each, Element))
            for scope in scopes:
                kind = (scope.attr("itemtype") or "").strip(" /").rpartition("/")[2].lower()
                if kind in PRODUCT_TYPES or kind in _SOLD_TYPES:
                    product = scope
                    break
                if kind == "offer":
                    offer = offer or scope
                elif kind and not kind.endswith((*_PARTS, "page")):
                    product = element  # it is a review's, a seller's or a crumb's
                    break
            is_loose = product is None and name in ("name", "url")
            if product is element or is_loose or not (value := _value(element)):
                continue
            declared = products.setdefault(product, Declared("microdata"))
            if offer is not None and offer not in offers:
                declared.offers.append(offers.setdefault(offer, {}))
            (declared.facts if offer is None else offers[offer]).setdefault(name, value)
    return list(products.values())


def _value(element: Element) -> str:
    if element.attr("itemscope") is not None:
        element = element.select_one("[itemprop=name]") or element
    is_address = element.tag == "link" or element.attr("itemprop") in ("url", "availability")
    text = element.attr("content") or (is_address and element.attr("href"))
    text = text or "".join(islice(element.strings, 30))
    return "" if is_unfilled(text := plain(text, 300)) else text
