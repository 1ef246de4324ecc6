"""python -m benchmarks.breadth [PART...] [--scale 0.1] [--only WORDS]"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.breadth import large_jobs, pages
from benchmarks.breadth.costs import Bench

PARTS = {
    "ways": pages.ways,
    "formats": pages.formats,
    "outputs": pages.outputs,
    "lists": large_jobs.lists,
    "resuming": large_jobs.resuming,
    "state": large_jobs.state,
    "records": large_jobs.records,
    "rendering": large_jobs.rendering,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.breadth")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies every count")
    parser.add_argument("--only", default="", help="run only the rows whose names hold this")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part {unknown.pop()!r}")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Bench(Path(folder), options.scale, options.only))
        print(flush=True)


main()
