"""Rebuild the body model, and then the field rankers, from a folder of labelled pages."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import DEFAULT_FOLDER, MANUALS, load_corpora
from htmlparse_spiders.extraction.body.model import MODEL_PATH
from htmlparse_spiders.extraction.ranking.ranker import RANKERS_FILE
from training import manuals
from training.examples import examples_of
from training.fields.contests import contests_of
from training.fields.fit import fit_rankers
from training.fit import fit


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--output", type=Path, default=MODEL_PATH)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=("body", "rankers"))
    arguments = parser.parse_args()
    if not MANUALS.exists() and arguments.only != "rankers":
        manuals.build()
    corpora = load_corpora(arguments.corpora, with_manuals=True)
    pages = [page for corpus in corpora.values() for page in corpus]
    if arguments.only != "rankers":
        examples = examples_of(pages, arguments.seed)
        print(f"Training on {len(examples)} pages and variants of them", flush=True)
        _write(arguments.output, fit(examples, arguments.seed))
    # The rankers learn from what the shipped body model finds.
    if arguments.only != "body" and arguments.output == MODEL_PATH:
        contests = contests_of(pages, arguments.seed)
        print(f"Training the rankers on {len(contests)} contests", flush=True)
        _write(Path(str(RANKERS_FILE)), fit_rankers(contests, arguments.seed))


def _write(path: Path, arrays: dict[str, Any]) -> None:
    np.savez_compressed(path, **arrays)
    print(f"Wrote {path} ({path.stat().st_size // 1024} KiB)")


if __name__ == "__main__":
    main()
