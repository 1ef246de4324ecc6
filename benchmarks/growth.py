"""How time and memory grow with a page, and what becomes of degenerate pages."""

import json
import resource
import tracemalloc
from collections.abc import Callable
from time import process_time

from htmlparse_spiders import extract
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.options import Options

_TEASER = '<p><a href="/{}">In case you missed it!!!!!!</a></p>'  # both a label and an entry
_SENTENCE = "The ferry number {} left the harbour at dawn, and was back before the tide turned. "
_MEMORY = Options({}).worker_memory
_LIMIT = 3 * 1024 * 1024


def _each(template: str, count: int) -> str:
    return "".join(template.replace("{}", str(n)) for n in range(count))


def _linked_data(count: int) -> str:
    people = [{"@type": "Person", "@id": f"#{n}", "name": f"Ada Quay{n}"} for n in range(count)]
    graph = [{"@type": "NewsArticle", "headline": "Ferries", "author": {"@id": "#0"}}, *people]
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


GROWING: dict[str, Callable[[int], str]] = {
    "paragraphs": lambda n: _each(f"<p>{_SENTENCE}</p>", n),
    "links": lambda n: _each('<li><a href="/ferry/{}">Ferry {}</a>', n),
    "teasers": lambda n: f"<p>{_SENTENCE}</p>" * 9 + _each(_TEASER, n) + f"<p>{_SENTENCE}</p>" * 9,
    "table rows": lambda n: "<table><tr><th>Ferry<th>Time" + _each("<tr><td>Ferry {}<td>6:00", n),
    "nesting": lambda n: _each(f"<div>{_SENTENCE}", n),
    "nested quotes": lambda n: _each(f"<blockquote>{_SENTENCE}", n),
    "JSON-LD": _linked_data,
    "one long line": lambda n: "<p>" + _each(_SENTENCE, n),
}

# A start, and a part that repeats to 3 MiB.
DEGENERATE = {
    "nested divs": ("", "<div>"),
    "nested formatting": ("", "<b><i>x"),
    "nested tables": ("", "<table><tr><td>x"),
    "nested lists": ("", "<ul><li>word "),
    "nested quotes": ("", "<blockquote>Some words here. "),
    "nested headings": ("", "<h2><div>word "),
    "nested figures": ("", "<figure><img src=a.jpg><figcaption>Photo: x"),
    "tiny paragraphs": ("", "<p>x"),
    "tiny cells": ("<table>", "<td>x"),
    "a table": ("<table>", "<tr><td>Ferry {}</td><td>6:00</td><td>North Quay</td></tr>"),
    "a list": ("<ul>", "<li>Ferry number {}</li>"),
    "a glossary": ("<dl>", "<dt>Ferry {}<dd>6:00"),
    "small tables": ("", "<table><tr><th>a<td>{}</table>"),
    "short sections": ("", "<h2>Ferry {}</h2><p>It left.</p>"),
    "a log": ("<p>", "06:00:00 INFO ferry {} left<br>"),
    "line breaks": ("<p>", "x<br><br>"),
    "spans": ("<p>", "<span>x</span>"),
    "cell spans": ("<table>", "<tr><td colspan=1000 rowspan=65534>x"),
    "attributes": ("<p ", "a{}=1 "),
    "class names": ('<p class="', "c{} "),
    "srcset": ('<img srcset="', "a.jpg 1x, "),
    "links": ("", "<a href=x>x</a>"),
    "images": ("", "<img src=a.jpg>"),
    "times": ("", "<time>1 May 2020</time>"),
    "meta tags": ("", "<meta name=author content='A{} B'>"),
    "spaces": ("<h1>x", " "),
    "one word": ("<h1>", "a"),
    "digits": ("<p class=date>", "1."),
    "title dashes": ("<title>", "a - "),
    "byline": ("<p class=byline>By ", "A. and "),
    "brackets": ("<script type=application/ld+json>", "["),
    "entities": ("<p>", "&amp"),
}


def _run(html: str) -> tuple[float, str]:
    started = process_time()
    record = extract(html, url="https://example.com/", formats=FORMATS)
    return process_time() - started, (record["error"] or {}).get("code", "ok")


def _peak_bytes(html: str) -> int:
    tracemalloc.start()
    _run(html)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def print_growth() -> None:
    print("\n| ten times the | time | memory |\n|---|---|---|")
    for name, build in GROWING.items():
        pages = [f"<title>Ferries</title><h1>Ferries</h1>{build(n)}" for n in (1000, 10_000)]
        small, large = (min(_run(page)[0] for _ in range(5)) for page in pages)
        low, high = map(_peak_bytes, pages)
        print(f"| {name} | {large / small:.1f}× | {high / low:.1f}× |", flush=True)


def print_degenerate() -> None:
    """Under a worker's cap on memory, which then holds for the rest of this process."""
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, resource.getrlimit(resource.RLIMIT_AS)[1]))
    print("\n| 3 MiB of | CPU seconds | outcome |\n|---|---|---|")
    for name, (start, part) in DEGENERATE.items():
        html = (start + _each(part, _LIMIT // len(part)))[: _LIMIT - 20] + '">x</script>'
        seconds, outcome = _run(html)
        print(f"| {name} | {seconds:.1f} | {outcome} |", flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")
