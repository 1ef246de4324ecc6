"""Each page's bare documents, as files under `HTMLPARSE_OUTPUT_DIR`."""

import re
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import json_bytes, write_atomically
from htmlparse_spiders.output.run import stop_run


class OutputDirPipeline:
    def __init__(self, crawler: Crawler, folder: Path) -> None:
        self._crawler = crawler
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RunError(f"cannot write to {folder}: {error.strerror}") from None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (folder := crawler.settings["HTMLPARSE_OUTPUT_DIR"]):
            raise NotConfigured
        return cls(crawler, Path(folder))

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Record):
            return item
        name = _file_name(item)
        files = {
            f"{key.replace('_', '-')}/{name}.json": json_bytes(item[key]) + b"\n"
            for key in ("parse", "html_parser", "details", "structured", "fields")
            if item.get(key)
        }
        if item.get("markdown"):
            files[f"markdown/{name}.md"] = item["markdown"].encode(errors="replace") + b"\n"
        try:
            for path, content in files.items():
                write_atomically(self._folder / path, content)
        except OSError as error:
            stop_run(self._crawler, f"cannot write to {self._folder}: {error.strerror}")
            # Kept out of the feed, so that a resumed run writes its files.
            raise DropItem(str(error), log_level="DEBUG") from error
        return item


def _file_name(record: Record) -> str:
    """Readable, the same on every run, and different for every input."""
    source = re.sub(r"^https?://", "", record.get("path") or record["url"] or "")
    slug = re.sub(r"[^a-z0-9]+", "-", source.lower())[:80].strip("-")
    return f"{slug or 'page'}-{record.key.hex()[:12]}"
