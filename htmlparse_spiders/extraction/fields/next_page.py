"""The next page of this same piece or list, and never the next story."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.declared import clean_url
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_PATH_AND_QUERY = re.compile(r"(?:(?:\w+:)?//[^/?#]*)?([^?#]*)\??([^#]*)")
# Other keys, such as "reviews_page", turn the pages of a widget.
_PAGE_KEY = re.compile(r"(?i)(paged?|page_?(?:no|num|number|index)|p[gn]?|seite|pagina)=(\d{1,3})")
_PAGE_SEGMENT = re.compile(r"(?:[/_,.-](page|seite|pagina|p)[/_=-]?|[/_,])(\d{1,3})$", re.I)
_ENDING = re.compile(r"\.\w{3,5}$|/$")
_NUMBERED = re.compile(r"[=/_,a-z-]\d{1,3}(?:&|(?:/|\.\w+)?(?:$|[?#]))")
_NOT_IN_A_SELECTOR = re.compile(r"[^\w-].*", re.S)


def page_number(url: str) -> int:
    """Which page of several a URL names; 1 if it names none."""
    return _parts(url)[1] or 1


def _pager(page: ParsedPage) -> Iterator[str]:
    """Any link to this page's own address with the next number, whatever its markup."""
    stem = _parts(page.site.url)[0].partition("&")[0]
    name = _NOT_IN_A_SELECTOR.sub("", stem.rpartition("/")[2]) or "pag"
    return _following(
        page, f"a:is([href*='{name}'], [href^='?'], [rel~=next]):not([href*='=http'])"
    )


def _following(page: ParsedPage, selector: str) -> Iterator[str]:
    for link in page.document.tree.select(selector)[:100]:
        url = (link.attr("href") or "")[:2000]
        is_own = _NUMBERED.search(url) and link.closest("aside, #comments") is None
        if is_own and "comment" not in url and _follows(page, page.document.absolute(url)):
            yield url


def _follows(page: ParsedPage, url: str) -> bool:
    """Whether `url` is this page's address with the next page's number."""
    if not page.site.url:
        return bool(re.search(r"(?:page[=/-]|^\?p=)2\b", url))
    (here, current, _), (there, number, is_named) = _parts(page.site.url), _parts(url)
    if host_of(url) not in ("", page.site.host):
        return False
    if current is not None and here == there:
        # A bare number may be that of the next story, or of a chapter.
        return number == current + 1 and (is_named or (number < 10 and here.count("-") > 1))
    # A number that ends the path may be the piece's own, and its second page add another.
    whole = _parts(page.site.url, numbered=False)[0]
    return number == 2 and there in (here, whole) and (is_named or len(there) > 8)


def _parts(url: str, *, numbered: bool = True) -> tuple[str, int | None, bool]:
    """A URL's path and query without its page number; that number; whether it is called one."""
    path, query = _PATH_AND_QUERY.findall(url[:2000])[0]
    path, pairs = _ENDING.sub("", path), sorted(filter(None, query.split("&")))
    rest = "".join(f"&{p}" for p in pairs if not _PAGE_KEY.fullmatch(p) and "utm_" not in p)
    if key := next(filter(None, map(_PAGE_KEY.fullmatch, pairs)), None):
        return path + rest, int(key[2]), key[1] != "p"
    if numbered and (segment := _PAGE_SEGMENT.search(path, max(len(path) - 12, 0))):
        return path[: segment.start()] + rest, int(segment[2]), bool(segment[1])
    return path + rest, None, False


NEXT_PAGE = Field(
    "next_page",
    clean_url,
    {"link_tag": lambda page: _following(page, "link[rel~=next i]"), "pager": _pager},
)
