"""Whether the piece itself was paid for."""

import re
from collections.abc import Iterator
from itertools import islice

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.field import Flag, by_name, clean_flag
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.body_html import SIMPLIFIED_HTML
from htmlparse_spiders.extraction.verdicts.digest import IS_DIGEST

_AD_SLOT = re.compile(
    r"(?<![a-z])(?:ads?|adv|advert(?!orial)\w*|ad(?:slot|unit|label|box)|banner|dfp|gpt|billboard"
    r"|leaderboard|werbung|anzeige|newsletter|widget|teaser|card)(?![a-z])",
    re.I,
)
_NO_PIECES = ("listing", "collection", "product", "service")
_DISCLOSURE_REACH = 35
_TITLE_LABEL = re.compile(
    r"^[\[(【]([^\])】]{2,30})[\])】]|[\[(【]([^\[(【]{2,30})[\])】]$|^([^:]{2,30}):"
)


def declared(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    if data.of_type("advertisercontentarticle"):
        yield "AdvertiserContentArticle"
    for article in data.articles:
        yield from data.texts(article, "sponsor")
    sections = [
        *page.document.meta_values("article:section", "article:tag"),
        *data.about_piece("articleSection"),
    ]
    # The section's own index page ends with its name.
    folders = page.site.url[:500].rstrip("/").split("/")[3:-1]
    for name in (*sections[:20], *folders, AUTHOR.of(page) or ""):
        if len(name) < 30 and page.phrases.is_all("sponsor_label", name.replace("-", " ")):
            yield name


def title_label(page: ParsedPage) -> Iterator[str]:
    title = page.layout.headline.text if page.layout.headline else (TITLE.of(page) or "")
    parts = SEPARATOR.split(title)[::2]
    labels = parts if len(parts) > 1 else []
    if match := _TITLE_LABEL.search(title):
        labels.append(match[1] or match[2] or match[3])
    for label in labels:
        if page.phrases.is_all("sponsor_label", label) or page.phrases.is_all("ad_label", label):
            yield title


def headline_label(page: ParsedPage) -> Iterator[str]:
    """A label by the headline, not a menu's entry or an ad slot's."""
    if not page.layout.headline or page.page_type in _NO_PIECES:
        return
    blocks, top, phrases = page.body.blocks, page.layout.top, page.phrases
    for position in range(max(top - 3, 0), min(top + 7, len(blocks))):
        block = blocks[position]
        if len(block.text) > 250 and block.kept and position > top + 1:
            break
        if len(block.text) > 100 or position == top:
            continue
        is_label = phrases.search("sponsor_label", block.text) and _has_label(page, block)
        is_vague = abs(position - top) == 1 and phrases.is_all("ad_label", block.text)
        # A newsletter names its advertiser in the same words.
        is_line = phrases.starts("sponsor_line", block.text) and not IS_DIGEST.of(page)
        reach = 2 if is_vague else 5
        if (is_label or is_vague or is_line) and _is_by_headline(page, block.element, reach):
            yield block.text


def disclosure(page: ParsedPage) -> Iterator[str]:
    """A sentence about this piece, often outside its body."""
    blocks = page.body.blocks[max(page.layout.top - 3, 0) : page.layout.span.stop + 40]
    # It stands near the start or near the end.
    blocks[_DISCLOSURE_REACH : -_DISCLOSURE_REACH - 20] = []
    phrases = page.language.own_phrases
    for number in phrases.mentioning("sponsored", [block.text for block in blocks])[:30]:
        block = blocks[number]
        text = block.text[:2000]
        if (match := phrases.search("sponsored", text)) and not page.asides.contain(block.element):
            start = text.rfind(". ", 0, match.start()) + 1
            if not phrases.search("negation", text[start : match.end()]):
                yield text[start:]


def _has_label(page: ParsedPage, block: Block) -> bool:
    """Whether the block, or one element in it, says "Sponsored" and nothing else."""
    parts = [block.text, *islice(block.element.stripped_strings, 4 * (block.link_chars < 30))]
    return any(page.phrases.is_all("sponsor_label", part) for part in parts if part in block.text)


def _is_by_headline(page: ParsedPage, element: Element, reach: int) -> bool:
    if page.asides.contain(element):
        return False
    heading = page.body.blocks[page.layout.top].element
    around = set(islice(heading.ancestors, reach))
    for node in (element, *islice(element.ancestors, reach + 1)):
        if node in around:
            return True
        if not isinstance(node, Element) or _AD_SLOT.search(
            f"{node.attr('class')} {node.attr('id')}"
        ):
            return False
        # A slot has its advert, or its link to one, beside the label.
        if node.select_one("iframe, ins, script, h2 a, h3 a, li + li + li + li") is not None:
            return False
    return False


IS_SPONSORED = Flag(
    "is_sponsored",
    clean_flag,
    by_name(declared, title_label, headline_label, disclosure),
    needs=SIMPLIFIED_HTML.of,
)
