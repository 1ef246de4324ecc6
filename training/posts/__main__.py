"""Rebuild the rankers of posts and of the next page."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.corpora import DEFAULT_FOLDER, Page, load_corpora
from htmlparse_spiders.extraction.ranking.ranker import RANKERS_FILE
from training.fields.contests import Contest
from training.fields.fit import fit_rankers
from training.posts.pagers import pager_contests
from training.posts.threads import thread_contests

MEMBERS = 3


def labelled_pages(corpora: Path) -> dict[str, list[Page]]:
    """The sets with posts and next pages are in `records`, beside the corpora."""
    records = load_corpora(corpora.parent / "records")
    return {name: records[name] for name in ("threads", "pagination")} | load_corpora(corpora)


def contests_in(sets: dict[str, list[Page]], seed: int) -> list[Contest]:
    def pages(*names: str) -> list[Page]:
        return [page for name in names for page in sets[name]]

    labelled = {page["url"] for page in sets["threads"]}
    others = pages("forums", "wcxb", "snippets", "articles", "recipes", "pagination")
    threads = sets["threads"] + [page for page in others if page["url"] not in labelled]
    return thread_contests(threads, seed) + pager_contests(pages("pagination", "wcxb"), seed)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.posts", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    contests = contests_in(labelled_pages(arguments.corpora), arguments.seed)
    for name in sorted({contest.field for contest in contests}):
        own = [contest for contest in contests if contest.field == name]
        path = Path(str(RANKERS_FILE)).with_name(f"{name}.npz")
        np.savez_compressed(path, **fit_rankers(own, arguments.seed, MEMBERS))
        print(f"Wrote {path} from {len(own)} contests", flush=True)


if __name__ == "__main__":
    main()
