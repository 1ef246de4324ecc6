"""What a site puts in or beside a story, made up from the story's own words."""

import random
from collections.abc import Callable

from training.shapes import CHROME, Shapes, marked


class Strays:
    def __init__(self, shapes: Shapes, chance: random.Random) -> None:
        self._shapes, self._chance = shapes, chance

    def amid(self) -> str:
        """Something between two paragraphs."""
        return self._chance.choices([self._pointers, self._playlist, self._ticker], [5, 3, 1])[0]()

    def after(self) -> str:
        """Something under the last paragraph, with no name that gives it away."""
        return self._chance.choices([self._comments, self._ticker, self.amid], [4, 1, 1])[0]()

    def cookie_notice(self) -> str:
        shapes, chance = self._shapes, self._chance
        terms = "".join(
            f"<p>{shapes.phrase(1, 5)} {chance.choice(['cookies', shapes.word('cookie')])} "
            f"{shapes.sentences(2, 4).lower()}</p>"
            for _ in range(chance.choice([1, 2, 4, 7, 10]))
        )
        title = chance.choice(["", shapes.heading(), f"<h2>{shapes.label('cookie')}</h2>"])
        buttons = f"<button>{shapes.phrase(1, 2)}</button>" * chance.randint(1, 2)
        name = chance.choice(["cookie-bar", "gdpr", "cmp notice", "modal", "dialog", "notice", ""])
        return f'<div {CHROME} class="{name}">{title}{terms}{buttons}</div>'

    def _pointers(self) -> str:
        shapes, chance = self._shapes, self._chance
        label = shapes.label(chance.choice(["related", "related", "read"])) + chance.choice(
            ["", ":"]
        )
        links = [shapes.link(shapes.phrase(5, 12)) for _ in range(chance.randint(1, 5))]
        items = "".join(f"<li>{link}</li>" for link in links)
        return self._loose([self._line()(label), f"<ul>{items}</ul>"])

    def _playlist(self) -> str:
        shapes, chance = self._shapes, self._chance
        entry, mark, title = (
            shapes.tag("div"),
            self._line(),
            shapes.tag(chance.choice(["p", "div"])),
        )
        count, stop = chance.randint(1, 6), chance.choice(["", "."])
        lengths = [f"{chance.randint(0, 9)}:{chance.randint(10, 59)}" for _ in range(count)]
        entries = (
            entry(mark(label) + title(shapes.phrase(5, 14) + stop))
            for label in (shapes.label("player"), *lengths)
        )
        return f"<div {CHROME}>{''.join(entries)}</div>"

    def _ticker(self) -> str:
        """Newest first: the same markup is a programme if it runs forwards."""
        return f"<div {CHROME}>{self._shapes.timed_links(self._chance.randint(4, 9), -1)}</div>"

    def _comments(self) -> str:
        shapes, chance = self._shapes, self._chance
        count = chance.randint(2, 7)
        label = chance.choice(["{0}", "{0} ({1})", "{1} {0}", "{0}: {1}"])
        entry = shapes.tag("div") if chance.random() < 0.5 else str
        head, text = self._line(), shapes.tag(chance.choice(["p", "p", "div"]))
        stamp = chance.choice(
            ["{0} {1}.0{2}.20{3}", "{0}, 20{3}-0{2}-{1} {2}:{3}", "{0} {1}/{2}/{3}"]
        )

        def numbers() -> tuple[int, int, int]:
            return chance.randint(10, 28), chance.randint(1, 9), chance.randint(10, 26)

        entries = [
            entry(
                head(stamp.format(shapes.phrase(1, 2), *numbers())) + text(shapes.sentences(1, 3))
            )
            for _ in range(count)
        ]
        return self._loose([self._line()(label.format(shapes.word("comment"), count)), *entries])

    def _line(self) -> Callable[[str], str]:
        """A writer of short lines that are set apart."""
        outer = self._shapes.tag(self._chance.choice(["p", "p", "div", "div", "h3", "h4"]))
        inner = self._chance.choice(["{}", "{}", "<strong>{}</strong>"])
        return lambda text: outer(inner.format(text))

    def _loose(self, parts: list[str]) -> str:
        """In a box of their own, or straight among the story's paragraphs."""
        markup = "".join(parts)
        return marked(f"<div>{markup}</div>" if self._chance.random() < 0.4 else markup, CHROME)
