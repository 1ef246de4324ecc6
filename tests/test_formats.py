"""A format is declared once, and all else follows from that."""

import csv
import json
import re
import shutil

import pyarrow.parquet as pq

from htmlparse_spiders.formats.schemas import schemas
from tests.support.commands import ALLOW, ROOT, SCHEMAS, htmlparse
from tests.support.servers import article


def test_the_schema_files_are_those_that_the_types_give():
    """To write them again: python -m htmlparse_spiders.formats.schemas"""
    assert {f"{name}.json": schema for name, schema in schemas().items()} == SCHEMAS


def test_the_architecture_pages_format_reaches_every_output(site, tmp_path):
    package = shutil.copytree(ROOT / "htmlparse_spiders", tmp_path / "htmlparse_spiders")
    page = (ROOT / "docs/architecture.md").read_text()
    [source] = re.findall(r"```text\n(# formats/forms.py.*?)```", page, re.DOTALL)
    [line] = re.findall(r"`(forms: NotRequired.*?)`", page)
    (package / "formats/forms.py").write_text(source)
    record = (package / "formats/record.py").read_text()
    record = f"from htmlparse_spiders.formats import forms\n{record}"
    (package / "formats/record.py").write_text(
        record.replace("    fields:", f"    {line}\n    fields:")
    )

    def crawl(form, output):
        url = site.add("/a", article() + form)
        options = ("--formats", "forms", "--state", "state.db", "--output-dir", "pages")
        result = htmlparse("crawl", url, *ALLOW, *options, "-o", output, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return tmp_path / output

    [row] = csv.DictReader(crawl("<form action=/a>", "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["form_count"], row["actions"], row["change"]) == ("1", '["/a"]', "new")
    [row] = pq.read_table(crawl("<form action=/b>", "b.parquet")).to_pylist()
    assert (row["form_count"], row["actions"], row["change"]) == (1, ["/b"], "changed")
    [file] = tmp_path.glob("pages/forms/*.json")
    assert json.loads(file.read_text()) == {"count": 1, "actions": ["/b"]}
