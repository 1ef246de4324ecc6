"""A product's rating, out of five, and its number of reviews."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.page.tree import collapse
from htmlparse_spiders.extraction.product.declared import Facts
from htmlparse_spiders.extraction.product.money import EDGE
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from htmlparse_spiders.extraction.product.storefront import DIGIT, WORDS, says

_NUMBER = re.compile(r"\d{1,3}(?:[.,]\d{1,20})?")
_OUT_OF = re.compile(
    r"(?<![\d.,/])(\d(?:[.,]\d\d?)?) ?(/|[^\W\d]{1,3}(?: of| af)?) ?5(?:[.,]0)?(?![\d/.,]\d|\d)"
)
_COUNT = r"\d{1,3}(?:[., ]\d{3})+|\d{1,7}"
_COUNT_BEFORE = re.compile(rf"(?<![\d.,/])({_COUNT})\)? ?$")
_COUNT_AFTER = re.compile(rf" ?[(:] ?({_COUNT})(?![\d.,])")
_STARS = re.compile(r"(?i)\b(?:stars?|rated|stern\w*|sterren|étoiles?|estrell?as?|stelle)\b|★")
# "Rating: 4" and "IP67 rating" count nothing.
_ONE_SCORE = re.compile(r"(?:rating|bewertung|beoordeling|valoraci[oó]n|avaliação)$")
_SEAM = re.compile(rf"(?<=\d) ?{EDGE}[\s{EDGE}]*(?=\d)")
_ROUNDED = re.compile(r"\d ?[kK]\b")
_SELLERS = re.compile(r"(?i)\b(?:seller|shop|store) (?:rating|reviews?)")
_REACH = 25


def rating_of(shop: ShopPage, facts: list[Facts]) -> float | None:
    for each in facts:
        rating, _, scale = each.get("rating", "").partition("/")
        value, best = _number(rating), _number(scale or each.get("best_rating", "")) or 5
        if 0 < value <= best:
            return round(5 * value / best, 2)
    shown = list(_shown_ratings(shop))
    # Whole numbers that differ are single reviews', or the stars of a form.
    is_mean = shown and (len(set(shown)) == 1 or not shown[0].is_integer())
    return shown[0] if is_mean else None


def _shown_ratings(shop: ShopPage) -> Iterator[float]:
    """A slide or a roast is "2 of 5" too, so something must say that it is a rating."""
    for text, is_named in _lines(shop):
        if (found := _OUT_OF.search(text)) and 0 < (value := _number(found[1])) <= 5:
            is_rating = is_named or _STARS.search(text) or says("reviews", text)
            is_worded = WORDS.is_all("out_of", found[2])
            if (is_rating and (is_worded or found[2] == "/")) or (is_worded and value % 1):
                yield value


def review_count_of(shop: ShopPage, facts: list[Facts]) -> int | None:
    def candidates() -> Iterator[str]:
        yield from (each["review_count"] for each in facts if "review_count" in each)
        for line, is_named in _lines(shop):
            text = _OUT_OF.sub("|", line)
            if label := WORDS.search("reviews", text):
                before = _COUNT_BEFORE.search(text[: label.start()])
                found = before or _COUNT_AFTER.match(text, label.end())
                if found and (not _ONE_SCORE.search(label[0]) or (before and found[1] == "1")):
                    yield found[1]
            elif is_named and (found := re.search(rf"\(({_COUNT})\)$", text)):
                yield found[1]

    counts = (re.search(_COUNT, text) for text in candidates() if not _ROUNDED.search(text))
    return next((int(re.sub(r"\D", "", count[0])[:9]) for count in counts if count), None)


def _number(text: str) -> float:
    found = _NUMBER.search(text)
    return float(found[0].replace(",", ".")) if found else 0.0


def _lines(shop: ShopPage) -> Iterator[tuple[str, bool]]:
    """The texts and labels near the name, each with whether its class is a rating's."""
    front, name = shop.front, shop.name
    blocks = front.blocks[max(name.position - 3, 0) : name.position + _REACH]
    # Numbers in elements side by side are two numbers: "5" and "120 reviews".
    lines = ((b.box, EDGE.join(front.outline.pieces[b.start : b.stop])) for b in reversed(blocks))
    boxes = {box: collapse(_SEAM.sub(" | ", line).replace(EDGE, "")) for box, line in lines}
    for node in range(min(boxes), max(boxes) + 10)[:600] if boxes else ():
        if node >= len(front.outline.elements):
            break
        element = front.outline.elements[node]
        for text in (*map(element.attr, ("aria-label", "title", "alt")), boxes.get(node)):
            is_likely = text and len(text) < 90 and DIGIT.search(text) and node != name.node
            if not (text and is_likely) or _SELLERS.search(text):
                continue
            if not front.is_anothers(node, name.node):
                yield text, "review" in front.concepts(*front.around(node, 3))
