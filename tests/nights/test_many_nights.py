"""Edits, additions, removals, outages and kills, in a seeded order."""

import random
import signal
from contextlib import suppress
from copy import deepcopy
from itertools import count
from subprocess import TimeoutExpired

import pytest

from tests.nights.manual import KNOWN_TO_VERDICTS, OUTAGES, Manual, Night, manual_job
from tests.support.commands import ONE_WORKER, start
from tests.support.servers import wait_until


def alter(manual, generator, names):
    others = [path for path in manual.texts if path != "/manual/"]
    for path in generator.sample(others, generator.randrange(4)):
        generator.choice((manual.edit, manual.edit, manual.write, manual.texts.pop))(path)
    for _ in range(generator.randrange(2) + (len(manual.texts) < 14)):
        manual.write(f"/manual/{next(names)}")


def stopped(job, generator):
    """At some request, or a moment after the last, when the held pages are written."""
    job.site.hits.clear()
    job.output.write_text("")
    goal = generator.randrange(2, 14)
    with start(*job.command, *ONE_WORKER) as process:
        wait_until(lambda: len(job.site.hits) >= goal or process.poll() is not None)
        with suppress(TimeoutExpired):
            process.wait(generator.random() * 0.6)
        process.send_signal(generator.choice((signal.SIGKILL, signal.SIGTERM)))
        stderr = process.communicate()[1]
    return Night(process.returncode, job.records(), {}, stderr)


def pages_down(outage, manual, settled, generator):
    """All, all but a cached home page, or a few."""
    others = manual.texts.keys() - {"/manual/"}
    if not outage:
        return set()
    if outage == "404" or generator.random() < 0.3:
        return others
    if generator.random() < 0.4:
        known = sorted(others.intersection(settled))
        return set(generator.sample(known, 2 if outage in KNOWN_TO_VERDICTS else 4))
    return set(manual.texts)


def change_between(then, now):
    return None if then == now else "removed" if not now else "changed" if then else "new"


@pytest.mark.parametrize("seed", range(2))
def test_files_are_the_last_good_ones_and_just_the_real_changes_are_told(site, tmp_path, seed):
    generator, names = random.Random(seed), count(100)
    manual = Manual(site, 16, seed)
    job = manual_job(manual, tmp_path)
    told = deepcopy(manual.texts)
    may_repeat = set()  # a stopped run has seen these changes
    nights = [*list(OUTAGES)[seed % 2 :: 2], *[None] * 6]
    generator.shuffle(nights)
    for number, outage in enumerate((*nights, None)):
        alter(manual, generator, names)
        before, now = job.texts(), deepcopy(manual.texts)
        down = pages_down(outage, manual, before.keys() - may_repeat, generator)
        manual.serve(outage, down)
        is_stopped = generator.random() < 0.35 and number < len(nights)
        night = stopped(job, generator) if is_stopped else job.run()

        after, paths = job.texts(), now.keys() | told.keys() | before.keys()
        real = {path: change_between(told.get(path), now.get(path)) for path in paths - down}
        for path, change in night.changes.items():
            assert path in real, (outage, night.stderr)
            assert change == real[path] or path in may_repeat
            told[path] = now.get(path)
        for path in paths | after.keys():
            assert after.get(path) in (before.get(path), now.get(path) if path in real else ())
        if is_stopped:
            may_repeat |= {path for path in real if real[path]}
        elif len(down) > 5:
            assert (night.status, after) == (1, before), night.stderr
            assert night.changes.keys() <= may_repeat
        else:
            assert night.status == 0, night.stderr
            assert all(after.get(path) == told.get(path) == now.get(path) for path in real)
            may_repeat &= down
    assert list(tmp_path.glob("pages/*/.*")) == []
