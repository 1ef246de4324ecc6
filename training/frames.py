"""Small, plain sites to put a body in. The corpora's sites are nearly all large and busy."""

import random

from training.shapes import Shapes
from training.strays import Strays

# Each part of a frame as an element of its own kind, and as a named box.
_PARTS = {
    "top": ("header", "top header masthead site-header hd banner"),
    "menu": ("nav", "menu nav navbar navigation gnav"),
    "main": ("main", "content main page container wrap primary post"),
    "side": ("aside", "sidebar side rail secondary widget-area right"),
    "foot": ("footer", "footer bottom ft site-footer colophon"),
}


class Frame:
    def __init__(self, shapes: Shapes, chance: random.Random) -> None:
        self._shapes, self._chance = shapes, chance
        self._style = chance.choice(["landmarks", "landmarks", "named", "named", "nameless"])

    def around(self, content: str) -> str:
        chance, shapes = self._chance, self._shapes
        extras = [self._comments, self._teasers, self._share_bar, self._signup]
        after = "".join(extra() for extra in extras if chance.random() < 0.15)
        columns = [self._part("main", content + after)]
        if self._style != "nameless" and chance.random() < 0.6:
            boxes = [f"<p>{shapes.sentences(1, 3)}</p>", self._links(7), self._links(3)]
            side = shapes.heading() * (chance.random() < 0.6) + "".join(chance.sample(boxes, 2))
            columns.insert(chance.random() < 0.8, self._part("side", side))
        middle = chance.choice(["{}", "<div>{}</div>"]).format("".join(columns))
        top = self._part(
            "top", shapes.link(shapes.phrase(1, 3)) + self._part("menu", self._links())
        )
        rights = f"{chance.choice(['©', 'Copyright'])} 2024 {shapes.phrase(1, 8)}."
        lines = [rights, rights, f"{shapes.sentences(1, 1)} {rights}"]
        lines += [shapes.sentences(1, 2)] * (self._style != "nameless")
        foot = self._links() * (chance.random() < 0.6) + f"<p>{chance.choice(lines)}</p>"
        parts = [top, middle, self._part("foot", foot)]
        if chance.random() < 0.12:
            parts.insert(chance.choice([0, 1, 3]), Strays(shapes, chance).cookie_notice())
        return "".join(parts)

    def _part(self, part: str, inside: str) -> str:
        tag, names = _PARTS[part]
        if self._style == "landmarks":
            return f"<{tag}>{inside}</{tag}>"
        name = self._chance.choice(names.split()) if self._style == "named" else ""
        return f'<div {self._chance.choice(["class", "id"])}="{name}">{inside}</div>'

    def _links(self, most_words: int = 2) -> str:
        shapes, count = self._shapes, self._chance.randint(2, 6)
        links = [shapes.link(shapes.phrase(1, most_words)) for _ in range(count)]
        if self._chance.random() < 0.25:
            return f"<div>{' '.join(links)}</div>"
        return f"<ul><li>{'</li><li>'.join(links)}</li></ul>"

    def _comments(self) -> str:
        comments = "".join(
            f'<div class="comment"><b>{self._shapes.phrase(1, 2)}</b>'
            f"<p>{self._shapes.sentences(1, 3)}</p></div>"
            for _ in range(self._chance.randint(1, 5))
        )
        return f'<section id="comments"><h2>Comments</h2>{comments}</section>'

    def _teasers(self) -> str:
        shapes = self._shapes
        teasers = "".join(
            f"<div><h3>{shapes.link(shapes.phrase(4, 9))}</h3><p>{shapes.sentences(1, 1)}</p></div>"
            for _ in range(self._chance.randint(2, 4))
        )
        title = self._chance.choice(["Related", "Read more", "More like this", "Recommended"])
        name = self._chance.choice(["related", "more", ""])
        return f'<div class="{name}"><h2>{title}</h2>{teasers}</div>'

    def _share_bar(self) -> str:
        links = " ".join(map(self._shapes.link, ("Facebook", "Twitter", "Email")))
        return f'<div class="{self._chance.choice(["share", "social", ""])}">Share: {links}</div>'

    def _signup(self) -> str:
        pitch = f"<h3>Newsletter</h3><p>Subscribe. {self._shapes.sentences(1, 1)}</p>"
        return f'<div class="newsletter">{pitch}<form><input><button>Sign up</button></form></div>'
