"""The docs' retrieval index, night after night, and its LangChain and LlamaIndex documents."""

import os
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from htmlparse_spiders import extract
from tests.python_api.test_clusters import require
from tests.support.commands import ROOT, run
from tests.support.servers import SENTENCES, article, reply
from tests.test_docs import BLOCK


def example(page, word):
    [text] = (
        text for *_, text in BLOCK.findall((ROOT / "docs" / page).read_text()) if word in text
    )
    return text


def chapter(title, edit=""):
    sections = (
        f"<h2 id=s{n}>{title} {n}</h2><p>{edit * (n == 1)}{f'{title} {n}. {SENTENCES} ' * 6}</p>"
        for n in range(3)
    )
    return article(title, f"{SENTENCES}</p>{''.join(sections)}")


def test_the_index_follows_the_site(site, tmp_path):
    (tmp_path / "update_index.py").write_text(example("recipes.md", "concat_tables"))
    commands = example("recipes.md", "--rows chunks").replace("https://example.com", site.url)
    commands = commands.replace(" --follow", " --follow --allow-network 127.0.0.1 -sRETRY_TIMES=0")
    pages = {name: chapter(name.title()) for name in ("tides", "fog", "buoys", "lights")}
    links = " ".join(f"<a href={name}>{name}</a>" for name in pages)
    site.add("/manual/", article("Pilot's manual", f"{SENTENCES} {links}"))
    urls = {name: site.add(f"/manual/{name}", html) for name, html in pages.items()}

    def night():
        env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        result = run("bash", "-ec", commands, cwd=tmp_path, env=env)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip(), pq.read_table(tmp_path / "chunks.parquet").to_pylist()

    _, first = night()
    assert night() == ("0 to embed, 0 to delete", first)
    site.add("/manual/tides", edited := chapter("Tides", "It has changed. "))
    site.add("/manual/fog", reply("", 404))
    site.add("/manual/buoys", reply("", 503))
    printed, rows = night()
    gone = [row for row in first if row["page_url"] == urls["fog"]]
    assert printed == f"1 to embed, {1 + len(gone)} to delete"
    kept = [row for row in first if row["page_url"] not in (urls["tides"], urls["fog"])]
    new = extract(edited, url=urls["tides"], formats="chunks")["chunks"]
    assert sorted(row["id"] for row in rows) == sorted(row["id"] for row in kept + new)


@pytest.mark.parametrize(
    ("module", "shown"),
    [
        ("langchain_core", "each.id, each.page_content, each.metadata['url']"),
        ("llama_index", "each.id_, each.text, each.metadata['url']"),
    ],
)
def test_chunks_become_a_frameworks_documents(module, shown, tmp_path):
    require(module)
    [chunk] = extract(article(), url="https://example.com/", formats="chunks")["chunks"]
    pq.write_table(pa.Table.from_pylist([chunk]), tmp_path / "chunks.parquet")
    script = f"{example('retrieval.md', f'from {module}')}\n[each] = documents\nprint({shown})"
    result = run(sys.executable, "-c", script, cwd=tmp_path)
    assert result.stdout == f"{chunk['id']} {SENTENCES} https://example.com/\n", result.stderr
