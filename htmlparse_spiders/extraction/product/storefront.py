"""What a shop's page shows: its prices, its buy buttons, and what its elements are called."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from htmlparse_spiders.extraction.body.outline import places_of
from htmlparse_spiders.extraction.page.sites import host_of, web_url
from htmlparse_spiders.extraction.page.tree import HEADING_TAGS, Element, collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import Phrases
from htmlparse_spiders.extraction.product.class_names import concepts_in
from htmlparse_spiders.extraction.product.money import EDGE, amounts_in

WORDS = Phrases(("shops", "shops_unspaced"))
LONGEST_LINE = 200
DASHES = ("-", "–", "to", "à", "bis")
DIGIT = re.compile(r"\d")

_MOST_BLOCKS, _MOST_PRICES, _MOST_CONTROLS = 3000, 300, 1500
_ONE_PRICE, _LONGEST_BLOCK, _LARGEST_CARD, _LARGEST_TEASER = 16, 600, 40, 12
_CONTROLS = """button, input:is([type=submit i], [type=image i], [type=button i]), [role=button],
    a:is(:not([href]), [href^='#'], [href^=javascript], [href*=cart i], [href*=basket i],
    [href*=add], [href*=buy], [onclick], [class*=btn i], [class*=button i], [class*=cart i],
    [class*=buy i]), :is(div, span):is([class*=btn i], [class*=button i], [onclick])"""
_NAMING = ("id", "itemprop", "data-testid", "data-test", "data-price-type")
_NO_PAGE = re.compile(r"^#|^javascript|\.(?:jpe?g|png|webp|gif)")
# A maker's or a seller's logo and name may open the product's own offer.
_FIRM = re.compile(r"(?i)brand|vendor|manufacturer|seller(?<!bestseller)(?<!best-seller)|merchant")
_SPACES = re.compile(r"[ \t\r\n\x01]+")
_STRUCK = ("del", "s", "strike")


class Shown(NamedTuple):
    """An amount on the page."""

    value: Decimal
    sign: str
    node: int
    position: int
    before: str
    after: str
    """The words on each side of it, up to the next amount."""


class Button(NamedTuple):
    node: int
    position: int
    text: str
    is_worded: bool
    """Whether its words say that it buys, and not only its class."""
    is_disabled: bool


class Storefront:
    """A node is an index into the outline, and a position one into its blocks."""

    def __init__(self, page: ParsedPage) -> None:
        self.outline = page.layout.outline
        self.blocks = page.body.blocks[:_MOST_BLOCKS]
        self._document, self._tree, self._site = page.document, page.document.tree, page.site
        self._stops = [block.stop for block in self.blocks]
        self._concepts: dict[int, frozenset[str]] = {0: frozenset()}

    def concepts(self, *nodes: int) -> frozenset[str]:
        """What the classes and ids of these nodes say that they are."""
        for node in nodes:
            if node not in self._concepts:
                element, tag = self.outline.elements[node], self.outline.tags[node]
                names = " ".join(filter(None, map(element.attr, ("class", *_NAMING))))
                is_struck = tag in _STRUCK or "line-through" in (element.attr("style") or "")
                self._concepts[node] = concepts_in(f"{names[:300]}{' strike' * is_struck}")
        return frozenset().union(*(self._concepts[node] for node in nodes))

    def position(self, node: int) -> int:
        return bisect_right(self._stops, self.outline.starts[node])

    def holds(self, node: int, inner: int) -> bool:
        starts = self.outline.starts
        return (
            not node or node == inner or (node < inner and starts[inner] < self.outline.stops[node])
        )

    def branch(self, node: int, other: int) -> list[int]:
        """The node and those around it, ending with the first that holds `other` too."""
        nodes = [node]
        while not self.holds(node, other):
            nodes.append(node := self.outline.parents[node])
        return nodes

    def around(self, node: int, levels: int) -> list[int]:
        nodes = [node]
        while len(nodes) < levels and (node := self.outline.parents[node]):
            nodes.append(node)
        return nodes

    def size(self, node: int) -> int:
        """In blocks."""
        stop = bisect_left(self._stops, self.outline.stops[node]) + 1
        return stop - self.position(node) if node else len(self.blocks)

    def text(self, node: int) -> str:
        pieces = self.outline.pieces[self.outline.starts[node] : self.outline.stops[node]]
        return collapse("".join(pieces[:60])[:2000])

    def is_in_card(self, node: int, name: int) -> bool:
        return any(n in self._cards or n in self.teasers for n in self.branch(node, name)[:-1])

    def is_in_teaser(self, node: int, name: int) -> bool:
        return not self.teasers.isdisjoint(self.branch(node, name)[:-1])

    def is_anothers(self, node: int, name: int) -> bool:
        named = self.concepts(*self.branch(node, name)[:-1])
        return not named.isdisjoint(("related", "cart")) or self.is_in_card(node, name)

    @cached_property
    def prices(self) -> list[Shown]:
        return list(islice(self._prices(), _MOST_PRICES))

    @cached_property
    def buttons(self) -> list[Button]:
        """Those that buy, or that stand where one would."""
        found = map(self._button, self._tree.select(_CONTROLS)[:_MOST_CONTROLS])
        return list(islice(filter(None, found), _MOST_PRICES))

    def _button(self, element: Element) -> Button | None:
        # The outline has nothing that is hidden. Nor has it inputs, so a parent stands for one.
        tag = element.tag
        if (node := self._nodes.get(element.parent if tag == "input" else element)) is None:
            return None
        labels = host_of(element.attr("href")).split(".")[:-1]
        if labels and self._site.host and not any(map(self._site.is_named, labels)):
            return None  # a review links to shops
        is_real = tag in ("button", "input")
        if not is_real and (self.size(node) > 2 or element.select_one("button, input, a")):
            return None
        named = concepts_in(
            " ".join(filter(None, map(element.attr, ("class", "id", "name"))))[:300]
        )
        text = _label(element)
        is_worded = says("buy", text) and (is_real or len(text) < 30)
        is_in_place = is_real and any(says(key, text) for key in ("sold_out", "notify", "preorder"))
        if not (is_worded or is_in_place or ("buy" in named and "wish" not in named)):
            return None
        is_off = element.attr("disabled") is not None or "disabled" in named
        position = self._after(element, node) if tag == "input" else self.position(node)
        return Button(node, position, text, is_worded, is_off)

    @cached_property
    def _nodes(self) -> dict[object, int]:
        return {element: node for node, element in enumerate(self.outline.elements)}

    def _after(self, control: Element, parent: int) -> int:
        earlier = (self._nodes.get(each) for each in islice(control.previous_siblings, 20))
        node = next(filter(None, earlier), None)
        return bisect_left(self._stops, self.outline.stops[node]) if node else self.position(parent)

    @cached_property
    def _cards(self) -> set[int]:
        """Small boxes side by side, each with a picture that leads to another page."""
        outline, rows = self.outline, defaultdict[tuple[int, str, str], set[int]](set)
        for link in filter(self._has_picture, self._links):
            for node in takewhile(lambda n: self.size(n) < _LARGEST_CARD, self.around(link, 10)):
                kind = outline.classes[node].strip().partition(" ")[0]
                rows[outline.parents[node], outline.tags[node], kind].add(node)
        return {node for row in rows.values() if len(row) > 1 for node in row}

    @cached_property
    def teasers(self) -> set[int]:
        """Small boxes that open with a title which leads to another page, and then give a price."""
        outline, found = self.outline, set[int]()
        here = (self._site.url, self._site.url.partition("?")[0], self._site.canonical)
        priced = [each.position for each in self.prices]
        pictured = {href for link, href in self._links.items() if self._has_picture(link)}
        for link, href in self._links.items():
            at = self.position(link)
            first = bisect_left(priced, at)
            if first == len(priced) or priced[first] >= at + _LARGEST_TEASER:
                continue
            text, line = self.text(link), self.blocks[at].text
            if not text or says("reviews", text) or web_url(self._document, href) in here:
                continue
            if _FIRM.search(href):
                continue
            is_alone = len(text) >= len(line)
            nodes = (*self.around(link, 3), *outline.inside(link))
            is_heading = is_alone and any(outline.tags[n] in HEADING_TAGS for n in nodes)
            is_related = at > 0 and says("related", self.blocks[at - 1].text[:60])
            is_title = is_related or (is_alone and href in pictured)
            for box in takewhile(lambda n: self.size(n) < _LARGEST_TEASER, self.around(link, 8)):
                top = self.position(box)
                if at - top > 2 or bisect_left(priced, top) < first:
                    break
                is_card = is_title or (is_heading and self._has_picture(box))
                if is_card and self.holds(box, self.prices[first].node):
                    found.add(box)
        return found

    @cached_property
    def _links(self) -> dict[int, str]:
        """Those that lead to a page, with where they lead."""
        outline = self.outline
        links = places_of(outline.tags, ["a"])[:_MOST_CONTROLS]
        hrefs = ((link, outline.elements[link].attr("href") or "#") for link in links)
        return {link: href for link, href in hrefs if not _NO_PAGE.search(href)}

    def _has_picture(self, node: int) -> bool:
        images, outline = self.outline.images, self.outline
        return bisect_left(images, outline.starts[node]) < bisect_left(images, outline.stops[node])

    def _prices(self) -> Iterator[Shown]:
        outline, done = self.outline, 0
        for position, block in enumerate(self.blocks):
            if (
                block.start < done
                or len(block.text) > _LONGEST_BLOCK
                or not DIGIT.search(block.text)
            ):
                continue
            start, stop, node = block.start, block.stop, block.box
            # The sign, the units and the cents may each be a block.
            while len(block.text) < 8 and (node := outline.parents[node]) and self._is_tiny(node):
                start, stop = max(done, outline.starts[node]), outline.stops[node]
            done = stop
            yield from self._amounts(position, start, stop)

    def _is_tiny(self, node: int) -> bool:
        return self.size(node) < 6 and len(self.text(node).replace(" ", "")) <= _ONE_PRICE

    def _amounts(self, position: int, start: int, stop: int) -> Iterator[Shown]:
        outline = self.outline
        texts = {
            at: "¶" if outline.tags[outline.owners[at]] == "br" else _SPACES.sub(" ", piece)
            for at, piece in enumerate(outline.pieces[start:stop], start)
        }
        pieces = [at for at, text in texts.items() if text.strip(" ")]
        line = EDGE.join(texts[at] for at in pieces)
        found = []
        for amount in islice(amounts_in(line), 30):
            first, last = (
                pieces[line.count(EDGE, 0, at)] for at in (amount.start, amount.stop - 1)
            )
            node = outline.owners[first]
            while node and outline.stops[node] <= last:
                node = outline.parents[node]
            # A style sheet may draw the sign.
            is_bare_price = (
                not amount.sign
                and not re.search(r"[\d%]|\w{9}", line[: amount.start] + line[amount.stop :])
                and (
                    "price" in self.concepts(*self.around(node, 3 if len(line) < 12 else 2))
                    or line[: amount.stop].endswith(("-", "–"))  # as in "299:-"
                    or WORDS.is_all("price", line[: amount.start].replace(EDGE, ""))
                )
            )
            if amount.value and (amount.sign or is_bare_price):
                found.append((amount, node))
        for number, (amount, node) in enumerate(found):
            low = found[number - 1][0].stop if number else 0
            high = found[number + 1][0].start if found[number + 1 :] else len(line)
            lead = line[low : amount.start].rstrip(f"¶ {EDGE}").rpartition("¶")[2]
            sides = (lead, line[amount.stop : high].partition("¶")[0])
            before, after = (collapse(side.replace(EDGE, " ")) for side in sides)
            if found[number + 1 :]:  # but for a tax, a unit or a dash, they lead up to the next
                after = " ".join(after.split()[:2])
                is_own = after[:1] in "/-–" or says("with_tax", after) or says("without_tax", after)
                after = after if is_own or after in DASHES else ""
            if position and not (before or number):
                label = self.blocks[position - 1]
                is_label = len(label.text) < 30 and (
                    label.text.endswith((":", "："))
                    or label.element.tag in ("th", "td", "dt")
                    or says("price", label.text)
                )
                before = label.text if is_label and not DIGIT.search(label.text) else ""
            yield Shown(amount.value, amount.sign, node, position, before[-40:], after[:30])


@lru_cache(maxsize=8192)
def says(key: str, text: str) -> bool:
    return bool(text and WORDS.search(key, text))


def _label(control: Element) -> str:
    if text := collapse(control.text[:400]):
        return text[:80]
    picture = control.select_one("img") or control
    names = (control.attr(name) for name in ("value", "aria-label", "title"))
    return collapse(picture.attr("alt") or next(filter(None, names), ""))[:80]
