import json
import re

import pytest

import htmlparse_spiders
from tests.posts.threads import NAMES, TEXTS, card, cards, comment, page
from tests.support.commands import ALLOW, HTMLPARSE, crawl, htmlparse, outcome, read_records, start
from tests.support.servers import (
    SENTENCES,
    Site,
    hang,
    redirect,
    reply,
    wait_until,
    with_validators,
)

MOST_PAGES = 6
JOIN = ("--join-pages", "--formats", "parse,markdown,details,posts")
THREAD = "/threads/water-inside-the-hive.4"
AGEING = "/threads/water-inside-the-hive.5"
LEAD = "The harbour has new tide tables, and not every skipper is pleased with them."


def words(number):
    return f"This is part number {number} of the story. {SENTENCES}"


def pager(path, number, count):
    links = (
        f"<b>{n}</b>" if n == number else f'<a href="{path}{f"/page/{n}" * (n > 1)}">{n}</a>'
        for n in range(max(number - 3, 1), min(number + 3, count) + 1)
    )
    return f'<p class="pages">Pages: {" ".join(links)}</p>'


def part(number, end, title="New tide tables"):
    return f"""<html lang=en><title>{title} - Page {number}</title><article><h1>{title}</h1>
    <p>{LEAD}</p><h2>Part {number}</h2><p>{words(number)}</p>{end}</article>"""


def story(site, path, count=3):
    for number in range(1, count + 1):
        site.add(
            path + f"/page/{number}" * (number > 1), reply(part(number, pager(path, number, count)))
        )
    return site.url + path


def thread(site, path, last=(3, 4), **own):
    site.add(path, with_validators(page(cards(range(3), **own) + pager(path, 1, 2)), '"1"'))
    site.add(f"{path}/page/2", reply(page(cards(last, **own) + pager(path, 2, 2))))
    return site.url + path


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    with Site() as site:
        for path in ("/story", "/broken", "/moved", "/walled"):
            story(site, path)
        story(site, "/endless", MOST_PAGES + 5)
        thread(site, THREAD, last=(0, 3, 4))
        thread(site, AGEING)
        site.add(
            f"{AGEING}/page/2",
            reply(page(card(0, date="Today, 9:11 am") + card(3) + card(4) + pager(AGEING, 2, 2))),
        )
        site.add("/broken/page/3", reply("Gone", 404))
        site.add("/moved/page/2", redirect("/"))
        site.add(
            "/walled/page/2",
            reply(
                "<title>Log in</title><h1>Log in</h1>"
                "<p>You must be logged in to view this page.</p><form><input type=password></form>"
            ),
        )
        site.add("/loop", reply(part(1, pager("/loop", 1, 2))))
        site.add("/loop/page/2", reply(part(2, pager("/loop", 2, 3))))
        site.add("/loop/page/3", redirect("/loop"))
        site.add("/news/17", reply(part(1, '<a rel="next" href="/news/18">Next »</a>')))
        site.add("/news/18", reply(part(2, "", title="The ferry is late again")))
        for path, numbers, other in (
            ("/talk", (0, 1, 2), "/talk/comment-page-2"),
            ("/talk/comment-page-2", (3, 4), "/talk"),
        ):
            comments = (
                f'<ol id=comments>{"".join(map(comment, numbers))}</ol><a href="{other}">More</a>'
            )
            site.add(path, reply(part(1, "") + comments))
        teasers = "".join(
            f'<li><h2><a href="/news/{n}">How the harbour wall was built, part {n}</a></h2>'
            f"<p>{TEXTS[n % 3]}</p>"
            for n in range(12)
        )
        site.add(
            "/category/news",
            reply(
                page(f"<ul>{teasers}</ul>{pager('/category/news', 1, 2)}", "Category: News", "news")
            ),
        )
        paths = [
            path for path in site.routes if not re.search("page[-/]", path) and path != "/news/18"
        ]
        warc = tmp_path_factory.mktemp("joined") / "kept.warc"
        records = crawl(
            [site.url + path for path in paths],
            *JOIN,
            "--warc",
            warc,
            "-s",
            f"HTMLPARSE_MAX_JOINED_PAGES={MOST_PAGES}",
        )
        yield site, {url.removeprefix(site.url): record for url, record in records.items()}, warc


def test_a_story_is_one_record_with_nothing_repeated(joined):
    site, records, _ = joined
    record, url = records["/story"], site.url + "/story"
    assert record["fetch"]["pages"] == [url, f"{url}/page/2", f"{url}/page/3"]
    parts = [f"## Part {number}\n\n{words(number)}" for number in (1, 2, 3)]
    assert record["markdown"].strip() == "\n\n".join([LEAD, *parts])
    assert [each["text"] for each in record["details"]["outline"]] == ["Part 1", "Part 2", "Part 3"]
    assert (record["error"], record["details"]["next_page"]) == (None, None)


def test_a_thread_has_each_post_once(joined):
    record = joined[1][THREAD]
    assert [(post["author"], post["text"]) for post in record["posts"]] == list(
        zip(NAMES, TEXTS, strict=True)
    )
    lines = record["markdown"].replace("\\", "").strip().split("\n\n")
    assert [line.partition(" · ")[0] for line in lines[::2]] == [f"**{name}**" for name in NAMES]
    assert lines[1::2] == TEXTS


def test_a_repeated_first_post_whose_date_is_written_anew(joined):
    assert joined[1][AGEING]["markdown"].count(TEXTS[0]) == 1


@pytest.mark.parametrize(
    ("path", "code", "held"),
    [
        ("/broken", "http_status", 2),
        ("/moved", "http_status", 1),
        ("/walled", "extraction_failed", 1),
        ("/endless", "too_large", MOST_PAGES),
    ],
)
def test_a_piece_that_is_not_whole_says_so_and_keeps_what_came(joined, path, code, held):
    record, missing = joined[1][path], f"{joined[0].url}{path}/page/{held + 1}"
    assert (outcome(record), len(record["fetch"]["pages"])) == (code, held)
    assert missing in record["error"]["message"]
    assert record["details"]["next_page"] == missing
    assert not record["parse"]["data"]["consumability"]["isConsumable"]
    assert words(held) in record["markdown"]


def test_comments_on_several_pages(joined):
    record = joined[1]["/talk"]
    assert [post["text"] for post in record["posts"]] == TEXTS
    assert record["markdown"].count(words(1)) == 1


def test_a_loop_ends(joined):
    record = joined[1]["/loop"]
    assert (record["error"], len(record["fetch"]["pages"])) == (None, 2)


def test_neither_an_index_nor_the_next_story_is_joined(joined):
    site, records, _ = joined
    assert records["/category/news"]["details"]["next_page"]
    assert not site.hits_on("/category/news/page/2")
    assert words(2) not in records["/news/17"]["markdown"]
    assert records["/news/17"]["error"] is None


def test_an_archive_has_each_page_under_its_own_url(joined):
    site, _, warc = joined
    records = read_records(htmlparse("crawl", warc, "--formats", "markdown").stdout)
    [first] = [record for record in records if record["url"] == site.url + "/story"]
    assert words(1) in first["markdown"]
    [last] = [record for record in records if record["url"] == site.url + "/story/page/3"]
    assert words(3) in last["markdown"]


def test_nothing_more_is_fetched_unasked_and_python_can_ask(site):
    url, options = story(site, "/story"), {"allow_network": "127.0.0.1/32", "formats": "markdown"}
    [record] = htmlparse_spiders.crawl(url, **options)
    assert "pages" not in record["fetch"]
    assert not site.hits_on("/story/page/2")
    [record] = htmlparse_spiders.crawl(url, join_pages=True, **options)
    assert words(3) in record["markdown"]


def linked_site(site):
    story(site, "/story")
    site.add(
        "/story/page/3", reply(part(3, pager("/story", 3, 3) + '<a href="/only-here">More</a>'))
    )
    # Only a later page is linked, as from a list of the latest posts.
    links = '<a href="/story/page/2">The story</a> <a href="/story?post=7">A remark</a>'
    site.add("/", reply(part(0, links, title="Home")))
    first, second = site.routes["/story"], site.routes["/story/page/2"]
    site.add("/story", lambda handler: (second if "?post" in handler.path else first)(handler))
    return {site.url + path for path in ("/", "/story", "/only-here")}


def test_followed_later_pages_have_no_record_of_their_own(site):
    expected = linked_site(site)
    result = htmlparse("crawl", site.url, "--follow", *JOIN, *ALLOW)
    records = read_records(result.stdout)
    assert sorted(record["fetch"]["final_url"] for record in records) == sorted(expected)


def test_in_a_queue(site, redis):
    expected = linked_site(site)
    for action in (("add", site.url + "/", "--follow", *JOIN), ("work",)):
        assert redis.queue(*action, *ALLOW).returncode == 0
    records = {record["url"]: record for record in redis.exported()}
    assert set(records) == expected
    assert len(records[site.url + "/story"]["fetch"]["pages"]) == 3


def test_a_run_killed_between_pages_is_resumed(site, tmp_path):
    url, output = story(site, "/story"), tmp_path / "out.jsonl"
    site.add("/story/page/3", hang)
    command = ("crawl", url, *JOIN, *ALLOW, "-o", output, "--resume")
    with start(*HTMLPARSE, *command) as process:
        wait_until(lambda: site.hits_on("/story/page/3"))
        process.kill()
    story(site, "/story")
    assert htmlparse(*command).returncode == 0
    [record] = map(json.loads, output.read_text().splitlines())
    assert [record["markdown"].count(words(number)) for number in (1, 2, 3)] == [1, 1, 1]


def test_a_new_post_on_a_later_page_is_a_change_and_its_age_is_not(site, tmp_path):
    def night(last, age, failing=False):
        url = thread(site, THREAD, last, date=age)
        if failing:
            site.add(f"{THREAD}/page/2", reply("Gone", 404))
        [record] = crawl([url], *JOIN, "--state", tmp_path / "state.db").values()
        return record["change"], len(record["posts"])

    assert night((3,), "1 hour ago") == ("new", 4)
    assert night((3,), "2 hours ago") == ("unchanged", 4)
    assert night((3,), "3 hours ago", failing=True) == (None, 3)
    assert night((3, 4), "4 hours ago") == ("changed", 5)


def test_a_later_page_that_no_piece_takes_in_has_its_own_record(site):
    story(site, "/story")
    site.add("/story", reply("", 500))
    site.add("/", reply(part(0, '<a href="/story/page/2">The story</a>', title="Home")))
    result = htmlparse("crawl", site.url, "--follow", *JOIN, *ALLOW, "-s", "RETRY_TIMES=0")
    records = {record["url"]: record for record in read_records(result.stdout)}
    for number in (2, 3):
        assert words(number) in records[f"{site.url}/story/page/{number}"]["markdown"]


def test_a_cut_piece_gives_its_rows_and_a_retry_mends_it(site, tmp_path):
    url, output = thread(site, "/thread"), tmp_path / "out.jsonl"
    second = site.routes["/thread/page/2"]
    site.add("/thread/page/2", reply("", 503))
    site.add("/", reply(part(0, '<a href="/thread">A</a> <a href="/thread/page/2">B</a>', "Home")))
    (rules := tmp_path / "rules.toml").write_text(
        '["127.0.0.1".fields]\nbold = { all = ".pages b" }'
    )
    command = ("crawl", site.url, "--follow", *JOIN, *ALLOW, "--rules", rules, "-o", output)
    htmlparse(*command, "-s", "RETRY_TIMES=0")
    exported = htmlparse("export", output, "--rows", "posts")
    assert len(exported.stdout.splitlines()) == 3
    assert "(1 cut short, with some pages missing)" in exported.stderr
    assert htmlparse("report", output, "--urls", "http_200").stdout == ""
    site.add("/thread/page/2", second)
    htmlparse(*command, "--retry-failed")
    records = {record["url"]: record for record in read_records(output.read_text())}
    assert f"{url}/page/2" not in records and records[url]["fields"] == {"bold": ["1", "2"]}
