"""The lines that open a body, but that the record has elsewhere or that are the page's own."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from htmlparse_spiders.extraction.body.clutter import link_targets
from htmlparse_spiders.extraction.body.outline import ITEM_TAGS, TITLE_TAGS, Block, Outline
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.writing.media import Lazy
from htmlparse_spiders.extraction.writing.plain_text import count_words

_WORD = re.compile(r"\w+")
_FIGURES = re.compile(r"\d+")
_STRUCTURES = ITEM_TAGS | TITLE_TAGS | {"h1", "pre", "figcaption"}
_OPENING_BLOCKS = 6
_LONGEST_HEADLINE = 250
_LONGEST_LINE = 90
_WORDS_AROUND_A_NAME = 9
_SMALL_WORDS_IN_NAMES = 4


@dataclass(slots=True)
class Known:
    """What the writer asks of the page's fields. Many bodies need none of it."""

    headline: str | None = None
    heading: Element | None = None
    """The element that shows it."""
    author: Lazy = lambda: None
    lead_image_url: Lazy = lambda: None
    lead_caption: Lazy = lambda: None
    """With its credit."""
    is_dateline: Callable[[str], bool] = lambda text: False
    says_by: Callable[[str], bool] = lambda text: False
    has_credit: Callable[[str], bool] = lambda text: False


def without_opening(outline: Outline, kept: list[Block], known: Known) -> list[Block]:
    title = _words(known.headline or "")
    opening, has_begun = [], False
    for block in kept[:_OPENING_BLOCKS]:
        words = _words(block.text) if len(block.text) <= _LONGEST_HEADLINE else ""
        if not (
            words
            and (
                (words == title or (block.element == known.heading and words in title))
                or _is_byline(block, words, known)
                or _is_lead_caption(outline, block, words, known)
                or (
                    not has_begun
                    and _is_furniture(outline, block, known)
                    and _is_alone(block, kept)
                )
            )
        ):
            opening.append(block)
            has_begun = has_begun or len(block.text) > _LONGEST_HEADLINE or len(opening) > 2
    return opening + kept[_OPENING_BLOCKS:]


def _is_furniture(outline: Outline, block: Block, known: Known) -> bool:
    """The date line, or a link that skips to further down the page."""
    tag = outline.tags[block.box]
    if len(block.text) > _LONGEST_LINE or tag == "pre":
        return False
    if tag not in TITLE_TAGS and tag not in ("td", "th", "dd") and known.is_dateline(block.text):
        return True
    is_links = block.link_chars > 0.8 * len(block.text) and ":" not in block.text
    is_links = is_links and tag not in ITEM_TAGS | TITLE_TAGS
    targets = link_targets(outline, block) if is_links else []
    return 0 < len(targets) <= 2 and all(target.startswith("#") for target in targets)


def _is_alone(line: Block, kept: list[Block]) -> bool:
    """Each entry of a diary or a live blog opens with such a line."""
    if not (figures := len(_FIGURES.findall(line.text))):
        return True
    return not any(
        abs(len(other.text) - len(line.text)) < 8
        and other.element.tag == line.element.tag
        and len(_FIGURES.findall(other.text)) == figures
        and other.element.attr("class") == line.element.attr("class")
        and abs(other.start - line.start) > 1
        and other is not kept[-1]
        for other in kept
    )


def _is_lead_caption(outline: Outline, block: Block, words: str, known: Known) -> bool:
    if block.element.tag in TITLE_TAGS and not any(sign in block.text for sign in "(:©/"):
        return False  # a heading with no credit is a section's
    images = outline.images
    if (before := bisect_left(images, block.stop)) == 0 or block.start - images[before - 1] > 2:
        return False
    caption = set(_words(known.lead_caption() or "").split())
    return bool(caption) and caption <= (own := set(words.split())) and len(own - caption) <= 2


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def _is_byline(block: Block, words: str, known: Known) -> bool:
    """Whether it is the author's name and little else."""
    if block.text.endswith((":", "：")):  # a speaker's name, in an interview
        return False
    if block.text.endswith((".", "!", "?", "。", "”", '"')):
        most_others = 1
    else:
        most_others = _WORDS_AROUND_A_NAME if any(map(str.isdigit, words)) else 3
    # Prose is told by its words without capitals, so that it need not wait for the author.
    small = (word for word in block.text.split() if word == word.lower() and word[0].isalpha())
    if count_words(" ".join(small)) > most_others + _SMALL_WORDS_IN_NAMES:
        return False
    # A heading or an entry may well name the author for a reason of its own.
    if block.element.tag in _STRUCTURES and not known.says_by(block.text):
        return False
    rest = f" {words} "
    for name in filter(None, map(_words, (known.author() or "").split(", "))):
        rest = rest.replace(f" {name} ", " ")
    most_others = most_others if any(map(str.isdigit, rest)) else min(most_others, 3)
    return len(rest) <= len(words) + 1 and count_words(rest) <= most_others
