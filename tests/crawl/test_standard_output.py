import json
import os
import signal
from subprocess import PIPE, Popen

from tests.support.commands import HTMLPARSE


def test_a_signal_cuts_no_record_short_on_an_unbuffered_pipe(tmp_path):
    (page := tmp_path / "long.html").write_text("<p>" + "tide " * 200_000)
    command = (*HTMLPARSE, "crawl", page, "--formats", "html_parser")
    with Popen(command, stdout=PIPE, bufsize=0, env=os.environ | {"PYTHONUNBUFFERED": "1"}) as run:
        start = run.stdout.read(1)
        run.send_signal(signal.SIGTERM)  # the write now waits for room in the pipe
        record = json.loads(start + run.stdout.readall())
    assert record["html_parser"]["word_count"] == 200_000
