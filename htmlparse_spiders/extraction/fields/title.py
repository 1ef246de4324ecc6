"""The title: the headline, without the site's name."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from htmlparse_spiders.extraction.fields import front_page
from htmlparse_spiders.extraction.layout.headline import (
    SEPARATOR,
    is_in_dialog,
    likeness,
    without_site,
)
from htmlparse_spiders.extraction.page.linked_data import types
from htmlparse_spiders.extraction.page.strings import plain, texts_of, tidy, words
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate, Features, Option, RankedField, Wording

_LABELS = """small, button, time, [class*=kicker i], [class*=overline i], [class*=topline i],
    [class*=eyebrow i], [class*=dachzeile i], [class*=subtitle i], [class*=sub-title i],
    [class*=subhead i], [class*=subline i], [class*=badge i], [class*=label i], [class*=date i]"""
_THINGS = ("recipe", "product", "videoobject", "jobposting", "event", "course", "question")
_BAR = re.compile("[|｜ㅣ]")


def clean_title(page: ParsedPage, raw: str) -> str | None:
    return without_site(tidy(raw, 1000), page.site).strip(" ¶") or None


def _closest_to_hint(page: ParsedPage) -> Iterator[str]:
    titles = page.layout.titles
    for hinted in (set(words(hint)) for hint in titles["hint"]):
        blocks = page.layout.short_blocks(range(len(page.body.blocks)), 300)
        headings = islice((block.text for block in blocks if block.element.tag in ("h1", "h2")), 50)
        texts = chain(headings, titles["json_ld"], titles["meta"], titles["title"])
        best = max(texts, key=lambda text: likeness(set(words(text)), hinted), default="")
        if likeness(set(words(best)), hinted) >= 0.6:
            yield best


def _news_headline(page: ParsedPage) -> Iterator[str]:
    """A newsroom's declared headline, unless it was shortened or written for search engines."""
    titles, shown = page.layout.titles, page.layout.headline.text if page.layout.headline else ""
    if any("news" in kind for node in page.document.linked_data.articles for kind in types(node)):
        for title in (title for title in titles["json_ld"] if title != shown):
            own = words(title)
            is_cut = title.endswith(("…", "...")) or " ".join(own) in " ".join(words(shown))
            is_for_search = title in titles["title"] and shown in titles["meta"]
            if len(own) > 3 and not is_cut and not is_for_search:
                yield title


def _headings(page: ParsedPage) -> Iterator[Candidate]:
    """The visible headline, and the other headings that could be it."""
    blocks, start = page.body.blocks, page.layout.span.start
    if headline := page.layout.headline:
        # With no declared title like it, only the markup can tell a label from the headline.
        bare = (
            () if headline.agreement else (part.raw for part in _heading_parts(page) if part.cues)
        )
        yield Candidate(next(iter(bare), headline.text), ["the headline"], headline.position)
    if not headline or headline.agreement < 0.9:
        near = range(max(start - 3, 0), min(start + 4, len(blocks)))
        for at in islice((at for at in near if blocks[at].element.tag in ("h1", "h2", "h3")), 3):
            is_other = not headline or blocks[at].element != blocks[headline.position].element
            is_banner = blocks[at].text == page.site.banner
            if is_other and not is_banner and not is_in_dialog(blocks[at].element):
                yield Candidate(blocks[at].text[:300], (), at)


def _heading_parts(page: ParsedPage) -> Iterator[Candidate]:
    """A heading often holds a section label or a subtitle as well."""
    if headline := page.layout.headline:
        element = page.body.blocks[headline.position].element
        parts = [text for text in texts_of(element) if text in headline.text]
        labels = [text for label in element.select(_LABELS)[:4] for text in texts_of(label)]
        if len(parts) > 1 and (rest := [part for part in parts if part not in labels]):
            yield Candidate(max(rest, key=len), ["without its labels"] if len(rest) == 1 else [])


def _declared(page: ParsedPage) -> Iterator[Candidate]:
    data = page.document.linked_data
    for kind in _THINGS if data.nodes else ():
        for node in data.about(kind)[:1]:
            name = next(data.texts(node, "title" if "title" in node else "name"), "")
            yield Candidate(plain(name), [f"names a {kind}"])
    yield from (Candidate(title, ["declared headline"]) for title in page.layout.titles["json_ld"])


def _title_parts(page: ParsedPage) -> Iterator[Candidate]:
    """A separator may set off a section, or a site that we know by no other name."""
    titles, shared = page.layout.titles, next(page.document.meta_values("og:title"), None)
    # The site made a title for sharing, without its own name, and left the rest whole.
    if shared in titles["title"] and shared != page.document.title and not page.layout.headline:
        return
    for title in dict.fromkeys(titles["title"] + titles["meta"][:1]):
        for parts in (_BAR.split(title), SEPARATOR.split(title)[::2]):
            longest = max(parts, key=len)
            for part in dict.fromkeys((parts[0], longest)) if len(parts) > 1 else ():
                yield Candidate(part.strip(), ["longest part" if part == longest else "first part"])


class TitleField(RankedField):
    def read(self, page: ParsedPage, raw: str) -> Wording | None:
        own = words(text := clean_title(page, raw) or "")
        return Wording(text, "".join(own), set(own)) if text else None

    def is_better_form(self, new: Option, old: Option) -> bool:
        """The one with a space or a colon, where the markup runs a kicker into the headline."""
        text, other = new.value.text, old.value.text
        is_parted = text != other and text.replace(": ", " ", 1) == other
        return is_parted or len(words(text)) > len(words(other))

    def is_plain(self, page: ParsedPage, options: list[Option]) -> bool:
        """The page shows a headline that it also declares, and its JSON-LD has no better name."""
        backing = len(options[0].finders) if "the headline" in options[0].cues else 0
        rivals = [other for other in options[1:] if "json_ld" in other.finders]
        are_headlines = all("declared headline" in other.cues for other in rivals)
        return (backing > 1 and not rivals) or (backing > 2 and are_headlines)

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        text, _, bag = option.value
        path = "/".join(page.site.url[:500].partition("?")[0].split("/")[3:]).replace("_", " ")
        likenesses = [likeness(bag, other.value.words) for other in others]
        features = {
            "words": min(len(bag), 20) / 10,
            "one word": len(bag) < 2,
            "has a bar": bool(_BAR.search(text)),
            "has a separator": bool(SEPARATOR.search(text)),
            "cut short": text.endswith(("…", "...")),
            "a sentence": text.endswith("."),
            "like the site's name": page.site.resembles(text),
            "no headline": page.phrases.is_all("no_headline", text),
            "like the path": likeness(bag, set(words(path))),
            "like the rivals": sum(likenesses) / max(len(likenesses), 1),
            "longer than its rivals": all(len(other.value.text) < len(text) for other in others),
        }
        for other in others:
            if bag < other.value.words or bag > other.value.words:
                relation = "within" if bag < other.value.words else "around"
                features |= {f"{relation} {name}": 1 for name in other.finders}
        return features


TITLE = TitleField(
    "title",
    clean_title,
    {
        "closest_to_hint": _closest_to_hint,
        "news_headline": _news_headline,
        "document": front_page.title,
    },
    rounds=[
        {
            "heading": _headings,
            "json_ld": _declared,
            "meta_tag": lambda page: page.layout.titles["meta"],
            "title_tag": lambda page: page.layout.titles["title"],
        },
        {"heading_part": _heading_parts, "title_part": _title_parts},
    ],
)
