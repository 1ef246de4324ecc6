"""What a format costs: python -m benchmarks.formats [--against PYTHON] [--every N]

It prints the CPU time of `extract()` on the corpora's pages, `markdown` ÷ `parse`, and what
`chunks` adds. With the Python of another installation, such as the last release's, it also
prints our `parse` ÷ that one's.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

from benchmarks.corpora import load_corpora

_PAGES_A_TURN = 25
# Each format runs in a process of its own, so that none finds caches that another has filled.
_TIMER = """
import json, sys, time
from htmlparse_spiders import extract
for line in sys.stdin:
    pages = json.loads(line)
    started = time.process_time()
    for html, url in pages:
        extract(html, url=url, formats=sys.argv[1])
    print(time.process_time() - started, flush=True)
"""


def cpu_ms(runs: dict[str, tuple[str, str]], pages: list[tuple[str, str]]) -> dict[str, float]:
    """A page's mean cost for each run, which is a Python and a format."""
    spent = Counter[str]()
    with ExitStack() as stack:
        timers = [(name, stack.enter_context(_start_timer(*run))) for name, run in runs.items()]
        # The first turn is a sample of all the pages, to load the models and the phrases.
        turns = [pages[:: max(len(pages) // 100, 1)]]
        turns += [pages[at : at + _PAGES_A_TURN] for at in range(0, len(pages), _PAGES_A_TURN)]
        # In turns, so that a busy moment falls on all alike.
        for number, turn in enumerate(turns):
            line = json.dumps(turn)
            for name, timer in reversed(timers) if number % 2 else timers:
                assert timer.stdin and timer.stdout
                print(line, file=timer.stdin, flush=True)
                seconds = float(timer.stdout.readline())
                spent[name] += seconds if number else 0
    return {name: 1000 * seconds / len(pages) for name, seconds in spent.items()}


def _start_timer(python: str, formats: str) -> "subprocess.Popen[str]":
    command = [python, "-P", "-c", _TIMER, formats]  # -P: its own package, not this checkout's
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="PYTHON", help="another installation's Python")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    options = parser.parse_args()
    pages = [(page["html"], page["url"]) for corpus in load_corpora().values() for page in corpus]
    runs = {name: (sys.executable, name) for name in ("parse", "markdown", "markdown,chunks")}
    if options.against:
        runs["the other's parse"] = (options.against, "parse")
    costs = cpu_ms(runs, pages[:: options.every])
    for name, cost in costs.items():
        print(f"{name}: {cost:.2f} ms a page")
    print(f"markdown ÷ parse: {costs['markdown'] / costs['parse']:.3f}")
    print(f"with chunks ÷ markdown: {costs['markdown,chunks'] / costs['markdown']:.3f}")
    if other := costs.get("the other's parse"):
        print(f"parse ÷ the other's parse: {costs['parse'] / other:.3f}")


if __name__ == "__main__":
    main()
