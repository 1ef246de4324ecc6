"""`crawl()` and `acrawl()`, from a script, an event loop and a notebook."""

import asyncio
import doctest
import sys
import time
from contextlib import aclosing

import psutil
import pyarrow.parquet as pq
import pytest
from jupyter_client.manager import start_new_kernel

import htmlparse_spiders
from htmlparse_spiders import RunError, acrawl, crawl
from tests.support import commands
from tests.support.commands import RECORD, has_ended, outcome, start
from tests.support.records import documents
from tests.support.servers import SlowArticle, article, hang, reply, wait_until

LOCAL = {"allow_network": "127.0.0.1/32"}


class Family:
    """The processes that this one starts from now on."""

    def __init__(self):
        self._earlier = set(psutil.Process().children(recursive=True))

    def now(self):
        return set(psutil.Process().children(recursive=True)) - self._earlier


def test_it_gives_the_commands_records_again_and_again_in_silence(site, forbidden, capfd):
    site.add("/robots.txt", reply("User-agent: *\nDisallow: /private", Content_Type="text/plain"))
    urls = [f"{site.url}/a", f"{site.url}/private", forbidden.url, "no URL at all", "x" * 300]
    expected = commands.crawl(urls, "--formats", "parse,markdown")
    for inputs in (urls, iter(urls)):
        records = list(crawl(inputs, formats=("parse", "markdown"), resume=False, **LOCAL))
        assert sorted(each["url"] for each in records) == sorted(urls)
        for each in records:
            assert type(each) is dict
            RECORD.validate(each)
            if each["fetch"]:
                each["fetch"]["fetched_at"] = expected[each["url"]]["fetch"]["fetched_at"]
            assert documents(each) == documents(expected[each["url"]])
    assert [outcome(each) for each in crawl(forbidden.url)] == ["blocked_address"]
    assert list(crawl([])) == []
    assert forbidden.contacts == 0
    assert capfd.readouterr() == ("", "")


def test_the_options_are_the_commands(site, tmp_path):
    (listed := tmp_path / "urls.txt").write_text(f"{site.url}/a\n{site.add('/slow', hang)}")
    settings = {"RETRY_TIMES": 0, "DEFAULT_REQUEST_HEADERS": {"X-Team": "red"}}
    options = {"output": tmp_path / "out.jsonl", "resume": True, "timeout": 2, "state": None}
    records = list(crawl(listed, settings=settings, **options, **LOCAL))
    assert sorted(map(outcome, records)) == ["ok", "timeout"]
    assert commands.read_records(options["output"].read_text()) == records
    assert [hit.headers["X-Team"] for hit in site.hits_on("/slow")] == ["red"]
    assert list(crawl(listed, **options, **LOCAL)) == []


def test_a_mistake_raises():
    for name in ("time_out", "folow", "help"):
        with pytest.raises(TypeError, match=name):
            crawl("a.html", **{name: False})
    with pytest.raises(ValueError, match="unknown format"):
        acrawl("a.html", formats="pdf")
    with pytest.raises(ValueError, match="resume needs an output"):
        crawl("a.html", resume=True)
    with pytest.raises(RunError, match=r"lists/gone\.txt"):
        list(crawl(["lists/gone.txt"]))


@pytest.mark.parametrize("is_async", [False, True])
def test_records_come_as_they_are_made_and_stopping_leaves_no_process(site, is_async):
    urls, family = [site.add("/slow", hang), f"{site.url}/a"], Family()

    def first():
        for record in crawl(urls, timeout=50, **LOCAL):
            return record, family.now()
        return None

    async def first_in_a_loop():
        async with aclosing(acrawl(urls, timeout=50, **LOCAL)) as records:
            return await anext(records), family.now()

    record, processes = asyncio.run(first_in_a_loop()) if is_async else first()
    assert record["url"] == urls[1]
    assert len(site.hits_on("/slow")) == 1, "it waited for the download to time out"
    assert len(processes) >= 2
    assert not any(process.is_running() for process in processes)


def test_a_cancelled_task_leaves_no_process_and_the_loop_runs_meanwhile(site):
    url, family = site.add("/slow", hang), Family()

    async def cancel():
        task = asyncio.ensure_future(anext(acrawl(url, timeout=50, **LOCAL)))
        while not site.hits_on("/slow"):
            await asyncio.sleep(0.05)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel())
    assert family.now() == set()


def test_a_caller_that_is_killed_leaves_no_process(site):
    urls = [site.add("/slow", hang), f"{site.url}/a"]
    script = f"""
from htmlparse_spiders import crawl
for record in crawl({urls}, timeout=500, **{LOCAL}):
    print("a record", flush=True)
"""
    with start(sys.executable, "-c", script) as caller:
        caller.stdout.readline()
        processes = psutil.Process(caller.pid).children(recursive=True)
        caller.kill()
    assert processes
    wait_until(lambda: all(map(has_ended, processes)), 30)


def test_a_crawl_that_is_killed_raises(site):
    family = Family()
    records = crawl([site.add("/slow", hang), f"{site.url}/a"], timeout=50, **LOCAL)
    next(records)
    next(each for each in family.now() if each.ppid() == psutil.Process().pid).kill()
    with pytest.raises(RunError, match="status -9"):
        next(records)


def test_a_slow_caller_holds_back_new_fetches_and_times_none_out(site):
    site.default = reply(article() + f"<!--{'x' * 400_000}-->")
    site.add("/slow", SlowArticle(0.5))
    urls = [f"{site.url}/{'slow' if n % 5 == 4 else 'big'}?{n}" for n in range(40)]
    settings = {"CONCURRENT_REQUESTS": 4, "RETRY_TIMES": 0}
    records = crawl(urls, formats="html", timeout=3, settings=settings, **LOCAL)
    first = next(records)
    time.sleep(4)
    assert len(site.hits) < 20
    assert [outcome(each) for each in (first, *records)] == ["ok"] * 40


def test_stopping_early_leaves_an_output_whole_and_unread_pages_unseen(site, tmp_path):
    urls = [f"{site.url}/{number}" for number in range(5)]
    next(crawl(urls, output=tmp_path / "out.parquet", **LOCAL))
    assert pq.read_table(tmp_path / "out.parquet").num_rows >= 1

    options = {"state": tmp_path / "state.db", "changed_only": True, **LOCAL}
    records = crawl(urls, **options)
    next(records)
    time.sleep(1)  # the crawl has ended, and its records wait for us
    records.close()
    assert [len(list(crawl(urls, **options))) for _ in range(2)] == [5, 0]


def test_in_a_jupyter_kernel(site, tmp_path, monkeypatch):
    for name in ("JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    arguments = f"{[f'{site.url}/a', f'{site.url}/b']}, **{LOCAL}"
    cells = {
        "from htmlparse_spiders import acrawl, crawl": "",
        f"print(len(list(crawl({arguments}))), len(list(crawl({arguments}))))": "2 2\n",
        f"print(len([record async for record in acrawl({arguments})]))": "2\n",
        f"for record in crawl({arguments}): break": "",
        f"async for record in acrawl({arguments}): break": "",
    }
    manager, client = start_new_kernel(startup_timeout=120, cwd=tmp_path)
    try:
        for cell, expected in cells.items():
            messages = []
            result = client.execute_interactive(cell, output_hook=messages.append, timeout=120)
            assert result["content"]["status"] == "ok", result["content"]
            assert "".join(each["content"].get("text", "") for each in messages) == expected
        wait_until(lambda: not psutil.Process(manager.provisioner.pid).children(), 30)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


NAMES = [*htmlparse_spiders.__all__, "extract_batch", "parquet_schema", "read_warc"]


@pytest.mark.parametrize("name", ["", *NAMES])
def test_each_public_docstring_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {name: getattr(htmlparse_spiders, name) for name in NAMES}
    text = names.get(name, htmlparse_spiders).__doc__
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, names, name, "", 0)
    )
    assert result.attempted
    assert not result.failed
