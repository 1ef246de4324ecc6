"""What a page with little text is also judged by: its message, its forms and its empty boxes."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import combinations
from math import log1p, sqrt

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.layout.kind_cues import Named, stems, word_cues
from htmlparse_spiders.extraction.layout.landmarks import Layout

SCRIPTS = "script[src], script:not([type*=json]):not(:empty)"

_PHRASES = """not_found consent leaving login bot captcha refusal client geo age_gate
    needs_script""".split()  # noqa: SIM905
_WHOLE_LINES = ("error_title", "bot_title", "login_title", "loading", "accept")
_MARKUP = {
    "scripts": SCRIPTS,
    "password": "input[type=password]",
    "message box": "textarea:not([name*=captcha i])",
    "captcha": ".g-recaptcha, .h-captcha, .cf-turnstile, form[action*=captcha i], [src*=captcha i]",
    "refresh": "meta[http-equiv=refresh i]",
}
_MOUNTS = """#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root, #app-root,
    #main-app, #application, #mount, app-root, [ng-app], [ng-view], [ui-view], [data-reactroot],
    [v-cloak], router-view, router-outlet"""
_CHROME = """nav, footer, aside, header:not(:has(h1)), [role=navigation], [role=contentinfo],
    [role=dialog], :is([class*=cookie i], [id*=cookie i], [class*=consent i], [id*=consent i],
    [class*=footer i], [id*=footer i]):not(html, body, :has(h1))"""
_WAITING = re.compile(r"spinner|skeleton|shimmer|loader|loading|placeholder")
_MEDIA = ("img", "video", "iframe", "embed", "audio")


def is_thin(layout: Layout) -> bool:
    """Whether the page has so little text of its own that it may stand in for another."""
    chars = len(layout.body.text)
    is_small = chars < 1200 or (chars < 3000 and layout.visible_chars < 4000)
    return is_small or layout.document.is_error


def message_blocks(layout: Layout) -> list[Block]:
    """Where a message may stand: around the headline, in the body, or anywhere on a small page."""
    blocks, top = layout.body.blocks, layout.top
    if layout.visible_chars >= 2000:
        blocks = blocks[max(top - 3, 0) : top + 12]
        blocks += [block for block in layout.body.kept[:8] if block not in blocks]
    return [block for block in blocks[:80] if block.link_chars < len(block.text)]


def notice_cues(layout: Layout) -> Named:
    document, phrases, headline = layout.document, layout.phrases, layout.headline
    tree, blocks = document.tree, message_blocks(layout)
    names = [*SEPARATOR.split(document.title[:200])[::2], *([headline.text] if headline else [])]
    own = [
        block.text[:500]
        for block in blocks
        if block.text not in names and block.element.closest(_CHROME) is None
    ]
    places = {
        "name": "\n".join(names),
        "own": "\n".join(own),
        "near": "\n".join([block.text[:500] for block in blocks]),
        "noscript": "\n".join([element.text[:500] for element in tree.select("noscript")[:6]]),
    }
    named: Named = {"thin": 1, f"status {document.status or 200}": 1}
    everything = f"{places['name']}\n{places['near']}\n{places['noscript']}"
    for key in _PHRASES:
        if phrases.search(key, everything):
            for place, text in places.items():
                if found := phrases.search(key, text):
                    named[f"{key} in {place}"] = 1
                    named[f"{key} fills {place}"] = sqrt(len(found[0]) / len(text))
    buttons = [button.text.strip() for button in tree.select("button")[:6]]
    for key in _WHOLE_LINES:
        for place, lines in (("name", names), ("own", own[:12] + buttons)):
            named[f"{key} as {place}"] = any(phrases.is_all(key, line) for line in lines)
    named |= {name: tree.select_one(selector) is not None for name, selector in _MARKUP.items()}
    sizes = {
        "visible": layout.visible_chars,
        "body": len(layout.body.text),
        "own": len(places["own"]),
        "line": max(map(len, own), default=0),
        "main": sum(
            len(block.text) - block.link_chars
            for block in layout.body.kept[:30]
            if block.text not in names
            and block.element.closest(_CHROME) is None
            and block.element.closest("article, main") is not None
        ),
    }
    for name, size in sizes.items():
        named[f"{name} under {int(log1p(size))}"] = 1
        named[f"{name} size"] = log1p(size) / 5
    said = f"{headline.text if headline else document.title[:100]} {places['own'][:300]}"
    named |= {f"name tells {topic}": 1 for topic in topics_in(places["name"])}
    named |= {f"noscript tells {topic}": 1 for topic in topics_in(places["noscript"])}
    named |= {f"label tells {t}": 1 for line in own[:4] if len(line) < 45 for t in topics_in(line)}
    topics, words = topics_in(said), len(stems(said))
    named |= {f"tells {topic}": 1 for topic in topics}
    named |= {f"tells {first} and {second}": 0.5 for first, second in combinations(topics, 2)}
    named[f"topics {min(len(topics), 6)}"] = 1
    named["topics a word"] = 3 * len(topics) / (words + 3)
    return named | word_cues("said", said) | _emptiness(layout)


def topics_in(text: str) -> list[str]:
    known = _topic_of_stem()
    starts = {stem[:length] for stem in stems(text) for length in (4, 5, 6)}
    return sorted({known[start] for start in starts if start in known})


@cache
def _topic_of_stem() -> dict[str, str]:
    lists = tomllib.loads((files(__package__) / "notice_words.toml").read_text("utf-8"))
    return {stem: topic for topic, words in lists.items() for stem in stems(words)}


def _emptiness(layout: Layout) -> Named:
    """Boxes that wait for a script, and what stands where the text would."""
    named: Named = {}
    blocks, top = layout.body.blocks, layout.top
    for mount in layout.document.tree.select(_MOUNTS)[:3]:
        text = (mount.select_one("main") or mount).text
        named["empty mount" if len(text.strip()) < 80 else "full mount"] = 1
    named["empty mount alone"] = "empty mount" in named and not layout.headline
    if not blocks:
        return named
    prose = (
        at for at in range(top + 1, len(blocks)) if blocks[at].kept and len(blocks[at].text) > 80
    )
    below = range(top, min(top + 5, next(prose, len(blocks)) + 1))
    named["spinner"] = bool(layout.elements_at(below, ["progress"], _WAITING))
    named["media"] = bool(layout.elements_at(below, _MEDIA))
    if layout.headline:
        boxes = layout.elements_at(
            range(top + 1, min(top + 4, len(blocks) + 1)), ["div", "section"]
        )
        empty = (box for _, box in boxes[:40] if not box.select_one("*") and not box.text.strip())
        named |= word_cues("empty", " ".join(f"{e.attr('id')} {e.attr('class')}" for e in empty))
        box = blocks[top].element.closest("article, main")
        following = [
            block
            for block in blocks[top + 1 : top + 12]
            if not block.link_chars and (box is None or box in block.element.ancestors)
        ]
        sentences = (b for b in following if b.text.endswith((".", "。", "!", "?")))
        said = sum(len(b.text) for b in sentences if b.element.closest(_CHROME) is None)
        named[f"sentences under {int(log1p(said))}"] = 1
        named["sentences size"] = log1p(said) / 5
    if layout.span:
        named["body is chrome"] = layout.body.kept[-1].element.closest(_CHROME) is not None
    return named
