"""Documents against their HTML twins, beside other readers; and what a PDF costs."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

from pypdfium2 import PdfDocument

from benchmarks.documents.costs import print_growth, print_speed
from benchmarks.documents.peers import PEERS
from benchmarks.documents.scores import figures, from_markdown, ours
from benchmarks.documents.twins import Twin, articles, manuals

_MOST_PAGES_FOR_MARKITDOWN = 200  # after some minutes, it refuses a file with much more text


def print_quality(twins: list[Twin], readers: list[str], *, lists_each: bool) -> None:
    """Each figure is the mean over files."""
    rows = defaultdict(list)
    for twin in twins:
        is_article = twin.name.startswith("article")
        group = f"Articles: {twin.maker}" if is_article else "Manuals"
        for name in readers if twin.path.suffix == ".pdf" else {"ours"} & {*readers}:
            if name == "MarkItDown" and len(PdfDocument(twin.path)) > _MOST_PAGES_FOR_MARKITDOWN:
                continue
            is_ours = name == "ours"
            found = (
                ours(twin.path.read_bytes()) if is_ours else from_markdown(PEERS[name](twin.path))
            )
            rows[twin.name if lists_each else group, name].append(figures(twin, found))
    names = list(next(iter(rows.values()))[0])
    print(f"| Files | Count | Reader | {' | '.join(names)} |\n|{'---|' * (len(names) + 3)}")
    for (group, reader), scores in rows.items():
        columns = ([each[name] for each in scores if each[name] is not None] for name in names)
        cells = " | ".join(f"{mean(column):.3f}" if column else "" for column in columns)
        print(f"| {group} | {len(scores)} | {reader} | {cells} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.documents", description=__doc__)
    parser.add_argument(
        "--root", type=Path, default=Path("/"), help="where the packages' files are"
    )
    parser.add_argument("--folder", type=Path, default=Path("build/twins"))
    parser.add_argument("--readers", default=f"ours,{','.join(PEERS)}")
    parser.add_argument("--tuning", action="store_true", help="the files that are not held out")
    parser.add_argument("--each", action="store_true", help="a row for each file")
    parser.add_argument("--costs", action="store_true", help="time and memory instead")
    options = parser.parse_args()
    (folder := options.folder.resolve()).mkdir(parents=True, exist_ok=True)
    every = [*manuals(options.root, folder), *articles(folder)]
    twins = [twin for twin in every if twin.is_held_out != options.tuning]
    if options.costs:
        print_speed(twins)
        print_growth(folder / "policy.pdf", folder)
    else:
        print_quality(twins, options.readers.split(","), lists_each=options.each)


if __name__ == "__main__":
    main()
