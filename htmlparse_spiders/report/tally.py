"""Counting what a crawl's records hold, in memory that does not grow with them."""

import heapq
import json
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from htmlparse_spiders.crawl.resume import read_record, record_lines
from htmlparse_spiders.database import scratch_database
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from htmlparse_spiders.fetching.urls import written_host
from htmlparse_spiders.items.record import Record

ROWS = 20
LENGTH_STEPS = (50, 100, 250, 500, 1000, 2500, 5000)
_MAX_TEXT = 200
_CONTENT_FIELDS = {
    "Body": "text",
    "Title": "title",
    "Description": "description",
    "Author": "author",
    "Publisher": "publisher",
    "Published": "publishedAt",
    "Updated": "updatedAt",
    "Image": "primaryImage",
    "Video": "video",
}
_PAGE_FIELDS = {"Language": "lang", "Canonical URL": "canonical", "Open Graph": "opengraph"}


@dataclass(order=True)
class Doubt:
    rank: tuple[float, int]
    """Greater for a page that is more doubtful."""
    source: str = field(compare=False)
    title: str = field(compare=False)
    confidence: float | None = field(compare=False)
    words: int = field(compare=False)


@dataclass
class HostRow:
    host: str
    records: int
    causes: dict[str, int]


class Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.walls: Counter[str] = Counter()
        self.flags: Counter[str] = Counter()
        self.fields: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.doubts: list[Doubt] = []
        self.unreadable = 0
        self._hosts = scratch_database(
            "CREATE TABLE hosts (host, kind, cause, count, PRIMARY KEY (host, kind, cause)) "
            "WITHOUT ROWID"
        )

    def add(self, record: Record) -> None:
        data, page = record.parse_data, record.get("html_parser") or {}
        content, details = data.get("primaryContent") or {}, record.get("details") or {}
        walls = content.get("accessRestrictionType") or []
        host = written_host(record["url"] or "") if record.outcome != "invalid_url" else ""
        host = host[:_MAX_TEXT] or ("(saved pages)" if record.get("path") else "(no host)")
        self.outcomes[record.outcome] += 1
        self.walls.update(walls)
        self._count(host, "record", "")
        if walls:
            self.flags["walled"] += 1
            self._count(host, "wall", " + ".join(walls))
        if data:
            self.flags["judged"] += 1
            self.flags["consumable"] += data["consumability"]["isConsumable"]
        if record["error"]:
            status = record["fetch"]["status"] if record.outcome == "http_status" else None
            self._count(host, "failure", f"HTTP {status}" if status else record.outcome)
            return
        if data:
            self.fields.update({n: bool(content.get(key)) for n, key in _CONTENT_FIELDS.items()})
        if page:
            self.fields.update({n: bool(page.get(key)) for n, key in _PAGE_FIELDS.items()})
        if words := _words(record):
            self.lengths[bisect_right(LENGTH_STEPS, words)] += 1
            confidence = details.get("confidence")
            source = record["url"] or record["path"]
            title = content.get("title") or page.get("title") or ""
            doubt = Doubt(
                (-(confidence or 0), -words), source, title[:_MAX_TEXT], confidence, words
            )
            (heapq.heappush if len(self.doubts) < ROWS else heapq.heappushpop)(self.doubts, doubt)

    def host_count(self, kind: str = "record") -> int:
        statement = "SELECT count(DISTINCT host) FROM hosts WHERE kind = ?"
        return int(self._hosts.execute(statement, (kind,)).fetchone()[0])

    def worst_hosts(self, kind: str) -> list[HostRow]:
        """Those with the most of `kind`: "failure" or "wall"."""
        worst = self._hosts.execute(
            "SELECT host, json_group_object(cause, count) FROM hosts WHERE kind = ? "
            "GROUP BY host ORDER BY sum(count) DESC, host LIMIT ?",
            (kind, ROWS),
        ).fetchall()
        total = "SELECT count FROM hosts WHERE host = ? AND kind = 'record'"
        return [
            HostRow(host, self._hosts.execute(total, (host,)).fetchone()[0], json.loads(causes))
            for host, causes in worst
        ]

    def _count(self, host: str, kind: str, cause: str) -> None:
        self._hosts.execute(
            "INSERT INTO hosts VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            (host, kind, cause),
        )


def tally_file(path: Path) -> Tally:
    tally = Tally()
    for _, line in record_lines(path):
        try:
            tally.add(read_record(line, str(path)))
        except (RunError, KeyError, TypeError, AttributeError, ValueError):
            tally.unreadable += 1
    if not tally.outcomes:
        raise RunError(f"{path} holds no records; a report reads a crawl's .jsonl or .json output")
    return tally


def _words(record: Record) -> int:
    if details := record.get("details"):
        return int(details["word_count"])
    if data := record.parse_data:
        text = (data["primaryContent"] or {}).get("text")
        return count_words(plain_text(text["simplifiedHtml"])) if text else 0
    return int((record.get("html_parser") or {}).get("word_count", 0))
