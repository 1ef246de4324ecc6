"""`htmlparse schedule`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from htmlparse_spiders.cli import crawl
from htmlparse_spiders.cli.options import Parser, add_parser
from htmlparse_spiders.errors import RunError

if TYPE_CHECKING:
    from htmlparse_spiders.cli.options import Commands


def add_command(commands: "Commands") -> None:
    parser = add_parser(
        commands, "schedule", "run the crawls in a jobs file at their cron times", run
    )
    parser.add_argument("jobs", type=Path, metavar="JOBS.toml", help="the jobs file")
    parser.add_argument("--once", metavar="NAME", help="run this job now, and exit with its status")


def run(options: argparse.Namespace) -> int:
    from htmlparse_spiders.scheduling.jobs import read_jobs
    from htmlparse_spiders.scheduling.scheduler import Scheduler

    jobs = read_jobs(options.jobs, _check)
    if options.once is None:
        return Scheduler().run_for_ever(list(jobs.values()))
    if options.once not in jobs:
        raise RunError(f"{options.jobs} has no job {options.once!r}; it has {', '.join(jobs)}")
    return Scheduler().run_once(jobs[options.once])


def _check(arguments: list[str]) -> None:
    from htmlparse_spiders.spiders.pages import PagesSpider

    parser = Parser(prog="htmlparse crawl", add_help=False)
    crawl.add_options(parser)
    options = parser.parse_options(arguments)
    # The spider checks its arguments. The inputs need not exist until the job runs.
    any_input: dict[str, Any] = {"urls": "https://example.com/", "sitemap": (), "feed": ()}
    PagesSpider(**crawl.spider_arguments(options) | any_input)
    crawl.output_settings(options)
