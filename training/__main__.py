"""Rebuild the body model from a folder of labelled pages."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.corpora import DEFAULT_FOLDER, MANUALS, load_corpora
from htmlparse_spiders.extraction.body.model import MODEL_PATH
from training import manuals
from training.examples import examples_of
from training.fit import fit


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--output", type=Path, default=MODEL_PATH)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not MANUALS.exists():
        manuals.build()
    pages = [page for corpus in load_corpora(arguments.corpora).values() for page in corpus]
    examples = examples_of(pages, arguments.seed)
    print(f"Training on {len(examples)} pages and variants of them", flush=True)
    np.savez_compressed(arguments.output, **fit(examples, arguments.seed))
    print(f"Wrote {arguments.output} ({arguments.output.stat().st_size // 1024} KiB)")


if __name__ == "__main__":
    main()
