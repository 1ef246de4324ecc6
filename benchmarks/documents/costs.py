"""Time against pypdfium2's raw text, and growth with a file's length."""

import subprocess
import sys
from pathlib import Path
from time import process_time

from pypdfium2 import PdfDocument

from benchmarks.documents.peers import pypdfium2
from benchmarks.documents.twins import Twin
from htmlparse_spiders import extract

_MEASURE = """
import psutil, sys, time
from htmlparse_spiders import extract
extract(open(sys.argv[1], "rb").read())
before, start = psutil.Process().memory_info().rss, time.process_time()
assert not extract(open(sys.argv[2], "rb").read())["error"]
seconds = time.process_time() - start
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line)
print(seconds, peak / 1024 - before / 2**20)
"""


def print_speed(twins: list[Twin]) -> None:
    print("| Made by | Pages | Ours, ms a page | pypdfium2 | Ratio |\n|---|---|---|---|---|")
    extract(twins[0].path.read_bytes())
    totals: dict[str, list[tuple[int, float, float]]] = {}
    for twin in (twin for twin in twins if twin.path.suffix == ".pdf"):
        start = process_time()
        extract(twin.path.read_bytes())
        middle = process_time()
        pypdfium2(twin.path)
        row = middle - start, process_time() - middle
        for group in (twin.maker, "all"):
            totals.setdefault(group, []).append((len(PdfDocument(twin.path)), *row))
    for group in sorted(totals, key=lambda group: group == "all"):
        pages, ours, raw = map(sum, zip(*totals[group], strict=True))
        print(
            f"| {group} | {pages:,} | {1000 * ours / pages:.1f} | {1000 * raw / pages:.1f} "
            f"| {ours / raw:.1f} |"
        )


def print_growth(source: Path, folder: Path) -> None:
    """On a manual's first 100 pages, once and ten times over."""
    print("| Pages | CPU seconds | Added memory, MiB |\n|---|---|---|")
    paths = {}
    for count in (2, 100, 1000):
        file, paths[count] = PdfDocument.new(), folder / f"{count}-pages.pdf"
        file.import_pages(PdfDocument(source), [number % 100 for number in range(count)])
        file.save(paths[count])
    for count in (100, 1000):
        command = [sys.executable, "-c", _MEASURE, paths[2], paths[count]]
        seconds, memory = map(float, subprocess.check_output(command).split())
        print(f"| {count:,} | {seconds:.2f} | {memory:.0f} |")
