"""Bringing together the rows that have one URL, so that they share a fetch."""

from collections.abc import Iterable, Iterator

from htmlparse_spiders.items import Page

_ROWS_AT_ONCE = 50


def with_shared_urls(pages: Iterable[Page]) -> Iterator[list[Page]]:
    """Each group waits for only so many later ones, so rows that lie far apart are not joined."""
    groups: dict[object, list[Page]] = {}
    try:
        for page in pages:
            if page.is_stored:  # waiting would only hold its markup in memory
                yield [page]
                continue
            is_fetched = not (page.error or page.path) and page.html is None
            key = (page.secret_url or page.url) if is_fetched else id(page)
            groups.setdefault(key, []).append(page)
            if len(groups[key]) == _ROWS_AT_ONCE:
                yield groups.pop(key)
            elif len(groups) > _ROWS_AT_ONCE:
                yield groups.pop(next(iter(groups)))
    except Exception:  # the rows before a fault in the list still get their records
        yield from groups.values()
        raise
    yield from groups.values()
