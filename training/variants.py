"""New pages made from labelled ones, for the shapes that the corpora lack."""

import random
from collections.abc import Iterator
from typing import Any

from htmlparse_spiders.extraction.body.finder import page_outline
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, escape, parse_page
from training.labels import label

Page = dict[str, Any]

_MOST_BLOCKS = 350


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


def variants(pages: list[Page], seed: int) -> Iterator[Page]:
    """At most one for each article. None mixes two hosts, so each stays in its page's fold."""
    chance = random.Random(seed)
    for page in pages:
        if "body" in page and page.get("type", "article") in ("article", "documentation"):
            story = _Story(page)
            if story.is_usable:
                yield chance.choice([_shortened, _bare, _bare, _with_next_story])(story, chance)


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
    if chance.random() < 0.5:
        links = [block.text for block in story.blocks if block.link_chars == len(block.text)]
        menu = " ".join(f'<a href="/">{escape(text)}</a>' for text in links[: chance.randint(1, 6)])
        html = f"<nav>{menu}</nav>{html}<footer><p>{escape(story.blocks[-1].text)}</p></footer>"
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
