"""Files for the texts that are too long for a spreadsheet's cell."""

from hashlib import blake2b
from pathlib import Path

from htmlparse_spiders.output.files import write_atomically

_FOLDER_OF_STREAMS = "htmlparse-texts"


class LongCells:
    def __init__(self, stream: object) -> None:
        """`stream` is what the CSV is written to."""
        name = getattr(getattr(stream, "file", stream), "name", None)  # past Scrapy's compression
        # Standard output, or the temporary file of a remote storage, has no lasting neighbours.
        is_lasting = isinstance(name, str) and Path(name).is_file() and not _is_temporary(name)
        self._home = Path(str(name)).parent if is_lasting else Path()
        self._folder = f"{Path(str(name)).name}.texts" if is_lasting else _FOLDER_OF_STREAMS

    def store(self, text: str) -> str:
        """The file's path from the CSV's folder."""
        content = text.encode(errors="replace")
        path = f"{self._folder}/{blake2b(content, digest_size=12).hexdigest()}.txt"
        write_atomically(self._home / path, content)
        return path


def _is_temporary(name: str) -> bool:
    return name.startswith("/dev/") or (
        Path(name).name.startswith("feed-") and not Path(name).suffix
    )
