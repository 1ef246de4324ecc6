"""Running the real commands, and reading what they write."""

import json
import os
import resource
import shutil
import subprocess
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path

import psutil
import pytest
from jsonschema_rs import Draft202012Validator, Registry

from tests.support.warm import COMMANDS, Process, Templates, module_and_arguments

ROOT = Path(__file__).parents[2]
HTMLPARSE = (sys.executable, "-m", "htmlparse_spiders")
SCRAPY = (sys.executable, "-m", "scrapy")
ALLOW = ("--allow-network", "127.0.0.1/32")
ONE_WORKER = ("-s", "HTMLPARSE_WORKERS=1")
"""For a cold start, where each worker does its imports too."""

SCHEMAS = {
    file.name: json.loads(file.read_text())
    for file in (files("htmlparse_spiders") / "schemas").iterdir()
}
RECORD = Draft202012Validator(
    SCHEMAS["record.json"], registry=Registry(list(SCHEMAS.items())), offline=True
)


def environment(**extra):
    paths = [str(Path(__file__).parent / "fake_dns"), extra.pop("PYTHONPATH", "")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))} | extra


TEMPLATES = Templates(environment())


def start(*command, env=None, warm=False, **options):
    """Cold unless asked, since its caller may look for the process's children."""
    command, env = list(map(str, command)), environment(**env or {})
    if warm and TEMPLATES.are_used:
        if module_and_arguments(command)[0] in COMMANDS:
            options["door"], _ = TEMPLATES.next_doors()
        elif command[0] == "bash":
            door = TEMPLATES.next_doors()[1].fileno()
            options["pass_fds"], env["WORKERS_DOOR"] = [door], str(door)
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    return Process(command, env=env, encoding="utf-8", **pipes | options)


def run(*command, input=None, warm=True, **options):
    stdin = {} if input is None else {"stdin": subprocess.PIPE}
    with start(*command, warm=warm, **stdin, **options) as process:
        try:
            output = process.communicate(input, timeout=300)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def files_of_at_most(size):
    """A `preexec_fn` that stands for a full disk."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


def htmlparse(*arguments, **options):
    return run(*HTMLPARSE, *arguments, **options)


def scrapy_crawl(*arguments, **options):
    allow = ("-s", "HTMLPARSE_ALLOW_NETWORKS=127.0.0.1/32")
    return run(*SCRAPY, "crawl", "pages", *allow, *arguments, cwd=ROOT, **options)


def read_records(text):
    """Every record that any test reads is held to the schema."""
    records = [json.loads(line) for line in text.splitlines()]
    for record in records:
        RECORD.validate(record)
    return records


def crawl(urls, *arguments, **options):
    """The records of `htmlparse crawl`, by URL, having checked that each URL has just one."""
    result = htmlparse("crawl", "-", *ALLOW, *arguments, input="\n".join(urls), **options)
    records = read_records(result.stdout)
    assert sorted(record["url"] for record in records) == sorted(set(urls)), result.stderr
    return {record["url"]: record for record in records}


def outcome(record):
    return record["error"]["code"] if record["error"] else "ok"


def content(record):
    return record["parse"]["data"]["primaryContent"]


def assert_fails(result, cause):
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert cause in result.stderr.splitlines()[-1]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def program(name):
    """A missing program skips the test on a user's machine, and fails it in CI."""
    if path := shutil.which(name):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
