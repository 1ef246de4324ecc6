"""Rebuild the model of a page's kind, from the corpora, the manuals and the applications."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.corpora import DEFAULT_FOLDER
from htmlparse_spiders.extraction.layout.page_kind import KINDS_FILE
from training.kinds.fit import examples_of, fit_kinds
from training.kinds.pages import HELD_OUT, labelled_pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.kinds", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--output", type=Path, default=KINDS_FILE)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pages = (page for page in labelled_pages(arguments.corpora) if page["corpus"] != HELD_OUT)
    examples = list(examples_of(pages, arguments.seed))
    np.savez_compressed(arguments.output, **fit_kinds(examples, arguments.seed))
    print(f"Wrote {arguments.output}, from {len(examples):,} pages and variants of them")


if __name__ == "__main__":
    main()
