"""Content that is not running prose, made up from a page's own words.

The corpora are mostly paragraphs. These shapes teach the model that what stands in the body's
place is body, however short its lines are and whatever its markup is called.
"""

import random
from collections.abc import Callable

from htmlparse_spiders.extraction.body.words import concept_lists
from htmlparse_spiders.extraction.page.tree import Element, escape, parse_fragment

# Names that sites give to parts of their content and of their frame alike.
_PLAIN_NAMES = """item items list row col section block box wrapper inner group entry line label
    value name info details step card table field unit number time title text data panel
    component module container flex""".split()  # noqa: SIM905
_NOTES = ("admonition warning", "note", "alert alert-warning", "callout", "notice", "caution")
# An author may write about any of these, and a heading's words become its section's id.
_SUBJECTS = """comment comment related related share subscribe login cookie advert author review
    player""".split()  # noqa: SIM905
_CODE_LINES = ("{} = {}({})", "    {}.{}('{}');", "$ {} --{} {}", "{}: [{}, {}]")
CHROME = "data-chrome"
"""The attribute of the made-up elements that are not body."""


def marked(markup: str, attribute: str) -> str:
    """The markup with the attribute on each outermost element."""
    root = parse_fragment(markup)
    for element in root.children:
        if isinstance(element, Element):
            element.attrs[attribute] = ""
    return root.inner_html


class Shapes:
    def __init__(self, paragraphs: list[str], chance: random.Random) -> None:
        self._chance = chance
        self._words = [word[:14] for text in paragraphs for word in text.split()]
        self._is_named = chance.random() < 0.6
        self._level = chance.choice(["h1", "h2", "h2", "h2", "h2", "h3", "h3", "h4"])

    def insert(self) -> str:
        """Something that an author puts among paragraphs."""
        small = [self._note, self._links, self._subject] * 2
        small += [self._code, self._entries, self._programme]
        return self._chance.choice([*small, *self._large()])(self._chance.randint(2, 6))

    def ending(self) -> str:
        """The last of a body, where a page's frame might as well begin."""
        return self._chance.choice([self._note, self._subject])(2)

    def sections(self) -> list[str]:
        """The parts of a page that has little prose or none."""
        chance, parts = self._chance, []
        shapes = chance.choices(self._large(), k=2)
        wrapper = chance.choice(["section", "div", "div", None])
        for _ in range(chance.randint(1, 5)):
            part = chance.choice(shapes)(chance.choice([3, 4, 6, 9, 14]))
            if chance.random() < 0.8:
                part = self.heading() + part
            parts.append(self.tag(wrapper)(part) if wrapper else part)
        return parts

    def _subject(self, count: int) -> str:
        """Sections of prose, whose headings and ids use the words of a page's frame."""
        chance, sections = self._chance, []
        for _ in range(count // 2):
            word = chance.choice(concept_lists()["words"][chance.choice(_SUBJECTS)].split()[:3])
            title = f"{word.capitalize()} {self.phrase(0, 3).lower()}"
            anchor = "-".join(filter(str.isalnum, title.lower().split()))
            title = f'<a href="#{anchor}">{title}</a>' if chance.random() < 0.4 else title
            text = "".join(f"<p>{self.sentences(1, 4)}</p>" for _ in range(chance.randint(1, 2)))
            heading = f"<{self._level}>{title}</{self._level}>"
            part = chance.choice(["{}{}", "{}{}", "<div>{}</div>{}"]).format(heading, text)
            is_boxed = chance.random() < 0.7
            sections.append(f'<section id="{anchor}">{part}</section>' if is_boxed else part)
        return "".join(sections)

    def sentences(self, least: int, most: int) -> str:
        count = self._chance.randint(least, most)
        return " ".join(f"{self.phrase(5, 18)}." for _ in range(count))

    def _large(self) -> list[Callable[[int], str]]:
        lists = [self._items, self._items, self._items, self._steps, self._facts, self._table]
        return [*lists, self._dialogue, self._panels, self._clauses, self._entries, self._sources]

    def _items(self, count: int) -> str:
        chance = self._chance
        outer, inner = chance.choice([("ul", "li")] * 4 + [("div", "div"), ("div", "p")])
        item, part, box = self.tag(inner), self.tag("span"), self.tag("label")
        is_counted, is_ticked = chance.random() < 0.5, chance.random() < 0.15
        most = chance.choice([3, 5, 12])
        if chance.random() < 0.15:
            part = self.tag("div")
        lines = []
        for _ in range(count):
            text = self.phrase(1, most)
            text = self.link(text) if chance.random() < 0.1 else text
            if is_counted and chance.random() < 0.8:
                text = f"{part(self._number())} {part(text.lower())}"
            lines.append(item(box(f'<input type="checkbox">{text}') if is_ticked else text))
        return self.tag(outer)("".join(lines))

    def _steps(self, count: int) -> str:
        chance = self._chance
        outer, inner = chance.choice([("ol", "li"), ("ol", "li"), ("div", "div")])
        item, text = self.tag(inner), self.tag(chance.choice(["p", "div", "span"]))
        label, word = self.tag(chance.choice(["div", "h4", "span"])), self.phrase(0, 1)
        is_labelled = chance.random() < 0.4
        steps = (
            item(label(f"{word} {number + 1} ") * is_labelled + text(self.sentences(1, 2)))
            for number in range(count)
        )
        return self.tag(outer)("".join(steps))

    def _facts(self, count: int) -> str:
        tags = self._chance.choice(
            ["dl div dt dd", "div div div div", "table tr th td", "ul li b span", "div p b span"]
        )
        outer, row, key, value = map(self.tag, tags.split())
        pairs = (f"{key(self.phrase(1, 2))} {value(self._value())}" for _ in range(count))
        return outer("".join(map(row, pairs)))

    def _table(self, count: int) -> str:
        chance = self._chance
        tags = chance.choice(["table tr th td"] * 3 + ["div div div div"])
        table, row, head, cell = map(self.tag, tags.split())
        kinds = [self._time, self._number, self._value, lambda: self.link(self.phrase(1, 4))]
        columns = [self._value, *chance.choices(kinds, [4, 3, 3, 1], k=chance.randint(1, 4))]
        chance.shuffle(columns)
        rows = ["".join(head(self.phrase(1, 2)) for _ in columns)]
        rows += ["".join(cell(column()) for column in columns) for _ in range(count)]
        return table("".join(map(row, rows)))

    def _dialogue(self, count: int) -> str:
        chance = self._chance
        tags = chance.choice(["p b span", "div div p", "div h4 p", "dl dt dd"])
        turn, name, speech = map(self.tag, tags.split())
        names = [self.phrase(1, 2).title() for _ in range(3)]
        is_timed = chance.random() < 0.4
        turns = []
        for _ in range(count + 2):
            words = f"{self.phrase(1, 4)}." if chance.random() < 0.3 else self.sentences(1, 3)
            turns.append(name(f"{chance.choice(names)} {self._time() * is_timed}") + speech(words))
        return "".join(map(turn, turns))

    def _panels(self, count: int) -> str:
        name = self._chance.choice(["accordion", "faq", "collapse", "toggle", "item"])
        pattern = self._chance.choice(
            [
                "<details><summary>{1}</summary><p>{2}</p></details>",
                '<div class="{0}"><h3><button aria-controls="a{3}" aria-expanded="false">{1}'
                '</button></h3><div id="a{3}" role="region"><p>{2}</p></div></div>',
                '<div class="{0}"><button>{1}</button><div class="{0}-panel">{2}</div></div>',
                '<div class="{0}"><h4><a href="#a{3}">{1}</a></h4><div id="a{3}">{2}</div></div>',
            ]
        )
        return self.tag("div")(
            "".join(
                pattern.format(name, f"{self.phrase(3, 9)}?", self.sentences(1, 3), number)
                for number in range(count)
            )
        )

    def _clauses(self, count: int) -> str:
        chance = self._chance
        box, line = self.tag("div"), self.tag(chance.choice(["p", "div"]))
        mark, inner = self.tag(chance.choice(["span", "span", "div"])), self.tag("div")
        clauses = []
        for number in range(1, count // 2 + 2):
            parts = (
                inner(mark(f"({letter}) ") + f"{self.phrase(2, 14).lower()};")
                for letter in "abcd"[: chance.choice([0, 0, 2, 4])]
            )
            clauses.append(box(line(mark(f"({number}) ") + self.sentences(1, 1)) + "".join(parts)))
        return "".join(clauses)

    def _entries(self, count: int) -> str:
        """A live blog or a programme: each entry has its time, and perhaps a link to share it."""
        chance = self._chance
        entry = self.tag(chance.choice(["article", "div", "section"]))
        head = self.tag(chance.choice(["header", "div"]))
        stamp = chance.choice(["<time>{}</time>", '<a href="#e"><time>{}</time></a>', "<b>{}</b>"])
        box = chance.choice(["{}", "{}", '<p class="date">{}</p>', '<div class="meta">{} UT</div>'])
        share = chance.choice(["", f'<footer {CHROME}><a href="/share">Share</a></footer>'])
        is_titled = chance.random() < 0.5
        times = sorted((self._time() for _ in range(count)), reverse=chance.random() < 0.7)
        texts = (
            self.sentences(1, 3) if chance.random() < 0.8 else self.phrase(1, 5) for _ in times
        )
        return "".join(
            entry(
                head(box.format(stamp.format(time)) + self.heading() * is_titled)
                + f"<p>{text}</p>{share}"
            )
            for time, text in zip(times, texts, strict=True)
        )

    def _programme(self, count: int) -> str:
        return self.tag("div")(self.timed_links(count + 2, 1))

    def timed_links(self, count: int, direction: int) -> str:
        """Linked titles under their times, which run forwards (1) or backwards (-1)."""
        chance = self._chance
        entry, time = self.tag("div"), self.tag(chance.choice(["div", "div", "p", "span"]))
        title, text = self.tag(chance.choice(["div", "div", "h3", "span"])), self.tag("p")
        is_described = chance.random() < 0.6
        return "".join(
            entry(
                time(f"{at} ")
                + title(self.link(self.phrase(4, 11)))
                + text(self.sentences(1, 2)) * is_described
            )
            for at in sorted(self._time() for _ in range(count))[::direction]
        )

    def _sources(self, count: int) -> str:
        item = self.tag("li")
        lines = (
            f"{self.phrase(2, 4).title()} ({self._chance.randint(1950, 2025)}). "
            f"{self.sentences(1, 1)} <i>{self.phrase(1, 3)}</i>, {self._number()}. "
            + self.link(self.phrase(1, 1))
            for _ in range(count)
        )
        return self.tag("ol")("".join(map(item, lines)))

    def _note(self, count: int) -> str:
        tag, name = self._chance.choice(["div", "div", "aside"]), self._chance.choice(_NOTES)
        label = self._chance.choice(["Warning", "Note", "Important", "Tip", self.phrase(1, 1)])
        text = f"{self.phrase(2, 4 * count)}."
        forms = ['<p class="title">{0}</p><p>{1}</p>', "<b>{0}:</b> {1}", "<p>{1}</p>", "{1}"]
        role = self._chance.choice(["", "", "", ' role="note"', ' role="alert"'])
        return (
            f'<{tag} class="{name}"{role}>{self._chance.choice(forms).format(label, text)}</{tag}>'
        )

    def _links(self, count: int) -> str:
        links = "".join(f"<li>{self.link(self.phrase(1, 3))}</li>" for _ in range(count))
        opening = self.heading() if self._chance.random() < 0.3 else f"<p>{self.phrase(3, 12)}:</p>"
        return f"{opening}<ul>{links}</ul>"

    def _code(self, count: int) -> str:
        lines = (
            self._chance.choice(_CODE_LINES).format(*(self.phrase(1, 1).lower() for _ in "abc"))
            for _ in range(count - 1)
        )
        return self.tag("pre")("\n".join(lines))

    def heading(self) -> str:
        return f"<{self._level}>{self.phrase(1, 4)}</{self._level}>"

    def tag(self, tag: str) -> Callable[[str], str]:
        """A writer of like elements: all get the same class, or none."""
        names = self._chance.sample(_PLAIN_NAMES, self._chance.randint(0, 2) * self._is_named)
        opening = f'<{tag} class="{"-".join(names)}">' if names else f"<{tag}>"
        return lambda inside: f"{opening}{inside}</{tag}>"

    def link(self, text: str) -> str:
        return f'<a href="https://example.org/">{text}</a>'

    def phrase(self, least: int, most: int) -> str:
        start = self._chance.randrange(max(len(self._words) - most, 1))
        text = " ".join(self._words[start : start + self._chance.randint(least, most)])
        return escape(text[:1].upper() + text[1:].rstrip(".,:;"))

    def word(self, concept: str) -> str:
        """A word for the concept, in any language."""
        return self._chance.choice(concept_lists()["words"][concept].split()).capitalize()

    def label(self, concept: str) -> str:
        words = [self.word(concept), self.phrase(0, 1)]
        return " ".join(self._chance.sample(words, 2)).strip()

    def _value(self) -> str:
        return self._chance.choice([self._number(), self.phrase(1, 3), self.phrase(2, 7)])

    def _number(self) -> str:
        pattern = self._chance.choice(["{0}", "{0}", "{1}0", "{0}.{1}", "{0}/{0}", "{1}-{1}"])
        return pattern.format(self._chance.randint(1, 9), self._chance.randint(1, 60))

    def _time(self) -> str:
        return f"{self._chance.randint(0, 23):02}:{self._chance.randint(0, 59):02}"
