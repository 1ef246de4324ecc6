"""From an output's name to its Scrapy feed options."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.support.extras import require_extra

JSON_LINES = ("jsonl", "jsonlines", "jl", "ndjson")


def feed(
    output: str, exporters: Collection[str], *, overwrite: bool, **options: Any
) -> dict[str, dict[str, Any]]:
    """A `FEEDS` entry for `out.jsonl`, `out.csv.gz`, `-`, or a name with `:FORMAT` after it."""
    from scrapy import version_info

    if version_info >= (2, 20):
        options["mode"] = "overwrite" if overwrite else "append"
    else:
        options["overwrite"] = overwrite
    formats = {*JSON_LINES, "parquet", *exporters}  # the add-on, which adds ours, has not run yet
    uri, _, name = output.rpartition(":")
    if not uri or name not in formats:
        uri = output
        name = Path(output.lower().removesuffix(".gz")).suffix[1:]
    if name == "parquet":
        require_extra("parquet", "pyarrow")
        if uri.lower().endswith(".gz"):
            raise RunError(f"{output}: Parquet is compressed already, so leave out the .gz")
    if uri == "-":
        # They tell what to do with a WARC file. Scrapy would warn of an `overwrite` that is false.
        return {"stdout:": {"format": name or "jsonl"} | {k: v for k, v in options.items() if v}}
    if name in ("md", "markdown") and name not in formats:
        raise RunError("Markdown is a file for each page: use --formats markdown --output-dir DIR")
    if name not in formats:
        raise RunError(
            f"cannot tell the format of {output}: end its name in .jsonl, .json, .csv or .xml, "
            "with or without .gz, or in .parquet"
        )
    if ":" in uri and "://" not in uri and not uri.startswith(("/", "file:", "stdout:")):
        uri = f"./{uri}"  # or Scrapy takes "run-12:30.jsonl" to name a storage
    if uri.lower().endswith(".gz"):
        options["postprocessing"] = ["scrapy.extensions.postprocessing.GzipPlugin"]
        options["gzip_compresslevel"] = 4
    return {uri: {"format": name, **options}}
