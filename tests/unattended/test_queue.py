import signal
import time
from contextlib import ExitStack

import pytest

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
from tests.support.servers import SlowArticle, free_port, wait_until

WORK = ("queue", "work", "q", *ALLOW, "-s", "HTMLPARSE_QUEUE_LEASE=2", "-s", "HTMLPARSE_WORKERS=1")


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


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
    with start(*HTMLPARSE, *WORK, env=redis.env) as worker:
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
