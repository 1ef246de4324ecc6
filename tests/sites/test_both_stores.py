"""The same sites give the same pages on one machine and through a queue."""

import random
import re
import time
from collections import Counter

import pytest

from tests.sites.linked import GONE, build, page
from tests.support.commands import outcome
from tests.support.servers import redirect

SPELLINGS = ("{}/", "{}/", "{}/index.html", "{}/#top", "{}/?utm_source=x", "{}/old")
FOLDERS = [f"/{name}/" for name in "abcd"]


def answering_after(seconds, body):
    return lambda handler: time.sleep(seconds) or handler.answer(body)


def generate(site, folder):
    """Serves pages that link to each other at random. Gives each one's links."""
    generator, links = random.Random(folder), {}
    paths = [folder, *(f"{folder}{name}/" for name in "efghijklmnopqrstuvwxyz")]
    for path in paths:
        others = generator.sample([other for other in paths if other != path], 3)
        links[path] = [generator.choice(SPELLINGS).format(other[:-1]) for other in others]
        links[path] += generator.sample([folder + "missing", folder + "away", folder], 1)
        links[path] = [href for href in links[path] if href != path]
        route = answering_after(generator.choice([0, 0, 0.2]), page(path, *links[path]))
        site.routes |= {path: route, path + "index.html": route, path + "old": redirect(path, 301)}
    site.routes |= {folder + "missing": GONE, folder + "away": redirect("/elsewhere")}
    return links


def page_at(href):
    return re.sub(r"index.html|old|[#?].*", "", href)


def expected(links, start, max_depth):
    """The pages within that depth, and how many links lead only beyond it."""
    level, pages, followed = {start}, {start}, {start}
    for depth in range(max_depth + 1):
        found = {re.sub("[#?].*", "", href) for path in level for href in links.get(path, ())}
        if depth < max_depth:
            followed |= found
            level = set(map(page_at, found)) - pages
            pages |= level
    return pages - {start + "away"}, len(found - followed)


@pytest.mark.parametrize("limit", [(), ("--max-depth", "2"), ("--max-pages", "9")], ids=str)
def test_generated_sites_give_each_page_once_within_the_limits(site, follow_all, limit):
    max_depth = 2 if "--max-depth" in limit else 99
    pages, stopped = zip(*(expected(generate(site, f), f, max_depth) for f in FOLDERS), strict=True)
    records, limits = follow_all(FOLDERS, *limit)
    found = {page_at(path): outcome(record) for path, record in records.items()}
    assert len(found) == len(records)
    assert all((code == "ok") != path.endswith("missing") for path, code in found.items())
    if "--max-pages" in limit:
        assert Counter(path[:3] for path in found) == dict.fromkeys(FOLDERS, 9)
        assert set(FOLDERS) < found.keys() < set().union(*pages)
        assert set(limits) == {"max_pages"}
    else:
        assert found.keys() == set().union(*pages)
        assert limits == ({"max_depth": sum(stopped)} if limit else {})


def test_a_listed_url_keeps_its_record_from_a_link_that_answers_first(site, follow_all):
    build(site, {"/": ["sub/"], "/sub/": ["../z"], "/z": []})
    site.add("/sub/index.html", answering_after(2, page("Page /sub/", "../z")))
    assert set(follow_all(["/", "/sub/index.html"])[0]) == {"/", "/sub/index.html", "/z"}


def test_a_page_that_has_answered_is_not_fetched_under_another_spelling(site, follow_all):
    build(site, {"/": ["sub/"], "/sub/": ["x"], "/sub/x": ["index.html", "/index.html"]})
    assert set(follow_all(["/"])[0]) == set(site.routes)
    assert Counter(hit.path for hit in site.hits) == dict.fromkeys([*site.routes, "/robots.txt"], 1)


def test_a_link_back_to_the_start_is_beyond_no_limit(site, follow_all):
    build(site, {"/": ["a"], "/a": ["/"]})
    assert follow_all(["/"], "--max-depth", "1")[1] == {}


def test_a_token_in_links_multiplies_no_requests_under_a_depth_limit(site, follow_all):
    def route(handler):
        links = (f"/{name}?visit=1{random.randbytes(8).hex()}" for name in "abc")
        handler.answer(page(handler.path.partition("?")[0], *links))

    site.default = route
    assert len(follow_all(["/"], "--max-depth", "4")[0]) == 4
    assert len(site.hits) < 30
