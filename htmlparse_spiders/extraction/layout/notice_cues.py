"""What a page with little text is also judged by: its message, its forms and its empty boxes."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import combinations
from math import inf, log1p, sqrt

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.body.outline import TITLE_TAGS
from htmlparse_spiders.extraction.layout.asides import Zones
from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.layout.kind_cues import Named, declared_cues
from htmlparse_spiders.extraction.layout.landmarks import Layout
from htmlparse_spiders.extraction.page.tree import Element

SCRIPTS = "script[src], script:not([type*=json]):not(:empty)"

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963])"
# A word's first letters stand for all its forms.
_STEM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|({_LETTER}{{1,6}}){_LETTER}*")
_PHRASES = "not_found consent leaving login bot captcha refusal client geo age_gate".split()  # noqa: SIM905
_WHOLE_LINES = ("error_title", "bot_title", "login_title", "loading")
_FOOTER = "footer, [class*=footer]:not(:has(h1), body)"
_MAIN = "article, main"
_MOUNT = re.compile(r"(?:\w+-)?(?:root|app|mount)|application|q-app|svelte|__+[a-z]+")
_WAITING = re.compile(
    r"spin|skelet|shimmer|loader|loading|placeholder|pulse|progress|busy|hx-get|cloak|(?:ng|ui)-view"
)
_MEDIA = frozenset({"img", "video", "iframe", "embed", "audio"})
_STOPS = tuple('.!?。！？।؟”"»')
_LABEL, _LINES = 60, 25


def is_thin(layout: Layout) -> bool:
    """Whether the page has so little text of its own that it may stand in for another."""
    chars, kept = len(layout.body.text), layout.body.kept
    if chars < 1200 or (chars < 3000 and layout.visible_chars < 4000) or layout.document.is_error:
        return True
    # Long small print is all that some shells show.
    return all(kept[len(kept) * n // 4].element.closest(_FOOTER) is not None for n in (1, 2, 3))


def message_blocks(layout: Layout) -> list[Block]:
    """Where a message may stand: around the headline, in the body, or anywhere on a small page."""
    blocks, top = layout.body.blocks, layout.top
    if layout.visible_chars >= 2000:
        blocks = blocks[max(top - 3, 0) : top + 12]
        blocks += [block for block in layout.body.kept[:8] if block not in blocks]
    return [block for block in blocks[:80] if block.link_chars < len(block.text)]


def notice_cues(layout: Layout) -> Named:
    document, phrases, headline = layout.document, layout.phrases, layout.headline
    zones, near = Zones(layout), message_blocks(layout)
    names = [*SEPARATOR.split(document.title[:200])[::2], *([headline.text] if headline else [])]
    own = [b for b in near if b.text not in names and zones[b.box] == "own"]
    # What follows the headline comes first: tools and trails stand above it.
    start = layout.body.blocks[layout.top].start if headline else 0
    own = sorted((b for b in own if "©" not in b.text), key=lambda b: b.start < start)[:_LINES]
    name, message = "\n".join(dict.fromkeys(names)), "\n".join([b.text for b in own or near])[:600]
    noscript = " ".join([element.text[:200] for element in document.tree.select("noscript")[:6]])
    named: Named = {"any": 1, f"status {document.status or 200}": 1, **declared_cues(document)}
    places = {"name": name, "own" if own else "near": message or noscript[:300]}
    everything = "\n".join(places.values())
    for key in _PHRASES:
        if phrases.search(key, everything):
            for place, text in places.items():
                if found := phrases.search(key, text):
                    named[f"{key} in {place}"] = 1
                    named[f"{key} fills {place}"] = sqrt(len(found[0]) / len(text))
    for key in _WHOLE_LINES:
        named[f"{key} as name"] = any(phrases.is_all(key, line) for line in names)
        named[f"{key} as own"] = any(phrases.is_all(key, block.text) for block in own[:3])
    named["password"] = document.tree.select_one("input[type=password]") is not None
    named["scripts"] = document.tree.select_one(SCRIPTS) is not None
    named["noscript asks"] = "javascript" in noscript.lower()
    heading = stems(headline.text[:150] if headline else document.title[:100])
    said = heading + stems("\n".join([b.text for b in own[:4] if b.start >= start])[:300])
    topics = topics_of(said)
    named |= {f"name tells {topic}": 1 for topic in topics_of(heading)}
    labels = " ".join([block.text for block in own[:4] if len(block.text) < _LABEL])
    named |= {f"label tells {topic}": 1 for topic in topics_of(stems(labels))}
    named |= {f"tells {topic}": 1 for topic in topics}
    named |= {f"tells {first} and {second}": 0.5 for first, second in combinations(topics, 2)}
    named[f"topics {min(len(topics), 6)}"] = 1
    named["topics a word"] = 3 * len(topics) / (len(said) + 3)
    named["name length"] = log1p(len(heading)) / 2
    named |= dict.fromkeys([f"said: {stem}" for stem in said], 1.5 / sqrt(len(said) + 4))
    return named | _amounts(layout, zones, own, names) | _emptiness(layout, zones, own)


def stems(text: str) -> list[str]:
    return [pair or stem for pair, stem in _STEM.findall(text.lower())]


def topics_of(found: list[str]) -> list[str]:
    known = _topic_of_stem()
    starts = {stem[:length] for stem in found for length in (4, 5, 6)}
    return sorted({known[start] for start in starts & known.keys()})


@cache
def _topic_of_stem() -> dict[str, str]:
    lists = tomllib.loads((files(__package__) / "notice_words.toml").read_text("utf-8"))
    return {stem: topic for topic, words in lists.items() for stem in stems(words)}


def _size(block: Block) -> int:
    """A Chinese character says as much as three letters."""
    text = block.text
    return (len(text) - block.link_chars) * (3 if text[len(text) // 2] > "\u2e80" else 1)


def _waits(block: Block) -> bool:
    """Whether it is a line such as "Loading…", or a template's slot."""
    if len(text := block.text) > 3 * _LABEL:
        return False
    if "{{" in text or "javascript" in text.lower():
        return True
    is_short = len(text) < _LABEL and len(found := stems(text)) < 9
    trails_off = is_short and text.endswith(("…", "...")) and text.count(" ") < 4
    return trails_off or (is_short and "loading" in topics_of(found))


def _is_mount(element: Element) -> bool:
    """Whether it is where a framework puts its application."""
    return bool(_MOUNT.fullmatch(element.attr("id") or element.tag))


def _amounts(layout: Layout, zones: Zones, own: list[Block], names: list[str]) -> Named:
    """How much text there is, and where."""
    body, below = layout.body, layout.body.blocks[layout.top : layout.top + 12]
    waiting = [block for block in own if _waits(block)]
    told = [block for block in own if block not in waiting]
    start = below[0].start if layout.headline else -1
    sentences = [b for b in told if b.start > start and b.text.endswith(_STOPS)]
    section = next((b.start for b in below[1:] if b.element.tag in TITLE_TAGS), inf)
    kept = [] if body.is_whole else body.kept[:60]
    kept = [block for block in kept if block.text not in names and block not in waiting]
    texts = {zone: [b for b in kept if zones[b.box] == zone] for zone in ("own", "side", "frame")}
    texts["main"] = [b for b in kept if len(b.text) > 80 and b.element.closest(_MAIN) is not None]
    texts |= {"sentences": sentences, "lead": [b for b in sentences if b.start < section]}
    if waiting:
        texts["after wait"] = [block for block in sentences if block.start > waiting[0].start]
    for block in waiting[:1] or below[:1]:
        boxes = (e for e in (block.element, *block.element.ancestors) if isinstance(e, Element))
        if (mount := next(filter(_is_mount, boxes), None)) is not None:
            texts["mounted"] = [b for b in told if mount in (b.element, *b.element.ancestors)]
    sizes = {name: sum(map(_size, blocks)) for name, blocks in texts.items()}
    sizes["links"] = sum(block.link_chars for block in below if zones[block.box] == "own")
    sizes |= {"body": len(body.text), "line": max(map(_size, told), default=0)}
    named: Named = {f"{name} size": log1p(size) / 5 for name, size in sizes.items()}
    named |= {f"{name} under {int(log1p(size))}": 1 for name, size in sizes.items()}
    return named | {"headline": bool(layout.headline), "waits": bool(waiting)}


def _emptiness(layout: Layout, zones: Zones, own: list[Block]) -> Named:
    """What stands where the text would: boxes that wait for a script, or a picture."""
    outline, blocks = layout.outline, layout.body.blocks
    starts, stops, tags = outline.starts, outline.stops, outline.tags
    first = blocks[layout.top].box if layout.headline else 2
    sentences = (b for b in own if len(b.text) > 80 or (b.text.endswith(_STOPS) and not _waits(b)))
    prose = [block.box for block in sentences if block.box > first]
    last = prose[2] if len(prose) > 2 else len(tags)
    named: Named = {}
    for node in range(first, min(last, first + 150)):
        tag, is_empty = tags[node], stops[node] - starts[node] < 3
        if tag == "form" and zones[node] == "own":
            is_login = outline.elements[node].select_one("[type=password]") is not None
            named[f"{'late' if prose[1:] and node > prose[1] else 'early'} form {is_login}"] = 1
        if not is_empty or tag in ("a", "li", "p", "br") or zones[node] != "own":
            continue
        element, place = outline.elements[node], "late" if prose and node > prose[0] else "early"
        if tag in _MEDIA:
            named[f"{place} {'picture' if tag == 'img' else 'player'}"] = 1
        elif not "".join(outline.pieces[starts[node] : stops[node]]).strip():
            words = f"{tag} {outline.classes[node][:200]} {outline.namings.get(node, '')}".lower()
            if _WAITING.search(f"{words} {element.attr('role')} {' '.join(element.attrs)}"):
                named[f"{place} spinner"] = 1
            elif _is_mount(element):
                named[f"{place} mount"] = named[f"{place} mount, {bool(layout.headline)}"] = 1
            elif "-" in tag:
                named[f"{place} component"] = 1
            elif tag in ("div", "section", "main", "article"):
                named[f"{place} box"] = 1
                named |= {f"empty: {stem}": 0.4 for stem in stems(words) if place == "early"}
    return named
