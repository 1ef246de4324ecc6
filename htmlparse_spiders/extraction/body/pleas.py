"""Pleas to subscribe or give, which a site puts into a story."""

import re
from functools import cache

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.outline import ITEM_TAGS, TITLE_TAGS
from htmlparse_spiders.extraction.phrases import read_table

_LONGEST_PLEA = 280
_MOST_PLEAS = 4
_QUOTES = re.compile('["“«„]')
_NEVER = ITEM_TAGS | TITLE_TAGS | {"h1", "pre"}


def drop_pleas(choice: Choice) -> None:
    """A story on newsletters or giving has such words in its headline, or in many places."""
    blocks, kept, table = choice.outline.blocks, choice.kept, read_table("pleas")
    numbers = (kept & (choice.features.text.size <= _LONGEST_PLEA)).nonzero()[0].tolist()
    lines = [blocks[number].text.lower() for number in numbers]
    whole, headline = "\n".join(lines), blocks[choice.features.headline].text.lower()
    stems = [stem for stem in table["stems"] if stem in whole and stem not in headline]
    pleas = {
        number
        for number, line in zip(numbers, lines if stems else (), strict=False)
        if any(stem in line for stem in stems)
        and choice.outline.tags[blocks[number].box] not in _NEVER
        and _plea().search(line)
        and not _QUOTES.search(line)
    }
    if len({blocks[number].text for number in pleas}) <= _MOST_PLEAS:
        kept[list(pleas)] = False


@cache
def _plea() -> re.Pattern[str]:
    return re.compile("|".join(read_table("pleas")["pleas"]))
