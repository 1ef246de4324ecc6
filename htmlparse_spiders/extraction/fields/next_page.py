"""The next page of this same piece or list, and never the next story."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.image import clean_url
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

# Other keys, such as "reviews_page", turn the pages of a widget.
_PAGE_KEYS = re.compile(r"paged?|page_?(?:no|num|number|index)|pg|pn|seite|pagina")
_PAGE_PATH = re.compile(
    r"(?P<stem>.*?)(?:(?:[/_,.-](?P<word>page|seite|pagina|p)[/_=-]?|[/_,])(?P<number>\d{1,3}))?"
    r"(?:\.\w{3,5}|/)?",
    re.I,
)
_NOT_IN_A_SELECTOR = re.compile(r"[^\w-].*", re.S)


def link_tag(page: ParsedPage) -> Iterator[str]:
    yield from _following(page, page.document.tree.select("link[rel~=next i]"))


def pager(page: ParsedPage) -> Iterator[str]:
    """Any link to this page's own address with the next number, whatever its markup."""
    stem, number, _ = _parts(page.site.url)
    name = _NOT_IN_A_SELECTOR.sub("", stem.partition("&")[0].rpartition("/")[2]) or "pag"
    # A number that ends the path may be the piece's own, and its second page add another.
    digits = f"[href*='2'], [href*='{(number or 1) + 1}']"
    selector = f"a:is({digits}):is([href*='{name}'], [href^='?'], [rel~=next])"
    links = page.document.tree.select(selector)[:30]
    yield from _following(page, [a for a in links if a.closest("aside, #comments") is None])


def page_number(url: str) -> int:
    """Which page of several a URL names; 1 if it names none."""
    return _parts(url)[1] or 1


def _following(page: ParsedPage, links: list[Element]) -> Iterator[str]:
    urls = dict.fromkeys(link.attr("href") or "" for link in links)
    yield from (url for url in urls if "comment" not in url and _follows(page, url))


def _follows(page: ParsedPage, reference: str) -> bool:
    """Whether `reference` is this page's address with the next page's number."""
    url = page.document.absolute(reference[:2000])
    if not page.site.url:
        return bool(re.search(r"(?:page[=/-]|^\?p=)2\b", url))
    if url.startswith("#") or host_of(url) not in ("", page.site.host):
        return False
    (here, current, _), (there, number, is_named) = _parts(page.site.url), _parts(url)
    if current is not None and here == there:
        # A bare number may be that of the next story, or of a chapter.
        return number == current + 1 and (is_named or (number < 10 and here.count("-") > 1))
    whole = _parts(page.site.url, numbered=False)[0]
    return number == 2 and there in (here, whole) and (is_named or len(there) > 8)


def _parts(url: str, *, numbered: bool = True) -> tuple[str, int | None, bool]:
    """A URL's path and query without its page number; that number; whether it is called one."""
    try:
        parts = urlsplit(url[:2000])
    except ValueError:
        return url, None, False
    query = parse_qsl(parts.query)
    numbers = [
        (key, value)
        for key, value in query
        if value.isdecimal()
        and len(value) < 4
        and (_PAGE_KEYS.fullmatch(key.lower()) or key == "p")
    ]
    rest = "".join(
        f"&{k}={v}" for k, v in sorted(query) if (k, v) not in numbers and "utm_" not in k
    )
    path = _PAGE_PATH.fullmatch(parts.path)
    assert path
    stem = path["stem"] if numbered and not numbers else re.sub(r"\.\w{3,5}$|/$", "", parts.path)
    if numbers:
        return stem + rest, int(numbers[0][1]), numbers[0][0] != "p"
    return stem + rest, int(path["number"]) if path["number"] else None, bool(path["word"])


NEXT_PAGE = Field("next_page", clean_url, (link_tag, pager))
