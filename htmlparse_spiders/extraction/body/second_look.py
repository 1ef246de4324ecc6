"""The next best body, for a page on which the model keeps a few words or trusts none."""

from collections.abc import Sequence

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.body.words import Array

_FEW_WORDS, _LEAST_CONFIDENCE = 60, 0.1
_PARAGRAPH = 80
_REACH = 15
# An inner article is a teaser or a comment.
_BOXES = "article, aside, nav, footer, form, dialog, figure, #comments, .comments"


def overlooked(
    blocks: Sequence[Block], features: Features, kept: Array, confidence: float
) -> Array:
    """The paragraphs below the headline in its own `<article>`, whatever their names."""
    text, top = features.text, features.headline
    found: Array = kept & False
    if (
        confidence >= _LEAST_CONFIDENCE
        and text.size @ kept - text.size[top] * kept[top] > _FEW_WORDS
    ):
        return found
    if (article := blocks[top].element.closest("article")) is not None:
        for at in range(top + 1, min(top + _REACH, len(blocks))):
            is_prose = text.size[at] > _PARAGRAPH and text.link_share[at] < 0.3
            is_own = blocks[at].element.closest(_BOXES) == article
            found[at] = is_prose and is_own and features.is_shown[at]
    return found & ~kept
