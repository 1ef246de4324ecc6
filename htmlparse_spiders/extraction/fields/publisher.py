"""The publisher: the name of the organisation or site."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.page.strings import plain, words
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)[\s\d©,–-]*+([^.|,·©]{2,50})", re.I)


def clean_publisher(page: ParsedPage, raw: str) -> str | None:
    name = plain(raw, 300).strip(" -–|")
    if "://" in name or name.startswith(("@", "#", "/", "{{")) or not any(map(str.isalpha, name)):
        return None
    parts = SEPARATOR.split(name)[::2]
    # A site's name is often declared together with its slogan.
    if len(parts) > 1 and len(name) > 25:
        name = parts[0]
    return name if len(name) <= 100 else None


def json_ld(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for work in data.works:
        # A personal blog declares its owner, where the site's name says more.
        if not any("Person" in str(node.get("@type")) for node in data.objects(work, "publisher")):
            yield from data.texts(work, "publisher")


def meta_tag(page: ParsedPage) -> Iterator[str]:
    yield from page.document.meta_values(
        "og:site_name",
        "citation_publisher",
        "dc.publisher",
        "dcterms.publisher",
        "citation_journal_title",
        "publisher",
    )


def microdata(page: ParsedPage) -> Iterator[str]:
    for item in page.document.properties.get("publisher", ())[:2]:
        if (name := item.select_one("[itemprop~=name]")) is not None:
            yield name.attr("content") or name.text


def json_ld_site(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    yield from data.about_piece("publisher")
    for node in data.of_type("website", "newsmediaorganization")[:3]:
        yield from data.texts(node, "name")
    for node in data.of_type("organization", "corporation")[:3]:
        yield from filter(page.site.resembles, data.texts(node, "name"))


def title_tag(page: ParsedPage) -> Iterator[str]:
    """The end of `<title>` that is named like the host, or that alone follows the headline."""
    parts = SEPARATOR.split(page.document.title[:1000])[::2]
    if len(parts) > 1:
        ends = [part for part in (parts[-1], parts[0]) if len(part.split()) <= 6]
        yield from filter(page.site.is_named, ends)
        yield from filter(page.site.resembles, ends[:1] if parts[-1] in ends else [])
        rest = words(" ".join(parts[:-1]))
        if parts[-1] in ends and page.layout.headline and words(page.layout.headline.text) == rest:
            yield parts[-1]


def application_name(page: ParsedPage) -> Iterator[str]:
    yield from page.document.meta_values("application-name", "apple-mobile-web-app-title")


def copyright_line(page: ParsedPage) -> Iterator[str]:
    for block in page.body.blocks[-8:]:
        if match := _COPYRIGHT.search(block.text[:300]):
            name = match[1].split()
            starts = (" ".join(name[:length]) for length in range(1, len(name) + 1))
            yield from filter(page.site.is_named, starts)


PUBLISHER = Field(
    "publisher",
    clean_publisher,
    (json_ld, meta_tag, microdata, json_ld_site, title_tag, application_name, copyright_line),
)
