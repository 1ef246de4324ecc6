"""The rules that read what a page declares, and that many fields share."""

from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Rule
from htmlparse_spiders.extraction.page.sites import web_url
from htmlparse_spiders.extraction.parsed_page import ParsedPage


def meta_tags(keys: str) -> Rule:
    """The `<meta>` tags with these keys, which spaces set apart."""
    names = keys.split()
    return lambda page: page.document.meta_values(*names)


def json_ld(key: str) -> Rule:
    """A property of the piece, in its JSON-LD."""
    return lambda page: page.document.linked_data.about_piece(key)


def microdata(names: str, *, within: str = "*", inner: str = "name") -> Rule:
    """The properties with these lower-case names; an item there stands for its `inner` one."""

    def values(page: ParsedPage) -> Iterator[str]:
        for name in names.split():
            for item in page.document.properties.get(name, ())[:4]:
                if item.closest(within) is not None and not page.asides.contain(item):
                    element = item.select_one(f"[itemprop~={inner}]") or item
                    given = map(element.attr, ("content", "datetime", "href"))
                    yield next(filter(None, given), "" if inner == "url" else element.text)

    return values


def clean_url(page: ParsedPage, raw: str) -> str | None:
    return web_url(page.document, raw)
