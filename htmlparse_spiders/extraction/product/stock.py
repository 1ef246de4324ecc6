"""Whether a product can be bought."""

import re

from htmlparse_spiders.extraction.product.declared import Facts
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from htmlparse_spiders.extraction.product.storefront import WORDS, Button, says

LEVELS = """InStock OutOfStock SoldOut Discontinued PreOrder PreSale BackOrder LimitedAvailability
    InStoreOnly OnlineOnly MadeToOrder Reserved""".split()  # noqa: SIM905
_BY_SPELLING = {level.lower(): level for level in LEVELS} | {
    "oos": "OutOfStock",
    "outstock": "OutOfStock",
}
_GONE = ("OutOfStock", "SoldOut", "Discontinued")
_BY_PHRASE = {
    "sold_out": "OutOfStock",
    "preorder": "PreOrder",
    "backorder": "BackOrder",
    "in_stock": "InStock",
}
_REACH = 120
# These lines are about a store, a way of delivery, or what might be.
_ELSEWHERE = re.compile(
    r"(?i)\b(?:if|when|stores?|pick.?up|collect|delivery|shipping|sizes?|image|almost|nearly"
    r"|gift.?wrap\w*|fast ausverkauft|presque|casi|quasi|not available (?:in|to|for))\b|\?"
)
# These hold the words for being in stock, and deny them.
_NOT_NOW = re.compile(
    r"(?i)^0 |: ?(?:0|no|nein|non)$|(?:stock|available) (?:again )?soon"
    r"|\b(?:bald|bientôt|not yet)\b"
)


def level_in(text: str) -> str | None:
    """That of a declared value, or of a shop's words."""
    level = _BY_SPELLING.get(re.sub("[^a-z]", "", text.rpartition("/")[2].lower()))
    level = level or next((level for key, level in _BY_PHRASE.items() if says(key, text)), None)
    return "OutOfStock" if level == "InStock" and _NOT_NOW.search(text) else level


def availability_of(shop: ShopPage, facts: list[Facts]) -> str | None:
    """Themes hold a hidden line for every case, so a line alone outweighs no declaration."""
    levels = (level_in(each["availability"]) for each in facts if "availability" in each)
    declared = next(filter(None, levels), None)
    buttons = [each for each in shop.buttons if shop.remoteness(each.position) < _REACH][:4]
    buys = [each for each in buttons if _buys(each)]
    can_buy = any(not each.is_disabled for each in buys)
    if not can_buy and any(says("sold_out", each.text) for each in buttons):
        return declared if declared in _GONE else "OutOfStock"
    stated, others = stock_lines(
        shop, buttons[0].position + 15 if buttons else shop.name.position + 35
    )
    if declared in _GONE:
        lines = set(stated + others)
        return lines.pop() if can_buy and len(lines) == 1 else declared
    if declared:
        stated, others = stock_lines(shop, shop.name.position + 12)
        is_gone = not can_buy and set(stated + others * (not buys)) == {"OutOfStock"}
        return "OutOfStock" if is_gone else declared
    # Some themes leave the button on, and say so in a plain line above it.
    above = stock_lines(shop, buttons[0].position)[1] if buttons and not stated else []
    if set(stated) == {"OutOfStock"}:
        return "OutOfStock"
    if above and set(others) == {"OutOfStock"}:
        blocks = shop.front.blocks[max(shop.name.position - 4, 0) : buttons[0].position + 1]
        return "OutOfStock" if not can_buy or any(_is_plain(b.text) for b in blocks) else None
    if can_buy:
        later = (level for level in (level_in(buys[0].text), *stated[:1]) if level not in _GONE)
        return next(filter(None, later), "InStock")
    if stated or others:
        return (stated + others)[0]
    if not buys and any(says("notify", each.text) for each in buttons):
        return "OutOfStock"
    # A button may be far from the name, or off until a size is chosen.
    return "InStock" if any(map(_buys, shop.buttons)) or shop.has_quantity else None


def _is_plain(text: str) -> bool:
    """A longer line may be about something else: "Replaces the discontinued K1"."""
    found = WORDS.search("sold_out", text[:100])
    return bool(found and 2 * len(found[0]) > len(text))


def _buys(button: Button) -> bool:
    return not says("sold_out", button.text) and not says("notify", button.text)


def stock_lines(shop: ShopPage, end: int) -> tuple[list[str], list[str]]:
    """The levels near the name: those that are marked as its stock, and the others."""
    front, name = shop.front, shop.name
    stated, others = list[str](), list[str]()
    for position in range(
        max(name.position - 4, 0), min(max(end, name.position + 12), len(front.blocks))
    ):
        block = front.blocks[position]
        text = block.text
        if len(text) > 90 or position == name.position:
            continue
        nodes = front.around(front.outline.owners[block.stop - 1], 4)
        named = front.concepts(*(node for node in nodes if front.size(node) < 6))
        # Where we cannot read the words, the class may tell.
        own = front.concepts(*(node for node in nodes[:2] if front.size(node) < 2))
        by_class = "OutOfStock" if "gone" in own else "InStock" if "stocked" in own else None
        if not (level := level_in(text) or (by_class if len(text) < 30 else None)):
            continue
        is_variant = "option" in named or "label" in (front.outline.tags[node] for node in nodes)
        if is_variant or _ELSEWHERE.search(text) or says("notify", text):
            continue
        if front.is_anothers(block.box, name.node):
            continue
        is_labelled = WORDS.starts("stock_label", text) or (
            position and WORDS.is_all("stock_label", front.blocks[position - 1].text)
        )
        is_stated = is_labelled or ("stock" in named and not named & {"price", "hidden"})
        (stated if is_stated else others).append(level)
    return stated, others
