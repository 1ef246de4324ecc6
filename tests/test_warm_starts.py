"""The harness's forks behave as the processes that they stand for."""

import json
import signal

import pytest

from tests.support.commands import HTMLPARSE, TEMPLATES, run

OWN_CODE = """
import json, os, sys
from htmlparse_spiders.items.metadata_loader import MetadataLoader

def note(name):
    with open(f"{name}.json", "w") as file:
        is_fork = "tests.support.warm.template" in sys.orig_argv
        json.dump([is_fork, os.environ["COLOUR"], os.getpgrp() == os.getpid()], file)

class Loader(MetadataLoader):
    def populate(self):
        note("worker")

class Fatal:
    def process_item(self, item):
        note("command")
        print("last words", file=sys.stderr)
        os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize(
    ("shell", "warm", "forks"),
    [
        ((), True, {"command", "worker"}),
        (("bash", "-c", 'exec "$@"', "bash"), True, {"worker"}),
        ((), False, set()),
    ],
)
def test_a_command_and_its_worker_have_what_they_were_given(tmp_path, shell, warm, forks):
    (tmp_path / "own.py").write_text(OWN_CODE)
    (tmp_path / "a.html").write_text("<title>Tides</title>")
    result = run(
        *(*shell, *HTMLPARSE, "crawl", "a.html", "-sHTMLPARSE_METADATA_LOADER=own.Loader"),
        '-sITEM_PIPELINES={"own.Fatal": 300}',
        cwd=tmp_path,
        env={"COLOUR": "blue"},
        warm=warm,
    )
    assert (result.returncode, result.stderr) == (-signal.SIGKILL, "last words\n")
    for name, leads_its_group in (("command", False), ("worker", True)):
        is_fork = TEMPLATES.are_used and name in forks
        noted = json.loads((tmp_path / f"{name}.json").read_text())
        assert noted == [is_fork, "blue", leads_its_group]
