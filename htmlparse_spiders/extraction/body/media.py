"""Which images and embeds belong to the body, and the captions that go with them."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import accumulate

from htmlparse_spiders.extraction.body.allowlist import safe_url, start_tag
from htmlparse_spiders.extraction.body.outline import IMAGE_TAGS, Block, Outline
from htmlparse_spiders.extraction.document import Document
from htmlparse_spiders.extraction.images import image_url, picture_key
from htmlparse_spiders.extraction.tree import Element, collapse, escape

_CAPTION = re.compile(
    r"caption|credit|bildunter|legende|(?:image|img|photo|media|figure|bild)[-_]{0,2}"
    r"(?:desc|source|copyright|info|text$|meta)",
    re.I,
)
_DECORATION = re.compile(
    r"(?<![a-z])(?:ads?|advert\w{0,8}|avatar|gravatar|icons?|logo|share|sharing|social|promo"
    r"|related|sponsor|spinner|author|newsletter|teaser|tracking)(?![a-z])",
    re.I,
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
_LONGEST_CAPTION = 600
_SMALLEST_SIDE = 50
_CAPTION_DEPTH = 5


@dataclass(slots=True)
class Captions:
    """The page's figures, whether or not they are marked up as such."""

    roles: dict[int, str] = field(default_factory=dict)
    """The nodes that act as a `figure` or a `figcaption`."""
    figure_of: dict[int, int] = field(default_factory=dict)
    """For each block that is a caption, by its number: the figure's node."""


def find_captions(outline: Outline) -> Captions:
    captions = Captions()
    tags, parents, ends, blocks = outline.tags, outline.parents, outline.ends, outline.blocks
    images = [node for node, tag in enumerate(tags) if tag in IMAGE_TAGS]
    if not images:
        return captions
    named = {names for names in set(outline.classes) if _CAPTION.search(names)}
    firsts = [outline.owners[block.start] for block in blocks]
    ordered = sorted(range(len(blocks)), key=firsts.__getitem__)
    firsts.sort()

    def has_image(node: int) -> bool:
        return bisect_left(images, node) < bisect_left(images, ends[node])

    def blocks_in(node: int, limit: int) -> list[int]:
        first = bisect_left(firsts, node)
        return ordered[first : min(first + limit + 1, bisect_left(firsts, ends[node]))]

    done = 0
    for node, names in enumerate(outline.classes):
        if node < done or not (names in named or tags[node] == "figcaption"):
            continue
        if has_image(node) and tags[node] != "figcaption":
            continue
        figure = parents[node]
        for _ in range(_CAPTION_DEPTH):
            if has_image(figure) or tags[figure] == "figure":
                break
            figure = parents[figure]
        own = blocks_in(node, 4)
        if not has_image(figure) or not own or len(own) > 4:
            continue
        if tags[node] != "figcaption":
            around = blocks_in(figure, 5)
            if len(around) > 5 or sum(len(blocks[n].text) for n in around) > _LONGEST_CAPTION:
                continue
            if any(outline.owners[blocks[n].stop - 1] >= ends[node] for n in own):
                continue
        done = ends[node]
        captions.roles[figure], captions.roles[node] = "figure", "figcaption"
        captions.figure_of.update(dict.fromkeys(own, figure))
    return captions


def textless_in_body(outline: Outline, captions: Captions) -> list[Block]:
    """The images, embeds, rules and empty cells whose nearest text is mostly kept."""
    kept_at, all_at = [0] * len(outline.tags), [0] * len(outline.tags)
    for number, block in enumerate(outline.blocks):
        if number not in captions.figure_of:
            all_at[block.box] += len(block.text)
            kept_at[block.box] += len(block.text) * block.kept
    kept_before, all_before = [0, *accumulate(kept_at)], [0, *accumulate(all_at)]
    verdicts = {0: False}

    def belongs(node: int) -> bool:
        path = []
        while node not in verdicts:
            path.append(node)
            end = outline.ends[node]
            if total := all_before[end] - all_before[node]:
                verdicts[node] = 2 * (kept_before[end] - kept_before[node]) > total
            elif outline.tags[node] in ("nav", "aside", "footer") or (
                outline.tags[node] not in ("td", "th") and _DECORATION.search(outline.classes[node])
            ):
                verdicts[node] = False
            else:
                node = outline.parents[node]
        verdicts.update(dict.fromkeys(path, verdicts[node]))
        return verdicts[node]

    return [block for block in outline.textless if belongs(outline.owners[block.start])]


def image_tags(
    document: Document, outline: Outline, blocks: list[Block], lead_image_url: str | None
) -> dict[int, str]:
    """The `<img>` to write for each image node of `blocks`: once a picture, and never the lead."""
    found: dict[int, str] = {}
    lead = lead_image_url and picture_key(lead_image_url)
    previous = None
    for block in blocks:
        for position in range(block.start, block.stop):
            node = outline.owners[position]
            if outline.tags[node] not in IMAGE_TAGS:
                if not outline.pieces[position].isspace():
                    previous = None
                continue
            image = outline.elements[node]
            if not block.text and _is_icon(image):
                continue
            if url := safe_url(document, image_url(document, image)):
                key = picture_key(url)
                if key not in (lead, previous):
                    alt = collapse(image.attr("alt") or "")
                    found[node] = start_tag("img", {"src": url, "alt": alt})
                previous = key
    return found


def embed_link(document: Document, embed: Element) -> str:
    """A link to what a player or frame shows, or ""."""
    if embed.attr("width") in ("0", "1") or embed.attr("height") in ("0", "1"):
        return ""
    source = embed.find("source")
    reference = embed.attr("data-src") or embed.attr("data-lazy-src") or embed.attr("src")
    if video := embed.attr("videoid") or embed.attr("data-videoid"):
        reference = (
            f"https://www.youtube.com/embed/{video}" if "youtube" in embed.tag else reference
        )
    url = safe_url(document, reference or (source.attr("src") if source is not None else None))
    if not url or _NOT_CONTENT.search(url):
        return ""
    for player, page in _PLAYERS:
        if match := player.search(url):
            url = page.format(match[1])
    label = collapse(embed.attr("title") or "") or url
    return f'<a href="{escape(url)}">{escape(label)}</a>'


def _is_icon(image: Element) -> bool:
    sides = [image.attr(side) or "" for side in ("width", "height")]
    return all(
        side.isdecimal() and len(side) < 3 and 2 < int(side) < _SMALLEST_SIDE for side in sides
    )
