"""A site that is followed again and again, with a state file."""

import pytest

from tests.sites.linked import GONE, build, page, tagged
from tests.support.servers import redirect, reply


@pytest.fixture
def nightly(site, follow, tmp_path):
    build(site, {"/": ["a", "b"], "/a": ["c"], "/b": [], "/c": ["d"], "/d": []}, tagged)
    options = ("--state", tmp_path / "state.db", "--output-dir", tmp_path / "pages")
    assert set(follow("/", *options, "--changed-only").changes.values()) == {"new"}
    return lambda *more: follow("/", *options, *more or ["--changed-only"])


def files(tmp_path):
    return sorted(path.name.split("-")[-2] for path in tmp_path.glob("pages/*/*"))[1:]


def test_new_pages_are_found_behind_ones_that_answer_304(site, nightly):
    build(site, {"/d": ["e"], "/e": []}, tagged)
    site.hits.clear()
    crawl = nightly()
    assert crawl.changes == {"/d": "changed", "/e": "new"}
    assert all(site.hits_on(path)[0].headers["If-None-Match"] for path in ("/", "/a", "/c"))
    assert "Since the last run: 1 changed, 1 new." in crawl.stderr
    assert nightly().changes == {}


def test_without_changed_only_every_page_has_its_change(site, nightly):
    nightly("--max-depth", "9")
    site.add("/b", tagged(page("Edited")))
    unchanged = dict.fromkeys(("/", "/a", "/c", "/d"), "unchanged")
    assert nightly("--max-depth", "9").changes == unchanged | {"/b": "changed"}


def test_a_page_that_is_gone_is_removed_once_linked_or_not(site, nightly, tmp_path):
    site.add("/b", reply("", 410))
    site.add("/d", GONE)
    site.add("/c", tagged(page("Page /c")))
    assert nightly().changes == {"/b": "removed", "/c": "changed", "/d": "removed"}
    assert files(tmp_path) == ["a", "c"]
    assert nightly().changes == {}
    assert nightly("--max-depth", "9").changes["/b"] is None  # it is a broken link now
    assert files(tmp_path) == ["a", "c"]
    build(site, {"/b": []})
    assert nightly().changes == {"/b": "new"}


def test_a_broken_link_is_a_change_only_once_and_another_failure_always(site, nightly):
    build(site, {"/b": ["missing", "failing"]})
    site.add("/failing", reply("", 500))
    assert nightly().changes == {"/b": "changed", "/missing": None, "/failing": None}
    assert nightly().changes == {"/failing": None}


def test_a_page_that_nothing_links_to_is_still_watched(site, nightly):
    site.add("/a", page("Page /a"))
    site.add("/d", page("Edited", "e"))
    site.add("/e", page("New"))
    assert nightly().changes == {"/a": "changed", "/d": "changed", "/e": "new"}


@pytest.mark.parametrize(
    "move", [redirect("/z", 301), '<meta http-equiv=refresh content="0;url=z">']
)
def test_a_page_that_moves_for_good_is_removed_and_new(site, nightly, tmp_path, move):
    build(site, {"/z": []})
    site.add("/b", move)
    site.add("/d", redirect("/", 302))
    assert nightly().changes == {"/b": "removed", "/z": "new"}
    assert files(tmp_path) == ["a", "c", "d", "z"]
    assert nightly().changes == {}


@pytest.mark.parametrize("outage", ["503", "404", "hub", "302", "301", "placeholder", "robots"])
def test_an_outage_removes_nothing(site, nightly, tmp_path, outage):
    good = dict(site.routes)
    if outage == "hub":
        site.add("/a", reply("", 500))
    elif outage == "robots":
        site.add("/robots.txt", reply("", 503))
    elif outage == "placeholder":
        site.routes = {"/": page("It works")}
    else:
        route = reply("", int(outage), Location="/soon")
        site.routes = dict.fromkeys(good, route) | {"/soon": page("Back soon", "/")}
    assert "removed" not in nightly().changes.values()
    assert files(tmp_path) == ["a", "b", "c", "d"]
    site.routes = good
    assert not {"new", "removed"}.intersection(nightly().changes.values())


def test_beyond_a_limit_a_known_page_is_asked_for_only_to_see_if_it_is_gone(site, nightly):
    site.add("/c", page("Edited"))
    site.add("/d", GONE)
    assert nightly("--changed-only", "--max-pages", "2").changes == {"/d": "removed"}


def test_a_page_keeps_its_url_when_its_links_are_respelled(site, nightly):
    build(site, {"/b": ["sub/"], "/sub/": []})
    nightly()
    build(site, {"/b": ["sub/index.html"]})
    site.routes["/sub/index.html"] = site.routes["/sub/"]
    assert "new" not in nightly().changes.values()
