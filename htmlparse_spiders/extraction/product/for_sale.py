"""Whether a page is about one thing for sale."""

import re
from collections import Counter
from math import log2

from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.product.codes import labelled
from htmlparse_spiders.extraction.product.declared import product_nodes
from htmlparse_spiders.extraction.product.money import amounts_in
from htmlparse_spiders.extraction.product.shop_page import ShopPage, distance
from htmlparse_spiders.extraction.product.stock import stock_lines
from htmlparse_spiders.extraction.product.storefront import DIGIT, says
from htmlparse_spiders.extraction.ranking import Features, cues, ranker

PAGE_RANKER = "product_page"
_SHORT_PAGE = 1500
# The kind of page only moves the bar: its model has seen the pages that teach this ranker.
_LIKELY, _SURE = 0.15, 0.45
_PATHS = {
    "item": re.compile(
        r"/(?:p|dp|pd|ip|itm|item|produ[ck]t\w{0,2}|prodotto|produit|artikel)[/.]\w"
    ),
    "list": re.compile(r"/(?:c|b|cat|categor\w+|collections|search|tags?|brands?)(?:/[^/]*)?/?$"),
    "query": re.compile(r"[?&](?:q|s|k|query|search\w*|keywords?|page)="),
    "story": re.compile(r"/(?:blogs?|news|articles?|reviews?|recipes?|forums?|docs|20\d\d)/"),
    "home": re.compile(r"//[^/]+/?$"),
}
_ERRAND = re.compile(
    r"(?i)(?:your|my) (?:shopping )?(?:cart|basket|bag|order)|(?:your |my )?wish ?list|checkout"
    r"|compare products|product comparison|order #?\d+|warenkorb|(?:mon|votre) panier"
)
_ERRAND_PATH = re.compile(r"(?i)(?:cart|basket|checkout|wish-?list|compar(?:e|ison))(?:\.\w+)?")


def may_be_for_sale(page: ParsedPage) -> bool:
    """A quick look, which is all that most other pages cost."""
    document, layout = page.document, page.layout
    if document.file_kind:
        return False
    if (
        page.page_type == "product"
        or product_nodes(document.linked_data)
        or _is_typed_as_product(page)
        or not document.properties.keys().isdisjoint(("price", "offers", "sku"))
    ):
        return True
    if document.linked_data.articles and page.page_type == "article":
        return False
    blocks = page.body.blocks
    near = blocks[max(layout.top - 10, 0) : layout.top + 80] if layout.headline else blocks[:300]
    lines = (block.text for block in near if len(block.text) < 60 and DIGIT.search(block.text))
    is_shell = layout.visible_chars < _SHORT_PAGE and not layout.headline
    return is_shell or any(amount.sign for line in lines for amount in amounts_in(line))


def is_for_sale(shop: ShopPage) -> bool:
    if not shop.is_declared_by_name and (_is_errand(shop) or _only_points_on(shop)):
        return False
    chance = ranker.shipped_ranker(PAGE_RANKER).chances(page_features(shop))[0]
    return chance >= (_LIKELY if shop.page.page_type == "product" else _SURE)


def _is_errand(shop: ShopPage) -> bool:
    """A cart or the like. A "Basket" may be for sale, so only its address tells of that one."""
    last = shop.page.site.url[:500].partition("?")[0].rstrip("/").rpartition("/")[2]
    name = shop.name.text
    return bool(_ERRAND.fullmatch(name) or (_ERRAND_PATH.fullmatch(last) and len(words(name)) < 4))


def _only_points_on(shop: ShopPage) -> bool:
    """Whether all that it offers is on cards, as in a category of one or on a review's page."""
    front, name = shop.front, shop.name
    if not front.teasers.isdisjoint(front.around(name.node, 4)) and shop.page.site.url:
        block = front.blocks[name.position]
        if front.outline.tags[name.node] != "h1" and block.link_chars >= len(block.text):
            return True
    after = [each for each in front.prices if 0 <= each.position - name.position < 60]
    if not after or not all(front.is_in_card(each.node, name.node) for each in after):
        return False
    return not (shop.buttons or any(labelled(shop, "sku")) or any(stock_lines(shop, name.position)))


def page_features(shop: ShopPage) -> list[Features]:
    """Those of yes, and of no."""
    page, front, name = shop.page, shop.front, shop.name
    document, data = page.document, page.document.linked_data
    own = [each for each in front.prices if not front.is_anothers(each.node, name.node)]
    own = [each for each in own if len(each.before) + len(each.after) < 45]
    own = [each for each in own if each.position != name.position]
    price = min(own, key=lambda each: shop.remoteness(each.position), default=None)
    button = next(iter(shop.buttons), None)
    first = max(name.position, price.position if price else 0)
    after = [each for each in front.prices if name.position <= each.position < first + 60]
    looks = Counter(look for look, _ in {(_look(shop, e.node), e.value) for e in after})
    lines = [block.text for block in front.blocks[max(name.position - 5, 0) : name.position + 40]]
    short = [line for line in lines if len(line) < 50]
    marked = [each for each in shop.declared if each.source != "tags"]
    names = {each.facts.get("name") for each in shop.all_declared} - {None}
    bag = set(words(name.text))

    def says_who(line: str) -> bool:
        return bool(page.phrases.starts("by", line) or page.phrases.starts("published", line))

    found = [f"path: {key}" for key, path in _PATHS.items() if path.search(page.site.url[:500])]
    found += [
        f"says {k}" for k in ("in_stock", "sold_out", "quantity") if any(says(k, t) for t in short)
    ]
    found += [f"name is: {each}" for each in front.concepts(*front.around(name.node, 3))]
    found += (
        [f"price in: {each}" for each in front.concepts(*front.around(price.node, 4))]
        if price
        else []
    )
    found += cues(
        any=True,
        declared=marked,
        declared_by_name=shop.is_declared_by_name,
        declared_price=any("price" in each.variants[0] for each in shop.declared),
        declared_stock=any("availability" in each.variants[0] for each in shop.declared),
        declared_code=any("sku" in each.variants[0] for each in shop.declared),
        declared_bare=marked and not any("price" in each.variants[0] for each in marked),
        declared_many=len(names) > 3,
        typed_product=_is_typed_as_product(page),
        typed_article="article" in document.meta.get("og:type", ()),
        article=data.articles,
        recipe=data.about("recipe"),
        review=data.of_type("review") or any("review" in word for word in bag),
        list=data.of_type("itemlist", "collectionpage", "searchresultspage"),
        stored=not own and page.layout.visible_chars < _SHORT_PAGE and shop.stored,
        short=page.layout.visible_chars < _SHORT_PAGE,
        code=next(labelled(shop, "sku"), None) or next(labelled(shop, "gtin"), None),
        quantity_input=shop.has_quantity,
        worded_button=button and button.is_worded,
        many_buttons=sum(name.position <= e.position < first + 60 for e in front.buttons) > 3,
        like_prices=max(looks.values(), default=0) > 2,
        many_like_prices=max(looks.values(), default=0) > 5,
        card_first=after and after[0] not in own,
        price_alone=price and len(price.before) + len(price.after) < 16,
        results=page.phrases.starts("results_title", name.text),
        byline=any(map(says_who, short[:8])),
        no_offer=not (price or button),
        short_name=len(bag) < 3,
        name_has_digit=DIGIT.search(name.text),
        unshown_name=not name.is_shown,
        next_page=document.tree.select_one("[rel=next]") is not None,
    )
    features: Features = dict.fromkeys(found, 1.0)
    for label, thing in (("price", price), ("button", button)):
        features |= distance(label, thing.position - name.position if thing else None)
        if thing:
            box = front.branch(thing.node, name.node)[-1]
            features[f"{label} with name"] = max(0, 1 - log2(1 + front.size(box)) / 8)
    features["prose"] = min(sum(len(line) for line in lines if len(line) > 140), 4000) / 2000
    features["cards"] = min(sum(each not in own for each in after), 10) / 5
    return [features, {"none": 1.0}]


def _look(shop: ShopPage, node: int) -> tuple[tuple[str, str], ...]:
    outline = shop.front.outline
    return tuple((outline.tags[each], outline.classes[each]) for each in shop.front.around(node, 3))


def _is_typed_as_product(page: ParsedPage) -> bool:
    meta = page.document.meta
    kind = meta.get("og:type", [""])[0].lower()
    return ("product" in kind and "group" not in kind) or "product:price:amount" in meta
