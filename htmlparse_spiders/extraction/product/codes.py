"""A product's SKU, GTIN and brand."""

import re
from collections.abc import Iterator
from itertools import accumulate

from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.product.declared import Facts
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from htmlparse_spiders.extraction.product.storefront import DIGIT, LONGEST_LINE, WORDS, says

_REACH = 400
_MARKS = " .:：#№-–)）"
_CODE = re.compile(
    r"[^\W_](?:[\w./+-]{0,38}[^\W_])?(?: (?=[A-Z\d./-]*\d)[A-Z\d][A-Z\d./-]*\b(?![,%:]))*"
)
_PREFIX = re.compile(r"^(?:sku|mpn|isbn|upc|ean|id|item)[:# ]+", re.I)
_NOT_A_NAME = re.compile(r"https?:|^\W*\d*$|^(?:n/?a|unknown|unbranded|generic|default)$", re.I)
_ID_KEY = r"(?:sku|asin|pid|(?:prod(?:uct)?|item|article|style)[-_]?(?:id|code|number|no)?)s?"


def sku_of(shop: ShopPage, facts: list[Facts]) -> str | None:
    """The shop's own code for it. Failing that the maker's, or the id in the page's address."""
    declared = [_PREFIX.sub("", each["sku"]) for each in facts if "sku" in each]

    def candidates() -> Iterator[str]:
        shown = [code for text in labelled(shop, "sku") if (code := _code(text))][:4]
        seen = set(
            re.findall(r"[\w./-]+", " ".join(block.text[:200] for block in shop.front.blocks))
        )
        yield from (code for code in declared if code in shown or (len(code) > 4 and code in seen))
        yield from (code for code in shown if " " not in code)
        yield from declared
        yield from filter(None, (_code(_PREFIX.sub("", text)) for text in _named(shop, "sku")))
        yield from _in_address(shop)
        yield from shown
        yield from shop.scripts.skus()
        yield from filter(None, map(_code, labelled(shop, "model")))
        yield from (_PREFIX.sub("", each["mpn"]) for each in facts if "mpn" in each)

    return next((code for code in candidates() if len(code) <= 64 and code.strip("0-")), None)


def gtin_of(shop: ShopPage, facts: list[Facts]) -> str | None:
    def candidates() -> Iterator[str]:
        yield from (each["gtin"] for each in facts if "gtin" in each)
        yield from labelled(shop, "gtin")
        yield from (text for text in labelled(shop, "sku") if re.fullmatch(r"\d{13}", text))

    for text in candidates():
        found = re.match(r"\d[\d -]*", _PREFIX.sub("", text))
        for digits in (found[0].split()[0], found[0]) if found else ():
            if is_gtin(digits := re.sub(r"\D", "", digits)):
                return digits
    return None


def is_gtin(digits: str) -> bool:
    total = sum(int(digit) * (1 + 2 * (n % 2)) for n, digit in enumerate(reversed(digits)))
    return len(digits) in (8, 12, 13, 14) and total > 0 and total % 10 == 0


def brand_of(shop: ShopPage, facts: list[Facts]) -> str | None:
    def is_known(text: str) -> bool:
        return text.casefold() in f"{shop.name.text} {shop.page.document.title}".casefold()

    def bare(text: str) -> str:
        """Without a slogan or a legal form."""
        text = text.strip("| ")
        first = re.split(r", | [|–-] ", text)[0]
        return first if is_known(first) and not is_known(text) else text

    def candidates() -> Iterator[str]:
        yield from (each["brand"] for each in facts if "brand" in each)
        yield from labelled(shop, "brand")
        yield from (t for t in _named(shop, "brand") if t.istitle() or t.isupper() or is_known(t))

    names = (name for name in map(bare, candidates()) if len(name) < 50 and name.count(" ") < 5)
    return next((name for name in names if not _NOT_A_NAME.search(name) and ":" not in name), None)


def labelled(shop: ShopPage, key: str) -> Iterator[str]:
    """What follows each such label: in its line, or in the next cell. The nearest comes first."""
    front, name = shop.front, shop.name
    blocks = front.blocks
    near = range(max(name.position - 30, 0), min(name.position + _REACH, len(blocks)))
    for position in sorted(near, key=shop.remoteness):
        block = blocks[position]
        following = blocks[position + 1].text if position + 1 < len(blocks) else ""
        # A code has a digit, and a label a colon, unless it stands alone.
        is_likely = ":" in block.text or DIGIT.search(block.text) or len(block.text) < 25
        if len(block.text) > LONGEST_LINE or not is_likely:
            continue
        pieces = list(filter(None, map(collapse, front.outline.pieces[block.start : block.stop])))
        text = " ".join(pieces)
        label = WORDS.search(key, text) if says(key, text) else None
        if not label or front.is_anothers(block.box, name.node):
            continue
        before, rest = text[: label.start()], text[label.end() :]
        # "Promo code" and "Shop by brand" are other labels.
        is_vague = (
            key != "gtin" and label[0].isalpha() and label[0] != "sku" and "#" not in rest[:2]
        )
        if is_vague and ":" not in before and re.search(r"[^\W\d]{2} $", before):
            continue
        value = rest.lstrip(_MARKS)
        if not value or (key == "gtin" and not DIGIT.search(value)):
            is_alone = not block.link_chars and len(before) < (20 if key == "gtin" else 1)
            if is_alone and following and _is_value_of(block.element, blocks[position + 1].element):
                yield following
        elif key != "brand" or rest.lstrip()[0] in ":：":
            # Up to the end of its own element, since another label may follow in the line.
            start, ends = len(text) - len(value), accumulate(len(each) + 1 for each in pieces)
            yield text[start : next(end for end in ends if end > start + 1) - 1].split(" | ")[0]


def _is_value_of(label: Element, following: Element) -> bool:
    """After an empty cell, or in a row of headings, comes another label."""
    if label.tag in ("th", "dt") and following.tag == label.tag:
        return False
    return not (label.tag == following.tag == "td" and label.parent != following.parent)


def _code(text: str) -> str | None:
    found = _CODE.match(text)
    code = found[0] if found else ""
    is_code = DIGIT.search(code) or (
        code.isupper() and code == text and not re.fullmatch("N/?[AD]", code)
    )
    return code if is_code and len(code) > 1 else None


def _named(shop: ShopPage, concept: str) -> Iterator[str]:
    """The texts of the elements near the name whose class says that they are this."""
    front, name = shop.front, shop.name
    for block in front.blocks[max(name.position - 3, 0) : name.position + 25]:
        for node in dict.fromkeys(front.outline.owners[block.start : block.stop][:20]):
            named = front.concepts(*front.around(node, 2))
            if concept in named and "frame" not in named and front.size(node) < 2:
                text = front.text(node)
                if (
                    text
                    and not WORDS.search(concept, text)
                    and not front.is_anothers(node, name.node)
                ):
                    yield text


def _in_address(shop: ShopPage) -> Iterator[str]:
    """A part of the address that a form or a script calls the product's id."""
    path = shop.page.site.url[:500].partition("//")[2].partition("/")[2]
    tokens = [
        each for each in re.findall(r"[A-Za-z\d]{5,20}", path) if len(DIGIT.findall(each)) > 1
    ]
    inputs = shop.page.document.tree.select("input[name][value]")[:300] if tokens else []
    fields = "\n".join(f"{each.attr('name')}={each.attr('value')}" for each in inputs)
    key = re.compile(rf"""(?i)(?<![a-z]){_ID_KEY}\\?["']?\s?[:=]\s?\[?\\?["']?$""")
    for token in tokens[:6]:
        for source in (fields, shop.scripts.source):
            for found in re.finditer(rf"{token}\b", source):
                if key.search(source, max(found.start() - 30, 0), found.start()):
                    yield token
