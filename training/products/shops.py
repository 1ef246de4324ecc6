"""Made-up shops, with what the labelled pages have too little of.

Those are mostly American, and seldom show a price without tax, a unit price or an instalment.
"""

import json
import random
from decimal import Decimal

from benchmarks.corpora import Page
from training.products.variants import LOCALES, in_locale

_KEYS = "buy old saving shipping instalment net gross gone here sku related price count now"
_WORDS = {
    "GBP": "Add to basket|Was|You save|Free delivery over|per month|ex VAT|inc VAT|Out of stock"
    "|In stock|Product code|Related products|Price|Quantity|You pay",
    "EUR": "In den Warenkorb|statt|Sie sparen|Versandkostenfrei ab|im Monat|zzgl. MwSt.|inkl. MwSt."
    "|Ausverkauft|Auf Lager|Art.-Nr.|Ähnliche Artikel|Preis|Menge|Jetzt nur",
    "CHF": "Ajouter au panier|au lieu de|Économisez|Livraison|par mois|HT|TTC|Épuisé|En stock"
    "|Référence|Produits similaires|Prix|Quantité|Prix soldé",
    "BRL": "Comprar|De:|Economize|Frete|sem juros|sem IVA|com IVA|Esgotado|Em estoque|Código"
    "|Produtos relacionados|Preço|Quantidade|Por:",
    "RUB": "В корзину|Старая цена|Экономия|Доставка|в месяц|без НДС|с НДС|Нет в наличии"
    "|В наличии|Артикул|Похожие товары|Цена|Количество|Со скидкой",
}
# The classes of the box, the price, the old price and a card. The first few are of shop software.
_THEMES = (
    ("summary entry-summary", "woocommerce-Price-amount amount", "", "product type-product"),
    ("product-info-main", "special-price", "old-price", "product-item-info"),
    ("product-prices", "current-price", "regular-price", "product-miniature"),
    ("col-sm-4", "price-new", "price-old", "product-thumb"),
    ("product--buybox", "price--content", "price--line-through", "product--box"),
    ("product__info", "price-item price-item--sale", "price-item price-item--regular", "card"),
    ("detail", "price", "price compare", "item"),
    ("", "", "", ""),
    ("x1", "x2", "", "x3"),
)


def made_up_pages(seed: int, count: int = 900) -> list[Page]:
    kinds = (_Shop.full,) * 6 + (_Shop.story, _Shop.story, _Shop.shell, _Shop.plain)
    return [
        {"id": f"shop {number}", "url": f"https://shop{number}.example/a", "corpus": "made up"}
        | kinds[number % len(kinds)](_Shop(random.Random(f"{seed} {number}")))
        for number in range(count)
    ]


def _declared(facts: dict[str, object]) -> str:
    return f'<script type="application/ld+json">{json.dumps({"@type": "Product"} | facts)}</script>'


def _labels(name: str, cents: int) -> Page:
    return {"product": {"name": [name], "price": [str(Decimal(cents) / 100)] if cents else []}}


class _Shop:
    def __init__(self, chance: random.Random) -> None:
        self.chance, self.currency = chance, chance.choice(list(LOCALES))
        known = _WORDS[self.currency].split("|") if self.currency in _WORDS else None
        keys = _KEYS.split()
        self.says = dict(zip(keys, known or [self.text(2) for _ in keys], strict=True))
        self.box, self.now, self.old, self.card = chance.choice(_THEMES)

    def text(self, words: int) -> str:
        pick = self.chance.choice
        made = ("".join(pick("bklmnrtv") + pick("aeiou") for _ in range(3)) for _ in range(words))
        return " ".join(made).capitalize()

    def maybe(self, share: float, markup: str) -> str:
        return markup if self.chance.random() < share else ""

    def money(self, cents: float) -> str:
        return in_locale(self.currency, int(cents) // 100, f"{int(cents) % 100:02}")

    def amount(self) -> int:
        return int(10 ** self.chance.uniform(0.7, 3.3)) * 100 + self.chance.choice((0, 90, 95, 99))

    def cards(self, count: int) -> str:
        button = self.maybe(0.5, f"<button>{self.says['buy']}</button>")
        picture = self.maybe(0.85, "<img src=a.jpg>")
        return "".join(
            f'<div class="{self.card}"><a href=/{n}>{picture}</a><h3><a href=/{n}>{self.text(3)}'
            f'</a></h3><div class="{self.now}">{self.money(self.amount())}</div>{button}</div>'
            for n in range(count)
        )

    def prices(self, cents: int, old: int) -> str:
        says, chance, maybe, money = self.says, self.chance, self.maybe, self.money
        tag = chance.choice(("span", "div", "p"))
        forms = [f"<del>{money(old)}</del>", f"<{tag}>{says['old']} {money(old)}</{tag}>"]
        forms += [f'<{tag} class="{self.old}">{money(old)}</{tag}>'] * 3 * bool(self.old)
        forms += [f"<{tag}>{money(old)}</{tag}>"]  # only a style sheet strikes it out
        label, gross = maybe(0.25, says["price"]), maybe(0.3, f"<small>{says['gross']}</small>")
        if old > cents and chance.random() < 0.15:
            forms, label = [f"<{tag}>{says['price']} {money(old)}</{tag}>"], says["now"]
        pair = [f'<{tag} class="{self.now}">{label} {money(cents)} {gross}</{tag}>']
        pair += [chance.choice(forms)] * (old > cents)
        pair += [maybe(0.15, f"<{tag}>{money(cents / 1.2)} {says['net']}</{tag}>")]
        chance.shuffle(pair)
        badge = f"<span class=discount>{says['saving']} {money(old - cents)}</span>"
        pair.append(maybe(0.2 * (old > cents), badge))
        unit = cents * chance.choice((0.2, 0.5, 1.33, 2, 4, 10))
        rest = [
            maybe(0.4 * (old > cents), f"<div>{says['saving']} {money(old - cents)}</div>"),
            maybe(0.2, f"<div>({money(unit)} / {chance.choice(('kg', '1 l', '100 g'))})</div>"),
            maybe(0.25, f"<div>{money(cents / chance.choice((3, 12)))} {says['instalment']}</div>"),
            maybe(0.3, f"<p>{says['shipping']} {money(chance.choice((495, 5000)))}</p>"),
        ]
        chance.shuffle(rest)
        # A fee, an accessory or a price for paying in cash, in words that we cannot read.
        stray = cents * chance.choice((0.01, 0.1, 0.3, 0.9, 0.95))
        words = (self.text(chance.randint(0, 3)), money(stray), self.text(chance.randint(1, 3)))
        rest.append(maybe(0.35, f"<div>{' '.join(words)}</div>"))
        if chance.random() < 0.5:
            rest = [each.replace("<div>", "<div class=price-note>") for each in rest]
        box = chance.choice(("", "", "prices", "price has-discount", "price on-sale"))
        rest.insert(chance.choice((0, 0, 1, 2, 4)), f'<div class="{box}">{" ".join(pair)}</div>')
        return "".join(rest)

    def story(self) -> Page:
        """News of a price, or a review."""
        chance, maybe, price = self.chance, self.maybe, self.money(self.amount())
        thing = self.text(chance.randint(2, 5))
        name = thing + chance.choice(("", " review", f" {price}"))
        offers = {"offers": {"price": 25}} if chance.random() < 0.3 else {}
        head = maybe(0.4, _declared({"name": thing, "review": {"author": "A"}} | offers))
        prose = [
            f"<p>{self.text(chance.randint(15, 70))}.</p>" for _ in range(chance.randint(1, 9))
        ]
        prose.append(
            maybe(0.7, f"<p>{self.text(4)} {price} {self.text(chance.randint(2, 30))}.</p>")
        )
        chance.shuffle(prose)
        html = f"""<title>{name}</title>{head}
            {maybe(0.5, "<meta property=og:type content=article>")}
            <h1>{name}</h1>{maybe(0.6, f"<p>By {self.text(2).title()}</p>")}{"".join(prose)}
            <div>{maybe(0.2, self.cards(3))}</div>"""
        return {"html": html}

    def shell(self) -> Page:
        """Its scripts would show the product."""
        name, cents = self.text(self.chance.randint(2, 5)), self.amount()
        state = {"product": {"name": name, "price": cents / 100, "about": self.text(15)}}
        data = self.chance.choice(
            (
                f"<script>{json.dumps(state)}</script>",
                _declared({"name": name, "offers": state["product"]}),
            )
        )
        html = f"<title>{name}</title>{data}<div>{self.maybe(0.5, self.text(3))}</div>"
        return {"html": html} | _labels(name, cents)

    def plain(self) -> Page:
        """Little but a name and a price."""
        says, maybe = self.says, self.maybe
        name, cents = self.text(self.chance.randint(1, 4)), self.amount()
        state = self.chance.choice(
            [f"<p>{says[key]}</p>" for key in ("here", "gone")]
            + [f"<button>{says['buy']}</button>"]
        )
        html = f"""<title>{name}</title><h1>{name}</h1><p class="{self.now}">{self.money(cents)}</p>
            {maybe(0.8, state)}<p>{maybe(0.7, self.text(self.chance.randint(5, 60)))}</p>"""
        return {"html": html} | _labels(name, cents)

    def full(self) -> Page:
        """A product's page, or a category's."""
        says, chance, maybe = self.says, self.chance, self.maybe
        is_list, is_gone, cents = chance.random() < 0.25, chance.random() < 0.15, self.amount()
        has_price = not is_gone or chance.random() < 0.7
        old = int(cents * chance.uniform(1.1, 1.8)) if chance.random() < 0.45 else cents
        name, site, head = self.text(chance.randint(1, 3 if is_list else 6)), self.text(1), ""
        tag = chance.choice(("h1",) * 8 + ("h2", "div"))
        specs = "".join(
            f"<li>{self.text(3)}</li>" for _ in range(chance.choice((0, 0, 0, 3, 8, 25, 70)))
        )
        about = maybe(0.5, f"<p>{self.text(chance.randint(8, 60))}.</p>") + f"<ul>{specs}</ul>"
        count = maybe(0.6, f"<label>{says['count']}</label><input name=quantity value=1>")
        buy = (
            f"<form>{count}<button class={maybe(0.5, 'add-to-cart') or 'b'}>{says['buy']}</button>"
        )
        parts = [
            maybe(0.6, f"<div>{says['sku']}: {chance.randint(1000, 999999)}</div>"),
            self.prices(cents, old) * has_price,
            f"<p>{says['gone']}</p>" if is_gone else maybe(0.5, f"<p>{says['here']}</p>"),
            about,
        ]
        chance.shuffle(parts)
        others = f"<h2>{says['related']}</h2><div>{self.cards(chance.randint(1, 8))}</div>"
        main = f"""<div><img src=b.jpg><div class="{self.box}"><{tag}>{name}</{tag}>
            {"".join(parts)}
            {f"{buy}</form>" * (not is_gone)}</div></div>
            <p>{self.text(50)}.</p>{maybe(0.7, others)}"""
        if is_list:
            name = maybe(0.2, "Search results for ") + name
            head = maybe(0.15, _declared({"name": name, "aggregateRating": {"ratingValue": 4}}))
            cards = self.cards(chance.choice((2, 3, 4, 8, 12, 24)))
            main = f"<h1>{name}</h1>{about}<div>{cards}</div>"
        elif chance.random() < 0.4:
            # A shop may declare the price without tax, or the one before its reduction.
            declared = chance.choice((cents,) * 7 + (old, old, int(cents / 1.2))) / 100
            offers = {"price": declared, "availability": "InStock"} if has_price else {}
            head = _declared({"name": name, "offers": offers})
            declared = chance.choice((cents, cents, int(cents / 1.2))) / 100
            head += maybe(
                0.4 * has_price, f"<meta property=product:price:amount content={declared}>"
            )
        html = f"""<title>{name}{maybe(0.7, f" | {site}")}</title>{head}<div>
            {maybe(0.15 + 0.5 * (tag != "h1"), f"<h1><a href=/>{site}</a></h1>")}
            {maybe(0.4, f"<p>{says['shipping']} {self.money(5000)}</p>")}
            {maybe(0.2, f"<a href=/cart>{self.money(self.amount())}</a>")}</div>
            {maybe(0.2, f"<div>{self.cards(3)}</div>")}<div><a href=/>{site}</a> / {name}</div>
            <div>{main}</div><p>© {site}</p>"""
        return {"html": html} | ({} if is_list else _labels(name, cents * has_price))
