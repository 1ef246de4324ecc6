"""Rebuild the rankers of the product format from the labelled pages."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.corpora import DEFAULT_FOLDER
from htmlparse_spiders.extraction.ranking import ranker
from training.fields.fit import fit_rankers
from training.products.contests import labelled_pages, name_contests, offer_contests
from training.products.shops import made_up_pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.products", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pages = labelled_pages(arguments.corpora) + made_up_pages(arguments.seed)
    for contests_of in (name_contests, offer_contests):
        contests = list(contests_of(pages, arguments.seed))
        for name in sorted({each.field for each in contests}):
            path = Path(ranker.__file__).with_name(f"{name}.npz")
            own = [each for each in contests if each.field == name]
            np.savez_compressed(path, **fit_rankers(own, arguments.seed))
            print(f"Wrote {path} from {len(own)} contests", flush=True)


if __name__ == "__main__":
    main()
