"""What an element's classes and ids say that it is, in a shop."""

import re
from functools import lru_cache

# Utility classes tell of looks and of states that may come: "text-base", "disabled:opacity-50".
_UTILITY = re.compile(
    r"(?<!\S)(?:\S*[:\[]\S*|(?:text|font|leading)-(?:base|normal|regular|primary)|overflow-\S+)"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z]+")
_CONCEPTS = {
    name: re.compile(pattern)
    for name, pattern in {
        "price": r"pri[cjx]|pre[ic]?[sc]io|preis|prezz|preco|\bpris|\bcena|fiyat|cost|amount|money",
        "old": r"\b(?:old|was|orig|prev(?!iew)|before|compare|rrp|msrp|uvp|retail)"
        r"|oldprice|list ?price|price list\b|pseudo",
        "struck": r"line ?through|\bstrike|crossed|streich|\bbarre\b",
        "regular": r"regular|\breg\b|standard|normal|\bbase\b",
        "now": r"\b(?:sales?|now|new|our|your)\b|special|final|current|actual|selling"
        r"|reduced|promo",
        "saving": r"\bsav(?:e|ing)|discount|rebate|coupon|percent",
        "unit": r"\bunit\b|\bper\b|grundpreis|\btier|\bbulk",
        "instalment": r"instal|financ|month|klarna|afterpay|affirm|parcel|cuota|credit|payment",
        "shipping": r"shipping|deliver|versand|freight|\busps?\b",
        "without tax": r"(?:ex|excl|excluding|without) (?:vat|tax)|exvat|\bnett?o?\b",
        "with tax": r"(?:inc|incl|including|with) (?:vat|tax)|incvat|gross|brutto",
        "related": r"relate[ds]|relation|recomm|similar|up ?sell|cross ?sell|also|accessor"
        r"|recent|suggest",
        "list": r"carousel|slid|swiper|slick|\bowl|\btile|\bcard\b|miniature|listing|product list",
        "cart": r"mini ?(?:cart|bag|basket)|subtotal|cart (?:total|drawer|summary)|shopping cart",
        "frame": r"\b(?:header|footer|nav|menu|sidebar|banner|breadcrumbs?|filters?|modal|popup)\b",
        "option": r"option|varia|swatch|\bsizes?\b|warrant|protect|addon",
        "chosen": r"\b(?:selected|active|checked)\b",
        "hidden": r"\b(?:hidden|hide|invisible)\b",
        "main": r"\b(?:main|primary|pdp|details?|summary|info|buy ?box|purchase|offers?|single)\b",
        "product": r"produ[ck]t|\bprod\b|\bitem\b|artikel|goods",
        "name": r"name|title|heading|titre|titel",
        "logo": r"logo|site (?:title|name)",
        "review": r"review|rating|\bstars?\b|comment",
        "stock": r"stock|availab|inventory|sold ?out|dispo\w*ib|lager",
        "gone": r"out ?of ?stock|sold ?out|unavailable|not ?available|no ?stock",
        "stocked": r"\bin ?stock",
        "sku": r"\bsku\b|(?:product|item|article) ?(?:code|number|reference)|ordernumber",
        "brand": r"\b(?:brand|vendor|manufacturer)\b",
        "buy": r"add ?(?:to|2)? ?(?:shopping )?(?:cart|bag|basket)|(?:cart|basket) ?add|\batc\b"
        r"|buy ?(?:now|button|btn)|(?:btn|button) (?:buy|cart)\b|\btocart\b",
        "wish": r"wish|favou?rite|compare|registry",
        "disabled": r"disabled",
    }.items()
}


@lru_cache(maxsize=8192)
def concepts_in(names: str) -> frozenset[str]:
    spaced = _HUMP.sub(" ", _UTILITY.sub("", names)).lower()
    return frozenset(name for name, pattern in _CONCEPTS.items() if pattern.search(spaced))
