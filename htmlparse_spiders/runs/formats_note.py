"""Making sure that a resumed run has the formats that its output was begun with."""

from contextlib import suppress
from pathlib import Path

from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.items.record import Record


def has_users_pipeline(settings: BaseSettings) -> bool:
    pipelines = settings.getwithbase("ITEM_PIPELINES")
    paths = (key if isinstance(key, str) else global_object_name(key) for key in pipelines)
    return any(not path.startswith("htmlparse_spiders.") for path in paths)


class FormatsCheck:
    """A record's keys tell, unless a user's pipeline removed one. Then a note beside it does."""

    def __init__(self, output: Path, formats: tuple[str, ...], settings: BaseSettings) -> None:
        self._output, self._formats = output, formats
        self._note = output.with_name(f".{output.name}.formats")
        self._may_lose_keys = has_users_pipeline(settings)
        self._noted: tuple[str, ...] | None = None
        with suppress(OSError, ValueError):
            self._noted = tuple(self._note.read_text().split())

    def check(self, record: Record) -> None:
        held = tuple(filter(record.__contains__, FORMATS))
        if self._noted and set(held) <= set(self._noted):
            held = self._noted
        if held != self._formats:
            raise RunError(f"{self._output} was written with --formats {','.join(held)}")

    def leave_note(self) -> None:
        """Call it before the run's first record. Without the note, resuming is only stricter."""
        with suppress(OSError):
            if self._output.stat().st_size:
                return
            if self._may_lose_keys:
                self._note.write_text(" ".join(self._formats))
            else:
                self._note.unlink(missing_ok=True)
