"""The run that wrote an output: its arguments, and its summary if that is really its own."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.options import OPTIONS
from htmlparse_spiders.output.run_note import read_note
from htmlparse_spiders.runs.summary import Summary

Given = Mapping[str, list[str]]
"""Options by name, each with its values as they are typed. A switch has none."""

_WRITTEN_TO = ("output", "overwrite", "resume", "retry_failed")
_LATE_SECONDS = 2
_FOR_ANY_PAGES = ("fetching and extraction", "rendering", None)


class PastRun:
    def __init__(self, records: Path, summary: Path | None) -> None:
        self._records, note = records, read_note(records)
        self.summary: dict[str, Any] | None = note.get("summary")
        if self.summary and not self._is_its_own(self.summary, None):
            note, self.summary = {}, None  # something else has written the output since
        self.was_killed = bool(note) and not self.summary
        """Or it is still running."""
        self.foreign_summary: Path | None = None
        beside = Path(f"{records}.summary.json")
        if path := summary or (beside if not note and beside.exists() else None):
            given = _read_summary(path)
            if self.was_killed or not self._is_its_own(given, path):
                self.foreign_summary = path
            else:
                self.summary = given
        self.options: Given = note.get("options", {})
        self.left_out: list[str] = note.get("left_out", [])
        self.folder = Path(note.get("folder", ""))

    def value(self, name: str) -> str | None:
        return next(reversed(self.options.get(name, [])), None)

    def listing(self, *arguments: str) -> str:
        return shlex.join(["htmlparse", "report", self._path, *arguments])

    def retry(self, more: Given) -> str:
        """The whole crawl again. Only a plain .jsonl output can be mended in place."""
        options = {name: each for name, each in self.options.items() if name not in _WRITTEN_TO}
        way = "retry_failed" if self._records.suffix == ".jsonl" else "overwrite"
        options |= {"output": [self._path], way: []}
        if not self.options:
            options["urls"] = ["-"]
        is_piped = "-" in options.get("urls", ())
        return self._crawl(_merged(options, more), "all" if is_piped else None)

    def crawl_of(self, outcome: str, more: Given) -> str:
        """Just the URLs with that outcome, into a file of their own."""
        options = {
            name: values
            for name, values in self.options.items()
            if name == "formats"
            or ((group := OPTIONS[name].group) and group.heading in _FOR_ANY_PAGES)
        }
        output = Path(self._path).with_name(f"again-{outcome}.jsonl")
        options |= {"urls": ["-"], "output": [str(output)], "overwrite": []}
        return self._crawl(_merged(options, more), outcome)

    @property
    def _path(self) -> str:
        """As the crawl's folder sees it."""
        path = self._records.absolute()
        is_inside = self.options and path.is_relative_to(self.folder)
        name = str(path.relative_to(self.folder) if is_inside else path)
        return f"./{name}" if name.startswith("-") else name

    def _crawl(self, options: Given, piped_outcome: str | None) -> str:
        words = ["htmlparse", "crawl", *options.get("urls", ())]
        for name, values in options.items():
            if name != "urls" and (option := OPTIONS.get(name)):
                flag = f"-{option.letter}" if option.letter else option.flag
                for value in values:
                    words += [f"{option.flag}={value}"] if value.startswith("-") else [flag, value]
                words += [] if values else [flag]
        pipe = f"{self.listing('--urls', piped_outcome)} | " if piped_outcome else ""
        return self.in_its_folder(pipe + shlex.join(words))

    def in_its_folder(self, command: str) -> str:
        return f"cd {shlex.quote(str(self.folder))} && {command}" if self.options else command

    def _is_its_own(self, summary: dict[str, Any], path: Path | None) -> bool:
        """A summary for an output of another name may be of what this one was made from."""
        if path and not any(each.endswith(self._records.name) for each in summary["outputs"]):
            return path.name != f"{self._records.name}.summary.json"
        if not self._records.is_file():
            return True
        output = self._records.stat()
        if summary.get("output_bytes") is not None:
            return bool(summary["output_bytes"] == output.st_size)
        return not path or path.stat().st_mtime + _LATE_SECONDS >= output.st_mtime


def _merged(options: Given, more: Given) -> Given:
    """The last of two settings with one name wins."""
    settings = list(dict.fromkeys([*options.get("set", ()), *more.get("set", ())]))
    return {**options, **more, **({"set": settings} if settings else {})}


def _read_summary(path: Path) -> dict[str, Any]:
    try:
        summary: dict[str, Any] = json.loads(path.read_bytes())
        if summary["version"] > Summary.version:
            raise RunError(f"{path} was written by a newer htmlparse; upgrade to read it")
        if not {"status", "skipped", "outputs", "started_at"} <= summary.keys():
            raise LookupError
        return summary
    except OSError as error:
        raise RunError(f"cannot read {path}: {cause_of(error)}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise RunError(f"{path} is not a summary that htmlparse wrote") from None
