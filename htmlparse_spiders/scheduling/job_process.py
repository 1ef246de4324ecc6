"""Starting one run of a job, in a process of its own."""

import json
import os
import re
import subprocess
import sys
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import OPTIONS
from htmlparse_spiders.options.option import SECRET_ARGUMENTS
from htmlparse_spiders.output.files import open_alone
from htmlparse_spiders.output.run_note import read_note
from htmlparse_spiders.scheduling.jobs import Job, crawl_arguments
from htmlparse_spiders.userinfo import without_users

_ENDING = re.compile(r"(\.\w+(\.gz)?)?$")


def start_run(job: Job, moment: datetime) -> tuple["subprocess.Popen[bytes]", str]:
    """The crawl's process, and its output's name."""
    folder = job.file.parent
    try:
        lock = open_alone(folder / f".{job.file.stem}.{job.name}.lock")
    except RunError:
        raise RunError("its last run is still going") from None
    with lock:
        options = _with_free_output(job.options_at(moment), folder)
        secret = {name: value for name, value in options.items() if _is_secret(name, value)}
        shown = crawl_arguments({name: v for name, v in options.items() if name not in secret})
        command = [sys.executable, "-m", "htmlparse_spiders", "crawl", *shown]
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {SECRET_ARGUMENTS: json.dumps(crawl_arguments(secret))},
            stdin=subprocess.DEVNULL,
            pass_fds=[lock.fileno()],  # the lock lasts as long as the crawl, even without us
            process_group=0,  # it gets one stop signal, from us; a second would force it
        )
    return process, options["output"]


def _is_secret(name: str, value: object) -> bool:
    option = OPTIONS.get("set" if name == "settings" else name)
    return bool(option and option.secret) or without_users(value) != value


def _with_free_output(options: dict[str, Any], folder: Path) -> dict[str, Any]:
    """An unfinished .jsonl output is resumed. Any other that exists is left, for a new name."""
    if "://" in options["output"]:
        return options
    for number in count(1):
        ending = rf"-{number}\g<0>" if number > 1 else r"\g<0>"
        names = {k: _ENDING.sub(ending, options[k], 1) for k in ("output", "warc") if k in options}
        output = names["output"]
        summary = folder / f"{output}.summary.json"
        chosen = {"summary": str(summary)} | options | names
        if not (folder / output).exists() or options.get("overwrite") or options.get("resume"):
            break
        if read_note(folder / output).get("can_go_on"):
            chosen["retry_failed"] = True
            break
    summary.unlink(missing_ok=True)
    return chosen
