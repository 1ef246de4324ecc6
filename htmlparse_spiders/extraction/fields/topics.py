"""The section that the piece stands in, and its tags."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field, Rule
from htmlparse_spiders.extraction.fields.declared import json_ld, meta_tags
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.page.strings import is_unfilled, plain, words
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_BETWEEN_TAGS = re.compile(r"[\n,;，、|]")
_SECTION_TAGS = "article:section og:article:section parsely-section articlesection section"
_BREADCRUMB = "[class*=breadcrumb i] a, [aria-label*=breadcrumb i] a, [id*=breadcrumb i] a"
_TAG_LINK = "a[rel~=tag]:not([rel~=category]), [class*=tags i] a[href*=tag]"
_LONGEST, _MOST_TAGS = 80, 100


def clean_section(page: ParsedPage, raw: str) -> str | None:
    name = plain(raw, 300)
    return name if _is_topic(name) and not page.phrases.is_all("no_topic", name) else None


def clean_tags(page: ParsedPage, raw: str) -> list[str] | None:
    """A line to a tag, or one line with commas."""
    parts = raw.split("\n") if "\n" in raw else _BETWEEN_TAGS.split(plain(raw, 5000))
    tags: dict[str, str] = {}
    for tag in filter(_is_topic, (plain(part, 300).lstrip("#") for part in parts[:_MOST_TAGS])):
        tags.setdefault(tag.casefold(), tag)
    return list(tags.values()) or None


def _is_topic(name: str) -> bool:
    is_word = any(map(str.isalnum, name)) and "://" not in name
    return is_word and len(name) <= _LONGEST and not is_unfilled(name)


def _own_links(page: ParsedPage, selector: str) -> list[str]:
    links = set(page.document.tree.select(selector)[:_MOST_TAGS])
    around = range(page.layout.top - 5, page.layout.span.stop + 12)
    placed = page.layout.elements_at(around, ["a"]) if links and page.page_type == "article" else []
    return [plain(a.text, 300) for _, a in placed if a in links and not page.asides.contain(a)]


def _breadcrumb(page: ParsedPage) -> Iterator[str]:
    """The trail's last step, short of the page itself and past the home page."""
    data = page.document.linked_data
    steps = [
        next(data.texts(step, "name"), "") or next(data.texts(step, "item"), "")
        for trail in data.of_type("breadcrumblist")[:1]
        for step in data.objects(trail, "itemListElement")
    ] or [link.text for link in page.document.tree.select(_BREADCRUMB)[:12]]
    title = set(words(TITLE.of(page) or ""))
    for step in reversed(steps[1:]):
        name = set(words(step[:300]))
        if 2 * len(name & title) <= len(title) and len(name) < 6:
            yield step


def _tag_lists(keys: str) -> Rule:
    """For each key, all of its `<meta>` tags as one value."""
    return lambda page: ("\n".join(page.document.meta_values(key)) for key in keys.split())


def _declared_keywords(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    return ("\n".join(data.texts(work, "keywords")) for work in data.works)


_SECTION_RULES: dict[str, Rule] = {
    "meta_tag": meta_tags(_SECTION_TAGS),
    "json_ld": json_ld("articleSection"),
    "category_link": lambda page: _own_links(page, "a[rel~=category]"),
    "breadcrumb": _breadcrumb,
}
_TAG_RULES: dict[str, Rule] = {
    "meta_tag": _tag_lists("article:tag og:article:tag video:tag og:video:tag parsely-tags"),
    "json_ld": _declared_keywords,
    "tag_links": lambda page: ["\n".join(_own_links(page, _TAG_LINK))],
    "keywords": _tag_lists("news_keywords citation_keywords dc.subject keywords"),
}
SECTION = Field("section", clean_section, _SECTION_RULES)
TAGS = Field("tags", clean_tags, _TAG_RULES)
