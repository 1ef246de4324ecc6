"""A page read as a product's: its name, and what is declared under that name."""

import re
from bisect import bisect_right
from functools import cached_property

from htmlparse_spiders.extraction.layout.headline import likeness
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.product.declared import Declared, Facts, declared_products
from htmlparse_spiders.extraction.product.name import Name, Names
from htmlparse_spiders.extraction.product.stored import Scripts
from htmlparse_spiders.extraction.product.storefront import Button, Storefront
from htmlparse_spiders.extraction.ranking import Features

_STEPS = (-24, -8, -3, 0, 1, 2, 4, 7, 12, 20, 40, 80)
_QUANTITY = ":is(input, select):is([name*=qty i], [name*=quant i], [id*=qty i], [id*=quant i])"
_VARIANT_INPUTS = """:is(select[name=id], select[name*=variant i], select[name*=sku i]) [selected],
    input:is([name=id], [name*=variant i], [name*=sku i]):is([type=hidden], [checked])"""


def distance(label: str, blocks: int | None) -> Features:
    """A cue for each step that it reaches, so that near distances share what is learned."""
    if blocks is None:
        return {f"{label}: none": 1.0}
    step, middle = bisect_right(_STEPS, blocks), _STEPS.index(0) + 1
    reached = range(middle, step + 1) if step >= middle else range(step, middle)
    return {f"{label}: {each}": 0.7 for each in reached}


class ShopPage:
    def __init__(self, page: ParsedPage) -> None:
        self.page, self.front, self.scripts = page, Storefront(page), Scripts(page.document.tree)
        self.all_declared = declared_products(page.document)
        self.names = Names(page, self.front, self.all_declared)

    @cached_property
    def name(self) -> Name:
        return self.names.best()

    @cached_property
    def declared(self) -> list[Declared]:
        """Of each source, the declarations that are of this product and not of its neighbours."""
        wanted = set(words(self.name.text))

        def fit(each: Declared) -> float:
            name = each.variants[0].get("name") if "name" not in each.facts else each.facts["name"]
            return likeness(set(words(name)), wanted) if name else 0.4

        found = []
        for source in ("json_ld", "microdata", "tags"):
            rivals = [(fit(each), each) for each in self.all_declared if each.source == source]
            named = {each.facts.get("name") for _, each in rivals} - {None}
            least = max([0.4 * (len(named) > 1), *(score - 0.01 for score, _ in rivals)])
            found += [each for score, each in rivals if score >= least or "name" not in each.facts]
        return found

    @cached_property
    def is_declared_by_name(self) -> bool:
        names = (each.facts.get("name", "") for each in self.declared if each.source != "tags")
        return any(likeness(set(words(name)), set(words(self.name.text))) > 0.6 for name in names)

    @cached_property
    def stored(self) -> Declared | None:
        return self.scripts.product(self.name.text)

    @cached_property
    def sources(self) -> list[Declared]:
        return self.declared + ([self.stored] if self.stored else [])

    @cached_property
    def buttons(self) -> list[Button]:
        """The product's own, the nearest to its name first."""
        front, name = self.front, self.name
        own = (each for each in front.buttons if not front.is_anothers(each.node, name.node))
        return sorted(own, key=lambda each: self.remoteness(each.position))

    @cached_property
    def has_quantity(self) -> bool:
        """Whether it asks how many, of one thing."""
        return 0 < len(self.page.document.tree.select(_QUANTITY)) < 4

    def remoteness(self, position: int) -> int:
        """From the name. What belongs to a product mostly comes after it."""
        return max(position - self.name.position, 4 * (self.name.position - position))

    def chosen(self, variants: list[Facts]) -> Facts | None:
        """The variant that the page's address or its form names."""
        if len(variants) < 2:
            return None
        marks = [{v.get("sku"), v.get("id"), *_tokens(v.get("url", ""))} for v in variants]
        for token in self._choices:
            if (
                len(found := [v for v, own in zip(variants, marks, strict=True) if token in own])
                == 1
            ):
                return found[0]
        return None

    @cached_property
    def _choices(self) -> list[str]:
        document = self.page.document
        values = (each.attr("value") for each in document.tree.select(_VARIANT_INPUTS)[:10])
        return [*_tokens(document.url or "")[::-1], *filter(None, values)]


def _tokens(url: str) -> list[str]:
    return re.findall(
        r"[^/?&=#]{3,}|(?<==)\d\d?(?![^&#])",
        url.partition("//")[2].partition("/")[2][:500] or url[:500],
    )
