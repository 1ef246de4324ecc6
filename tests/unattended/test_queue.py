import signal
import time
from contextlib import ExitStack

import pytest
from redis import Redis

from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    assert_fails,
    htmlparse,
    outcome,
    read_records,
    start,
)
from tests.support.redis import RedisServer
from tests.support.servers import Site, SlowArticle, article, free_port, hang, reply, wait_until

WORK = ("queue", "work", "q", *ALLOW, "-s", "HTMLPARSE_QUEUE_LEASE=2", "-s", "HTMLPARSE_WORKERS=1")


def working(redis, *options):
    return start(*HTMLPARSE, *WORK, *options, env=redis.env, warm=True)


def test_nothing_is_lost_when_a_worker_is_killed_and_redis_restarts(redis, site):
    site.default = SlowArticle(0.1)
    urls = [f"{site.url}/{n}" for n in range(300)] + ["not a url"]
    assert "Added 301" in redis.queue("add", "-", input="\n".join(urls)).stderr
    assert "Added 0" in redis.queue("add", "-", input="\n".join(urls)).stderr
    assert_fails(redis.queue("export"), "301 inputs have no record yet")

    with ExitStack() as stack:
        workers = [stack.enter_context(start(*HTMLPARSE, *WORK, env=redis.env)) for _ in range(3)]
        wait_until(lambda: len(site.hits_on("/robots.txt")) == 3 and len(site.hits) > 60)
        workers[0].kill()
        wait_until(lambda: len(site.hits) > 120)
        redis.kill()
        time.sleep(1)
        redis.start()
        assert [worker.wait(200) for worker in workers] == [-signal.SIGKILL, 0, 0]

    assert sorted(record["url"] for record in redis.exported()) == sorted(urls)
    assert redis.status() == {
        "inputs": 301,
        "waiting": 0,
        "in_progress": 0,
        "done": 301,
        "outcomes": {"ok": 300, "invalid_url": 1},
    }
    assert site.default.most_at_once == 4


def test_a_page_that_keeps_killing_workers_ends_as_a_failure(redis, site, tmp_path):
    (tmp_path / "own.py").write_text(
        "import os\nclass Fatal:\n    def process_item(self, item):\n"
        "        if 'poison' in item.url and not item.error: os._exit(9)\n        return item\n"
    )
    urls = [site.url + "/poison", *(f"{site.url}/{n}" for n in range(6))]
    redis.queue("add", *urls, "--formats", "html_parser")
    work = (*WORK, "-s", 'ITEM_PIPELINES={"own.Fatal": 300}', "--timeout", "2")
    env = redis.env | {"PYTHONPATH": str(tmp_path)}
    assert [htmlparse(*work, env=env).returncode for _ in range(5)] == [9, 9, 9, 9, 0]
    outcomes = {record["url"]: outcome(record) for record in redis.exported()}
    assert outcomes == dict.fromkeys(urls, "ok") | {urls[0]: "extraction_failed"}


def test_a_worker_that_is_stopped_hands_its_urls_back(redis, site):
    site.default = SlowArticle(0.2)
    redis.queue("add", "-", input="\n".join(f"{site.url}/{n}" for n in range(200)))
    with working(redis) as worker:
        wait_until(lambda: len(site.hits) > 10)
        worker.terminate()
        assert "back in the queue" in worker.communicate()[1]
    status = redis.status()
    assert (status["in_progress"], status["waiting"] + status["done"]) == (0, 200)
    assert len(read_records(redis.queue("export", "--partial").stdout)) == status["done"]
    assert redis.queue("delete").returncode == 0
    assert_fails(redis.queue("status"), "no queue named 'q'")


def test_a_redis_that_is_not_there_is_one_line():
    nowhere = f"redis://:secret@127.0.0.1:{free_port()}"
    result = htmlparse("queue", "work", "q", "--redis", nowhere)
    assert_fails(result, "Redis failed")
    assert "secret" not in result.stderr


def test_a_slow_hosts_long_list_starves_no_other_host(redis, site):
    with Site("127.0.0.3") as slow:
        slow.default = hang
        redis.queue("add", "-", input="\n".join(f"{slow.url}/{n}" for n in range(30_000)))
        redis.queue("add", "-", input="\n".join(f"{site.url}/{n}" for n in range(200)))
        more = ("--allow-network", "127.0.0.3", "--timeout", "100")
        with working(redis, *more) as worker:
            try:
                wait_until(lambda: len(site.hits) == 201)
                assert redis.status()["waiting"] > 29_950
            finally:
                worker.kill()


def test_deaths_during_its_download_are_not_a_pages_fault(redis, site):
    redis.queue("add", site.add("/slow", hang))
    for deaths in range(1, 6):
        site.hits.clear()
        options = ("--timeout", "1", "-s", f"CONCURRENT_REQUESTS_PER_DOMAIN={deaths + 1}")
        with start(*HTMLPARSE, *WORK, *options, env=redis.env) as worker:
            wait_until(lambda: site.hits_on("/slow"))
            worker.kill()
    site.add("/slow", article())
    assert htmlparse(*WORK, env=redis.env).returncode == 0
    assert list(map(outcome, redis.exported())) == ["ok"]


def two_workers(redis, *options):
    with ExitStack() as stack:
        options = ("-s", "ROBOTSTXT_OBEY=0", *options)
        workers = [stack.enter_context(working(redis, *options)) for _ in range(2)]
        assert [worker.wait(200) for worker in workers] == [0, 0]


def test_a_delay_holds_across_workers(redis, site):
    redis.queue("add", *(f"{site.url}/{n}" for n in range(16)), "--formats", "html_parser")
    two_workers(redis, "-s", "DOWNLOAD_DELAY=0.4", "-s", "DOWNLOAD_DELAY_JITTER=0")
    assert site.hits[-1].time - site.hits[0].time > 14 * 0.4


def test_a_crawl_delay_in_robots_txt_holds_across_workers(redis, site):
    def robots(handler):  # so that both workers are on the site before its first page
        wait_until(lambda: len(site.hits_on("/robots.txt")) >= 2)
        reply("User-agent: *\nCrawl-delay: 0.5\n", Content_Type="text/plain")(handler)

    site.add("/robots.txt", robots)
    redis.queue("add", *(f"{site.url}/{n}" for n in range(24)), "--formats", "html_parser")
    two_workers(redis, "-s", "ROBOTSTXT_OBEY=1", "--timeout", "60")
    times = [hit.time for hit in site.hits if hit.path != "/robots.txt"]
    assert (len(times), len(site.hits_on("/robots.txt"))) == (24, 2)
    # Each alone would keep the delay too, and together they would take half as long.
    assert times[-1] - times[0] > 22 * 0.5


def test_a_pause_holds_for_a_worker_that_never_saw_it(redis, site):
    redis.queue("add", site.add("/busy", reply("", 429, Retry_After=8)))
    htmlparse(*WORK, "-s", "RETRY_TIMES=0", env=redis.env)
    redis.queue("add", site.url + "/a")
    two_workers(redis)
    assert site.hits_on("/a")[0].time - site.hits_on("/busy")[0].time >= 7.9


def test_a_queue_works_without_info_and_over_protocol_3(site, tmp_path):
    sitemap = f"<urlset><url><loc>{site.url}/a</loc></url></urlset>"
    indexes = ("--sitemap", site.add("/map", sitemap), "--feed", site.add("/gone", reply("", 404)))
    acl = ("--user", "default", "on", "nopass", "~htmlparse:*", "+@all", "-@dangerous")
    with RedisServer(tmp_path, *acl) as redis:
        redis.env["HTMLPARSE_REDIS_URL"] += "?protocol=3"
        assert "Added 2" in redis.queue("add", *indexes, *ALLOW).stderr
        assert htmlparse(*WORK, env=redis.env).returncode == 0
        assert redis.status()["outcomes"] == {"ok": 1, "http_status": 1}
        assert len(redis.exported()) == 2


def test_redis_cluster_is_refused_by_name(tmp_path):
    bus = ("--cluster-port", str(free_port()))
    with RedisServer(tmp_path, "--cluster-enabled", "yes", *bus) as redis:
        for action in (("add", "not-a-url.test"), ("work",), ("status",)):
            assert_fails(redis.queue(*action), "Redis Cluster")


def acl_without(*commands):
    return "--user", "default", "on", "nopass", "~*", "+@all", *(f"-{each}" for each in commands)


@pytest.mark.parametrize("forbidden_commands", [(), ("config",), ("info",)])
def test_a_redis_that_may_evict_the_queue_is_refused(site, tmp_path, forbidden_commands):
    options = "--maxmemory", "50mb", "--maxmemory-policy", "allkeys-lru"
    with RedisServer(tmp_path, *options, *acl_without(*forbidden_commands)) as redis:
        assert_fails(redis.queue("add", site.url), "maxmemory-policy allkeys-lru")
        assert_fails(redis.queue("work", "--wait"), "set it to noeviction")
        assert_fails(redis.queue("status"), "no queue named")


def test_a_policy_that_spares_the_queue_is_accepted_and_records_can_always_be_saved(redis, site):
    with Redis(port=redis.port) as client:
        client.config_set("maxmemory-policy", "volatile-lru")
        redis.queue("add", site.url)
        assert htmlparse(*WORK, env=redis.env).returncode == 0
        client.config_set("maxmemory-policy", "allkeys-random")
        assert len(redis.exported()) == 1
        client.delete("htmlparse:queue:q:inputs")
    assert_fails(redis.queue("export"), "gone from Redis")
    assert len(read_records(redis.queue("export", "--partial").stdout)) == 1


@pytest.mark.parametrize("part", ["*", "entries", "waiting", "hosts", "leases", "records"])
def test_a_queue_that_vanishes_under_a_worker_is_an_error(redis, site, part):
    site.default = SlowArticle(0.1)
    redis.queue("add", *(f"{site.url}/{n}" for n in range(150)), "--formats", "html_parser")
    with Redis(port=redis.port) as client, working(redis) as worker:
        wait_until(lambda: client.hlen("htmlparse:queue:q:records"))
        client.delete(*client.keys(f"htmlparse:queue:q:{part}"))
        said = worker.communicate(timeout=100)[1]
    assert (worker.returncode, "Traceback" in said) == (1, False)
    assert "the queue 'q' is gone from Redis" in said


def test_a_worker_that_is_stopped_while_it_renews_its_leases_ends(redis, site):
    site.default = SlowArticle(0.05)
    urls = "\n".join(f"{site.url}/{n}" for n in range(300))
    redis.queue("add", "-", "--formats", "html_parser", input=urls)
    for _ in range(4):
        site.hits.clear()
        with working(redis, "-s", "HTMLPARSE_QUEUE_LEASE=0.001") as worker:
            try:
                wait_until(lambda: len(site.hits) > 3)
                worker.terminate()
                assert "back in the queue" in worker.communicate(timeout=60)[1]
            finally:
                worker.kill()
