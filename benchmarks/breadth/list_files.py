"""One list of URLs, written in each kind of file that a crawl reads."""

import csv
import json
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook

Rows = list[dict[str, str]]


def rows_of(urls: list[str]) -> Rows:
    return [
        {
            "url": url,
            "title": f"Story {n}",
            "team": f"team {n % 7}",
            "seen": f"2026-03-{n % 9 + 11}",
        }
        for n, url in enumerate(urls)
    ]


def _text(path: Path, rows: Rows) -> None:
    path.write_text("".join(f"{row['url']}\n" for row in rows))


def _csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def _workbook(path: Path, rows: Rows) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for cells in (rows[0], *(row.values() for row in rows)):
        sheet.append(list(cells))
    workbook.save(path)


def _json_lines(path: Path, rows: Rows) -> None:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def sitemap(path: Path, rows: Rows) -> None:
    entries = (f"<url><loc>{r['url']}</loc><lastmod>{r['seen']}</lastmod></url>\n" for r in rows)
    space = "http://www.sitemaps.org/schemas/sitemap/0.9"
    path.write_text(f'<urlset xmlns="{space}">\n{"".join(entries)}</urlset>')


KINDS: dict[str, tuple[str, Callable[[Path, Rows], object]]] = {
    "Text": ("list.txt", _text),
    "CSV": ("list.csv", _csv),
    "JSON Lines": ("list.jsonl", _json_lines),
    "JSON": ("list.json", lambda path, rows: path.write_text(json.dumps(rows))),
    "Parquet": (
        "list.parquet",
        lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path),
    ),
    "Workbook": ("list.xlsx", _workbook),
    "Sitemap": ("list.xml", sitemap),
}
