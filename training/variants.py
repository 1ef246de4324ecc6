"""New pages made from labelled ones, for the shapes that the corpora lack."""

import random
from collections.abc import Iterator
from typing import Any

from htmlparse_spiders.extraction.body.finder import page_outline
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, escape
from training.frames import Frame
from training.labels import label
from training.shapes import CHROME, Shapes, marked
from training.strays import Strays

Page = dict[str, Any]

_MOST_BLOCKS = 350
_MADE_UP = 4
_ADDED = "data-added"
_BOXES = "p, div, ul, ol, table, section, h1, h2, h3"


class _Story:
    """An article's own copy of its tree, with its body blocks and the element around them."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.tree = parse_page(page["html"])
        outline = page_outline(Document(self.tree))
        self.blocks = outline.blocks
        targets = label(page, outline).targets if 0 < len(self.blocks) <= _MOST_BLOCKS else []
        self.body = [
            block for block, target in zip(self.blocks, targets, strict=False) if target > 0.5
        ]
        node = self.body[0].box if self.body else 0
        while node > 1 and outline.stops[node] < self.body[-1].stop:
            node = outline.parents[node]
        self.container = outline.elements[node]
        self.is_usable = node > 1 and len(self.body) > 3

    def variant(self, html: str, body: list[Block]) -> Page:
        text = "\n".join(block.text for block in body)
        return {**self.page, "html": html, "body": text, "source_page": self.page}

    def paragraphs(self) -> list[Block]:
        """The body's paragraphs that share a parent with the first one."""
        found = [block for block in self.body if block.element.tag == "p" and len(block.text) > 60]
        return [block for block in found if block.element.parent == found[0].element.parent]

    def cut(self, blocks: list[Block]) -> None:
        """Take these blocks out of the page, unless their element holds other things too."""
        gone = {block.element for block in blocks if not block.element.select_one(_BOXES)}
        for element in gone:
            element.extract()
        self.body = [block for block in self.body if block.element not in gone]

    def reshaped(self) -> Page:
        """The page as it now is, whose body also has all that was added."""
        old = {(block.element, block.text) for block in self.body}
        added = set(self.tree.select(f"[{_ADDED}], [{_ADDED}] *"))
        added -= set(self.tree.select(f"[{CHROME}], [{CHROME}] *"))
        blocks = page_outline(Document(self.tree)).blocks
        body = [b for b in blocks if b.element in added or (b.element, b.text) in old]
        # The old story's declared text would set the old paragraphs apart from what was added.
        for script in self.tree.select("script"):
            script.extract()
        return self.variant(self.tree.html, body)


def variants(pages: list[Page], seed: int) -> Iterator[Page]:
    """A few for each article. None mixes two hosts, so each stays in its page's fold."""
    for page in pages:
        if "body" in page and page.get("type", "article") in ("article", "documentation"):
            chance = random.Random(f"{seed} {page['id']}")
            reshaping = [_with_inserts, _without_prose, _without_prose]
            # What follows a second h1 in a manual is its next section, not another story.
            is_manual = page.get("type") == "documentation"
            cutting = [_shortened, _bare, _bare] if is_manual else [_bare, _with_next_story]
            for makers in [cutting] if is_manual else [cutting, reshaping, [_shortened]]:
                story = _Story(page)
                if not story.is_usable:
                    break
                texts = [block.text for block in story.body]
                yield chance.choice(makers)(story, chance)
            if story.is_usable and not is_manual:
                for _ in range(_MADE_UP):
                    yield _made_up(story, Shapes(texts, chance), chance)


def _with_inserts(story: _Story, chance: random.Random) -> Page:
    """The story with lists, tables, warnings and the like among and after its paragraphs."""
    paragraphs = story.paragraphs()
    if len(paragraphs) < 3:
        return _shortened(story, chance)
    shapes = Shapes([block.text for block in paragraphs], chance)
    if chance.random() < 0.5:
        story.cut(paragraphs[chance.randint(3, 6) :])
        paragraphs = story.paragraphs()
    strays = Strays(shapes, chance)
    if chance.random() < 0.3:
        chance.choice(paragraphs).element.insert_adjacent_html("afterend", strays.amid())
    if chance.random() < 0.3 and paragraphs[-1] is story.body[-1]:
        paragraphs[-1].element.insert_adjacent_html("afterend", strays.after())
    for block in [*chance.choices(paragraphs, k=chance.randint(1, 3)), paragraphs[-1]]:
        block.element.insert_adjacent_html("afterend", marked(shapes.insert(), _ADDED))
    return story.reshaped()


def _without_prose(story: _Story, chance: random.Random) -> Page:
    """Another kind of page in the story's frame: a few lines at most, then shaped sections."""
    paragraphs = story.paragraphs()
    if len(paragraphs) < 3:
        return _shortened(story, chance)
    shapes = Shapes([block.text for block in paragraphs], chance)
    first = paragraphs[0]
    stay = paragraphs[: chance.choice([0, 1, 1, 2, 4])]
    # The sections may stand beside the element that holds the prose, as well as in it.
    place, outer = first.element, first.element.parent
    if stay:
        is_apart = chance.random() < 0.4 and outer.tag not in ("body", "main", "article", "td")
        place = outer if is_apart else stay[-1].element
    place.insert_adjacent_html("afterend", marked("".join(shapes.sections()), _ADDED))
    story.cut([block for block in story.body if block.start >= first.start and block not in stay])
    return story.reshaped()


def _made_up(story: _Story, shapes: Shapes, chance: random.Random) -> Page:
    """A small page of the story's words in other shapes, on a plain site. A few have no text."""
    strays, count = Strays(shapes, chance), chance.choice([0, 1, 1, 2, 3, 3, 4, 6])
    parts = [f"<p>{shapes.sentences(1, 4)}</p>" for _ in range(count)]
    if chance.random() < (0.6 if count < 2 else 0.15):
        parts += shapes.sections()[:3]
    elif count > 1:
        for _ in range(chance.choice([0, 1, 1, 2])):
            parts.insert(chance.randint(1, len(parts)), shapes.insert())
    if count > 1 and chance.random() < 0.3:
        parts.append(shapes.ending())
    if count > 1 and chance.random() < 0.35:
        parts.insert(chance.randint(1, count - 1), strays.amid())
    if count > 1 and chance.random() < 0.3:
        parts.append(strays.after())
    title, content = shapes.phrase(2, 8), marked("".join(parts), _ADDED)
    pattern = chance.choice(["{}{}", "<article>{}{}</article>", "<div>{}<div>{}</div></div>"])
    html = Frame(shapes, chance).around(pattern.format(f"<h1 {_ADDED}>{title}</h1>", content))
    story.tree, story.body = parse_page(f"<title>{title}</title>{html}"), []
    return {**story.reshaped(), "url": None, "is_made_up": True}


def _shortened(story: _Story, chance: random.Random) -> Page:
    """A story of a sentence or two, outweighed by all that is around it."""
    length = chance.randint(1, 4)
    stay = {block.element for block in story.body[:length]}
    stay |= {
        around for element in stay for around in element.ancestors if isinstance(around, Element)
    }
    for block in story.body[length:]:
        if block.element not in stay:
            block.element.clear()
    return story.variant(story.tree.html, [block for block in story.body if block.element in stay])


def _bare(story: _Story, chance: random.Random) -> Page:
    """A few blocks of the body in a page with no classes and little or nothing else."""
    first = chance.randrange(len(story.body))
    body = story.body[first : first + chance.choice([1, 2, 3, 5, 8, 15])]
    stay = {block.element for block in body}
    around = {outer for element in stay for outer in element.ancestors}
    for element in list(story.container.iter_elements()):
        if element not in stay and element not in around and element.parent in around - stay:
            element.extract()
    for element in story.container.iter_elements():
        for name in ("class", "id"):
            if element.attr(name) is not None:
                del element.attrs[name]
    title = escape(story.page.get("title") or "")
    wrapper = chance.choice(["article", "article", "main", "div"])
    heading = f"<h1>{title}</h1>" if chance.random() < 0.8 else ""
    html = f"<{wrapper}>{heading}{story.container.inner_html}</{wrapper}>"
    if chance.random() < 0.6:
        html = Frame(Shapes([block.text for block in story.body], chance), chance).around(html)
    page = story.variant(f"<title>{title if chance.random() < 0.7 else ''}</title>{html}", body)
    return {**page, "url": None}


def _with_next_story(story: _Story, chance: random.Random) -> Page:
    """The story followed by another in the same markup, as on a page that scrolls without end."""
    headline = story.tree.select_one("h1")
    whole = story.container
    while headline is not None and whole.tag != "body" and whole not in headline.ancestors:
        whole = whole.parent
    if headline is None or whole.tag == "body":
        return _shortened(story, chance)
    markup = whole.html
    if chance.random() < 0.5:
        story.cut(story.body[chance.randint(2, 4) :])
    for _ in range(chance.randint(1, 2)):
        whole.insert_adjacent_html("afterend", markup)
        following = whole.next_sibling
        if not isinstance(following, Element):
            break
        for node in following.descendants:
            if not isinstance(node, Element) and len(getattr(node, "data", "")) > 25:
                node.data = _other_words(node.data, chance)
    return story.variant(story.tree.html, story.body)


def _other_words(text: str, chance: random.Random) -> str:
    """Text of the same shape on another subject: its long words have their letters shuffled."""
    return " ".join(
        word[0] + "".join(chance.sample(word[1:-1], len(word) - 2)) + word[-1]
        if len(word) > 4
        else word
        for word in text.split(" ")
    )
