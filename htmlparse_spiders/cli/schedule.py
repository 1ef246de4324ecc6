"""`htmlparse schedule`."""

import argparse
from pathlib import Path

from htmlparse_spiders.cli.parser import Commands, add_parser, require_inputs
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import Options


def add_command(commands: Commands) -> None:
    parser = add_parser(
        commands, "schedule", "run the crawls in a jobs file at their cron times", run
    )
    parser.add_argument("jobs", type=Path, metavar="JOBS.toml", help="the jobs file")
    parser.add_argument("--once", metavar="NAME", help="run this job now, and exit with its status")


def run(parsed: argparse.Namespace) -> int:
    from htmlparse_spiders.scheduling.jobs import read_jobs
    from htmlparse_spiders.scheduling.scheduler import Scheduler

    jobs = read_jobs(parsed.jobs, _check)
    if parsed.once is None:
        return Scheduler().run_for_ever(list(jobs.values()))
    if parsed.once not in jobs:
        raise RunError(f"{parsed.jobs} has no job {parsed.once!r}; it has {', '.join(jobs)}")
    return Scheduler().run_once(jobs[parsed.once])


def _check(options: Options) -> None:
    """The inputs need not exist until the job runs."""
    from htmlparse_spiders.cli.settings import crawl_settings

    require_inputs(options)
    options.check_together()
    crawl_settings(options)
