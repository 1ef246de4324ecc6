"""The publisher: the name of the organisation or site."""

import re
from collections.abc import Iterator
from itertools import chain, filterfalse

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.declared import meta_tags, microdata
from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.page.sites import brand_of, name_key
from htmlparse_spiders.extraction.page.strings import plain, words
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_TAGS = """og:site_name citation_publisher dc.publisher dcterms.publisher citation_journal_title
    publisher"""
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)[\s\d©,–-]*+([^.|,·©]{2,50})", re.I)


def clean_publisher(page: ParsedPage, raw: str) -> str | None:
    name = plain(raw, 300).strip(" -–|")
    if "://" in name or name.startswith(("@", "#", "/", "{{")) or not any(map(str.isalpha, name)):
        return None
    # A site's name is often declared together with its slogan, and at times the slogan alone.
    parts = SEPARATOR.split(name)[::2] if len(name) > 25 else [name]
    brand = brand_of(page.site.host) if len(parts) > 1 and parts[0].isascii() else ""
    own = (part for part in parts if brand and name_key(part) == brand and "." not in part)
    name = next(chain(own, filterfalse(_is_slogan, parts)), "")
    return name if 0 < len(name) <= 100 else None


def _is_slogan(name: str) -> bool:
    """A long name, such as "Office of the Clerk", has only small words in lower case."""
    parts = name.split()
    lower = sum(part.islower() and len(part) > 3 for part in parts)
    return (len(parts) > 4 and lower > 2) or (
        len(parts) > 3 and lower > 0 and name[-1] in ".!" and name[-2] != "."
    )


def _declared(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for work in data.works:
        # A personal blog declares its owner, where the site's name says more.
        if not any("Person" in str(node.get("@type")) for node in data.objects(work, "publisher")):
            yield from data.texts(work, "publisher")


def _declared_site(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    yield from data.about_piece("publisher")
    for node in data.of_type("website", "newsmediaorganization")[:3]:
        yield from data.texts(node, "name")
    for node in data.of_type("organization", "corporation")[:3]:
        yield from filter(page.site.resembles, data.texts(node, "name"))


def _in_title(page: ParsedPage) -> Iterator[str]:
    """The end of `<title>` that is named like the host, or that alone follows the headline."""
    *rest, last = SEPARATOR.split(page.document.title[:1000])[::2]
    if rest:
        yield from filter(page.site.is_named, (last, rest[0]))
        headline = page.layout.headline
        follows = headline and words(headline.text) == words(" ".join(rest))
        if len(last.split()) <= 6 and (follows or page.site.resembles(last)):
            yield last


def _in_copyright(page: ParsedPage) -> Iterator[str]:
    for block in page.body.blocks[-8:]:
        name = match[1].split() if (match := _COPYRIGHT.search(block.text[:300])) else []
        yield from filter(page.site.is_named, (" ".join(name[: n + 1]) for n in range(len(name))))


_RULES = {
    "json_ld": _declared,
    "meta_tag": meta_tags(_TAGS),
    "microdata": microdata("publisher", within="[itemprop~=publisher]:has([itemprop~=name])"),
    "json_ld_site": _declared_site,
    "title_tag": _in_title,
    "application_name": meta_tags("application-name apple-mobile-web-app-title"),
    "copyright_line": _in_copyright,
}
PUBLISHER = Field("publisher", clean_publisher, _RULES)
