"""What a command costs, and tables of such costs."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.processes import memory_mb

_PROGRAMS = Path(__file__).with_name("programs.py")
_SECONDS_BETWEEN_SAMPLES = 0.02
_SAMPLES_BETWEEN_SEARCHES = 10  # for new child processes, which takes milliseconds


@dataclass(frozen=True)
class Cost:
    cpu: float
    seconds: float
    mb: float
    printed: str = ""

    def __add__(self, later: "Cost") -> "Cost":
        cpu, seconds = self.cpu + later.cpu, self.seconds + later.seconds
        return Cost(cpu, seconds, max(self.mb, later.mb), self.printed + later.printed)

    def __str__(self) -> str:
        return f"{self.cpu:.1f} / {self.seconds:.1f} / {self.mb:,.0f}"

    def saying(self, text: str) -> "Cost":
        """A run that did less than its job must not pass for a quick one."""
        if text not in self.printed:
            raise SystemExit(f"expected {text!r}, but the run said: {self.printed}")
        return self


@dataclass(frozen=True)
class Bench:
    folder: Path
    scale: float
    only: str

    def count(self, at_full_scale: int) -> int:
        return max(1, round(at_full_scale * self.scale))

    def head(self, *names: str) -> None:
        print(f"| {' | '.join(names)} |\n{'|---' * len(names)}|", flush=True)

    def row(self, name: str, cells: Callable[[], list[object]]) -> None:
        if self.only.lower() in name.lower():
            print(f"| {' | '.join(map(str, [name, *cells()]))} |", flush=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            yield Path(name)


def program(name: str, *arguments: object) -> tuple[object, ...]:
    """The command that runs a function of programs.py."""
    return sys.executable, _PROGRAMS, name, *arguments


def measure(folder: Path, *command: object, **env: str) -> Cost:
    """Of the command and all that it starts. Its standard output goes to the file `stdout`."""
    with (folder / "stdout").open("wb") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.monotonic()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=os.environ | env, stdout=output, stderr=errors
        )
        cpu, mb = _watch(process)
        seconds = time.monotonic() - started
        errors.seek(0)
        printed = errors.read()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed: {printed}")
    return Cost(cpu, seconds, mb, printed)


def _watch(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Its CPU seconds, and its peak of resident memory, both with those of its descendants."""
    top, family, seen, peak, samples = psutil.Process(process.pid), [], {}, 0.0, 0
    while not (ending := os.wait4(process.pid, os.WNOHANG))[0]:
        if samples % _SAMPLES_BETWEEN_SEARCHES == 0:
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
        for each in family:
            with suppress(psutil.Error):
                seen[each] = sum(each.cpu_times()[:2])
        peak, samples = max(peak, memory_mb(family)), samples + 1
        time.sleep(_SECONDS_BETWEEN_SAMPLES)
    _, status, usage = ending
    process.returncode = os.waitstatus_to_exitcode(status)
    # The kernel's sum lacks the processes that no parent waited for, as a browser's.
    return max(usage.ru_utime + usage.ru_stime, sum(seen.values())), peak
