"""Small sites for the tests of following, and a crawl of one."""

import json
from dataclasses import dataclass
from hashlib import md5

from tests.support.commands import ALLOW, htmlparse, outcome, read_records
from tests.support.servers import SENTENCES, article, reply, with_validators

CHEAP = ("--formats", "html_parser", "-s", "RETRY_TIMES=0")
GONE = reply("<title>Not found</title><a href=from-an-error-page>Home</a>", 404)


def page(title, *hrefs, head="", more=""):
    links = " ".join(f'<a href="{href}">more</a>' for href in hrefs)
    return article(title, f"{SENTENCES} {title}. {links}{more}", head)


def tagged(body):
    return with_validators(body, f'"{md5(body.encode()).hexdigest()}"')


def build(site, pages, route=lambda body: body):
    """`pages` has each path's links. Any other path is a 404."""
    site.default = GONE
    for path, hrefs in pages.items():
        site.add(path, route(page(f"Page {path}", *hrefs)))


def tree(size):
    """Each page links to three more, to its parent and to the root."""
    return {
        f"/{n or ''}": ["/", f"/{(n - 1) // 3 if n > 3 else ''}"]
        + [f"/{k}" for k in range(3 * n + 1, min(3 * n + 4, size))]
        for n in range(size)
    }


def by_path(site, records):
    found = {record["url"].removeprefix(site.url): record for record in records}
    assert len(found) == len(records)
    return found


@dataclass
class Crawl:
    records: dict
    summary: dict
    stderr: str

    @property
    def outcomes(self):
        return {path: outcome(record) for path, record in self.records.items()}

    @property
    def changes(self):
        return {path: record["change"] for path, record in self.records.items()}


def crawled(site, folder, *arguments):
    summary = folder / "summary.json"
    result = htmlparse("crawl", *ALLOW, *CHEAP, "--summary", summary, *arguments)
    assert "Traceback" not in result.stderr, result.stderr
    records = by_path(site, read_records(result.stdout))
    return Crawl(records, json.loads(summary.read_text()), result.stderr)
