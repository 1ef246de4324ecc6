"""What rendering costs: python -m benchmarks.rendering"""

from statistics import median

import psutil

from benchmarks.breadth.material import SHELL
from benchmarks.corpora import load_corpora
from benchmarks.loopback import serving
from benchmarks.processes import crawl
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Page


def is_shell(html: str) -> bool:
    content = Loaders().load(Page(html=html, formats=("parse",))).results.content
    return bool(content and content.needs_scripts)


def main() -> None:
    corpora = load_corpora()
    with_body = [p["html"] for c in corpora.values() for p in c if p.get("body") or p.get("with")]
    ordinary = [html for html in with_body if not is_shell(html)]
    shells = len(with_body) - len(ordinary)
    print(f"{shells} of {len(with_body):,} pages with a body would be rendered")

    # Only pages that start no browser: a real page's scripts would reach for the web.
    with serving(ordinary) as sites:
        urls, times = sites.urls(len(ordinary)), {"never": [], "auto": []}
        for _ in range(3):
            for mode, found in times.items():
                found.append(crawl(urls, "--render", mode, "-s", "METAREFRESH_ENABLED=0").seconds)
    never, auto = map(median, times.values())
    print(f"Ordinary pages: never {never:.1f} s, auto {auto:.1f} s ({auto / never - 1:+.1%})")

    with serving([SHELL]) as sites:
        run = crawl(sites.urls(300), "--render", "auto")
    rendered = sum(record["fetch"]["rendered"] for record in run.records())
    early, late = (
        median(s.all_mb for s in run.samples if low <= s.records < low + 50) for low in (25, 245)
    )
    _, alive = psutil.wait_procs(run.children, timeout=2)
    left = [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    print(f"{rendered} of 300 shells rendered in {run.seconds:.0f} s; {len(left)} processes left")
    print(f"  memory of all processes, early and late: {early:.0f} and {late:.0f} MB")


if __name__ == "__main__":
    main()
