"""No real page is lost, and none comes twice: on generated sites, and case by case."""

import random
import time
from collections import Counter
from urllib.parse import quote
from uuid import uuid4

import pytest

from tests.sites.linked import CHEAP, GONE, build, by_path, page, tagged
from tests.support.commands import ALLOW, HTMLPARSE, htmlparse, program, read_records, start
from tests.support.servers import SENTENCES, redirect, reply, wait_until

NOINDEX = "<meta name=robots content=noindex>"
NAMES = (
    *("p?SessionID={n}", "p?pk_id={n}", "p?xid={n}", "p?sid={n:024x}", "p?tracking_id={n}"),
    *("p?s=a-long-slug-of-many-words-{n}", "next{n}.js", "install{n}.md", "v{n}.zip", "g{n}/"),
)
DIFFERENCES = (
    ("", "<p>Number {n}."),
    ("", "<video src=/v/{n}.mp4></video>"),
    ("", "<audio><source src='/play?track={n}'></audio>"),
    ("", "<iframe src=https://video.test/embed/{n}></iframe>"),
    ("", "<div data-video-id={n}></div>"),
    ("", "<a href='https://files.test/get?id={n}'>Download</a>"),
    ("<meta property=og:image content=/{n}.png>", ""),
    ('<script type=application/ld+json>{{"@type": "Product", "sku": "{n}"}}</script>', ""),
)


class Generated:
    """Pages that look alike, each under several URLs, some of them only behind `noindex` pages."""

    def __init__(self, site, seed, size=14):
        self.site, self.folder = site, f"/{seed}/"
        self.generator = generator = random.Random(seed)
        self.pages, self.spellings = {}, {self.folder: -1}
        name, difference = generator.choice(NAMES[:6]), generator.choice(DIFFERENCES)
        for n in range(size):
            path = self.folder + generator.choice((name, *NAMES)).format(n=n)
            canonical = generator.choice((None, path, self.folder))
            others = [path + "?&"["?" in path] + each for each in ("from=menu", f"post={n}")]
            others += [path[:-1]] * path.endswith("/") + [f"{self.folder}go/{n}"]
            others += [f"{self.folder}alias/{n}"] * (canonical == path)
            head, more = (each.format(n=n) for each in difference)
            head += f"<link rel=canonical href='{canonical}'>" * bool(canonical)
            self.pages[n] = [path, *others], head, more
            self.spellings |= dict.fromkeys((path, *others), n)
        self.serve()

    def serve(self, edition=""):
        """With other links each time, and other answers that are slow."""
        choice, answers = self.generator.choice, {}
        links = [choice(paths) for paths, *_ in self.pages.values() for _ in range(2)]
        answers[self.folder] = page("Home", *links[:14], "special")
        answers[self.folder + "special"] = page("Special", *links[14:], head=NOINDEX)
        for paths, head, more in self.pages.values():
            body = page("Page", "/elsewhere", head=head, more=more + edition)
            answers |= dict.fromkeys(paths, body)
        for path, body in answers.items():
            is_link = "/go/" in path
            target = is_link and self.pages[self.spellings[path]][0][0]
            route = redirect(target) if is_link else self._answering(body, choice((0, 0, 0.05)))
            self.site.exact[path] = route

    @staticmethod
    def _answering(body, seconds):
        def route(handler):
            time.sleep(seconds)
            own = f"<meta name=csrf-token content={uuid4().hex}><script>n='{uuid4()}'</script>"
            handler.answer(body.replace("</title>", f"</title>{own}"))

        return route

    def counts(self, records):
        return Counter(self.spellings[path] for path in records if path.startswith(self.folder))


@pytest.fixture
def exact(site):
    """The site's routes, told apart by their queries too."""
    site.exact = {}
    site.default = lambda handler: site.exact.get(handler.path, GONE)(handler)
    return site.exact


def assert_each_once(sites, records):
    for each in sites:
        assert each.counts(records) == dict.fromkeys(range(-1, len(each.pages)), 1)


def test_every_real_page_comes_exactly_once(site, exact, follow_all):
    sites = [Generated(site, seed) for seed in range(12)]
    assert_each_once(sites, follow_all([each.folder for each in sites])[0])


def test_no_page_changes_its_url_from_night_to_night_or_after_a_kill(site, exact, run, tmp_path):
    sites, out = [Generated(site, seed) for seed in range(20, 25)], tmp_path / "out.jsonl"
    job = (*(site.url + each.folder for each in sites), "--follow", "--state", tmp_path / "s.db")
    first = ("crawl", *job, *ALLOW, *CHEAP, "-o", out, "--resume")
    with start(*HTMLPARSE, *first) as process:
        wait_until(lambda: out.exists() and out.read_bytes().count(b"\n") > 25)
        process.kill()
    htmlparse(*first)
    known = by_path(site, read_records(out.read_text()))
    assert_each_once(sites, known)
    for edition in ("", "<p>Edited."):
        for each in sites:
            each.serve(edition)
        changes = run(*job).changes
        assert changes.keys() == known.keys()
        assert set(changes.values()) <= {"changed", "unchanged"}


def test_the_canonical_url_or_the_plainest_gets_the_record_though_it_is_slow(site, exact, follow):
    def slowly(body):
        return lambda handler: time.sleep(0.5) or handler.answer(body)

    note = "<span class=redirectedfrom>(Redirected from <a rel=nofollow href=/w>Old</a>)</span>"
    canonical = "<link rel=canonical href=/New>"
    exact["/"] = reply(
        page("Home", "Old", "New", "t", "t?post=6", "t?page=2", "list", "list?page=1")
    )
    exact["/Old"], exact["/New"] = (
        reply(page("New", head=canonical, more=note)),
        slowly(page("New")),
    )
    exact["/t"], exact["/t?post=6"] = slowly(page("Thread")), reply(page("Thread"))
    exact["/t?page=2"] = reply(page("Thread", more="More posts."))
    exact["/list"] = slowly(page("List", "?page=1", more="<td>7 readers"))
    exact["/list?page=1"] = reply(page("List", "?page=1", more="<td>8 readers"))
    crawl = follow("/")
    assert set(crawl.records) == {"/", "/New", "/t", "/t?page=2", "/list"}
    assert crawl.summary["skipped"] == {"duplicate": 3}


def test_a_duplicates_links_are_followed_where_they_lead_elsewhere(site, follow_all):
    same = page("Manual", "api", head="<link rel=canonical href=/v2/>")
    build(site, {"/": ["v1/", "v2/"], "/v1/api": [], "/v2/api": []})
    site.routes |= dict.fromkeys(("/v1/", "/v2/"), reply(same))
    records = follow_all(["/"])[0]
    assert len(records) == 4 and {"/v1/api", "/v2/api"} < records.keys()


@pytest.mark.parametrize("kind", ["each link", "each answer", "cookie"])
def test_new_session_ids_end_though_the_pages_move(site, follow, kind):
    def route(handler):
        token = f"1{uuid4().hex}"
        tokens = (f"1{uuid4().hex}" if kind == "each link" else token for _ in range(5))
        links = (f"/{name}?sid={each}" for name, each in zip("abcde", tokens, strict=True))
        body = page(handler.path.partition("?")[0], *links, more=f"Online: {uuid4()}")
        reply(body, **{"Set_Cookie": f"forum_sid={token}"} if kind == "cookie" else {})(handler)

    site.default = route
    records = follow("/").records
    assert sorted(path.partition("?")[0] for path in records) == ["/", "/a", "/b", "/c", "/d", "/e"]
    assert len(site.hits) <= (7 if kind == "cookie" else 40)


def test_long_ids_and_a_second_page_called_1_are_no_sessions_or_copies(site, follow):
    ids = [f"/v/watch?v=a{n:010}" for n in range(6)]

    def watch(handler):
        others = [each for each in ids if each != handler.path]
        handler.answer(page("Untitled", *others, ids[0] + "&list=1", more=handler.path[-1]))

    def listing(handler):
        number = int(handler.path.partition("=")[2] or 0)
        handler.answer(page("List", "?page=1", ids[number], more=f"Item {number}"))

    site.routes |= {"/v/": listing, "/v/watch": watch}
    assert {"/v/", "/v/?page=1", *ids} <= follow("/v/").records.keys()


def test_a_large_file_has_no_record(site, follow):
    build(site, {"/": ["disk.iso", "film.mp4"]})
    site.add("/disk.iso", reply(bytes(40_000_000), Content_Type="application/octet-stream"))
    site.add("/film.mp4", reply(bytes(40_000_000), Content_Type="video/mp4"))
    crawl = follow("/")
    assert (set(crawl.records), crawl.summary["skipped"]) == ({"/"}, {"not_html": 2})


def test_a_listed_url_that_fails_leaves_the_record_to_its_working_spelling(site, follow_all):
    build(site, {"/": ["a/", "b/"], "/a/": ["x"], "/a/x": [], "/b/": []})
    site.add("/a/index.html", lambda handler: time.sleep(1) or GONE(handler))
    records = follow_all(["/b/index.html", "/", "/a/index.html"])[0]
    assert {path for path, r in records.items() if not r["error"]} == {"/", "/a/", "/a/x", "/b/"}
    assert records["/a/"]["origin"]["from"] == site.url + "/"


def test_noindex_pages_have_records_on_a_site_that_is_all_so_or_if_asked(site, follow_all):
    build(site, {"/live/": ["special", "header"], "/live/behind": []})
    site.add("/live/special", page("Special", "behind", head=NOINDEX))
    site.add("/live/header", reply(page("Header"), X_Robots_Tag="noindex"))
    staging = {"/staging/": ["a"], "/staging/a": ["b"], "/staging/b": []}
    build(site, staging, lambda body: reply(body, X_Robots_Tag="noindex"))
    assert set(follow_all(["/live/", "/staging/"])[0]) == {"/live/", "/live/behind", *staging}


def test_noindex_pages_are_counted_and_a_known_one_stays(site, follow, tmp_path):
    build(site, {"/": ["special"]})
    site.add("/special", page("Special", head=NOINDEX))
    assert f"1 (--keep-noindex gives them records), as {site.url}/special" in follow("/").stderr
    state = ("--state", tmp_path / "state.db")
    assert follow("/", *state, "--keep-noindex").changes == {"/": "new", "/special": "new"}
    assert follow("/", *state).changes == {"/": "unchanged", "/special": "unchanged"}


def test_nofollow_counts_in_any_header_and_under_the_users_own_name(site, follow):
    def two_headers(handler):
        body = page("Two", "no-1").encode()
        head = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nX-Robots-Tag: otherbot: noindex\r\n"
        handler.wfile.write(head + b"X-Robots-Tag: nofollow\r\n\r\n" + body)
        handler.close_connection = True

    build(site, {"/": ["two", "meta", "header"]})
    site.add("/two", two_headers)
    site.add("/meta", page("Meta", "no-2", head="<meta name=MyBot content=nofollow>"))
    site.add("/header", reply(page("Header", "no-3"), X_Robots_Tag="mybot: nofollow"))
    crawl = follow("/", "-s", "USER_AGENT=MyBot/2.1")
    assert set(crawl.records) == set(site.routes)
    assert crawl.summary["limits"] == {"nofollow": {"links": 3, "example": site.url + "/no-1"}}


def test_links_outside_the_folder_are_counted_and_the_option_is_named(site, follow):
    build(site, {"/blog/": ["/post/1", "/post/2", "https://other.test/"]})
    said = follow("/blog/").stderr
    assert "2 links outside the start URL's folder (--include" in said
    assert site.url + "/post/1" in said


def test_the_www_name_is_asked_and_counts_if_it_leads_back(site, tmp_path):
    bare, www = "http://quay.test", "http://www.quay.test"
    site.add(f"{bare}/", page("Home", f"{www}/a", f"{www}/own", f"{www}/missing"))
    site.add(f"{www}/a", redirect(f"{bare}/a", 301))
    site.add(f"{bare}/a", page("A"))
    site.add(f"{www}/own", page("Own"))
    site.default = GONE
    result = htmlparse("crawl", f"{bare}/", "--follow", *CHEAP, "--proxy", site.url)
    assert [record["url"] for record in read_records(result.stdout)] == [f"{bare}/", f"{bare}/a"]
    assert "skipped 2 out_of_scope" in result.stderr


@pytest.mark.parametrize("render", ["never", "always"])
def test_a_query_is_sent_in_its_pages_encoding(site, exact, follow, render):
    if render == "always":
        program("chromium")
    body = page("Home", "/中?q=中文&e=&#128512;").replace("utf-8", "gbk").encode("gbk")
    exact["/"] = reply(body, Content_Type="text/html; charset=gb2312")
    path = f"/{quote('中')}?q=%D6%D0%CE%C4&e=%26%23128512%3B"
    exact[path] = reply(page("Found"))
    assert follow("/", "--render", render).outcomes == {"/": "ok", path: "ok"}


def test_an_applications_routes_are_followed_when_it_is_rendered(site, follow):
    program("chromium")
    links = "".join(f"<a href={to}>To</a>" for to in ("#/", "#/install", "#!/use", "#top"))
    script = f"root.innerHTML = `<h1>${{location.hash.slice(2)}}</h1><p>{SENTENCES * 4}{links}`"
    site.add("/docs/", f"<title>App</title><div id=root></div><script>{script}</script>")
    records = follow("/docs/", "--render", "auto").records
    assert set(records) == {"/docs/", "/docs/#/install", "/docs/#!/use"}
    assert "install" in records["/docs/#/install"]["html_parser"]["text"]


def feed(*paths):
    items = "".join(f"<item><link>{path}</link></item>" for path in paths)
    return reply(f"<rss><channel>{items}</channel></rss>", Content_Type="text/xml")


@pytest.fixture
def stories(site, exact):
    """Three stories, each listed twice, and two that only their query tells apart."""
    exact |= {f"/{name}": tagged(page(name)) for name in ("a", "b", "p?xid=1", "p?xid=2")}
    exact |= {f"/c?cmpid={n}": tagged(page("c")) for n in range(3)}
    exact |= {f"/go/{n}": redirect("/b") for n in range(2)}
    paths = ("/a#one", "/a#two", "/b", "/go/0", "/c?cmpid=0", "/c?cmpid=1", "/p?xid=1", "/p?xid=2")
    exact["/feed"] = feed(*paths)
    return "--feed", site.url + "/feed"


def titles(records):
    return sorted(record["html_parser"]["title"] for record in records)


def test_a_feeds_story_comes_once_and_keeps_its_url(exact, stories, run, tmp_path):
    state = ("--state", tmp_path / "state.db")
    first = run(*stories, *state).records
    assert titles(first.values()) == ["a", "b", "c", "p?xid=1", "p?xid=2"]
    assert run(*stories, *state, "--changed-only").changes == {}
    exact["/feed"] = feed("/a#three", "/go/1", "/c?cmpid=2")
    exact["/b"] = tagged(page("b", more="Corrected."))
    changes = run(*stories, *state).changes
    assert changes.keys() < first.keys()
    assert sorted(changes.values()) == ["changed", "unchanged", "unchanged"]


def test_a_feeds_story_comes_once_after_a_resume_and_through_a_queue(stories, redis, tmp_path):
    out = tmp_path / "out.jsonl"
    for _ in range(2):
        assert htmlparse("crawl", *stories, *ALLOW, *CHEAP, "-o", out, "--resume").returncode == 0
    redis.queue("add", *stories, *ALLOW, *CHEAP)
    redis.queue("work", *ALLOW)
    expected = ["a", "b", "c", "p?xid=1", "p?xid=2"]
    assert titles(read_records(out.read_text())) == titles(redis.exported()) == expected
