"""Each page's bare documents, as files under `HTMLPARSE_OUTPUT_DIR`."""

from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from htmlparse_spiders.changes.in_files import earlier_in_file
from htmlparse_spiders.errors import failing_to
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import remove_abandoned_parts
from htmlparse_spiders.output.page_files import PageFiles
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import Unfinished


class OutputDirPipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self._options.output_dir:
            raise NotConfigured
        self._folder = folder = Path(self._options.output_dir)
        self._files = PageFiles(folder, has_front_matter=self._options.front_matter)
        with failing_to(f"write to {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
            for inner in filter(Path.is_dir, folder.iterdir()):
                remove_abandoned_parts(inner)

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Record):
            return item
        try:
            if item.get("change") == "removed":
                self._files.remove(item)
            elif not self._would_do_harm(item):
                self._files.write(item)
        except OSError as error:
            self._run.fail(f"cannot write to {self._folder}: {error.strerror}")
            raise Unfinished from error
        return item

    def _would_do_harm(self, record: Record) -> bool:
        """A passing failure must not cost the user a good file, and a broken link is no page."""
        if record.has_failed:
            is_link = record.get("origin", {}).get("via") == "link"
            return is_link or self._files.stored_text(record, FORMATS) is not None
        if record.wholeness is Wholeness.WHOLE or "change" in record:
            return False
        # Nothing has compared an export's records, or those of another project's spider.
        if not (stored := self._files.stored_text(record, filter(record.__contains__, FORMATS))):
            return False
        name, then = stored
        text = record[name] and FORMATS[name].text_of(record[name])
        return record.wholeness < earlier_in_file(then, text or "", record.wholeness).wholeness
