"""Notes, tips and warnings, which a page sets apart by their style alone."""

import re
from functools import lru_cache

from htmlparse_spiders.extraction.body.outline import TITLE_TAGS, Block, Outline

_KINDS = "note|tip|hint|warning|caution|danger|important|attention"
_NAMES = frozenset(
    f"""admonition admonitionblock callout notecard custom-block markdown-alert starlight-aside
    seealso alert {_KINDS.replace("|", " ")}""".split()
)
_COMPOUND_NAME = re.compile(
    rf"(?:{_KINDS}|info)[-_]?box"
    rf"|[\w-]*(?:admonition|callout|alert|notice|box|panel|hint)[-_]+(?:{_KINDS}|info)"
)
_ENDINGS = (*_KINDS.split("|"), "info", "box")
_KIND = re.compile(rf"(?<![a-z])(?:{_KINDS})(?![a-z])", re.I)
_TITLE = re.compile(r"title|head|label|caption", re.I)
_TAGS = frozenset({"div", "aside", "section", "p", "details", "dl", "blockquote"})
_TITLE_TAGS = TITLE_TAGS | {"th"}
_LONGEST_LABEL = 100


@lru_cache(maxsize=1024)
def is_callout(tag: str, classes: str) -> bool:
    if tag == "blockquote" and _KIND.search(classes[:300]):
        return True
    # A wiki's infobox is a table of facts.
    if tag not in _TAGS or "infobox" in classes.split():
        return False
    for name in classes[:300].lower().split():
        if name in _NAMES or (name.endswith(_ENDINGS) and _COMPOUND_NAME.fullmatch(name)):
            return True
    return False


def is_label(outline: Outline, block: Block, callout: int) -> bool:
    """Whether the callout's first block is its label."""
    if len(block.text) > _LONGEST_LABEL or block.box == callout:
        return False
    if outline.tags[block.box] in _TITLE_TAGS or _TITLE.search(outline.classes[block.box]):
        return True
    return " " not in block.text and block.text.rstrip(":：!").isalpha()


def implied_label(outline: Outline, callout: int, opening: str, language: str) -> str:
    """The label that a style sheet would draw, for a callout whose text opens without one."""
    if ":" in opening[:30] or "：" in opening[:15] or _KIND.search(opening[:30]):
        return ""
    element = outline.elements[callout]
    if title := element.attr("data-title"):
        return title[:_LONGEST_LABEL]
    kind = _KIND.search(outline.classes[callout])
    is_english = language[:2].lower() == "en" or (not language and opening.isascii())
    return kind[0].capitalize() if kind and is_english and element.tag != "p" else ""
