"""What a page's scripts hold of its product."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from htmlparse_spiders.extraction.layout.headline import likeness
from htmlparse_spiders.extraction.page.script_state import states_of
from htmlparse_spiders.extraction.page.strings import plain, words
from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.extraction.product.declared import Declared, Facts

_MOST_OBJECTS, _MOST_VARIANTS, _MOST_CHARS = 50_000, 200, 3_000_000
_NAMES = ("name", "title", "productName", "product_name", "displayName", "item_name")
# In lower case, and without "_".
_KEYS = {
    "price": "saleprice finalprice currentprice specialprice sellingprice price productprice "
    "prices priceinfo pricing",
    "regular_price": "compareatprice regularprice listprice originalprice oldprice wasprice",
    "currency": "currency currencycode pricecurrency",
    "brand": "brand brandname itembrand vendor manufacturer",
    "sku": "sku productsku skucode itemnumber articlenumber productcode",
    "gtin": "gtin gtin13 ean ean13 upc barcode",
    "availability": "availability stockstatus availableforsale instock isinstock available",
    "id": "id variantid",
    "rating": "averagerating ratingvalue rating",
    "review_count": "reviewcount reviewscount numberofreviews totalreviews",
}
_INNER = ("current", "sale", "sales", "final", "value", "amount", "price", "name", "code")
_IS = r"""\\?["']?\s{0,2}[:=]\s{0,2}\\?["']?"""
# Each starts with plain letters, which makes the search quick.
_PRICE = re.compile(rf"rice\w{{0,14}}{_IS}[$€£]?(\d{{1,9}}(?:\.\d{{1,2}})?)")
_CURRENCY = re.compile(rf"""urrency(?:_?[cC]ode| = \{{"active)?{_IS}([A-Z]{{3}})\b""")
_SKU = re.compile(
    rf"""(?:sku|Sku|SKU){_IS}(?<=["'])((?=[\w./-]{{0,40}}\d)[\w./-]{{3,40}})\\?["']"""
)


class Scripts:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def source(self) -> str:
        scripts = self._tree.select("script:not([src]):not([type*='ld+json' i])")
        return "\n".join(script.text for script in scripts)[:_MOST_CHARS]

    @cached_property
    def prices(self) -> Counter[Decimal]:
        """Every number that some key calls a price, in order. Most scripts are not JSON."""
        return Counter(map(Decimal, _PRICE.findall(self.source)[:2000]))

    def currencies(self) -> Iterator[str]:
        return self._agreed(_CURRENCY)

    def skus(self) -> Iterator[str]:
        return self._agreed(_SKU)

    def _agreed(self, pattern: re.Pattern[str]) -> Iterator[str]:
        """The value that they give, unless they give several, as for a menu or for neighbours."""
        counts = Counter(pattern.findall(self.source))
        yield from (value for value, count in counts.items() if count > 0.7 * counts.total())

    def product(self, name: str) -> Declared | None:
        """The fullest object in their state that has this name and a price."""
        wanted, found = set(words(name)), []
        for node in islice(_objects(self._tree), _MOST_OBJECTS):
            title = next((node[key] for key in _NAMES if isinstance(node.get(key), str)), "")
            if title and likeness(set(words(title[:300])), wanted) >= 0.8:
                variants = node.get("variants")
                variants = variants[:_MOST_VARIANTS] if isinstance(variants, list) else []
                offers = [_facts(each) for each in variants if isinstance(each, dict)]
                product = Declared("state", _facts(node) | {"name": plain(title, 300)}, offers)
                found += [product] * ("price" in product.variants[0])
                if len(found) > 10:
                    break
        return max(found, key=lambda each: len(each.variants[0]), default=None)


def _objects(tree: Tree) -> Iterator[dict[str, Any]]:
    seen: set[int] = set()
    for state in list(states_of(tree)):  # all at once, so that no id is used twice
        pending = [state]
        while pending:
            value = pending.pop()
            if isinstance(value, (dict, list)) and id(value) not in seen:
                seen.add(id(value))
                if isinstance(value, dict):
                    yield value
                pending.extend(reversed(value.values() if isinstance(value, dict) else value))


def _facts(node: dict[str, Any]) -> Facts:
    spelled = {key.lower().replace("_", ""): value for key, value in node.items()}
    # An object with these keys counts in cents.
    in_cents = not spelled.keys().isdisjoint(("compareatprice", "publictitle", "pricevaries"))
    found = {}
    for name, keys in _KEYS.items():
        values = (_scalar(spelled[key]) for key in keys.split() if key in spelled)
        value = next((each for each in values if each not in (None, "")), None)
        if name.endswith("price") and in_cents and type(value) is int:
            value = Decimal(value) / 100
        if isinstance(value, bool):
            value = ("InStock" if value else "OutOfStock") if name == "availability" else None
        if value is not None:
            found[name] = plain(str(value), 300)
    return found


def _scalar(value: Any) -> Any:
    for _ in range(3):
        if isinstance(value, dict):
            value = next((value[key] for key in _INNER if value.get(key)), None)
    return None if isinstance(value, (dict, list)) else value
