"""The labelled pages. Each page's `kinds` are all those that it may be."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import APPLICATIONS, MANUALS, Page, load_corpora, scorer
from htmlparse_spiders.extraction.layout.page_kind import INDEXES, NOTICES, PIECES, SHELL

HELD_OUT = "machina"
"""The application that the shipped model never sees."""

_KINDS_OF_CORPUS = {
    **dict.fromkeys(("articles", "news", "recipes", "bylines"), ("article",)),
    **dict.fromkeys(("snippets", "dates"), ("article", "service", "documentation")),
    **dict.fromkeys(("forums", "threads"), ("forum",)),
    "mixed": PIECES,
    "products": ("product",),
    "searches": INDEXES,
}
_KINDS_OF_WALL = {
    "bot-detected": "challenge",
    "login-required": "login_form",
    "geo": "region_block",
}
_KINDS_OF_ROUTE = {"notice": ["soft_error"], "wall": ["login_form", "age_or_password_gate"]}
_PAGINATION = tomllib.loads(Path(__file__).with_name("pagination.toml").read_text("utf-8"))


def labelled_pages(corpora: Path) -> Iterator[Page]:
    """With `corpus`, `fold` and `kinds`. A page that is in two sets comes once."""
    if not (MANUALS.exists() and any(APPLICATIONS.glob("*.xz"))):
        raise SystemExit("First run python -m training.manuals, and training.kinds.applications.")
    score, seen = scorer(corpora), set()
    sets = load_corpora(corpora, with_manuals=True)
    for name in ("pagination", "products", "searches", "threads"):
        sets[name] = score.load(corpora.parent / "records" / f"{name}.jsonl.xz")
    sets |= {path.name.split(".")[0]: score.load(path) for path in APPLICATIONS.glob("*.xz")}
    for name, pages in sorted(sets.items(), key=lambda each: (each[0] != "wcxb", each[0])):
        for page in pages:
            if (mark := hash(page["html"])) not in seen and (kinds := _kinds(name, page)):
                seen.add(mark)
                yield page | {"corpus": name, "fold": score.fold(page), "kinds": tuple(kinds)}


def _kinds(corpus: str, page: Page) -> tuple[str, ...] | list[str]:
    if named := page.get("type"):
        return [kind for name in named.split() for kind in _KINDS_OF_ROUTE.get(name, [name])]
    is_home = (page["url"] or "").partition("?")[0].rstrip("/").count("/") == 2
    if corpus == "pagination":
        kind = next((k for k, ids in _PAGINATION.items() if page["id"] in ids.split()), None)
        return [kind] * (kind != "unknown") if kind else [*INDEXES, *["service"] * is_home]
    if corpus == "verdicts":
        if page.get("consumable") is not False:
            return PIECES if page.get("consumable") else ()
        walls = [_KINDS_OF_WALL.get(name) for name in page.get("restrictions") or ()]
        is_empty = page["id"].startswith("empty") and "teaser" not in page["id"]
        return [*NOTICES, SHELL] if is_empty else list(filter(None, walls))
    # These corpora have a few home pages, labelled as if they were pieces.
    if is_home and corpus in ("snippets", "dates", "mixed"):
        return ()
    return _KINDS_OF_CORPUS.get(corpus, ())
