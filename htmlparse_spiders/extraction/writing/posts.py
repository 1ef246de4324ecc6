"""An embedded social post, as the quotation that the page holds for it."""

import re

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.body.walk import outline_of
from htmlparse_spiders.extraction.page.embeds import EMBED_TAGS
from htmlparse_spiders.extraction.page.tree import Element

_PROMPT = re.compile(r"View (?:this |the )?(?:post|on |more|profile)|Loading\W*$", re.I)


def is_post(embed: Element) -> bool:
    """Whether the embed may hold the words of what it shows, as a player's fallback does not."""
    if embed.tag not in EMBED_TAGS:
        return embed.tag != "script"
    return embed.tag.startswith("amp-") and embed.find("blockquote") is not None


def quoted_text(post: Element) -> tuple[Outline, list[Block]]:
    """The post's words and who wrote them, without what only stands in while it loads."""
    outline = outline_of([post.find("blockquote") or post if post.tag in EMBED_TAGS else post])
    return outline, [
        block
        for block in outline.blocks
        if not _PROMPT.match(block.text)
        and not (block.element.tag == "div" and block.link_chars == len(block.text))
    ]
