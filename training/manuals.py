"""Build the manuals corpus from Debian's documentation packages.

A documentation generator puts each page's text in an element of its own, which is the label.
Needs `apt-get` with fresh package lists, and `dpkg-deb`. Nothing is installed.
"""

import argparse
import json
import lzma
import subprocess
import tarfile
import tempfile
import tomllib
import zlib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.corpora import MANUALS, Page
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Text, collapse

GENERATORS = Path(__file__).with_suffix(".toml")
PAGES_A_GENERATOR = 24
_LEAST_PAGES_A_PACKAGE = 10
_FILE_SIZES = range(3_000, 450_000)
_LEAST_TEXT = 300
_UNSEEN = "script, style, svg, button, [hidden], .headerlink, .lineno, .linenos, .listing_lines"


def build(path: Path = MANUALS) -> None:
    pages = []
    with tempfile.TemporaryDirectory() as folder:
        for name, generator in tomllib.loads(GENERATORS.read_text("utf-8")).items():
            count = max(PAGES_A_GENERATOR // len(generator["packages"]), _LEAST_PAGES_A_PACKAGE)
            for package, pattern in generator["packages"].items():
                files = _files(_download(package, Path(folder)), pattern)
                found = list(islice(_pages(name, generator, files), count))
                if not found:
                    raise SystemExit(f"{package} has no page with {generator['content']}")
                print(f"{name}: {len(found)} pages of {package}", flush=True)
                pages += found
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"{json.dumps(page)}\n" for page in pages)
    path.write_bytes(lzma.compress(lines.encode(), preset=1))


def true_text(html: str, content: str, chrome: str = "") -> str:
    """The text of the `content` element without its headline; "" if it is mostly links."""
    root = parse_page(html).select_one(content)
    if root is None:
        return ""
    for element in root.select(", ".join(filter(None, (_UNSEEN, chrome)))):
        element.extract()
    headline = root.select_one("h1, h2, h3")
    if headline is not None and collapse(root.text).startswith(collapse(headline.text)):
        headline.extract()
    if 2 * sum(len(link.text) for link in root.select("a[href]")) > len(collapse(root.text)):
        return ""
    return "\n".join(filter(None, map(collapse, "".join(_text(root)).split("\0"))))


def _text(element: Element) -> Iterator[str]:
    for child in element.children:
        if isinstance(child, Element):
            edge = "\0" if child.tag in BLOCK_TAGS or child.tag == "br" else ""
            yield from (edge, *_text(child), edge)
        elif isinstance(child, Text):
            yield child.data


def _download(package: str, folder: Path) -> Path:
    if not any(folder.glob(f"{package}_*.deb")):
        try:
            command = ["apt-get", "download", "-qq", package]
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        except FileNotFoundError:
            raise SystemExit("The manuals corpus is built with apt-get, on Debian 12.") from None
        except subprocess.CalledProcessError as error:
            raise SystemExit(f"{error.stderr.strip()}\nHas `apt-get update` run?") from None
    return next(folder.glob(f"{package}_*.deb"))


def _files(package: Path, pattern: str) -> dict[str, bytes]:
    with (
        subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package], stdout=subprocess.PIPE) as unpack,
        tarfile.open(fileobj=unpack.stdout, mode="r|") as archive,
    ):
        return {
            member.name.removeprefix("./usr/share/"): archive.extractfile(member).read()
            for member in archive
            if member.isfile() and member.size in _FILE_SIZES and fnmatchcase(member.name, pattern)
        }


def _pages(name: str, generator: dict[str, Any], files: dict[str, bytes]) -> Iterator[Page]:
    """In a fixed, scattered order. The generator stands for the host, so it stays in one fold."""
    for path in sorted(files, key=lambda path: zlib.crc32(path.encode())):
        html = parse_page(files[path]).html
        body = true_text(html, generator["content"], generator.get("chrome", ""))
        if len(body) >= _LEAST_TEXT:
            url = f"https://{name}.example/{'/'.join(path.split('/')[-2:])}"
            yield {"id": path, "url": url, "type": "documentation", "body": body, "html": html}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.manuals", description=__doc__)
    parser.add_argument("--output", type=Path, default=MANUALS)
    build(parser.parse_args().output)
