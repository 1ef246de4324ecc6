"""A pipe may take only a part of a write, or have nothing to give yet."""

import json
import os
import signal
import time
from select import select
from subprocess import PIPE, Popen

import psutil
import pytest

from htmlparse_spiders import crawl
from tests.support.commands import HTMLPARSE, SCRAPY, read_records
from tests.support.servers import wait_until

LONG_PAGE = "<p>" + "tide " * 200_000
THEIR_SPIDER = """
import scrapy
from htmlparse_spiders import page_from_response

class Theirs(scrapy.Spider):
    name = "theirs"
    custom_settings = {"ADDONS": {"htmlparse_spiders.ExtractionAddon": 0}}

    async def start(self):
        body = open("long.html", "rb").read()
        yield page_from_response(scrapy.http.HtmlResponse("about:blank", body=body), "html_parser")
"""


def suspend_and_continue(pid):
    """As Ctrl-Z and `fg` do. It ends a write that waits for room, whatever the handlers are."""
    os.kill(pid, signal.SIGSTOP)
    wait_until(lambda: psutil.Process(pid).status() == psutil.STATUS_STOPPED)
    os.kill(pid, signal.SIGCONT)


def interrupted_output(*command, cwd):
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with Popen(command, stdout=PIPE, bufsize=0, cwd=cwd, env=unbuffered) as run:
        start = run.stdout.read(1)
        suspend_and_continue(run.pid)
        return start + run.stdout.readall()


@pytest.mark.parametrize(
    "command",
    [
        (*HTMLPARSE, "crawl", "long.html", "--formats", "html_parser"),
        (*SCRAPY, "runspider", "theirs.py", "-o", "-:jsonl", "-L", "ERROR"),
    ],
    ids=["ours", "the add-on"],
)
def test_a_signal_cuts_no_record_short_on_an_unbuffered_pipe(command, tmp_path):
    (tmp_path / "long.html").write_text(LONG_PAGE)
    (tmp_path / "theirs.py").write_text(THEIR_SPIDER)
    record = json.loads(interrupted_output(*command, cwd=tmp_path))
    assert record["html_parser"]["word_count"] == 200_000


def test_nor_a_line_of_a_report(tmp_path):
    url = "ftp://example.com/" + "a" * 2_000_000
    failure = {"url": url, "error": {"code": "invalid_url", "message": "Not fetched."}}
    (tmp_path / "out.jsonl").write_text(json.dumps(failure) + "\n")
    command = (*HTMLPARSE, "report", "out.jsonl", "--urls", "failed")
    assert len(interrupted_output(*command, cwd=tmp_path)) == len(url) + 1


def test_nor_a_record_on_its_way_to_a_slow_caller(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    for name in "abc":
        (tmp_path / f"{name}.html").write_text(LONG_PAGE)
    counts, earlier = [], set(psutil.Process().children())
    for record in crawl(tmp_path, formats="html_parser"):
        counts.append(record["html_parser"]["word_count"])
        [child] = set(psutil.Process().children()) - earlier
        suspend_and_continue(child.pid)
    assert counts == [200_000] * 3


def test_a_list_is_read_to_its_end_from_a_pipe_that_does_not_block():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with Popen((*HTMLPARSE, "crawl", "-"), stdin=reading, stdout=PIPE) as run:
        with os.fdopen(writing, "wb", buffering=0) as pipe:
            pipe.write(b"ftp://example.com/early\n")
            wait_until(lambda: not select([reading], [], [], 0)[0])
            time.sleep(0.2)  # long enough for its next read to find nothing
            pipe.write(b"ftp://example.com/late\n")
        assert len(read_records(run.stdout.read().decode())) == 2
    os.close(reading)
