"""Posts and next pages on hosts that their rankers never saw, and what `posts` costs."""

import argparse
import runpy
import sys
from pathlib import Path
from time import process_time
from typing import Any

from benchmarks.corpora import DEFAULT_FOLDER, MANUALS, Page, scorer
from benchmarks.held_out_rankers import SEED, HeldOutRankers
from htmlparse_spiders import extract
from training.fields.contests import Contest
from training.posts.__main__ import MEMBERS, contests_in, labelled_pages


class HeldOut:
    def __init__(self, contests: list[Contest]) -> None:
        self._rankers = HeldOutRankers(contests, MEMBERS)

    def extract(self, html: str, url: str, formats: str) -> Any:
        with self._rankers.without(scorer().fold({"url": url, "id": ""})):
            return extract(html, url=url, formats=formats)


def invented(held_out: HeldOut, pages: list[Page]) -> list[str]:
    """The pages whose posts are mostly their labelled body, or that never mention comments."""
    found = []
    for page in pages:
        posts = held_out.extract(page["html"], page["url"], "posts")["posts"] or []
        truth = " ".join(scorer().words(page.get("body") or " ".join(page.get("with", []))))
        own = [
            " ".join(scorer().words(post["text"])[:12]) in truth
            for post in posts
            if len(post["text"]) > 80
        ]
        if posts and (2 * sum(own) > len(posts) or not _names_comments(page["html"])):
            found.append(page["url"])
    return found


def _names_comments(html: str) -> bool:
    return any(word in html.lower() for word in ("comment", "kommentar", "review"))


def cost(pages: list[Page]) -> float:
    """How much longer the default formats take with `posts`."""
    spent = dict.fromkeys(("parse,html_parser", "parse,html_parser,posts"), 0.0)
    for turn in range(4):
        for page in pages:
            for formats in sorted(spent, reverse=bool(turn % 2)):
                start = process_time()
                extract(page["html"], url=page["url"], formats=formats)
                spent[formats] += process_time() - start
    without, with_posts = spent.values()
    return with_posts / without - 1


def report(sets: dict[str, list[Page]], held_out: HeldOut, corpora: Path) -> None:
    sys.path.insert(0, str(corpora.parent))
    score = runpy.run_path(str(corpora.parent / "score_records.py"))["score"]
    for name in ("threads", "pagination"):
        figures = score(sets[name], held_out.extract)
        print(name, *(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)
    manuals = [page for page in sets["wcxb"] if page["type"] == "documentation"]
    manuals += scorer().load(MANUALS) if MANUALS.exists() else []
    for name, pages in (
        ("articles", sets["articles"] + sets["news"]),
        ("recipes", sets["recipes"]),
        ("manuals", manuals),
    ):
        urls = invented(held_out, pages)
        print(f"{name} with invented posts: {len(urls)} of {len(pages)}", *urls, flush=True)
    print(f"posts adds {cost(sets['articles']):.0%} to an article")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.posts", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    corpora = parser.parse_args().corpora
    sets = labelled_pages(corpora)
    report(sets, HeldOut(contests_in(sets, SEED)), corpora)


if __name__ == "__main__":
    main()
