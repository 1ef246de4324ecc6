"""Which images and embeds belong to the body."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, islice
from operator import attrgetter

from htmlparse_spiders.extraction.body.figures import Captions
from htmlparse_spiders.extraction.body.outline import IMAGE_TAGS, Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.embeds import EMBED_TAGS, embed_url
from htmlparse_spiders.extraction.page.images import image_url, picture_key
from htmlparse_spiders.extraction.page.tree import Element, collapse, escape
from htmlparse_spiders.extraction.writing.allowlist import safe_url, start_tag, text_markup
from htmlparse_spiders.extraction.writing.icons import emoji_of

_DECORATION = re.compile(
    r"(?<![a-z])(?:ads?|advert\w{0,8}|avatar|gravatar|icons?|logo|share|sharing|promo"
    # "social-embed" holds a post, and "social" alone holds buttons.
    r"|social(?![-_]*(?:embed|post|media-embed))"
    r"|related|sponsor|spinner|author|newsletter|teaser|tracking)(?![a-z])"
)
_NOT_CONTENT = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|adsystem|adserver|recaptcha|/ads?/"
    r"|/plugins/(?:like|share|page|follow)|follow_button|tweet_button|^about:"
)
_PLAYERS = (
    (
        re.compile(r"youtube(?:-nocookie)?\.com/embed/(?!videoseries)([\w-]+)"),
        "https://www.youtube.com/watch?v={}",
    ),
    (re.compile(r"player\.vimeo\.com/video/(\d+)(?!\d|\?h=)"), "https://vimeo.com/{}"),
)
_ICON = re.compile(r"(?<![a-z])icon(?![a-z])")
_AMBIENT = ("muted", "loop")
_HOST = re.compile(r"//(?:www\.)?([^/?#]+)")
_SMALLEST_SIDE = 50
_LONGEST_LINE = 60
_START = attrgetter("start")
_picture_key = lru_cache(maxsize=16)(picture_key)

Lazy = Callable[[], str | None]
"""Gives a field's value, which many bodies never ask for."""


def textless_in_body(outline: Outline, captions: Captions, kept: list[Block]) -> list[Block]:
    """The images, embeds, rules and empty cells whose nearest text is mostly kept."""
    text = outline.blocks
    if captions.figure_of:
        text = [block for block in text if block.start not in captions.figure_of]
    # Nothing beyond the text on either side of the body can be part of it.
    before = bisect_left(text, kept[0].start, key=_START) - 1
    after = bisect_left(text, kept[-1].stop, key=_START)
    low = text[before].start if before >= 0 else -1
    high = text[after].start if after < len(text) else len(outline.pieces)
    candidates = [block for block in outline.textless if low < block.start < high]
    if not candidates:
        return []
    positions = [block.start for block in text]
    # For each block, by how many characters the kept text before it outweighs the rest.
    lead = [0, *accumulate([len(b.text) if b.kept else -len(b.text) for b in text])]
    verdicts = {0: False}

    def belongs(node: int) -> bool:
        path = []
        while node not in verdicts:
            path.append(node)
            first = bisect_left(positions, outline.starts[node])
            last = bisect_left(positions, outline.stops[node], first)
            if first < last:
                verdicts[node] = lead[last] > lead[first]
            elif outline.tags[node] in ("nav", "aside", "footer") or (
                outline.tags[node] not in ("td", "th") and _is_decoration(outline.classes[node])
            ):
                verdicts[node] = False
            else:
                node = outline.parents[node]
        verdicts.update(dict.fromkeys(path, verdicts[node]))
        return verdicts[node]

    return [block for block in candidates if belongs(outline.owners[block.start])]


@lru_cache(maxsize=1024)
def _is_decoration(classes: str) -> bool:
    return bool(_DECORATION.search(classes.lower()))


def image_tags(
    document: Document, outline: Outline, blocks: list[Block], lead_image_url: Lazy
) -> dict[int, str]:
    """What to write for each image node of `blocks`, but for the lead and a picture's repeat.

    That is "" for an icon, and for a picture that has no address.
    """
    found: dict[int, str] = {}
    positions = [block.start for block in blocks]
    previous, last = None, -1
    text_start = _start_of_running_text(outline, blocks) if outline.images else 0
    for image_at in outline.images:
        number = bisect_right(positions, image_at) - 1
        if number == last or image_at >= blocks[number].stop:
            continue
        if number > last + 1:
            previous = None
        block, last = blocks[number], number
        is_amid_text = image_at > text_start
        for position in range(block.start, block.stop):
            node = outline.owners[position]
            if outline.tags[node] not in IMAGE_TAGS:
                if not outline.pieces[position].isspace():
                    previous = None
                continue
            image = outline.elements[node]
            if emoji := emoji_of(image):
                found[node] = text_markup(emoji)
                continue
            # Within a line of text, a small picture with a name may stand for a word.
            if not (block.text and image.attr("alt")) and _is_icon(image):
                found[node] = ""
                continue
            file = embed_url(image) if image.tag in EMBED_TAGS else image_url(document, image)
            if url := safe_url(document, file):
                others = filter(None, (previous, None if is_amid_text else lead_image_url()))
                if not any(_picture_key(other) == _picture_key(url) for other in others):
                    alt = collapse(image.attr("alt") or image.attr("aria-label") or image.text)
                    found[node] = start_tag("img", {"src": url, "alt": alt})
                previous = url
            else:
                found[node] = ""
    return found


def _start_of_running_text(outline: Outline, blocks: list[Block]) -> int:
    """The piece after which a picture shows what the text says, and stays even if it is the lead.

    One paragraph may be a standfirst. Not so if the next is like it, and has a picture too.
    """
    prose = list(islice((block for block in blocks if len(block.text) > _LONGEST_LINE), 2))
    if len(prose) < 2:
        return len(outline.pieces)
    first, second = (
        (outline.parents[block.box], outline.tags[block.box], outline.classes[block.box])
        for block in prose
    )
    images = outline.images
    goes_on = bisect_left(images, prose[1].stop) < bisect_right(images, prose[1].stop + 2)
    return prose[0 if first == second and goes_on else 1].stop - 1


def embed_link(document: Document, embed: Element) -> str:
    """A link to what a player or frame shows, or ""."""
    if embed.attr("width") in ("0", "1") or embed.attr("height") in ("0", "1"):
        return ""
    # A silent or looping video with no controls is decoration.
    if embed.attr("controls") is None and any(embed.attr(name) is not None for name in _AMBIENT):
        return ""
    url = safe_url(document, embed_url(embed))
    if not url or _NOT_CONTENT.search(url):
        return ""
    for player, page in _PLAYERS:
        if match := player.search(url):
            url = page.format(match[1])
    host = _HOST.search(url)
    label = collapse(embed.attr("title") or "") or (host[1] if host else url)
    return f'<a href="{escape(url)}">{escape(label)}</a>'


def _is_icon(image: Element) -> bool:
    if not image.attr("alt") and _ICON.search(image.attr("class") or ""):
        return True
    for name in ("width", "height"):
        side = image.attr(name) or ""
        if not (side.isdecimal() and len(side) < 3 and 2 < int(side) < _SMALLEST_SIDE):
            return False
    return True
