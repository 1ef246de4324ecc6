"""The progress bar."""

import asyncio

from scrapy import signals
from scrapy.crawler import Crawler
from tqdm import tqdm

from htmlparse_spiders.runs.run import Run, run_of

_SECONDS_BETWEEN_UPDATES = 0.2


def show_progress(crawler: Crawler) -> None:
    tasks: list[asyncio.Task[None]] = []

    def start() -> None:
        tasks.append(asyncio.create_task(_draw(run_of(crawler))))

    async def stop() -> None:
        for task in tasks:
            task.cancel()
            await asyncio.wait([task])

    crawler.signals.connect(start, signals.spider_opened, weak=False)
    crawler.signals.connect(stop, signals.spider_closed, weak=False)


async def _draw(run: Run) -> None:
    total = run.estimate_inputs()
    with tqdm(total=total, unit=" pages", leave=False, dynamic_ncols=True, miniters=0) as bar:
        while True:
            records = run.outcomes.total()
            bar.set_postfix_str(f"{records - run.outcomes['ok']} failed", refresh=False)
            bar.update(records + run.skipped.total() - bar.n)
            await asyncio.sleep(_SECONDS_BETWEEN_UPDATES)
