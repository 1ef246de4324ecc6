"""`extract_batch` and `read_warc`, called as a data framework calls them."""

import os
import signal
import sys
import threading

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from htmlparse_spiders import extract_batch, parquet_schema, read_warc
from htmlparse_spiders.formats import FORMATS
from tests.support.commands import run
from tests.support.servers import article, wait_until
from tests.support.warcs import extracted, write_mixed

PAGES = {"url": ["https://example.com/a", None], "html": [article("First"), article("Second")]}
ENDLESS = "<div><p>tide" * 2_000_000


def test_it_gives_the_parquet_outputs_rows(tmp_path):
    archive, output = write_mixed(tmp_path / "a.warc.gz"), tmp_path / "out.parquet"
    extracted(archive, f"--formats={','.join(FORMATS)}", "-o", output)
    table = pa.Table.from_batches(extract_batch(read_warc(archive), formats=FORMATS))
    assert table["error"].to_pylist() == [None, "http_status", "too_large", "extraction_failed"]
    assert table.sort_by("url").to_pylist() == pq.read_table(output).sort_by("url").to_pylist()


@pytest.mark.parametrize(
    ("batch", "kind"),
    [
        (pa.record_batch(PAGES), pa.RecordBatch),
        (pa.table(PAGES), pa.Table),
        (pa.table(PAGES, pa.schema({"url": pa.large_string(), "html": pa.binary()})), pa.Table),
        (pd.DataFrame(PAGES), pa.Table),
        ({name: cells.to_numpy() for name, cells in pd.DataFrame(PAGES).items()}, pa.Table),
    ],
)
def test_it_takes_each_kind_of_batch(batch, kind):
    result = extract_batch(batch)
    assert (type(result), result.schema) == (kind, parquet_schema())
    assert result.select(["url", "id", "title"]).to_pydict() == {
        "url": PAGES["url"],
        "id": [None, None],
        "title": ["First", "Second"],
    }


def test_a_rows_other_columns_and_the_options_count():
    batch = pa.table({"id": [7], "link": ["https://example.com/"], "html": [article()], "n": [1]})
    options = {"formats": "markdown", "url_column": "link"}
    rules = {"example.com": {"fields": {"heading": "h1"}}}
    [row] = extract_batch(batch, rules=rules, **options).to_pylist()
    assert (row["id"], row["input"]) == ("7", [("n", "1")])
    assert (row["fields"], row["title"]) == ([("heading", "New tide tables")], None)
    assert row["markdown"].startswith("The harbour office")
    assert extract_batch(batch.slice(0, 0)).schema == parquet_schema()
    with pytest.raises(ValueError, match="no html column; it has id, link"):
        extract_batch(batch.drop_columns("html"))


def test_without_the_extra_the_import_says_how_to_install_it():
    script = (
        "import sys; sys.modules['pyarrow'] = None; from htmlparse_spiders import extract_batch"
    )
    assert "pip install -e '.[parquet]'" in run(sys.executable, "-c", script).stderr


def test_a_bad_page_is_an_error_in_its_row(site):
    cells = [
        None,
        b"",
        b"GIF89a",
        b" " * 34_000_000 + b"<p>",
        article("Caf\xe9").encode("cp1252"),
    ]
    html = pa.array(cells, pa.binary()).view(pa.string())  # the last is not UTF-8
    table = extract_batch(pa.table({"url": [site.url] * 5, "html": html}))
    assert table["error"].to_pylist() == ["not_html", "not_html", "not_html", "too_large", None]
    assert table["title"][4].as_py() == "Café"
    assert site.hits == []


def test_it_works_from_threads_from_a_running_loop_and_after_a_fork():
    script = """
import asyncio, os
from concurrent.futures import ThreadPoolExecutor
from htmlparse_spiders import extract_batch

def title(n):
    return extract_batch({"html": [f"<title>{n}</title>"]}, formats="html_parser")["page_title"]

async def in_a_loop():
    return title("loop")

titles = [*ThreadPoolExecutor(3).map(title, range(9)), asyncio.run(in_a_loop())]
if not os.fork():
    os._exit(title("child")[0].as_py() != "child")
print(*(each[0] for each in [*titles, title("parent")]), os.wait()[1])
"""
    result = run(sys.executable, "-c", script)
    assert result.stdout == "0 1 2 3 4 5 6 7 8 loop parent 0\n", result.stderr


def test_a_page_that_hangs_or_ends_its_worker_costs_only_its_row():
    batch = pa.table({"html": [ENDLESS, "<title>Next</title>"]})
    table = extract_batch(batch.slice(0, 1), seconds=0.5)
    assert table["error_message"].to_pylist() == ["Extraction failed: it took over 0.5 s."]

    earlier = set(psutil.Process().children())

    def kill_the_worker():
        [worker] = wait_until(lambda: set(psutil.Process().children()) - earlier)
        os.kill(worker.pid, signal.SIGKILL)

    threading.Thread(target=kill_the_worker).start()
    table = extract_batch(batch, seconds=777)
    assert table.select(["error", "page_title"]).to_pydict() == {
        "error": ["extraction_failed", None],
        "page_title": [None, "Next"],
    }


def test_other_columns_may_hold_arrays():
    ragged = np.array([np.zeros((2, 2)), "text"], dtype=object)
    others = {"vector": np.eye(2), "picture": np.zeros((2, 1, 1), int), "ragged": ragged}
    rows = extract_batch(PAGES | others).to_pylist()
    assert [row["title"] for row in rows] == ["First", "Second"]
    assert dict(rows[1]["input"]) == {"vector": "[0.0, 1.0]", "picture": "[[0]]", "ragged": "text"}
