"""Running jobs when they are due, until told to stop."""

import signal
import sys
import time
from datetime import UTC, datetime
from subprocess import Popen

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.scheduling.job_process import start_run
from htmlparse_spiders.scheduling.jobs import Job

_TICK_SECONDS = 0.2


class Scheduler:
    def __init__(self) -> None:
        self._running: dict[Popen[bytes], Job] = {}
        self._stopping = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)

    def run_once(self, job: Job) -> int:
        try:
            process = self._start(job, datetime.now(UTC))
        except RunError as error:
            raise RunError(f"job {job.name} did not run: {error}") from None
        status = process.wait()
        return status if status >= 0 else 128 - status

    def run_for_ever(self, jobs: list[Job]) -> int:
        due = {job.name: job.next_time(datetime.now(UTC)) for job in jobs}
        for job in jobs:
            _log(job, f"first runs at {due[job.name].isoformat(timespec='seconds')}")
        while self._running or not self._stopping:
            now = datetime.now(UTC)
            for job in jobs:
                if due[job.name] <= now and not self._stopping:
                    try:
                        self._start(job, due[job.name])
                    except (RunError, ValueError) as error:
                        _log(job, f"did not run: {error}")
                    # From now, so that times missed while the machine slept make one run.
                    due[job.name] = job.next_time(now)
            for process in [each for each in self._running if each.poll() is not None]:
                job, status = self._running.pop(process), process.returncode
                _log(job, f"failed, status {status}" if status else "finished")
            time.sleep(_TICK_SECONDS)
        return 0

    def _start(self, job: Job, moment: datetime) -> "Popen[bytes]":
        try:
            process, output = start_run(job, moment)
        except OSError as error:
            raise RunError(f"cannot write {error.filename}: {error.strerror}") from None
        self._running[process] = job
        _log(job, f"started, writing {output}")
        return process

    def _stop(self, *_: object) -> None:
        self._stopping = True
        for process in list(self._running):
            process.terminate()


def _log(job: Job, event: str) -> None:
    print(f"{datetime.now(job.zone):%Y-%m-%d %H:%M:%S} {job.name}: {event}", file=sys.stderr)
