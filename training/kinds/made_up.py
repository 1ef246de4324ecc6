"""What variants put under a headline: a wait for scripts, an index, a thread or a product."""

import random

from htmlparse_spiders.extraction.page.tree import escape
from training.posts.layouts import Layout
from training.shapes import Shapes

SCRIPT = "<script src=/main.js></script>"

_MOUNTS = """<div id=root>{}</div>|<div id=app>{}</div>|<div id=__next>{}</div>
    |<app-root>{}</app-root>"""
_BOXES = _MOUNTS + "|<div id=content>{}</div>|<div class=article-body>{}</div>|<x-page>{}</x-page>"
_SPINNERS = """<div class=spinner></div>|<div class="skeleton"></div><div class="skeleton"></div>
    |<i class=loader></i>|<div class=loading role=status></div>|<progress></progress>"""
_WIDGETS = ("comments", "advert", "share", "related", "newsletter")
_MONEY = ("${}.99", "£{}.00", "{},50 €", "€{}", "¥{}00", "{}0 ₽", "{},00 zł", "R$ {},90")
_BUY = """Add to cart|Add to basket|Buy now|In den Warenkorb|Ajouter au panier|Añadir al carrito
    |Aggiungi al carrello|Comprar|Bestellen|Do koszyka|Купить|Sepete ekle|加入购物车|購入する"""


class MadeUp:
    def __init__(self, prose: list[str], chance: random.Random) -> None:
        self._prose, self._chance, self._shapes = prose, chance, Shapes(prose, chance)

    def wait(self, said: str, *, is_plain: bool) -> str:
        """A busy page has many empty boxes, so there only an application's is a sign."""
        spinner = self._pick(_SPINNERS)
        noscript = f"<noscript>{said}</noscript>" if "Java" in said else ""
        inside = self._chance.choice([said, said, said, spinner, spinner + said, noscript, ""])
        boxes = (
            f"{_BOXES}|<div>{{}}</div>|<p>{{}}</p>" if inside else _BOXES if is_plain else _MOUNTS
        )
        return self._pick(boxes).format(inside) + SCRIPT

    def widget(self, wait: str) -> str:
        """What a whole page may wait for."""
        return f"<div class={self._chance.choice(_WIDGETS)}>{wait}</div>"

    def teasers(self) -> str:
        chance, shapes = self._chance, self._shapes
        box, level = self._pick("div|article|li"), self._pick("h2|h3|div")
        cut, dots = chance.choice([0, 90, 150, 300]), self._some("…", 0.6)
        return "".join(
            f"<{box}><{level}>{shapes.link(shapes.phrase(4, 9))}</{level}>"
            f"<p>{escape(chance.choice(self._prose)[:cut])}{dots * bool(cut)}</p></{box}>"
            for _ in range(chance.randint(5, 14))
        )

    def index(self) -> str:
        return self._chance.choice([self.teasers, self.teasers, self._directory, self._threads])()

    def thread(self) -> str:
        return Layout(self._chance, is_comments=False).thread(self._posts(2, 6))

    def live_blog(self) -> str:
        """Like a thread, but its entries have no authors."""
        shapes, box = self._shapes, self._pick("div|div|article|section")
        stamp = self._pick("<time>{}</time>|<span>{} CET</span>|<a href=#e><time>{}</time></a>")
        head, foot = self._chance.choice([("div", "div"), ("header", "footer")])
        share = self._some(f"<{foot}>{shapes.link(shapes.phrase(1, 3))}</{foot}>", 0.7)
        name = self._some(f" class={self._pick('post|entry|update|block')}", 0.7)
        return "".join(
            f"<{box}{name}><{head}>{stamp.format(f'{20 - n}:{n * 7 + 10}')}</{head}>"
            f"<p>{shapes.sentences(1, 3)}</p>{share}</{box}>"
            for n in range(self._chance.randint(3, 7))
        )

    def product(self) -> str:
        chance, shapes = self._chance, self._shapes
        buy = self._pick("<button>{}</button>|<form><input><button>{}</button></form>")
        facts = [f"<tr><th>{shapes.phrase(1, 1)}<td>{n * 37}" for n in range(chance.randint(2, 7))]
        offer = [self._price(), self._some(f"<p>{shapes.phrase(1, 3)}</p>", 0.6)]
        offer += [self._some(f"<p>{shapes.sentences(1, 2)}</p>", 0.3)]
        about = [self._some(shapes.heading(), 0.5), f"<p>{escape(chance.choice(self._prose))}</p>"]
        about += [self._some(f"<table>{''.join(facts)}</table>", 0.5)]
        chance.shuffle(offer)
        return "".join(["<img src=/p.jpg>", *offer, buy.format(self._pick(_BUY)), *about])

    def shelf(self) -> str:
        shapes, price, buy = self._shapes, self._price(), f"<button>{self._pick(_BUY)}</button>"
        rest = price + self._some(buy, 0.5)
        return "".join(
            f"<div><img src=/{n}.jpg><h3>{shapes.link(shapes.phrase(2, 5))}</h3>{rest}</div>"
            for n in range(self._chance.randint(4, 16))
        )

    def _price(self) -> str:
        amount = self._chance.choice(_MONEY).format(self._chance.randint(3, 400))
        return f'<p class="{self._some("price", 0.6)}">{amount}</p>'

    def _directory(self) -> str:
        """Little but links: by letter or by day, or with a date or a count to each."""
        chance, shapes, most = self._chance, self._shapes, self._chance.choice([2, 4, 9])
        line = self._pick("{0}|{0}|{0} ({1})|{1}.05.2024 {0}|10:{1} {0} {2}|{0} – {2}, {1} May")
        outer, inner = chance.choice(
            [("ul", "li"), ("ul", "li"), ("div", "p"), ("table", "tr><td")]
        )
        groups = chance.choice([1, 1, 3, 6])

        def entry() -> str:
            title, name = shapes.link(shapes.phrase(1, most)), shapes.link(shapes.phrase(1, 1))
            return f"<{inner}>{line.format(title, chance.randint(10, 28), name)}"

        parts = [self._some(f"<p>{shapes.sentences(1, 1)}</p>", 0.4)]
        for _ in range(groups):
            entries = "".join(entry() for _ in range(chance.randint(8, 30) // groups))
            parts += [f"<h3>{shapes.phrase(1, 1)[:most]}</h3>" * (groups > 1)]
            parts += [f"<{outer}>{entries}</{outer}>"]
        return "".join(parts)

    def _threads(self) -> str:
        markup = Layout(self._chance, is_comments=False).teasers(self._posts(5, 14))
        return markup if "<a href" in markup else self.teasers()  # not its log of changes

    def _posts(self, least: int, most: int) -> list[dict[str, str]]:
        count = self._chance.randint(least, most)
        return [
            {"text": self._shapes.sentences(1, 3), "author": "", "published": ""}
            for _ in range(count)
        ]

    def _pick(self, choices: str) -> str:
        return self._chance.choice(choices.split("|")).strip()

    def _some(self, markup: str, share: float) -> str:
        return markup if self._chance.random() < share else ""
