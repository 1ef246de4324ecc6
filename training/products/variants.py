"""A shop's page as it would be with no declarations, other class names, or another currency."""

import random
import re

from htmlparse_spiders.extraction.page.tree import Text, Tree

_DOLLARS = re.compile(r"(?:US ?)?\$ ?(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d\d))?(?![\d,.]\d|\d)")
# Where the sign stands, and the marks before thousands and before cents.
LOCALES = {
    "EUR": ("{}\xa0€", ".", ","),
    "PLN": ("{} zł", " ", ","),
    "CHF": ("CHF {}", "'", "."),
    "BRL": ("R$ {}", ".", ","),
    "GBP": ("£{}", ",", "."),
    "RUB": ("{} руб.", "\xa0", "."),
    "CZK": ("{} Kč", "\xa0", ","),
    "TRY": ("{} TL", ".", ","),
}


def in_locale(currency: str, units: int, cents: str | None) -> str:
    form, thousands, point = LOCALES[currency]
    return form.format(f"{units:,}".replace(",", thousands) + (point + cents if cents else ""))


def undeclared(tree: Tree, chance: random.Random) -> None:
    for element in tree.select("script, meta[property], meta[itemprop], link[itemprop]"):
        if "title" not in (element.attr("property") or ""):
            element.extract()
    for element in tree.select("[itemprop], [itemtype]"):
        for name in {"itemprop", "itemtype"}.intersection(element.attrs):
            del element.attrs[name]


def nameless(tree: Tree, chance: random.Random) -> None:
    """Classes that a bundler made up, or in a language that we cannot read."""
    if chance.random() < 0.7:
        undeclared(tree, chance)
    names: dict[str, str] = {}
    for element in tree.select("[class], [id], [data-testid], [data-test]"):
        for key in {"class", "id", "data-testid", "data-test"}.intersection(element.attrs):
            parts = (element.attr(key) or "").split()
            # These hide an element, which the page's style sheet would still do.
            kept = [part for part in parts if re.search("hid|sr-only|screen|d-none", part)]
            element.attrs[key] = " ".join(
                [names.setdefault(" ".join(parts), f"c{len(names)}"), *kept]
            )


def abroad(tree: Tree, chance: random.Random) -> None:
    """Undeclared, in another currency, and half the time in words that we have no phrases for."""
    undeclared(tree, chance)
    currency, is_foreign = chance.choice(list(LOCALES)), chance.random() < 0.5

    def rewritten(found: re.Match[str]) -> str:
        return in_locale(currency, int(found[1].replace(",", "")), found[2])

    for node in list(tree.descendants):
        if type(node) is Text:
            text = re.sub("[a-z]{3,}", lambda w: w[0][::-1], node.data) if is_foreign else node.data
            node.data = _DOLLARS.sub(rewritten, text)


VARIANTS = (undeclared, nameless, abroad)
