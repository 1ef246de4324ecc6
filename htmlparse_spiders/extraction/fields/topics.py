"""The section that the piece stands in, and its tags."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.page.strings import plain, words
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_BETWEEN_TAGS = re.compile(r"[\n,;，、|]")
_BREADCRUMB = "[class*=breadcrumb i] a, [aria-label*=breadcrumb i] a, [id*=breadcrumb i] a"
_LONGEST, _MOST_TAGS = 80, 100


def clean_section(page: ParsedPage, raw: str) -> str | None:
    name = plain(raw, 300)
    return name if _is_topic(name) and not page.phrases.is_all("no_topic", name) else None


def clean_tags(page: ParsedPage, raw: str) -> list[str] | None:
    """A line to a tag, or one line with commas."""
    parts = raw.split("\n") if "\n" in raw else _BETWEEN_TAGS.split(plain(raw, 5000))
    tags: dict[str, str] = {}
    for part in parts[:_MOST_TAGS]:
        if _is_topic(tag := plain(part, 300).lstrip("#")):
            tags.setdefault(tag.casefold(), tag)
    return list(tags.values()) or None


def _is_topic(name: str) -> bool:
    is_unfilled = "://" in name or name.startswith(("{{", "${")) or name in ("null", "undefined")
    return len(name) <= _LONGEST and any(map(str.isalnum, name)) and not is_unfilled


def _own_links(page: ParsedPage, selector: str) -> list[str]:
    links = page.document.tree.select(selector)[:_MOST_TAGS]
    around = range(page.layout.top - 5, page.layout.span.stop + 12)
    placed = page.layout.placed(links, around) if page.page_type == "article" else []
    return [plain(link.text, 300) for _, link in placed if not page.asides.hold(link)]


class Section:
    @staticmethod
    def meta_tag(page: ParsedPage) -> Iterator[str]:
        yield from page.document.meta_values(
            "article:section", "og:article:section", "parsely-section", "articlesection", "section"
        )

    @staticmethod
    def json_ld(page: ParsedPage) -> Iterator[str]:
        yield from page.document.linked_data.about_piece("articleSection")

    @staticmethod
    def category_link(page: ParsedPage) -> Iterator[str]:
        yield from _own_links(page, "a[rel~=category]")

    @staticmethod
    def breadcrumb(page: ParsedPage) -> Iterator[str]:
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


class Tags:
    @staticmethod
    def meta_tag(page: ParsedPage) -> Iterator[str]:
        for key in ("article:tag", "og:article:tag", "video:tag", "og:video:tag", "parsely-tags"):
            yield "\n".join(page.document.meta_values(key))

    @staticmethod
    def json_ld(page: ParsedPage) -> Iterator[str]:
        data = page.document.linked_data
        yield from ("\n".join(data.texts(work, "keywords")) for work in data.works)

    @staticmethod
    def tag_links(page: ParsedPage) -> Iterator[str]:
        yield "\n".join(
            _own_links(page, "a[rel~=tag]:not([rel~=category]), [class*=tags i] a[href*=tag]")
        )

    @staticmethod
    def keywords(page: ParsedPage) -> Iterator[str]:
        for key in ("news_keywords", "citation_keywords", "dc.subject", "keywords"):
            yield "\n".join(page.document.meta_values(key))


SECTION = Field(
    "section",
    clean_section,
    (Section.meta_tag, Section.json_ld, Section.category_link, Section.breadcrumb),
)
TAGS = Field("tags", clean_tags, (Tags.meta_tag, Tags.json_ld, Tags.tag_links, Tags.keywords))
