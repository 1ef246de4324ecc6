"""Reading a jobs file."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

from htmlparse_spiders.errors import RunError, failing_to
from htmlparse_spiders.options import Options
from htmlparse_spiders.options.keywords import KEYWORDS, read_keywords
from htmlparse_spiders.output.files import json_bytes

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}
_NAMED_BY_DATE = ("output", "output_dir", "summary", "warc")


@dataclass(frozen=True)
class Job:
    name: str
    file: Path
    """The jobs file. The job's paths are relative to its folder."""
    cron: str | None
    zone: tzinfo
    options: dict[str, Any]
    """The options of `htmlparse crawl`, with `inputs` and `settings`."""

    def next_time(self, after: datetime) -> datetime:
        if self.cron is None:
            raise RunError(f"job {self.name} has no cron expression; give it one, or use --once")
        local = after.astimezone(self.zone)
        minute, hour = self.cron.split()[-5:-3]
        if minute.startswith("*") or hour.startswith("*"):
            times: Iterator[datetime] = CronSim(self.cron, local)
        else:
            # As in cron, a time of day comes once a day, whatever the clocks do.
            on_the_clock = CronSim(self.cron, local.replace(tzinfo=None))
            times = (_first_moment_of(each, self.zone) for each in on_the_clock)
        return next(each for each in times if each.timestamp() > after.timestamp())

    def options_at(self, moment: datetime) -> dict[str, Any]:
        local = moment.astimezone(self.zone)
        words = {"name": self.name, "date": f"{local:%Y-%m-%d}", "time": f"{local:%H%M%S}"}
        dated = {
            k: str(v).format_map(words) for k, v in self.options.items() if k in _NAMED_BY_DATE
        }
        return self.options | dated


def _first_moment_of(clock_time: datetime, zone: tzinfo) -> datetime:
    """For a time that the clocks skip in spring, the end of that gap."""
    moment = clock_time.replace(tzinfo=zone, fold=0)
    while moment.astimezone(UTC).astimezone(zone) != moment:
        moment = moment.replace(second=0) + timedelta(minutes=1)
    return moment


def crawl_arguments(options: dict[str, Any]) -> list[str]:
    arguments = []
    for key, value in options.items():
        option = f"--{key.replace('_', '-')}"
        values = value if isinstance(value, list) else [value]
        if key == "inputs":
            arguments += [f"./{name}" if str(name)[:1] == "-" else str(name) for name in values]
        elif key in ("settings", "set") and isinstance(value, dict):
            arguments += [f"--set={name}={_setting_text(v)}" for name, v in value.items()]
        elif key == "header" and isinstance(value, dict):
            arguments += [f"{option}={line}" for line in Options.header.read(value, key)]
        elif key == "formats":
            arguments.append(f"{option}={','.join(map(str, values))}")
        elif isinstance(value, bool):
            arguments += [option] * value
        else:
            arguments += [f"{option}={each}" for each in values]
    return arguments


def read_jobs(path: Path, check: Callable[[Options], None]) -> dict[str, Job]:
    """The jobs by name. `check` raises a RunError for options that a crawl would refuse."""
    with failing_to(f"read {path}", ValueError):
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    defaults, entries = table.pop("defaults", {}), table.pop("jobs", None)
    if table:
        raise RunError(f"{path}: {next(iter(table))!r} belongs under [defaults] or [jobs.NAME]")
    tables = [defaults, *entries.values()] if isinstance(entries, dict) and entries else [None]
    if not all(isinstance(each, dict) for each in tables):
        raise RunError(f"{path} needs a [jobs.NAME] table for each job")
    jobs = {}
    for name, entry in entries.items():
        try:
            jobs[name] = _job(name, path.resolve(), defaults, entry)
            keywords = jobs[name].options_at(datetime.now(UTC))
            inputs = keywords.pop("inputs", None)
            check(read_keywords(keywords, inputs))
        except KeyError as error:
            cause = f"{{{error.args[0]}}} is unknown; use {{name}}, {{date}} or {{time}}"
            raise RunError(f"{path}, job {name}: {cause}") from None
        except (RunError, ValueError, TypeError, IndexError) as error:
            raise RunError(f"{path}, job {name}: {error}") from None
    return jobs


def _job(name: str, file: Path, defaults: dict[str, Any], entry: dict[str, Any]) -> Job:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError("a name takes letters, digits, dots, dashes and underscores")
    options = {key.replace("-", "_"): value for key, value in (defaults | entry).items()}
    options["settings"] = defaults.get("settings", {}) | entry.get("settings", {})
    options.setdefault("output", "{name}-{date}.jsonl")
    zone_name, cron = options.pop("timezone", None), options.pop("cron", None)
    if unknown := [key.replace("_", "-") for key in options if key not in {"inputs", *KEYWORDS}]:
        raise ValueError(f"unknown option --{unknown[0]} (see htmlparse crawl --help)")
    try:
        zone = ZoneInfo(zone_name) if zone_name else get_localzone()
    except KeyError:
        raise ValueError(f"unknown timezone {zone_name!r}") from None
    if cron is not None:
        cron = _SHORTHANDS.get(cron, str(cron))
        try:
            next(CronSim(cron, datetime.now(zone)))
        except (CronSimError, StopIteration) as error:
            raise ValueError(f"cron {cron!r}: {str(error).lower() or 'never fires'}") from None
    return Job(name, file, cron, zone, options)


def _setting_text(value: object) -> str:
    if isinstance(value, dict):
        return json_bytes(value).decode()
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
