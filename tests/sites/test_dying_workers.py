"""The policy over a real Redis, with workers that overlap and die between any two of its steps."""

import asyncio
import random
from contextlib import suppress

import pytest

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions, Link, Links
from htmlparse_spiders.following.policy import Policy
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.shared_queue.links import QueueLinks
from htmlparse_spiders.shared_queue.store import SharedQueue

ROOT = "http://site.test/"
SIZE = 30


class Died(Exception):
    pass


class MortalQueue(SharedQueue):
    def __init__(self, url, generator):
        super().__init__(url, "q")
        self._generator = generator

    async def run(self, script, *arguments):
        result = await super().run(script, *arguments)
        if self._generator.random() < 0.15:
            raise Died
        return result


def links_on(url):
    """Page `n` links to two more, each under two spellings, and to the start."""
    n = int(url.removeprefix(ROOT).partition("/")[0].removesuffix("index.html") or 0)
    folders = [ROOT, *(f"{ROOT}{k}/" for k in (2 * n + 1, 2 * n + 2) if k < SIZE)]
    urls = [folder + name for folder in folders for name in ("", "index.html")]
    return Links("site.test/", [Link(url, address(url)) for url in urls])


async def work(queue, watcher):
    """Its leases run out at once, so others often hold the same entry."""
    while await watcher.unfinished():
        policy = Policy(QueueLinks(queue))
        with suppress(Died):
            for taken in await queue.take(0, 1, 2, ()):
                page = taken.page
                [decision] = await policy.before_fetch([page])
                page.results.links = links_on(page.url)
                reason = (decision or await policy.after_fetch(page)).reason
                await queue.finish(taken, None if reason else Record(url=page.url, error=None))


@pytest.mark.parametrize("max_pages", [None, 2, 11])
def test_each_page_gets_one_record_and_the_limit_holds(redis, max_pages):
    url = redis.env["HTMLPARSE_REDIS_URL"]

    async def crawl(generator):
        queue, workers = SharedQueue(url, "q"), [MortalQueue(url, generator) for _ in range(3)]
        await queue.open(create=True)
        context = FollowContext(FollowOptions(max_pages=max_pages))
        await queue.add([Page(url=ROOT, following=context)])
        await asyncio.gather(*(work(worker, queue) for worker in workers))
        urls = [record["url"].removesuffix("index.html") async for record in queue.records()]
        await queue.delete()
        await asyncio.gather(*(each.close() for each in (queue, *workers)))
        return urls

    for seed in range(8):
        urls = asyncio.run(crawl(random.Random(seed)))
        assert ROOT in urls
        assert len(urls) == len(set(urls)) == (max_pages or SIZE)
