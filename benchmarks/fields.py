"""Metadata and verdicts on the corpora: `python -m benchmarks.fields [--flagged]`.

Each page meets rankers that were trained without its fifth of the hosts.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks.corpora import DEFAULT_FOLDER, Page, load_corpora, scorer
from benchmarks.held_out_rankers import SEED, HeldOutRankers
from htmlparse_spiders import extract
from training.fields.contests import contests_of

Outcome = tuple[str, bool, bool | None]
"""A figure's name, what we answered, and for an F1 figure the label."""

# The outcomes that may be false alarms, and the answer to read for each.
_TO_READ = {
    "author where the label has none": "author",
    "date where the label has none": "published",
    "flagged: restrictions": "reason",
    "flagged: sponsored": "title",
    "pieces called not consumable": "reason",
}


def run(page: Page) -> dict[str, Any]:
    """Our answers, under the scorer's names."""
    record = extract(page["html"], url=page["url"], formats=["parse"])
    data = record["parse"]["data"]
    content = data["primaryContent"] or {}
    return {
        "title": content.get("title"),
        "author": content.get("author"),
        "published": content.get("publishedAt"),
        "image": content.get("primaryImage"),
        "restrictions": content.get("accessRestrictionType") or [],
        "consumable": data["consumability"]["isConsumable"],
        "reason": data["consumability"]["reason"],
        "shell": "--render" in data["consumability"]["reason"],
        "sponsored": bool(content.get("isSponsored")),
        "digest": bool(content.get("isDigest")),
        "syndicated": bool((content.get("originallyPublished") or {}).get("syndicated")),
    }


def verdict_outcomes(
    score: SimpleNamespace, page: Page, found: dict[str, Any]
) -> Iterator[Outcome]:
    yield from score.verdict_pairs(page, found)
    if page.get("restrictions"):
        kinds = set(found["restrictions"])
        yield "kind", bool(kinds) and kinds <= set(page["restrictions"]), None


def metadata_outcomes(
    score: SimpleNamespace, page: Page, found: dict[str, Any]
) -> Iterator[Outcome]:
    for name, is_right in score.metadata_scores(page, found):
        yield name, is_right, None
    # The manuals have no labels, and few of their pages name an author or a date.
    is_manual = page["corpus"] == "manuals"
    if is_manual or not page.get("authors", True):
        yield "author where the label has none", bool(found["author"]), None
    if is_manual or not page.get("published", True):
        yield "date where the label has none", bool(found["published"]), None
    for flag in ("restrictions", "sponsored", "digest", "syndicated", "shell"):
        yield f"flagged: {flag}", bool(found[flag]), None
    if page["corpus"] == "recipes" or (page.get("type") == "article" and page.get("body")):
        yield "pieces called not consumable", not found["consumable"], None
    if page.get("type") in ("listing", "collection"):
        yield "indexes that are not consumable", not found["consumable"], None


def figure(outcomes: list[tuple[bool, bool | None]]) -> str:
    """An F1 where there are labels and else a share, with the counts behind it."""
    if not outcomes:
        return "-"
    if outcomes[0][1] is None:
        count = sum(answer for answer, _ in outcomes)
        return f"{count / len(outcomes):.3f} ({count}/{len(outcomes)})"
    hits = sum(bool(answer and label) for answer, label in outcomes)
    wrong = sum(answer != label for answer, label in outcomes)
    return (
        f"{2 * hits / (2 * hits + wrong):.3f} ({hits} found, {wrong} wrong)"
        if hits + wrong
        else "-"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument(
        "--flagged", action="store_true", help="list the pages to read for false alarms"
    )
    options = parser.parse_args()
    score = scorer(options.corpora)
    corpora = load_corpora(options.corpora, with_manuals=True)
    rankers = HeldOutRankers(contests_of([page for its in corpora.values() for page in its], SEED))
    for corpus, pages in corpora.items():
        answers = defaultdict(list)
        outcomes = verdict_outcomes if corpus == "verdicts" else metadata_outcomes
        print(f"\n{corpus}")
        for page in pages:
            with rankers.without(score.fold(page)):
                found = run(page)
            for name, answer, label in outcomes(score, page, found):
                answers[name].append((answer, label))
                if options.flagged and answer and (key := _TO_READ.get(name)):
                    print(f"  ? {page['id']} {name}: {found[key]}")
        for name in sorted(answers):
            print(f"  {name:34}{figure(answers[name])}")


if __name__ == "__main__":
    main()
