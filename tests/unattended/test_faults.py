"""A fault that is no one page's ends the run, with one line and status 1."""

import random
import subprocess

import pytest

from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    assert_fails,
    files_of_at_most,
    htmlparse,
    start,
)
from tests.support.servers import article, hang, reply

BREAKING = """
import os, pkgutil

class Breaker:
    def __init__(self):
        owner, _, name = os.environ["BREAK"].rpartition(".")
        owner = pkgutil.resolve_name(f"htmlparse_spiders.{owner}")
        whole, calls = getattr(owner, name), []

        def broken(*arguments, **options):
            calls.append(1)
            if len(calls) == int(os.environ["AT_CALL"]):
                raise KeyError("broken on purpose")
            return whole(*arguments, **options)

        setattr(owner, name, broken)
"""


def sitemap(urls):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return reply(f"<urlset>{entries}</urlset>", Content_Type="application/xml")


@pytest.mark.parametrize("way", ["sitemap", "list"])
def test_a_full_temporary_folder(site, tmp_path, way):
    site.default = hang
    urls = [f"{site.url}/{n}/{'long' * 20}" for n in range(40_000)]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    given = ("--sitemap", site.add("/map", sitemap(urls))) if way == "sitemap" else ("urls.txt",)
    options = "--timeout", "2", "-s", "RETRY_TIMES=0"
    result = htmlparse(
        "crawl", *given, *ALLOW, *options, cwd=tmp_path, preexec_fn=files_of_at_most(100_000)
    )
    assert_fails(result, "cannot write a temporary file")
    assert result.returncode == 1


@pytest.mark.parametrize(
    ("method", "call", "way"),
    [
        ("runs.host_queues.HostQueues.put", 5, "--sitemap"),
        ("runs.host_queues.HostQueues.take", 5, "--sitemap"),
        ("runs.frontier.wake", 5, "--sitemap"),  # in the timer that ends a pause
        ("runs.ledger.Ledger.dropped", 1, "--sitemap"),
        ("runs.seen.Seen.reason_to_skip", 5, "--sitemap"),
        ("runs.seen.Seen.reason_to_skip", 5, "listed"),
        ("runs.seen.Seen.reason_to_skip", 5, "--discover"),
        ("following.link_store.LinkStore.waiting", 2, "--follow"),
    ],
)
def test_a_fault_in_what_all_pages_depend_on(site, tmp_path, method, call, way):
    (tmp_path / "breaking.py").write_text(BREAKING)
    index = site.add("/sitemap.xml", sitemap(f"{site.url}/{n}" for n in range(20)))
    home = site.add("/", article(body="<a href=/1>One</a>"))
    given = {"--sitemap": [way, index], "listed": [site.add("/map", site.routes["/sitemap.xml"])]}
    result = htmlparse(
        *("crawl", *given.get(way, [way, home]), *ALLOW, "--formats=html_parser"),
        *("-s", 'EXTENSIONS={"breaking.Breaker": 0}', "-s", "DOWNLOAD_DELAY=0.02"),
        env={"PYTHONPATH": str(tmp_path), "BREAK": method, "AT_CALL": str(call)},
    )
    assert_fails(result, "broken on purpose")
    assert result.returncode == 1


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("pages"), random.Random(1)
    for n in range(12):
        (folder / f"{n}.html").write_text(article(body=generator.randbytes(4000).hex(" ", 4)))
    return folder


KINDS = ["jsonl", "json", "csv", "xml"]


@pytest.mark.parametrize("kind", [*KINDS, *(f"{kind}.gz" for kind in KINDS), "parquet"])
@pytest.mark.parametrize("room", [0, 20_000])
def test_a_full_disk_under_any_output(pages, tmp_path, kind, room):
    output = tmp_path / f"out.{kind}"
    result = htmlparse(
        "crawl", pages, "-o", output, "--formats=html_parser", preexec_fn=files_of_at_most(room)
    )
    assert_fails(result, f"cannot write {output}: File too large")
    assert result.returncode == 1


@pytest.mark.parametrize("kind", [*KINDS, "parquet"])
def test_a_full_disk_under_standard_output(pages, tmp_path, kind):
    command = *HTMLPARSE, "crawl", pages, f"--output=-:{kind}", "--formats=html_parser"
    with (tmp_path / "out").open("wb") as file:
        process = start(*command, stdout=file, preexec_fn=files_of_at_most(20_000))
        said = process.communicate()[1]
    result = subprocess.CompletedProcess(command, process.returncode, "", said)
    assert_fails(result, "cannot write to standard output: File too large")
    assert result.returncode == 1
