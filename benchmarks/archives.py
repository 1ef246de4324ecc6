"""WARC to Parquet: python -m benchmarks.archives [speed] [memory] [ray]"""

import gzip
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil
import pyarrow.parquet as pq

from benchmarks.corpora import DEFAULT_FOLDER, scorer
from benchmarks.local_ray import START, ray_environment
from benchmarks.processes import HTMLPARSE, memory_mb

CORES = 2
SAMPLE = 250
"""Pages in a file. The archive has ten such files, with the same pages under other URLs."""
FILES = 10

_CPU_SECONDS = """
def cpu_seconds():
    family = psutil.Process(), *psutil.Process().children(recursive=True)
    return sum(sum(each.cpu_times()[:4]) for each in family)
"""
# Each program gets ready, then prints the seconds that it worked and their CPU seconds.
_POOL = f"""
import asyncio, sys, time, psutil
from htmlparse_spiders.inputs.lists import ListFile
from htmlparse_spiders.options import Options
from htmlparse_spiders.workers.pool import WorkerPool
{_CPU_SECONDS}
async def feed(pool, pages):
    while pages:
        await pool.load(pages.pop())

async def main():
    pages = [page for path in sys.argv[1:] for page in ListFile(path, None)]
    pool = WorkerPool(Options(dict(workers={CORES})))
    for share in (pages[:{SAMPLE}], pages[{SAMPLE}:]):  # the first file warms the workers
        started, cpu, own = time.monotonic(), cpu_seconds(), time.process_time()
        await asyncio.gather(*(feed(pool, share) for _ in range(100)))
    print(time.monotonic() - started, cpu_seconds() - cpu, time.process_time() - own)
    await pool.close()

asyncio.run(main())
"""
_TRAFILATURA = """
import sys, time, trafilatura
from warcio.archiveiterator import ArchiveIterator
trafilatura.extract("<html><body><p>High water is at six.</p></body></html>")
started, cpu = time.monotonic(), time.process_time()
for record in ArchiveIterator(open(sys.argv[1], "rb")):
    url = record.rec_headers["WARC-Target-URI"]
    trafilatura.bare_extraction(record.content_stream().read(), url=url, with_metadata=True)
print(time.monotonic() - started, time.process_time() - cpu)
"""
_RAY = f"""{START}
import sys, time, psutil
from htmlparse_spiders import extract_batch, read_warc

def convert(files, folder):
    paths = ray.data.from_items(files, override_num_blocks=len(files))
    pages = paths.map_batches(read_warc, batch_size=1)
    pages.map_batches(extract_batch, batch_size=None, batch_format="pyarrow").write_parquet(folder)
{_CPU_SECONDS}
folder, *files = sys.argv[1:]
convert(files[:2], f"{{folder}}/warm")
started, cpu = time.monotonic(), cpu_seconds()
convert(files, f"{{folder}}/ray")
print(time.monotonic() - started, cpu_seconds() - cpu)
"""


@dataclass
class Result:
    pages: int
    seconds: float
    cpu: float
    main_cpu: float = 0
    main_mb: float = 0
    all_mb: float = 0

    @property
    def rate(self) -> float:
        return self.pages / self.seconds

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu / self.pages

    def beyond(self, smaller: "Result") -> "Result":
        """What the further pages took, and so without start-up."""
        names = "pages", "seconds", "cpu", "main_cpu"
        return Result(*(getattr(self, name) - getattr(smaller, name) for name in names))


def write_archives(folder: Path) -> list[Path]:
    """The files, gzipped record by record. `all.warc.gz` is the ten end to end."""
    corpora = (next(DEFAULT_FOLDER.glob(f"{name}.jsonl*")) for name in ("wcxb", "news"))
    pages = random.Random(0).sample([p for path in corpora for p in scorer().load(path)], SAMPLE)
    files = [folder / f"{number}.warc.gz" for number in range(FILES)]
    for copy, path in enumerate(files):
        with path.open("wb") as file:
            for number, page in enumerate(pages):
                block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
                block += page["html"].encode(errors="replace")
                head = (
                    f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:{copy}:{number}>\r\n"
                    f"WARC-Target-URI: {page['url'] or 'https://example.com/'}?copy={copy}\r\n"
                    "WARC-Date: 2026-06-01T00:00:00Z\r\n"
                    "Content-Type: application/http; msgtype=response\r\n"
                    f"Content-Length: {len(block)}\r\n\r\n"
                )
                file.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 4))
    (folder / "all.warc.gz").write_bytes(b"".join(path.read_bytes() for path in files))
    return files


def convert(archive: Path, *options: str) -> Result:
    output = archive.with_name("out.parquet")
    command = *HTMLPARSE, "crawl", archive, "-o", output, "--overwrite", *options
    before, started = _children_cpu(), time.monotonic()
    process = psutil.Popen([*command, f"-sHTMLPARSE_WORKERS={CORES}"], stderr=subprocess.DEVNULL)
    result, family, samples = Result(0, 0, 0), [process], count()
    while process.poll() is None:
        with suppress(psutil.Error):
            if next(samples) % 10 == 0:  # the search takes CPU time from the run
                family = [process, *process.children()]
            result.main_cpu = sum(process.cpu_times()[:2])
            result.main_mb = max(result.main_mb, memory_mb([process]))
            result.all_mb = max(result.all_mb, memory_mb(family))
        time.sleep(0.05)
    result.seconds, result.cpu = time.monotonic() - started, _children_cpu() - before
    result.pages = pq.read_metadata(output).num_rows
    return result


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(program: str, pages: int, *arguments: Path, **env: str) -> Result:
    command = [sys.executable, "-c", program, *arguments]
    result = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(result.stderr)
    return Result(pages, *map(float, result.stdout.splitlines()[-1].split()))


def print_row(name: str, result: Result) -> None:
    main = f"{1000 * result.main_cpu / result.pages:.1f}" if result.main_cpu else ""
    print(f"| {name} | {result.rate:.0f} | {result.cpu_ms:.1f} | {main} |", flush=True)


def ratio(name: str, ours: Result, theirs: Result, cores: int = 1) -> str:
    """By CPU time, it is what the clock would show if no core were ever idle or taken."""
    by_cpu = cores * theirs.cpu_ms / ours.cpu_ms
    return f"| {name} | {ours.rate / theirs.rate:.2f} | {by_cpu:.2f} |"


def main(folder: Path, parts: list[str]) -> None:
    files = write_archives(folder)
    small, large = convert(files[0]), convert(folder / "all.warc.gz")
    ours, ratios = large.beyond(small), []
    print("| | pages a second | CPU ms a page | of that, main process |\n|---|---|---|---|")
    print_row(f"WARC to Parquet, {large.pages:,} pages with start-up", large)
    print_row("WARC to Parquet, without start-up", ours)
    if "speed" in parts:
        print_row("the workers, fed from memory", workers := timed(_POOL, 4 * SAMPLE, *files[:5]))
        print_row("warcio with trafilatura", peer := timed(_TRAFILATURA, SAMPLE, files[0]))
        ratios.append(ratio("ours ÷ the workers", ours, workers))
        ratios.append(ratio("ours ÷ warcio with trafilatura", ours, peer, CORES))
    if "ray" in parts:
        on_ray = timed(_RAY, 6 * SAMPLE, folder, *files[:6], **ray_environment(folder))
        assert pq.read_table(folder / "ray", columns=["url"]).num_rows == on_ray.pages
        print_row("Ray, once it has started", on_ray)
        ratios.append(ratio("Ray ÷ ours", on_ray, ours))
    print("\n| pages a second | by the clock | by CPU time |\n|---|---|---|", *ratios, sep="\n")
    if "memory" in parts:
        print("\n| pages | peak MB, main | peak MB, all |\n|---|---|---|")
        for run in (small, large):
            print(f"| {run.pages:,} | {run.main_mb:.0f} | {run.all_mb:.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), sys.argv[1:] or ["speed", "memory", "ray"])
