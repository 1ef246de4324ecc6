"""The rules are tried on the links alone, and one real crawl shows them at work."""

import random
from calendar import monthrange
from collections import Counter, deque
from datetime import UTC, date, datetime, timedelta
from string import ascii_lowercase
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Fetch, Page
from tests.sites.linked import page

ROOT = "http://site.test"


def words(seed):
    return "".join(random.Random(str(seed)).choices(ascii_lowercase, k=12))


def walk(serve, start, most=20_000):
    """The paths that a crawl reaches, and the limits that stop the others."""
    waiting, seen, limits = (
        deque([(ROOT + start, FollowContext(FollowOptions()))]),
        {ROOT + start},
        Counter(),
    )
    while waiting:
        url, following = waiting.popleft()
        fetch = Fetch(url, 200, datetime(2026, 6, 1, tzinfo=UTC))
        item = Page(
            url=url,
            html=serve(url.removeprefix(ROOT)),
            fetch=fetch,
            following=following,
            formats=(),
        )
        links = Loaders().load(item).results.links
        for link in links.found:
            if link.url not in seen and link.limit:
                limits[link.limit] += 1
            elif link.url not in seen:
                seen.add(link.url)
                waiting.append(
                    (link.url, FollowContext(FollowOptions(), "", links.scope, 1, link.evidence))
                )
        assert len(seen) < most
    return {url.removeprefix(ROOT) for url in seen}, set(limits)


def months(path, title=lambda day: f"{day:%B %Y}", days=False):
    year, month = map(int, path.split("/")[2:4])
    first = date(year, month, 1)
    links = [f"/events/{first + timedelta(step):%Y/%m}" for step in (-1, 32)]
    links += [f"/events/{first:%Y/%m}/{day:02}" for day in range(1, 29) if days]
    return page(title(first), *links)


def grid(first):
    cells = " ".join(map(str, range(1, monthrange(first.year, first.month)[1] + 1)))
    return f"{first:%B %Y}: {cells}. At 10:15:{random.randrange(10, 60)}, in {random.random()} s"


def visitors(first):
    return f"{first:%B %Y}, visitor {first.toordinal()}"


def days(path):
    day = date.fromisoformat(path[-10:])
    return page(f"{day:%A %d %B}", *(f"?on={day + timedelta(step)}" for step in (-1, 1)))


def facets(path):
    chosen = dict(parse_qsl(urlsplit(path).query))
    choices = ({name: words(value)} for name in "abcdefgh" for value in range(4))
    links = (f"/?{urlencode(sorted((chosen | choice).items()))}" for choice in choices)
    return page(words(path), *links)


def ticked(path):
    chosen = set(path.partition("=")[2].split(",")) - {""}
    return page(words(path), *(f"/?tags={','.join(sorted(chosen ^ {t}))}" for t in ascii_lowercase))


def folders_of_filters(path):
    chosen = set(path.split("/")) - {""}
    names = (f"size-{letter}" for letter in ascii_lowercase[:16])
    return page(words(path), *(f"/{'/'.join(sorted(chosen | {name}))}/" for name in names))


def counter(path, title=lambda path: "No results"):
    return page(title(path), f"/list?page={int(path.partition('=')[2]) + 1}")


@pytest.mark.parametrize(
    ("serve", "start", "limit", "most"),
    [
        (months, "/events/2026/06", "calendar", 60),
        (lambda path: months(path, days=True), "/events/2026/06", "calendar", 2000),
        (lambda path: months(path, words), "/events/2026/06", "calendar", 720),
        (lambda path: months(path, grid), "/events/2026/06", "calendar", 60),
        (lambda path: months(path, visitors), "/events/2026/06", "calendar", 720),
        (days, "/?on=2026-06-15", "calendar", 100),
        (lambda path: page(path, "more/"), "/", "growing_path", 5),
        (lambda path: page(words(path), "a/x", "b/x", "c/x"), "/", "growing_path", 50),
        (lambda path: page(path, f"{words(path)}/"), "/", "growing_path", 34),
        (lambda path: page(path, f"{path}x{'y' * 50}"), "/?q=", "growing_path", 45),
        (facets, "/", "filters", 500),
        (ticked, "/", "filters", 400),
        (folders_of_filters, "/", "growing_path", 700),
        (counter, "/list?page=1", "series", 510),
        (lambda path: counter(path, words), "/list?page=1", "series", 5002),
    ],
)
def test_a_trap_ends_and_is_named(serve, start, limit, most):
    def from_the_root(path):
        return page("Home", start) if path == "/home" else serve(path)

    reached, limits = walk(from_the_root, "/home")
    assert limits == {limit}
    assert 3 < len(reached) <= most + 1


def test_a_long_archive_is_no_trap():
    def serve(path):
        if "post" in path:
            return page("A post")
        year, month = map(int, path.split("/")[1:3]) if path != "/" else (2026, 6)
        earlier = date(year, month, 1) - timedelta(1)
        return page(
            "Archive", f"/{year}/{month:02}/post-1", *[f"/{earlier:%Y/%m}/"] * (year > 1995)
        )

    reached, limits = walk(serve, "/")
    assert ("/1995/12/post-1" in reached, limits) == (True, set())


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("path", "title"),
    [
        (lambda n: f"/{4101 + n // 9}-{n % 9 + 1}", lambda n: f"Part {n}"),
        (lambda n: f"/{2101 + n // 9}-{n % 9 + 1}", words),
        (lambda n: f"/diary/{date(1969, 1, 1) + timedelta(n)}", words),
        (lambda n: f"/prices/{date(2025, 1, 1) + timedelta(n)}", lambda n: f"At {40 + n // 3}"),
    ],
)
def test_real_pages_that_look_like_a_calendar_are_no_trap(path, title, order):
    chain = [(path(n), title(n)) for n in range(101)][::order]
    pages = {
        at: page(name, *[to for to, _ in chain[n + 1 : n + 2]])
        for n, (at, name) in enumerate(chain)
    }
    assert walk(pages.get, chain[0][0]) == (pages.keys(), set())


def test_long_pagination_is_no_trap():
    def serve(path):
        number = int(path.partition("=")[2] or 1)
        links = [f"/item/{number}", *[f"/?page={number + 1}"] * (number < 1200)]
        return page("Items", *links * ("item" not in path))

    assert len(walk(serve, "/")[0]) == 2400


def test_a_forum_that_narrows_by_parameters_is_no_trap():
    steps = ("act", "forum", "topic", "post", "start")

    def serve(path):
        depth = path.count("=")
        joint = "&" if depth else "?"
        return page(path, *(f"{path}{joint}{name}={n}" for name in steps[depth:][:1] for n in "12"))

    assert len(walk(serve, "/")[0]) == 63


def test_a_deep_tree_whose_folders_share_some_names_is_no_trap():
    def serve(path):
        if not path.endswith("/") or path.count("/") > 6:
            return page(path)
        return page(path, "overview.html", "api/", *(f"{words(path + n)}/" for n in "ab"))

    assert walk(serve, "/")[1] == set()


def test_a_crawl_says_which_limit_stopped_what_and_the_limits_can_be_lifted(site, follow):
    site.add("/", page("Home", "/events/2026/06", "loop/"))
    site.default = lambda handler: handler.answer(
        months(handler.path) if "events" in handler.path else page("Loop", "loop/")
    )
    crawl = follow("/")
    assert crawl.summary["limits"]["growing_path"] == {
        "links": 1,
        "example": site.url + "/loop" * 4 + "/",
    }
    assert "2 links into an endless calendar" in crawl.stderr
    lifted = follow("/", "-s", "HTMLPARSE_AVOID_TRAPS=0", "--max-depth", "6")
    assert set(lifted.summary["limits"]) == {"max_depth"}
    assert "/loop" * 6 + "/" in lifted.records
