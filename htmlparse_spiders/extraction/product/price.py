"""Which of a page's amounts a buyer pays, and which was the price before."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from functools import cached_property
from math import log2
from typing import NamedTuple

from htmlparse_spiders.extraction.product.declared import prices_of
from htmlparse_spiders.extraction.product.shop_page import ShopPage, distance
from htmlparse_spiders.extraction.product.storefront import DASHES, WORDS, Shown, says
from htmlparse_spiders.extraction.ranking import Features, cues, ranker

PRICE_RANKER = "product_price"
_MOST_OPTIONS = 40
_NEAR = 4
_BEFORE = ("old", "now", "price", "saving", "start", "shipping", "instalment", "member")
_AFTER = ("saving", "shipping", "instalment", "member")
_TAXES = ("with_tax", "without_tax")
_UNITS = r"(?:k?g|[mcf]?l|m[²³23]?|lbs?|oz|fl|ft|sq|lit\w+|kilo\w*|met\w+|count|кг|л|м)\b"
_PER_UNIT = re.compile(
    rf"(?i)^\W{{0,3}}(?:/|per|pro|je|par|por|al|le|за) ?(?:\d* ?{_UNITS}|10+ [^\W\d])"
)
_UNIT_IS = re.compile(
    rf"(?i)(?:\d ?|(?:per|pro|je|au) ){_UNITS} ?[=:]$|grundpreis|unit price"
    r"|\b1 \w+ ?=$|(?<![\d.,])[2-9] (?:for|für|pour|voor)$"
)
_FREE = re.compile(
    r"(?i)(?:(?P<label>[^\W\d]+) ?: ?|\S{0,3} ?\d[\d.,]* ?\S{0,3} )?"
    r"(?:free|gr[aá]tis|gratuite?|gratuit[oa]|kostenlos|бесплатно|無料|免费|무료)!?"
)
_TAGS = (
    "a",
    "button",
    "label",
    "li",
    "td",
    "h1",
    "h2",
    "h3",
    "b",
    "strong",
    "ins",
    "small",
    "form",
)


class Option(NamedTuple):
    value: Decimal
    shown: Shown | None
    """None for a price that is only declared."""


class Prices:
    def __init__(self, shop: ShopPage) -> None:
        self._shop, self._front = shop, shop.front
        nearest = sorted(shop.front.prices, key=lambda each: shop.remoteness(each.position))
        self._shown = sorted(nearest[:_MOST_OPTIONS], key=lambda each: each.position)
        self._counts = Counter(each.value for each in shop.front.prices)

    def best(self) -> Option | None:
        if chosen := self._chosen_from_range():
            return Option(chosen.value, chosen)
        best = self._likeliest()
        if (best is None or best.shown in self._others) and self._is_free():
            return Option(Decimal(0), None)
        if best is None or best.shown is None:
            return best
        places = (each for each in self._shown if each.value == best.value)
        if best.value not in self._declared and all(map(self._is_never_paid, places)):
            return None
        gross = self._gross(best.shown)
        return Option(gross.value, gross) if gross else best

    def _likeliest(self) -> Option | None:
        """The places of one value add their chances up."""
        options, features = self.options()
        *chances, none = ranker.shipped_ranker(PRICE_RANKER).chances(features)
        totals: dict[Decimal, float] = defaultdict(float)
        for option, chance in zip(options, chances, strict=True):
            totals[option.value] += chance
        if not totals or max(totals.values()) < none:
            return None
        value = max(totals, key=totals.__getitem__)
        ranked = sorted(zip(chances, options, strict=True), key=lambda p: (not p[1].shown, -p[0]))
        return next(option for _, option in ranked if option.value == value)

    def _is_never_paid(self, shown: Shown) -> bool:
        """The likeliest amount may still be struck out, a surcharge or a neighbour's."""
        return (
            "struck" in self._named(shown)
            or bool(re.search(r"(?<!\d)\+$", shown.before))  # but "1+" is a quantity
            or self._front.is_in_teaser(shown.node, self._shop.name.node)
        )

    def _is_free(self) -> bool:
        """Whether a word for it stands alone in the price's place, and not in the delivery's."""
        front, name = self._front, self._shop.name
        for position, block in enumerate(front.blocks[name.position + 1 :][:8], name.position + 1):
            if not (found := _FREE.fullmatch(block.text)):
                continue
            node, above = front.outline.owners[block.stop - 1], front.blocks[position - 1].text
            named = front.concepts(*front.branch(node, name.node)[:-1], *front.around(block.box, 1))
            label = found["label"] or above
            is_price = WORDS.is_all("price", label) or ("price" in named and not found["label"])
            is_fee = named & {"shipping", "option"} or says("shipping", label)
            is_first = all(e in self._others or e.position > position for e in self._own)
            if is_price and is_first and not (is_fee or front.is_anothers(node, name.node)):
                return True
        return False

    def _gross(self, shown: Shown) -> Shown | None:
        """The same price with its tax, where that stands beside it."""
        for other in () if says("with_tax", shown.after) else self._neighbours(shown):
            is_taxed = says("with_tax", other.after) and 1 < other.value / shown.value < 1.28
            if is_taxed and other in self._own and other not in self._others:
                return other
        return None

    def _chosen_from_range(self) -> Shown | None:
        """Under the range of its variants' prices, a page may show that of the chosen one."""
        below = [each for each in self._own if each.position >= self._shop.name.position]
        if len(below) < 3 or below[0].after not in DASHES:
            return None
        low, high, *rest = below
        later = [each for each in rest if each.position < low.position + 25]
        fitting = [e for e in later if e not in self._others and low.value <= e.value <= high.value]
        is_one = len({each.value for each in fitting}) == 1
        return fitting[0] if is_one and "price" in self._named(fitting[0]) else None

    def regular(self, price: Option) -> Decimal | None:
        """A higher amount beside the price that is struck out, or is called the old one."""
        front, name = self._front, self._shop.name.node
        places = [each for each in self._shown if each.value == price.value]
        for place in sorted(places, key=lambda each: each is not price.shown):
            for other in self._neighbours(place):
                named = front.concepts(*front.branch(other.node, place.node)[:-1])
                is_old = named & {"struck", "old", "regular"} or says("old", other.before)
                is_other = (
                    "unit" in named
                    or _is_per_unit(other)
                    or says("shipping", other.before)
                    or front.is_anothers(other.node, name)
                )
                if is_old and not is_other and price.value < other.value < 20 * price.value:
                    return other.value
        return None

    def options(self) -> tuple[list[Option], list[Features]]:
        """With the features of each, and last those of no price."""
        struck = {each.value for each in self._old if "struck" in self._named(each)}
        current = {each.value for each in self._own if each not in self._old}
        replaced = struck.intersection(self._reductions) - current
        options = [Option(each.value, each) for each in self._shown if each.value not in replaced]
        values = [
            v for v, said in self._declared.items() if "leading" in said and v not in replaced
        ]
        options += [Option(value, None) for value in values]
        shared = cues(
            declared=self._declared,
            declared_is_shown=any(value in self._counts for value in self._declared),
            no_button=not self._shop.buttons,
            none_is_own=not self._own,
        )
        features = [
            dict.fromkeys(["any", *shared, *self._value_cues(option.value)], 1.0)
            | (self._describe(option.shown) if option.shown else {"only declared": 1.0})
            for option in options
        ]
        return options, [*features, {f"none, {cue}": 1.0 for cue in ("any", *shared)}]

    @cached_property
    def _declared(self) -> dict[Decimal, set[str]]:
        found: dict[Decimal, set[str]] = defaultdict(set)
        for product in self._shop.sources:
            variants = product.variants
            chosen = self._shop.chosen(variants)
            kind = "stored" if product.source == "state" else "marked up"
            for variant in variants:
                values = prices_of(variant)
                for value in [each for each in values if each in self._counts] or values[:1]:
                    found[value] |= {f"by {product.source}", kind}
                    if variant is (chosen or variants[0]):
                        found[value] |= {"leading", "chosen"} if chosen else {"leading"}
        return dict(found)

    @cached_property
    def _own(self) -> list[Shown]:
        name = self._shop.name
        own = (each for each in self._shown if not self._front.is_anothers(each.node, name.node))
        return [each for each in own if each.position >= name.position - 3]

    def _value_cues(self, value: Decimal) -> list[str]:
        in_scripts, said = self._shop.scripts.prices, self._declared.get(value, ())
        forms = (value, value * 100)
        return [
            *said,
            *cues(
                undeclared=self._declared and not said,
                in_scripts=any(form in in_scripts for form in forms),
                first_in_scripts=next(filter(None, in_scripts), None) in forms,
                not_in_scripts=in_scripts and not any(form in in_scripts for form in forms),
                never_shown=not self._counts[value],
                rival_is_shown=not self._counts[value]
                and any(map(self._counts.get, self._declared)),
                replaced=value in self._reductions,
                replaces=value in self._reductions.values(),
                shown_twice=self._counts[value] > 1,
            ),
        ]

    def _neighbours(self, shown: Shown) -> list[Shown]:
        """The other values in the same small box."""
        front = self._front
        near = (each for each in self._shown if abs(each.position - shown.position) <= _NEAR)
        others = [each for each in near if each.value != shown.value]
        boxed = (
            each for each in others if front.size(front.branch(each.node, shown.node)[-1]) < 40
        )
        return sorted(boxed, key=lambda each: abs(each.node - shown.node))

    @cached_property
    def _old(self) -> set[Shown]:
        return set(filter(self._is_old, self._shown))

    @cached_property
    def _others(self) -> set[Shown]:
        return self._old.union(filter(self._is_extra, self._shown))

    @cached_property
    def _reductions(self) -> dict[Decimal, Decimal]:
        """From an old price to the one beside it. A shop may still declare the old one."""
        found: dict[Decimal, Decimal] = {}
        for old in [each for each in self._own if each in self._old][:2]:
            for new in self._neighbours(old)[:2]:
                is_other = new in self._old or self._is_extra(new) or says("without_tax", new.after)
                if not is_other and old.value / 4 < new.value < old.value:
                    found.setdefault(old.value, new.value)
        return found

    def _is_old(self, shown: Shown) -> bool:
        """The range "de 40 € à 60 €" opens with a word for an old price, but rises."""
        starts_range = shown.after in DASHES and not any(
            each.value < shown.value for each in self._neighbours(shown)
        )
        is_called_old = says("old", shown.before) and not starts_range
        return is_called_old or bool(self._named(shown) & {"struck", "old"})

    def _is_extra(self, shown: Shown) -> bool:
        """Whether it is evidently a saving, a fee, an instalment, a sum or a unit price."""
        lead, tail = " ".join(shown.before.split()[-4:]), " ".join(shown.after.split()[:2])
        return (
            _is_per_unit(shown)
            or any(says(key, lead) for key in ("saving", "shipping", "instalment", "member"))
            or says("instalment", tail)
            or bool(self._named(shown) & {"instalment", "shipping"})
        )

    def _named(self, shown: Shown) -> frozenset[str]:
        return self._front.concepts(*self._own_nodes(shown))

    def _own_nodes(self, shown: Shown) -> list[int]:
        """The elements around it that hold no other amount."""
        front, others = self._front, [e.node for e in self._shown if e.value != shown.value]
        nodes = front.around(shown.node, 4)
        alone = [
            n for n in nodes[1:] if front.size(n) < 4 and not any(front.holds(n, o) for o in others)
        ]
        return [shown.node, *alone]

    def _describe(self, shown: Shown) -> Features:
        front, name, value = self._front, self._shop.name, shown.value
        branch = front.branch(shown.node, name.node)
        near = self._neighbours(shown)
        values = {each.value for each in near}
        found = [f"is: {each}" for each in self._named(shown)]
        found += [f"near: {each}" for each in front.concepts(*front.around(shown.node, 4))]
        found += [f"in: {each}" for each in front.concepts(*branch[:-1])]
        found += [f"tag: {tag}" for n in branch[:-1][:5] if (tag := front.outline.tags[n]) in _TAGS]
        found += [f"after {key}" for key in _BEFORE if says(key, shown.before)]
        found += [f"before {key}" for key in _AFTER if says(key, shown.after)]
        found += [key for key in _TAXES if says(key, shown.after or shown.before)]
        earlier = {e.value for e in self._own if e.node < shown.node and e not in self._others}
        found += cues(
            shown=True,
            bare=not shown.sign,
            card=front.is_in_card(shown.node, name.node),
            own=shown in self._own,
            first=shown in self._own and shown not in self._others and not earlier - {value},
            other=shown in self._others,
            late=len(earlier - {value}) > 2,
            old=shown in self._old,
            per_unit=_is_per_unit(shown),
            negative=shown.before.endswith(("-", "−", "+")) and len(shown.before) < 2 and not near,
            range_start=shown.after in DASHES,
            range_end=shown.before in DASHES and near,
            bracketed=shown.before.endswith("("),
            alone=not shown.before and not shown.after,
            in_sentence=len(shown.before) + len(shown.after) > 35,
            below_old=any(e.value > value and e in self._old for e in near),
            has_higher=any(value < other < 3 * value for other in values),
            has_lower=any(value / 3 < other < value for other in values),
            has_far_higher=any(other >= 3 * value for other in values),
            is_difference=any(a - b == value < b for a in values for b in values),
            is_net=any(says("with_tax", e.after) and 1 < e.value / value < 1.3 for e in near),
            is_gross=any(
                says("without_tax", e.after or e.before) and e.value < value for e in near
            ),
        )
        features: Features = dict.fromkeys(found, 1.0)
        features |= distance("from name", shown.position - name.position)
        features["with name"] = log2(1 + front.size(branch[-1])) / 6
        buttons = self._shop.buttons[:3]
        button = min(buttons, key=lambda e: abs(e.position - shown.position), default=None)
        if button:
            features |= distance("to button", button.position - shown.position)
            box = front.branch(shown.node, button.node)[-1]
            features["with button"] = max(0, 1 - log2(1 + front.size(box)) / 8)
        return features


def _is_per_unit(shown: Shown) -> bool:
    return bool(_PER_UNIT.search(shown.after) or _UNIT_IS.search(shown.before))
