"""What the body loses of two large manuals that the model never trains on.

They are Debian's python3.11-doc and postgresql-doc-15, which must be installed.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from htmlparse_spiders import RecordDict, extract
from htmlparse_spiders.extraction.page.assembly import parse_page

MANUALS = {
    "python3.11-doc": Path("/usr/share/doc/python3.11-doc/html"),
    "postgresql-doc-15": Path("/usr/share/doc/postgresql-doc-15/html"),
}
PARTS = {
    "signatures": "dt.sig, .func_signature, .cmdsynopsis",
    "code blocks": "pre",
    "warnings": "div.warning > p:last-child, div.caution > p:last-child",
}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def parts_of(html: str) -> dict[str, Counter[str]]:
    """The letters of each part of the page, with how often it occurs."""
    tree = parse_page(html)
    for fallback in tree.select("noscript"):  # a plea to turn scripts on is no part of a manual
        fallback.extract()
    return {
        part: Counter(filter(None, (letters(element.text) for element in tree.select(selector))))
        for part, selector in PARTS.items()
    }


def lost_from(text: str, wanted: Counter[str]) -> list[str]:
    text = letters(text)
    return [part for part, count in wanted.items() for _ in range(count - text.count(part))]


def chunks_are_whole(record: RecordDict) -> bool:
    """Every sign of the Markdown is in a chunk, in order, and no chunk is too long."""
    texts = [chunk["text"] for chunk in record["chunks"] or ()]
    rest = iter("".join(texts))
    is_whole = all(sign in rest for sign in "".join((record["markdown"] or "").split()))
    return is_whole and all(len(text) <= 2000 for text in texts)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.manuals", description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="read every Nth page")
    every, has_lost = parser.parse_args().every, False
    print(f"| manual | pages | {' | '.join(f'{part} lost' for part in PARTS)} | bad chunks |")
    print(f"|---|---|---|{'---|' * len(PARTS)}")
    for name, folder in MANUALS.items():
        paths = sorted(folder.rglob("*.html"))[::every]
        if not paths:
            raise SystemExit(f"{name} is not installed: there is no page in {folder}")
        total: Counter[str] = Counter()
        lost: Counter[str] = Counter()
        for path in paths:
            html = path.read_text("utf-8")
            record = extract(html, formats="details,markdown,chunks")
            text = (record["details"] or {}).get("text") or ""
            if not chunks_are_whole(record):
                lost["chunks"] += 1
                print(f"{path.name} has bad chunks", file=sys.stderr)
            for part, wanted in parts_of(html).items():
                total[part] += wanted.total()
                for missing in lost_from(text, wanted):
                    lost[part] += 1
                    print(f"{path.name} lost of its {part}: {missing[:60]}", file=sys.stderr)
        cells = " | ".join(f"{lost[part]} of {total[part]:,}" for part in PARTS)
        print(f"| {name} | {len(paths):,} | {cells} | on {lost['chunks']} pages |")
        has_lost |= bool(lost)
    sys.exit(has_lost)


if __name__ == "__main__":
    main()
