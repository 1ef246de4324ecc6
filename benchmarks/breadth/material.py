"""Generated pages, and files of records."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import count, cycle
from pathlib import Path

from benchmarks.corpora import DEFAULT_FOLDER, scorer
from htmlparse_spiders import extract

TINY = "<!doctype html><title>Tides</title><h1>Tides</h1><p>High water is at six, and low at noon."
SHELL = """<!doctype html><title>App</title><div id=app></div><script>
app.innerHTML = '<h1>Ferries</h1>' + '<p>The ferry left at dawn, and was back by noon.'.repeat(40)
</script>"""

_LARGE_BYTES = 1_500_000
_WORDS = "the a of harbour pilot tide left was at and ferry chart with buoy north by keel".split()  # noqa: SIM905
_ANY_URL = "https://example.com/any-page"


@cache
def ordinary_pages(number: int) -> list[str]:
    paths = (next(DEFAULT_FOLDER.glob(f"{name}.jsonl*")) for name in ("articles", "mixed"))
    pages = [page["html"] for path in paths for page in scorer().load(path)]
    return random.Random(0).sample([p for p in pages if len(p.encode()) < _LARGE_BYTES], number)


def large_pages() -> list[str]:
    """A book with a table of figures in each chapter, and a thread of posts."""
    chance = random.Random(0)

    def words(number: int) -> str:
        return " ".join(chance.choices(_WORDS, k=number)).capitalize()

    def chapter(n: int) -> str:
        text = "".join(f"<p>{words(70)}, <a href=#n{n}>{words(2)}</a>.</p>" for _ in range(12))
        rows = "".join(f"<tr><td>{words(2)}<td>{chance.random():.3f}" for _ in range(10))
        return f"<h2 id=n{n}>{words(4)}</h2>{text}<table>{rows}</table>"

    def post(n: int) -> str:
        return (
            f'<div class="post" id="p{n}"><a class="author" href="/u/{n % 90}">user{n % 90}</a>'
            f'<time datetime="2026-03-{n % 28 + 1:02}">March</time><p>{words(60)}.</p>'
            f'<p>{words(30)}?</p><a href="/reply/{n}">Reply</a></div>'
        )

    return [_filled("A pilot's book", chapter), _filled("Which chart?", post)]


def _filled(title: str, part: Callable[[int], str]) -> str:
    html, numbers = f"<!doctype html><title>{title}</title><main><h1>{title}</h1>", count()
    while len(html) < _LARGE_BYTES:
        html += part(next(numbers))
    return html


def write_records(path: Path, urls: Iterable[str], pages: Sequence[str]) -> None:
    """The output of a crawl of those URLs, had the pages taken turns to answer."""
    records = (extract(page, url=_ANY_URL, status=200) for page in pages)
    lines = [json.dumps(each, ensure_ascii=False).encode(errors="replace") for each in records]
    with path.open("wb") as file:
        for url, line in zip(urls, cycle(lines)):
            file.write(line.replace(_ANY_URL.encode(), url.encode()) + b"\n")
