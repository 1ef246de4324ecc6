"""Each page's bare documents, as files under `HTMLPARSE_OUTPUT_DIR`."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import document_bytes, json_bytes, write_atomically
from htmlparse_spiders.output.front_matter import front_matter
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.run import run_of

_ENCODERS: dict[str, Callable[[Any], bytes]] = {
    **dict.fromkeys(("parse", "html_parser", "details", "structured"), document_bytes),
    "fields": json_bytes,
}
_SUCCESS: dict[str, Callable[[Any], bool]] = {
    "parse": lambda document: (
        document["success"] and document["data"].get("scrape", {}).get("httpStatus", 200) < 300
    ),
    "html-parser": lambda document: "error" not in document,
}


class OutputDirPipeline:
    def __init__(self, crawler: Crawler, folder: Path) -> None:
        self._crawler = crawler
        self._folder = folder
        self._has_front_matter = crawler.settings.getbool("HTMLPARSE_FRONT_MATTER")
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
            f"{key.replace('_', '-')}/{name}.json": encode(item[key]) + b"\n"
            for key, encode in _ENCODERS.items()
            if item.get(key)
        }
        if item.get("markdown") and not item.has_failed:
            head = front_matter(item) if self._has_front_matter else ""
            files[f"markdown/{name}.md"] = f"{head}{item['markdown']}\n".encode(errors="replace")
        if item.get("html") and not item.has_failed:
            # The mark outranks a <meta> that names the page's old encoding.
            files[f"html/{name}.html"] = item["html"].encode("utf-8-sig", "replace")
        try:
            if item.get("change") == "removed":
                self._remove(name)
            # A broken link is no page of the site.
            is_link = item.get("origin", {}).get("via") == "link"
            if item.has_failed and (is_link or self._holds_a_success(name)):
                return item
            for path, content in files.items():
                write_atomically(self._folder / path, content)
            if "markdown" in item and not item["markdown"]:  # the page has lost its body
                (self._folder / f"markdown/{name}.md").unlink(missing_ok=True)
        except OSError as error:
            run_of(self._crawler).fail(f"cannot write to {self._folder}: {error.strerror}")
            raise Unfinished from error
        return item

    def _remove(self, name: str) -> None:
        """Those of every format: an earlier run may have had others."""
        for folder in filter(Path.is_dir, self._folder.iterdir()):
            for ending in ("json", "md", "html"):
                (folder / f"{name}.{ending}").unlink(missing_ok=True)

    def _holds_a_success(self, name: str) -> bool:
        """A passing failure must not cost the user a good file."""
        for folder, is_success in _SUCCESS.items():
            with suppress(FileNotFoundError, ValueError):
                return is_success(json.loads((self._folder / folder / f"{name}.json").read_bytes()))
        others = f"details/{name}.json", f"markdown/{name}.md"
        return any((self._folder / path).exists() for path in others)


def _file_name(record: Record) -> str:
    """Readable, the same on every run, and different for every input."""
    source = re.sub(r"^https?://", "", record.get("path") or record["url"] or "")
    slug = re.sub(r"[^a-z0-9]+", "-", source.lower())[:80].strip("-")
    return f"{slug or 'page'}-{record.key.hex()[:12]}"
