"""The labelled pages, and the scorer that comes with them."""

import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

DEFAULT_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "corpora"
MANUALS = Path(__file__).resolve().parents[1] / "build" / "manuals.jsonl.xz"
"""Where `python -m training.manuals` puts the corpus that it builds."""
APPLICATIONS = MANUALS.with_name("applications")
"""Where `python -m training.kinds.applications` puts each application's pages."""

Page = dict[str, Any]


@cache
def scorer(folder: Path = DEFAULT_FOLDER) -> SimpleNamespace:
    """The names in `score.py`, which stands beside the corpus folder and defines each figure."""
    return SimpleNamespace(**runpy.run_path(str(folder.resolve().parent / "score.py")))


def load_corpora(
    folder: Path = DEFAULT_FOLDER, *, with_manuals: bool = False
) -> dict[str, list[Page]]:
    """Each corpus in `folder` by name. `with_manuals` adds the manuals, if they have been built."""
    paths = sorted(folder.glob("*.jsonl*"))
    if not paths:
        raise SystemExit(f"no corpus (*.jsonl or *.jsonl.xz) in {folder}")
    paths += [MANUALS] if with_manuals and MANUALS.exists() else []
    named = {path.name.split(".")[0]: path for path in paths}
    return {
        name: [page | {"corpus": name} for page in scorer(folder).load(path)]
        for name, path in named.items()
    }
