"""Running a command, and watching its time, its memory and its output."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from benchmarks.loopback import ALLOW

HTMLPARSE = (sys.executable, "-m", "htmlparse_spiders")


@dataclass
class Sample:
    seconds: float
    records: int
    main_mb: float
    all_mb: float


@dataclass
class Run:
    output: Path
    folder: object
    """Keeps the temporary folder for as long as this object lasts."""
    samples: list[Sample] = field(default_factory=list)
    seconds: float = 0
    children: set[psutil.Process] = field(default_factory=set)

    def records(self) -> Iterator[dict[str, Any]]:
        with self.output.open("rb") as lines:
            yield from map(json.loads, lines)

    def at(self, records: int) -> Sample:
        """The first sample with at least that many records."""
        return next(sample for sample in self.samples if sample.records >= records)


def memory_mb(processes: Sequence[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def watch(
    command: Sequence[str],
    urls: Sequence[str],
    stop_at: int | None = None,
    output: Path | None = None,
) -> Run:
    """Run a command that reads urls.txt and writes out.jsonl, to its end or `stop_at` records."""
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "urls.txt").write_text("\n".join(urls), encoding="utf-8")
    run = Run(output or Path(folder.name, "out.jsonl"), folder)
    run.output.touch()
    started, records = time.monotonic(), 0
    process = psutil.Popen(command, cwd=folder.name, stderr=subprocess.DEVNULL)
    with run.output.open("rb") as written:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = process.children(recursive=True)
                run.children.update(family)
                records += written.read().count(b"\n")
                memory = memory_mb([process]), memory_mb([process, *family])
                run.samples.append(Sample(time.monotonic() - started, records, *memory))
            if stop_at and records >= stop_at:
                process.kill()
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
    run.seconds = time.monotonic() - started
    return run


def crawl(
    urls: Sequence[str], *options: str, stop_at: int | None = None, output: Path | None = None
) -> Run:
    command = (*HTMLPARSE, "crawl", "urls.txt", "-o", str(output or "out.jsonl"), *ALLOW, *options)
    return watch(command, urls, stop_at, output)
