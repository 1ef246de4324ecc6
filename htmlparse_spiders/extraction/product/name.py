"""Which block is the product's name. Its price, stock and codes are looked for from there."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.layout.headline import SEPARATOR, likeness
from htmlparse_spiders.extraction.page.strings import tidy, words
from htmlparse_spiders.extraction.page.tree import HEADING_TAGS
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.product.declared import Declared
from htmlparse_spiders.extraction.product.storefront import Storefront
from htmlparse_spiders.extraction.ranking import Features, cues, ranker

NAME_RANKER = "product_name"
_MOST_BLOCKS, _MOST_NAMES, _LONGEST = 1000, 20, 300


class Name(NamedTuple):
    text: str
    node: int
    position: int
    is_shown: bool = True


class Names:
    def __init__(self, page: ParsedPage, front: Storefront, declared: list[Declared]) -> None:
        self._page, self._front = page, front
        self._declared = [each.facts["name"] for each in declared if "name" in each.facts]
        titles = {title for group in page.layout.titles.values() for title in group}
        titles |= {max(SEPARATOR.split(title), key=len) for title in titles}
        self._known = {
            "title": [set(words(text)) for text in titles],
            "declared": [set(words(text)) for text in self._declared[:3]],
        }

    def best(self) -> Name:
        """Where no block shows it, the page's headline stands for its place."""
        names, features = self.options()
        chances = ranker.shipped_ranker(NAME_RANKER).chances(features)
        if (best := chances.index(max(chances))) < len(names):
            return names[best]
        text = self._declared[0] if len(set(self._declared)) == 1 else TITLE.of(self._page)
        blocks = self._front.blocks
        top = min(self._page.layout.top, len(blocks) - 1)
        return Name(text or "", blocks[top].box if blocks else 0, max(top, 0), is_shown=False)

    def options(self) -> tuple[list[Name], list[Features]]:
        """With the features of each, and last those of none."""
        names = list(islice(self._candidates(), _MOST_NAMES))
        bags = [set(words(name.text)) for name in names]
        features = [self._describe(name, bags[n], bags[:n]) for n, name in enumerate(names)]
        return names, [*features, {"none": 1.0}]

    def _candidates(self) -> Iterator[Name]:
        front, last = self._front, 0
        tags, known = front.outline.tags, [bag for bags in self._known.values() for bag in bags]
        sizes = [len(bag) for bag in known] or [0]
        for position, block in enumerate(front.blocks[:_MOST_BLOCKS]):
            if not 1 < len(block.text) < _LONGEST or (last and front.holds(last, block.box)):
                continue
            if h1 := next((n for n in front.around(block.box, 3) if tags[n] == "h1"), 0):
                lines = front.blocks[position : position + 3]
                text = " ".join(each.text for each in lines if front.holds(h1, each.box))
                yield Name(self._without_additions(h1, text), last := h1, position)
            elif block.text.count(" ") < 3 * max(sizes):
                bag, least = (
                    set(words(block.text)),
                    0.25 if tags[block.box] in HEADING_TAGS else 0.55,
                )
                if any(likeness(bag, each) > least for each in known):
                    yield Name(tidy(block.text), block.box, position)

    def _without_additions(self, heading: int, text: str) -> str:
        """A heading may hold a code, a badge or a subtitle in an element after the name."""
        outline, known = self._front.outline, [b for bags in self._known.values() for b in bags]
        pieces = outline.pieces[outline.starts[heading] : outline.stops[heading]]
        first = tidy(next((piece for piece in pieces if piece.strip()), ""))
        is_enough = set(words(first)) in known and set(words(text)) not in known
        return tidy(first if is_enough else text, _LONGEST)

    def _describe(self, name: Name, bag: set[str], earlier: list[set[str]]) -> Features:
        page, front = self._page, self._front
        block, headline = front.blocks[name.position], page.layout.headline
        found = cues(
            any=True,
            first=not earlier,
            late=len(earlier) > 3,
            repeated=bag in earlier,
            has_earlier=any(len(each) > 1 and each < bag for each in earlier),
            headline=headline and headline.position == name.position,
            link=block.link_chars > len(block.text) / 2,
            site=page.site.is_named(name.text),
            one_word=len(bag) < 2,
            long=len(name.text) > 120,
            sentence=name.text.endswith((".", ":", "?")),
            heading=front.outline.tags[name.node] in HEADING_TAGS,
            crumb=any(mark in name.text for mark in (" > ", " / ", "»", "›")),
        )
        found += [f"tag: {front.outline.tags[name.node]}"]
        found += [f"is: {each}" for each in front.concepts(name.node)]
        found += [f"in: {each}" for each in front.concepts(*front.around(name.node, 4)[1:])]
        for label, things in (("price", front.prices), ("button", front.buttons)):
            gaps = [each.position - name.position for each in things]
            found += [f"{label} in {n}" for n in (10, 30, 90) if any(-3 < gap < n for gap in gaps)]
        features: Features = dict.fromkeys(found, 1.0)
        for source, others in self._known.items():
            fit = max((likeness(bag, each) for each in others), default=0)
            features |= {f"like {source}": fit, f"is {source}": fit == 1}
            features[f"within {source}"] = any(bag <= each for each in others)
            features[f"unlike {source}"] = bool(others) and fit < 0.3
        return features
