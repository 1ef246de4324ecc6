import csv
import gzip
import io

import pytest

from tests.support.commands import ALLOW, htmlparse
from tests.support.servers import SENTENCES, article

PARAGRAPHS = [f"Part {n} 🌊. {SENTENCES}" for n in range(200)]


def csv_row(site, folder, output, *arguments):
    url = site.add("/long", article(body="</p><p>".join(PARAGRAPHS)))
    (folder / "list.csv").write_text(f"url,note\n{url},={'n' * 40_000}\n{site.url}/short,\n")
    htmlparse("crawl", "list.csv", *ALLOW, "-o", output, *arguments, cwd=folder)
    content = (folder / output).read_bytes()
    text = (gzip.decompress(content) if output.endswith(".gz") else content).decode("utf-8-sig")
    long, short = sorted(csv.DictReader(io.StringIO(text)), key=lambda row: row["url"])
    assert all(len(cell.encode("utf-16-le")) < 2 * 32_767 for cell in long.values())
    assert not short.get("text_file")
    return long


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz"])
def test_a_text_too_long_for_a_cell_is_whole_in_a_file_that_the_row_names(site, tmp_path, name):
    row = csv_row(site, tmp_path, f"results/{name}", "--formats", "parse,markdown")
    for column in ("text", "markdown"):
        assert row[f"{column}_file"].startswith(f"{name}.texts/")
        whole = (tmp_path / "results" / row[f"{column}_file"]).read_text()
        assert whole.strip().split("\n\n") == PARAGRAPHS
        assert whole.startswith(row[column].removesuffix("…"))
    assert row["input.note"].startswith("'=nnn")
    note = tmp_path / "results" / row["input.note"].rpartition("… ")[2]
    assert note.read_text() == "=" + "n" * 40_000


def test_without_the_file_column_the_cell_names_its_file(site, tmp_path):
    row = csv_row(site, tmp_path, "out.csv", "-s", "FEED_EXPORT_FIELDS=url,text")
    assert (tmp_path / row["text"].rpartition("… ")[2]).read_text().endswith(PARAGRAPHS[-1])
