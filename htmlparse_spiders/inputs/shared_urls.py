"""Bringing together the rows that have one URL, so that they share a fetch."""

from collections.abc import Iterable, Iterator

from htmlparse_spiders.items import Page

_ROWS_AT_ONCE = 50
_MARKUP_AT_ONCE = 8 * 1024 * 1024


def with_shared_urls(pages: Iterable[Page]) -> Iterator[list[Page]]:
    """Each group waits for only so many later ones, so rows that lie far apart are not joined.

    Pages that come with their markup go on in runs. Reading one empties the processor's caches,
    and Scrapy's code is much slower from cold ones.
    """
    groups: dict[object, list[Page]] = {}
    markup = 0
    try:
        for page in pages:
            is_fetched = not (page.error or page.path or page.is_stored) and page.html is None
            key = (page.secret_url or page.url) if is_fetched else id(page)
            groups.setdefault(key, []).append(page)
            markup += len(page.html or "")
            if markup > _MARKUP_AT_ONCE or (markup and len(groups) > _ROWS_AT_ONCE):
                yield from groups.values()
                groups, markup = {}, 0
            elif len(groups[key]) == _ROWS_AT_ONCE:
                yield groups.pop(key)
            elif len(groups) > _ROWS_AT_ONCE:
                yield groups.pop(next(iter(groups)))
    except Exception:  # the rows before a fault in the list still get their records
        yield from groups.values()
        raise
    yield from groups.values()
