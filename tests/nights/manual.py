"""A generated manual, the ways in which it can be down, and a nightly job that keeps a copy."""

import json
import random
import re
from dataclasses import dataclass
from itertools import count

from tests.sites.linked import GONE, by_path, tagged
from tests.support.commands import ALLOW, HTMLPARSE, read_records, run
from tests.support.servers import article, redirect, reply

WORDS = """anchor bank berth buoy cargo channel chart current draught ebb ferry flood fog harbour
    jetty keel lock mooring pilot quay rudder sand shoal skipper spring swell tide tug wake
    wind""".split()  # noqa: SIM905

LOG_IN = (
    "<title>Log in</title><h1>Log in</h1><p>Please log in to continue.</p>"
    "<form><input name=user><input type=password></form><a href=/manual/register>Register</a>"
)
_numbers = count(10_000)


def unknown_notice(handler):
    """No verdict knows it, and it is never twice the same."""
    text = (
        "The crew is ashore for the night, and the harbour lights will be lit again by morning. "
        f"You asked for {handler.path} and your ticket is {next(_numbers)}-b."
    )
    name = handler.path.rpartition("/")[2]
    handler.answer(
        article(
            "Ashore",
            f"Part {name}<p>{text} “Part {name}” is safe. <a href=/manual/crew>Meet the crew</a>",
        )
    )


KNOWN_TO_VERDICTS = {
    "log-in": LOG_IN,
    "maintenance": "<title>Service unavailable</title><h1>Service unavailable</h1><p>Try later.",
    "bot check": "<title>Just a moment...</title><p>Checking your browser before you go on.",
    "shell": "<title>App</title><div id=root></div><script src=/app.js></script>",
    "blank": "",
    "302 to a log-in": redirect("/login?next=a"),
}
OUTAGES = KNOWN_TO_VERDICTS | {
    "notice": unknown_notice,
    "queue": lambda handler: handler.answer(
        article(
            "In line", f"There are {next(_numbers) % 900} boats ahead of you at the lock tonight."
        )
    ),
    "403": reply(LOG_IN, 403),
    "301": redirect("/manual/ashore", 301),
    "302": redirect("/ashore"),
    "refresh": '<meta http-equiv=refresh content="0;url=/ashore">',
    "404": GONE,
}


def sentence(generator):
    return f"The {' '.join(generator.choices(WORDS, k=9))} and the {generator.choice(WORDS)}."


class Manual:
    def __init__(self, site, size=10, seed=0):
        self.site, self.generator, self.url = site, random.Random(seed), f"{site.url}/manual/"
        self.texts = {}
        """The sentences of each page, by its path."""
        self._hours = count(2)
        for name in ("", *range(1, size)):
            self.write(f"/manual/{name}")

    def write(self, path):
        self.texts[path] = [sentence(self.generator) for _ in range(6)]

    def edit(self, path):
        self.texts[path] = [*self.texts[path][1:], sentence(self.generator)]

    def serve(self, outage=None, paths=None):
        """Every other page has an ETag. The others show an age and a count that move."""
        hours = next(self._hours)
        menu = "".join(f"<a href={path}>{path}</a> " for path in self.texts)
        routes = {}
        for path, text in self.texts.items():
            has_tag = path[-1] in "02468"
            label = "" if has_tag else f"<p>Updated {hours} hours ago · {hours * 7} views"
            body = article(
                f"Chapter {path[8:]}", f"{' '.join(text[:3])}<p>{' '.join(text[3:])}{label}"
            )
            body = body.replace("<body>", f"<body><nav>{menu}</nav>")
            routes[path] = tagged(body) if has_tag else body
        if outage:
            routes |= dict.fromkeys(paths or self.texts, OUTAGES[outage])
            routes |= dict.fromkeys(("/ashore", "/manual/ashore"), unknown_notice)
            routes |= dict.fromkeys(("/login", "/manual/register"), LOG_IN)
        self.site.routes, self.site.default = routes, GONE


@dataclass
class Night:
    status: int
    records: dict
    summary: dict
    stderr: str

    @property
    def changes(self):
        """Those that say that something has changed."""
        found = {path: record.get("change") for path, record in self.records.items()}
        return {path: change for path, change in found.items() if change not in (None, "unchanged")}


class Job:
    def __init__(self, site, folder, *options):
        self.site, self.folder, self.output = site, folder, folder / "out.jsonl"
        self.command = (*HTMLPARSE, "crawl", *ALLOW, "-s", "RETRY_TIMES=0", *options)
        self.command += ("--output-dir", folder / "pages", "--summary", folder / "summary.json")
        self.command += ("-o", self.output, "--overwrite")

    def run(self, *options):
        result = run(*self.command, *options)
        assert "Traceback" not in result.stderr, result.stderr
        summary = json.loads((self.folder / "summary.json").read_text())
        return Night(result.returncode, self.records(), summary, result.stderr)

    def records(self):
        whole_lines = self.output.read_text().rpartition("\n")[0]
        return by_path(self.site, read_records(whole_lines))

    def files(self):
        return {path: path.read_bytes() for path in self.folder.glob("pages/*/[!.]*")}

    def texts(self):
        """As `Manual.texts`, from the Markdown files."""
        found = {}
        for markdown in map(bytes.decode, self.files().values()):
            url = re.search('^url: "(.*)"', markdown, re.MULTILINE)[1]
            found[url.removeprefix(self.site.url)] = re.findall(r"The [a-z ]+\.", markdown)
        return found


def manual_job(manual, folder, formats="markdown"):
    """The recipe for a manual, and its first night."""
    options = ("--follow", "--formats", formats, "--front-matter", "--changed-only")
    job = Job(manual.site, folder, manual.url, *options, "--state", folder / "state.db")
    manual.serve()
    assert job.run().changes == dict.fromkeys(manual.texts, "new")
    return job
