"""One page from start to exit: python -m benchmarks.one_page [--trafilatura COMMAND]

`trafilatura -u` refuses loopback addresses. So it is given the page on standard input, and has no
fetch to pay for.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.loopback import ALLOW, serving
from benchmarks.processes import HTMLPARSE

_PAGE = Path(__file__).parents[1] / "examples/pages/tide-tables.html"
_RUNS = 11


def _cost(command: tuple[str, ...]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    started, cpu = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    result = subprocess.run(command, input=_PAGE.read_bytes(), capture_output=True)
    if b"outer bank" not in result.stdout:
        raise SystemExit(f"{command} failed: {result.stderr.decode()}")
    return time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trafilatura", default=Path(sys.executable).with_name("trafilatura"), metavar="COMMAND"
    )
    peer = parser.parse_args().trafilatura
    with serving([_PAGE.read_text()]) as sites:
        commands = {
            "`htmlparse read URL`": (*HTMLPARSE, "read", *sites.urls(1), *ALLOW),
            "`trafilatura --markdown --with-metadata`": (peer, "--markdown", "--with-metadata"),
            '`python -c "import scrapy"`': (
                HTMLPARSE[0],
                "-c",
                "import scrapy; print('outer bank')",
            ),
        }
        runs = [[_cost(command) for command in commands.values()] for _ in range(_RUNS)]
    print("| Command | Wall seconds | CPU seconds |\n|---|---|---|")
    for name, costs in zip(commands, zip(*runs, strict=True), strict=True):
        wall, cpu = map(median, zip(*costs, strict=True))
        print(f"| {name} | {wall:.2f} | {cpu:.2f} |")


if __name__ == "__main__":
    main()
