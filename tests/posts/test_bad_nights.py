"""A thread stays one record and one file, whichever of its URLs fails for a night."""

import re
import time

import pytest

from tests.nights.manual import KNOWN_TO_VERDICTS, Job
from tests.posts.test_joining import part
from tests.posts.threads import TEXTS, cards, page
from tests.sites.linked import by_path, tagged
from tests.support.commands import ALLOW, htmlparse, read_records
from tests.support.servers import reply

THREAD = "/threads/water-inside-the-hive/"
OPTIONS = ("--follow", "--include", "threads", "--join-pages", "--formats", "posts,markdown")
FAULTS = {"502": reply("", 502), "notice": reply(KNOWN_TO_VERDICTS["maintenance"])}
PAGES = ((0, 1), (2, 3), (0, 4))


def serve(site, failing=None, fault="502", slow=None):
    """A post's permalink shows its page under another URL, which does not say that it goes on."""

    def thread(handler):
        if failing and re.search(failing, handler.path):
            return FAULTS[fault](handler)
        if slow and re.search(slow, handler.path):
            time.sleep(0.7)
        key, _, value = handler.path.partition("?")[2].partition("=")
        number = int(value) // 2 + 1 if key == "post" else int(value or 1)
        posts = PAGES[number - 1]
        links = "".join(f'<a href="{THREAD}?post={n}">#</a>' for n in posts)
        pager = "".join(
            f'<li class="{"active" * (n == number)}"><a href="?page={n}">{n}</a> '
            for n in (1, 2, 3)
        )
        if key != "post" and number < len(PAGES):
            links += f'<link rel="next" href="?page={number + 1}">'
        return tagged(page(f'{cards(posts)}{links}<ul class="pagination">{pager}</ul>'))(handler)

    site.add(THREAD, thread)
    site.add("/", part(0, f'<a href="{THREAD}">A thread</a>', "Home"))


def nightly(site, folder, start=THREAD):
    options = ("--state", folder / "state.db", "--changed-only")
    return Job(site, folder, site.url + start, *OPTIONS, *options)


def texts(record):
    return [post["text"] for post in record["posts"]]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_later_page_that_fails_leaves_no_twin(site, tmp_path, fault):
    job = nightly(site, tmp_path)
    serve(site)
    assert job.run().changes == {THREAD: "new"}
    files = job.files()
    serve(site, "page=2", fault)
    assert list(job.run().records) == [THREAD]
    serve(site)
    night = job.run()
    assert (list(night.records), night.changes, job.files()) == ([THREAD], {}, files)


def test_other_urls_that_gave_a_notice_get_no_record_afterwards(site, tmp_path):
    job = nightly(site, tmp_path)
    serve(site, "post=", "notice")
    assert job.run().changes == {THREAD: "new"}
    serve(site)
    assert job.run().records == {}


def with_later_link(site, failing=None):
    serve(site, failing)
    links = f'<a href="{THREAD}">A thread</a> <a href="{THREAD}?page=3">Its end</a>'
    site.add("/", part(0, links, "Home"))


def test_a_known_thread_whose_first_url_fails_leaves_no_twin(site, tmp_path):
    job = nightly(site, tmp_path, "/")
    with_later_link(site)
    assert job.run().changes == {"/": "new", THREAD: "new"}
    with_later_link(site, "hive/$")
    assert list(job.run().records) == [THREAD]


def test_later_pages_lose_their_own_records_once_their_thread_is_whole(site, tmp_path):
    job = nightly(site, tmp_path, "/")
    with_later_link(site, r"hive/$|page=1|post=")
    later = job.run().changes.keys() - {"/"}
    assert later == {f"{THREAD}?page=2", f"{THREAD}?page=3"}
    files = job.files()
    with_later_link(site, "page=2")
    assert (job.run().changes, job.files()) == ({}, files)
    with_later_link(site)
    night = job.run()
    assert (night.status, night.changes) == (0, {THREAD: "new"} | dict.fromkeys(later, "removed"))
    assert len(job.files()) == 3  # the thread's posts and Markdown, and the home page's Markdown
    assert job.run().records == {}


@pytest.mark.parametrize("slow", [None, "hive/$", "page=1", "post=1"])
def test_a_permalink_that_alone_answered_gives_way_to_its_thread(site, tmp_path, slow):
    job, permalink = nightly(site, tmp_path, "/"), f"{THREAD}?post=1"
    for failing, changes in (
        ("hive/$|page=|post=0", {"/": "new", permalink: "new"}),
        (None, {THREAD: "new", permalink: "removed"}),
    ):
        serve(site, failing, slow=slow)
        site.add("/", part(0, f'<a href="{THREAD}">A</a> <a href="{permalink}">B</a>', "Home"))
        assert job.run().changes == changes


def test_in_a_queue_a_permalink_that_answers_first_does_not_stand_for_its_thread(site, redis):
    serve(site)
    site.add("/", part(0, f'<a href="{THREAD}?post=1">The latest post</a>', "Home"))
    for action in (("add", site.url + "/", *OPTIONS), ("work",)):
        assert redis.queue(*action, *ALLOW).returncode == 0
    assert sorted(map(texts, redis.exported())) == [[], TEXTS]


@pytest.mark.parametrize(
    ("failing", "fault"), [("page=2", "502"), ("page=2", "notice"), ("page=1|post=", "502")]
)
def test_a_retry_leaves_the_whole_thread_alone(site, tmp_path, failing, fault):
    output = tmp_path / "out.jsonl"
    command = ("crawl", site.url + THREAD, *OPTIONS, *ALLOW, "-s", "RETRY_TIMES=0", "-o", output)
    serve(site, failing, fault)
    htmlparse(*command)
    serve(site)
    htmlparse(*command, "--retry-failed")
    [record] = read_records(output.read_text())
    assert texts(record) == TEXTS
    assert not site.hits_on("/s/FAQ")  # it is excluded, even if the output had only failures


def test_in_a_queue_a_cut_thread_has_no_twin(site, redis):
    serve(site, "page=2")
    assert redis.queue("add", site.url + THREAD, *OPTIONS, *ALLOW).returncode == 0
    redis.queue("work", "-s", "RETRY_TIMES=0", *ALLOW)
    records = by_path(site, redis.exported())
    assert (list(records), texts(records[THREAD])) == ([THREAD], TEXTS[:2])
