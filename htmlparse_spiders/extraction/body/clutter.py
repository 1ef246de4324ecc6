"""What is surely not body, wherever it stands: buttons, share links and labels."""

import re

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.body.words import Array

_SHARING = re.compile(
    r"/share(?:r|article)?(?:\.php|-offsite|/url)?/?(?:\?|$)|/intent/|\?share=|&share=|/pin/create"
    r"|whatsapp\.com/send|wa\.me/\?|/submit\?url="
)
_SHARING_SCHEMES = ("mailto:?", "whatsapp:")
_NO_PAGE = re.compile(r"#(?:top|header|wrap)?$|javascript:", re.IGNORECASE)
_FILE = re.compile(r"\.(?!s?html?|php|aspx?|ece|cms)[a-z]{3,4}(?:$|\?)")
_NAVIGATION_ODDS = 0.1
_LONGEST_BUTTON = 30
_LONGEST_ADVERT_LABEL = 20
_LONGEST_SHARE_BAR = 120


def in_named_links(features: Features, concepts: str) -> Array:
    """Which blocks are in a group that is mostly links, and has a name of one of these concepts."""
    groups, size = features.groups, features.text.size
    is_named = features.of_group & concept_bits(concepts) > 0
    held, held_links = groups.sums(size, size * features.text.link_share)
    is_apart = ~groups.holding(features.headline)
    found: Array = groups.depth_in(is_named & (held_links > 0.6 * held) & is_apart) > 0
    return found


def drop_controls(choice: Choice) -> None:
    """Drop links that share the page, and the buttons that stand under each post or entry."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    is_linked = kept & (features.text.link_share > 0.3) & (features.text.size <= _LONGEST_SHARE_BAR)
    if not np.count_nonzero(is_linked):
        return
    is_linked &= ~features.has_tag("h1 h2 h3 h4 pre dt")
    is_repeated = (features.text.copies > 2) & (features.text.size <= _LONGEST_BUTTON)
    is_repeated &= features.text.link_share > 0.8
    is_action = features.says("action reply share")
    for number in is_linked.nonzero()[0].tolist():
        block = outline.blocks[number]
        targets = link_targets(outline, block)
        if any(map(shares_the_page, targets)):
            kept[number] = False
        elif any(map(is_file, targets)):  # "Report" may be what the file is
            continue
        elif is_repeated[number] and choice.page_type == "documentation":
            kept[number] = not (is_action[number] and all(map(_NO_PAGE.match, targets)))
        elif is_repeated[number]:
            is_button = choice.page_type == "forum" or all(map(_NO_PAGE.match, targets))
            # A table of data may well repeat a link, but not one that says "Reply".
            is_cell = block.box in choice.tables and choice.page_type != "forum"
            kept[number] = not (is_action[number] or (is_button and not is_cell))


def shares_the_page(target: str) -> bool:
    target = target.lower()
    return target.startswith(_SHARING_SCHEMES) or bool(_SHARING.search(target))


def is_file(target: str) -> bool:
    """Whether a link leads to a download, and not to a page."""
    return bool(_FILE.search(target.lower()))


def link_targets(outline: Outline, block: Block) -> list[str]:
    """Where the block's links lead. A button has no target."""
    targets = []
    for node in dict.fromkeys(outline.owners[block.start : block.stop]):
        for _ in range(6):
            if outline.tags[node] == "a":
                targets.append(outline.elements[node].attr("href") or "")
                break
            node = outline.parents[node]
    return targets


def drop_code_toolbars(choice: Choice) -> None:
    """Drop the "Copy" button, or the language's name, that stands beside a code block."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    if not features.has_any("pre"):
        return
    is_code = features.has_tag("pre")
    is_button = features.has_or_holds("button")
    for code in is_code.nonzero()[0].tolist():
        for number in range(max(code - 2, 0), min(code + 2, len(kept))):
            block = outline.blocks[number]
            if len(block.text) > _LONGEST_BUTTON or outline.tags[block.box] != "div":
                continue
            if is_button[number] or _names_language(outline, outline.blocks[code], block.text):
                kept[number] = False
                # The toolbar stood between the code and the text that it follows.
                kept[code] |= number < code and kept[max(number - 2, 0) : number].any()


def _names_language(outline: Outline, code: Block, label: str) -> bool:
    """Whether the code's own class says the same. A label such as "Output" is the author's."""
    names = " ".join(outline.classes[code.box : code.box + 2]).lower()
    return label.lower() in names.replace("-", " ").split()


def drop_advert_labels(choice: Choice) -> None:
    """Drop the word "Advertisement", in any language, where it stands alone over an empty slot."""
    outline, features, tables, kept = choice.outline, choice.features, choice.tables, choice.kept
    is_short = features.text.size <= _LONGEST_ADVERT_LABEL
    for number in (kept & is_short & features.says("advert")).nonzero()[0].tolist():
        block = outline.blocks[number]
        is_label = outline.tags[block.box] in ("div", "p", "aside") and block.box not in tables
        kept[number] = not (is_label and " " not in block.text.strip("-–— "))


def drop_last_heading(choice: Choice) -> None:
    """Drop the heading that ends the body: what it stood over was left out."""
    features, kept = choice.features, choice.kept
    numbers = kept.nonzero()[0]
    if len(numbers) > 2:
        before, last = features.has_tag("h2 h3 h4")[numbers[-2:]]
        is_followed = numbers[-1] + 1 < len(kept)
        if last and not before and is_followed and features.text.link_share[numbers[-1]] < 0.5:
            kept[numbers[-1]] = False


def drop_frame(choice: Choice) -> None:
    """Drop a footer's notice of copyright; and a footer and menus, if nothing else was kept."""
    features, kept = choice.features, choice.kept
    is_frame = features.is_within("footer")
    kept &= ~(is_frame & features.says("rights"))
    is_own = kept & ~is_frame & ~features.has_tag("h1")
    if np.count_nonzero(features.text.link_share[is_own] <= 0.8):
        return
    is_frame |= features.is_within("nav") & (features.text.link_share > 0.8)
    if is_frame[is_own].all():
        kept &= ~is_frame


def doubt_navigation(choice: Choice) -> None:
    """Lower a menu's chances. A manual has many links that are content, which hides its menus."""
    choice.chances[in_named_links(choice.features, "navigation")] *= _NAVIGATION_ODDS
