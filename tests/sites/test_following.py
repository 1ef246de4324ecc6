import csv
import time
from uuid import uuid4

import pytest

from tests.sites.linked import GONE, build, by_path, page, tree
from tests.support.commands import (
    ALLOW,
    assert_fails,
    htmlparse,
    program,
    read_records,
    scrapy_crawl,
)
from tests.support.servers import SENTENCES, Site, redirect, reply


def asked(site):
    return {hit.path for hit in site.hits} - {"/robots.txt"}


def test_the_scope_is_the_host_and_folder_after_redirects(site, follow):
    with Site() as other:
        hrefs = ["a", "sub/b", "../outside", "/docs/v2-old/c", other.url + "/docs/v2/d", "away"]
        build(site, {"/docs/v2/": hrefs, "/docs/v2/a": [], "/docs/v2/sub/b": [], "/outside": []})
        site.add("/latest", redirect("/docs/v2/"))
        site.add("/docs/v2/away", redirect("/outside"))
        crawl = follow("/latest")
    assert set(crawl.records) == {"/latest", "/docs/v2/a", "/docs/v2/sub/b"}
    assert (other.hits, crawl.summary["skipped"]) == ([], {"out_of_scope": 1})
    assert "origin" not in crawl.records["/latest"]
    origin = {"via": "link", "from": site.url + "/latest", "depth": 1}
    assert crawl.records["/docs/v2/a"]["origin"] == origin


def test_a_folder_that_loses_its_slash_is_still_the_scope(site, follow):
    build(site, {"/docs": ["/docs/a", "/shop"], "/docs/a": [], "/shop": []})
    site.add("/docs/", redirect("/docs", 308))
    assert set(follow("/docs/").records) == {"/docs/", "/docs/a"}


def test_include_replaces_the_folder_and_exclude_narrows_it(site, follow):
    pages = ["/api/a", "/api/old/b", "/guide/c", "/blog/d"]
    build(site, {"/guide/": pages} | {path: [] for path in pages})
    crawl = follow("/guide/", "--include", "/api/", "--include", "/blog/", "--exclude", "/old/")
    assert set(crawl.records) == asked(site) == {"/guide/", "/api/a", "/blog/d"}


def test_depth_is_the_shortest_way_even_if_that_answers_last(site, follow):
    build(site, {"/": ["slow", "a"], "/a": ["b"], "/b": ["c"], "/c": ["d"], "/d": ["e"]})
    site.add("/slow", lambda handler: time.sleep(1) or handler.answer(page("Slow", "c")))
    crawl = follow("/", "--max-depth", "3")
    depths = {path: r["origin"]["depth"] for path, r in crawl.records.items() if path != "/"}
    assert depths == {"/slow": 1, "/a": 1, "/b": 2, "/c": 2, "/d": 3}
    assert crawl.summary["limits"] == {"max_depth": {"links": 1, "example": site.url + "/e"}}
    assert "1 link beyond --max-depth" in crawl.stderr


def test_each_start_url_has_its_own_scope_count_and_columns(site, run, tmp_path):
    for name in "ab":
        links = ["index.html", "/c/1", *map(str, range(9))]
        build(site, {f"/{name}/": links, f"/{name}/index.html": links})
        build(site, {f"/{name}/{n}": [] for n in range(9)})
    rows = f"url,team\n{site.url}/a/,red\n{site.url}/b/,blue"
    (tmp_path / "sites.csv").write_text(rows)
    crawl = run(tmp_path / "sites.csv", "--follow", "--max-pages", "4")
    teams = {path: record["input"]["team"] for path, record in crawl.records.items()}
    assert teams == {
        f"/{name}/{n}": team for name, team in (("a", "red"), ("b", "blue")) for n in ("", 0, 1, 2)
    }
    assert asked(site) == set(teams)
    assert "max_pages" in crawl.summary["limits"]


def test_start_urls_that_overlap_give_each_page_once(site, run):
    build(site, {"/d/": ["api/", "x"], "/d/api/": ["y", "../z"], "/d/x": ["api/y"]})
    build(site, {"/d/api/y": [], "/d/z": []})
    crawl = run(*(site.url + path for path in ("/d/api/", "/d/", "/d/x")), "--follow")
    assert set(crawl.records) == set(site.routes)
    assert {path for path, r in crawl.records.items() if "origin" in r} == {"/d/api/y", "/d/z"}


def test_one_page_gives_one_record_however_it_is_spelled(site, follow):
    spellings = ["a", "a#top", "a?utm_source=x", "a;jsessionid=1F", "a?PHPSESSID=9e", "%61", "./a"]
    others = ["index.html", "index.php", "sub/", "sub/index.html", "old", "older", "moved"]
    queries = ["q?x=1&y=2", "q?y=2&x=1", "q?x=2"]
    build(site, {"/": spellings + others + queries, "/a": ["/"], "/new": [], "/sub/": []})
    site.routes["/index.html"] = site.routes["/index.php"] = site.routes["/"]
    site.routes["/sub/index.html"] = site.routes["/sub/"]
    site.add("/q", lambda handler: handler.answer(page(handler.path)))
    site.add("/old", redirect("/a", 301))
    site.add("/older", redirect("/a#part"))
    site.add("/moved", redirect("/new?utm_id=1", 301))
    records = follow("/").records
    paths = {path.removesuffix("index.html") for path in records}
    assert paths == {"/", "/a", "/sub/", "/new", "/q?x=1&y=2", "/q?x=2"}
    assert len(records) == len(paths)


def test_a_spelling_that_fails_does_not_cost_the_one_that_works(site, follow):
    build(site, {"/": ["sub/", "x"], "/x": ["sub/index.html"], "/sub/index.html": []})
    outcomes = follow("/").outcomes
    assert (outcomes["/sub/"], outcomes["/sub/index.html"]) == ("http_status", "ok")


def test_a_session_parameter_with_an_unknown_name_ends_and_doubles_nothing(site, follow):
    def route(handler):
        links = (f"/{name}?visit=1{uuid4().hex}" for name in "abc")
        handler.answer(page(handler.path.partition("?")[0], *links))

    site.default = route
    assert sorted(path.partition("?")[0] for path in follow("/").records) == ["/", "/a", "/b", "/c"]


def test_a_broken_link_is_a_failure_that_names_its_page(site, follow, tmp_path):
    build(site, {"/": ["a"], "/a": ["missing"]})
    crawl = follow("/", "--output-dir", tmp_path / "pages")
    assert crawl.outcomes == {"/": "ok", "/a": "ok", "/missing": "http_status"}
    assert crawl.records["/missing"]["origin"]["from"] == site.url + "/a"
    assert len(list(tmp_path.glob("pages/*/*"))) == 2


def test_what_asks_not_to_be_followed_is_not_and_files_get_no_record(site, follow):
    files = ["b.ZIP?v=2", "c.png", "mailto:a@example.com", "javascript:go()", "http://["]
    links = [*files, "meta", "header", "for-others", "private/x", "download", "wiki/Node.js"]
    site.default = GONE
    site.add("/", page("Home", *links, more="<a rel='ugc NoFollow' href=no-1>a</a>"))
    site.add("/meta", page("Meta", "no-2", head="<meta name=ROBOTS content='index, nofollow'>"))
    site.add("/header", reply(page("Header", "no-3"), X_Robots_Tag="noarchive, nofollow"))
    rules = "max-image-preview: none, otherbot: noindex, nofollow"
    site.add("/for-others", reply(page("Others", "yes"), X_Robots_Tag=rules))
    site.add("/download", reply("GIF89a", Content_Type="image/gif"))
    site.add("/robots.txt", "User-agent: *\nDisallow: /private/")
    build(site, {"/yes": [], "/wiki/Node.js": []})
    crawl = follow("/")
    assert set(crawl.records) == {"/", "/meta", "/header", "/for-others", "/yes", "/wiki/Node.js"}
    assert asked(site) == {*crawl.records, "/download", "/b.ZIP?v=2", "/c.png"}
    assert crawl.summary["skipped"] == {"robots_disallowed": 1, "not_html": 3}
    assert crawl.summary["skipped_examples"]["robots_disallowed"] == site.url + "/private/x"
    assert f"Skipped (robots_disallowed): 1, as {site.url}/private/x" in crawl.stderr


@pytest.mark.parametrize("formats", ["parse", "structured", "markdown,details"])
def test_links_in_frames_and_maps_count_whatever_the_formats(site, follow, formats):
    build(site, {path: [] for path in ("/b/inner", "/b/area", "/b/next", "/b/inline", "/deep")})
    site.add("/", "<frameset><frame src=menu><frame src=main></frameset>")
    site.add("/menu", page("Menu", "deep"))
    parts = "<iframe src=inner></iframe><map><area href=area></map>"
    parts += "<iframe srcdoc='<a href=inline>a</a>'></iframe>"
    head = "<base href=/b/><link rel=next href=next><link rel=stylesheet href=style>"
    site.add("/main", page("Main", head=head, more=parts))
    assert follow("/", "--formats", formats).outcomes == dict.fromkeys(site.routes, "ok")


def test_links_that_a_script_makes_count_on_a_rendered_page(site, follow):
    program("chromium")
    build(site, {"/made": []})
    site.add("/", "<title>App</title><div id=root></div><script src=app></script>")
    script = f"root.innerHTML = '<h1>Tides</h1><p>{SENTENCES * 4}<a href=made>Next</a>'"
    site.add("/app", reply(script, Content_Type="text/javascript"))
    assert set(follow("/", "--render", "auto").records) == {"/", "/made"}


def test_scrapy_crawl_follows_and_a_csv_shows_origin_and_change(site, tmp_path):
    build(site, tree(5))
    arguments = (f"urls={site.url}", "follow=true", "max_depth=1", f"state={tmp_path / 's.db'}")
    scrapy_crawl(*(f"-a{each}" for each in arguments), "-O", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = by_path(site, list(csv.DictReader(file)))
    assert set(rows) == {"", "/1", "/2", "/3"}
    names = ("origin.via", "origin.from", "origin.depth", "change")
    assert [rows["/1"][name] for name in names] == ["link", site.url, "1", "new"]
    assert [rows[""][name] for name in names] == ["", "", "", "new"]


def test_a_scheduled_job_follows(site, tmp_path):
    build(site, tree(8))
    job = f"""[jobs.docs]
        inputs = ["{site.url}/"]
        output = "out.jsonl"
        allow_network = "127.0.0.1"
        follow = true
        exclude = ["/3$", "/7$"]
        max_depth = 2"""
    (tmp_path / "jobs.toml").write_text(job)
    assert htmlparse("schedule", tmp_path / "jobs.toml", "--once", "docs").returncode == 0
    found = by_path(site, read_records((tmp_path / "out.jsonl").read_text()))
    assert set(found) == {"/", "/1", "/2", "/4", "/5", "/6"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--max-depth", "0"), "need follow"),
        (("--follow", "--include", "("), "not a regular expression"),
        (("--follow", "--max-pages", "0"), "a whole number from 1"),
    ],
)
def test_a_wrong_option_is_named(site, options, cause):
    assert_fails(htmlparse("crawl", site.url, *ALLOW, *options), cause)
    assert site.hits == []
