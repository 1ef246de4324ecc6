"""Pages are sent to a worker in advance, and must not suffer for the page before them."""

import random
from collections import Counter

import pytest

from tests.support.commands import htmlparse, outcome, read_records
from tests.support.servers import SENTENCES, article

LOADER = """
import os, signal, time
from htmlparse_spiders.items.metadata_loader import MetadataLoader

class Loader(MetadataLoader):
    def populate(self):
        name = self.document.title_hint
        with open("seen.txt", "a") as seen:
            print(name, file=seen)
        if name.startswith("crash"):
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep({"slow": 0.4, "hang": 60}.get(name[:4], 0.002))
        super().populate()
"""


def extract_all(folder, names, workers):
    """Each page's record, and how often the loader saw it. Some are larger than a pipe."""
    (folder / "odd_loader.py").write_text(LOADER)
    rows = [
        f"https://example.com/{name},{name},{article(name, 'tide ' * (300_000 * (n % 17 == 3)))}"
        for n, name in enumerate(names)
    ]
    (folder / "pages.csv").write_text("\n".join(["url,title,html", *rows]))
    result = htmlparse(
        *("crawl", "pages.csv", "--formats", "html_parser", f"-sHTMLPARSE_WORKERS={workers}"),
        *("-sHTMLPARSE_METADATA_LOADER=odd_loader.Loader", "-sHTMLPARSE_EXTRACTION_TIMEOUT=5"),
        cwd=folder,
        env={"PYTHONPATH": str(folder)},
    )
    records = [(each["url"].rpartition("/")[2], each) for each in read_records(result.stdout)]
    return records, Counter((folder / "seen.txt").read_text().split())


@pytest.mark.parametrize("workers", [1, 3])
def test_a_page_that_ends_or_stalls_its_worker_costs_no_other(tmp_path, workers):
    kinds = ["crash"] * 4 + ["slow"] * 3 + ["hang"] + ["good"] * 70
    random.Random(workers).shuffle(kinds)
    names = [f"{kind}{n}" for n, kind in enumerate(kinds)]
    records, seen = extract_all(tmp_path, names, workers)
    assert sorted(name for name, _ in records) == sorted(names)
    for name, record in records:
        if name.startswith(("crash", "hang")):
            cause = "status -9" if name.startswith("crash") else "over 5 s"
            assert (outcome(record), seen[name]) == ("extraction_failed", 1)
            assert cause in record["error"]["message"]
        else:
            assert record["html_parser"]["title"] == name


def test_the_pages_behind_a_stalled_one_go_to_another_worker(tmp_path):
    names = [f"good{n}" for n in range(60)]
    names[30] = "hang"
    records, _ = extract_all(tmp_path, names, workers=2)
    assert len(records) == 60
    assert records[-1][0] == "hang"


def test_a_page_that_was_taken_back_from_a_slow_worker_is_loaded_once(tmp_path):
    names = [f"slow{n}" for n in range(12)]
    _, seen = extract_all(tmp_path, names, workers=2)
    assert seen == dict.fromkeys(names, 1)


def test_a_body_that_a_pipeline_changes_gets_its_own_markdown_and_text(tmp_path):
    (tmp_path / "redacting.py").write_text(
        "class Pipeline:\n"
        "    def process_item(self, item):\n"
        "        if 'secret' in item.path:\n"
        "            item.content.simplified_html = '<p>Left <em>out</em></p>'\n"
        "        return item\n"
    )
    for name in ("open.html", "secret.html"):
        (tmp_path / name).write_text(article(body=SENTENCES))
    result = htmlparse(
        *("crawl", ".", "--formats", "markdown,details"),
        '-sITEM_PIPELINES={"redacting.Pipeline": 300}',
        cwd=tmp_path,
        env={"PYTHONPATH": str(tmp_path)},
    )
    assert {
        (each["markdown"], each["details"]["text"], each["details"]["word_count"])
        for each in read_records(result.stdout)
    } == {(SENTENCES, SENTENCES, len(SENTENCES.split())), ("Left *out*", "Left out", 2)}
