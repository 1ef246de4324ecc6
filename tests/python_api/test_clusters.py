"""The docs' Ray and Spark programs, run for real on loopback."""

import os
import sys
from importlib.util import find_spec

import pyarrow.parquet as pq
import pytest

from benchmarks.local_ray import START, ray_environment
from htmlparse_spiders import parquet_schema
from tests.support.commands import ROOT, program, run
from tests.support.servers import article
from tests.support.warcs import extracted, write_mixed
from tests.test_docs import examples

ROWS = [("a", article("Tides")), ("b", None), ("c", "%PDF-1.7")]
ON_RAY = f"""
rows = ray.data.from_items([{{"id": id, "html": html}} for id, html in {ROWS}])
rows.map_batches(extract_batch).write_parquet(str(Path("table").resolve()))
"""
ON_SPARK = f"""
rows = spark.createDataFrame({ROWS}, "id string, html string")
rows.mapInArrow(extract_batch, schema).write.parquet("table")
"""
START_SPARK = """
from pyspark.sql import SparkSession
builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", False)
builder = builder.config("spark.driver.host", "127.0.0.1")
builder.config("spark.driver.bindAddress", "127.0.0.1").getOrCreate()
"""


def require(module):
    if not find_spec(module):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{module} is not installed")


def check(name, before, after, folder, env):
    (folder / "archives").mkdir()
    for file in ("a", "b"):
        write_mixed(folder / "archives" / f"{file}.warc.gz")
    [text] = [
        text for _, title, text in examples(ROOT / "docs/python.md") if title == f"on_{name}.py"
    ]
    result = run(sys.executable, "-c", before + text + after, cwd=folder, env=env)
    assert result.returncode == 0, result.stderr[-5000:]

    def rows(path, key):
        return pq.read_table(folder / path).cast(parquet_schema()).sort_by(key).to_pylist()

    extracted((folder / "archives").resolve(), "-o", folder / "ours.parquet")
    assert len(rows("ours.parquet", "url")) == 8
    assert rows(f"from-{name}", "url") == rows("ours.parquet", "url")
    assert [(row["title"], row["error"]) for row in rows("table", "id")] == [
        ("Tides", None),
        (None, "not_html"),
        (None, "not_html"),
    ]


def test_ray(tmp_path, forbidden):
    require("ray")
    # Should a later Ray ask the outside for anything after all, it reaches only this listener.
    proxies = dict.fromkeys(("http_proxy", "https_proxy"), forbidden.url)
    env = ray_environment(tmp_path) | proxies | {"no_proxy": "127.0.0.1,localhost"}
    check("ray", START, ON_RAY, tmp_path, env)
    assert forbidden.contacts == 0


def test_spark(tmp_path):
    require("pyspark")
    program("java")
    env = dict.fromkeys(("SPARK_LOCAL_IP", "SPARK_LOCAL_HOSTNAME"), "127.0.0.1")
    check("spark", START_SPARK, ON_SPARK, tmp_path, env | {"PYSPARK_PYTHON": sys.executable})
