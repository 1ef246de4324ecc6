"""Build the applications corpus: set each up on loopback, fill it, and save its pages.

Needs Debian's mediawiki, dokuwiki, wordpress, wordpress-l10n, three WordPress themes, php-sqlite3
and mariadb-server. The Django applications are installed with pip, into the work folder.

`NAME.sh FOLDER PORT` reads `texts.json`, writes `routes.tsv` (a kind and a path to a line) and
serves until it is ended. Each request's headers choose a theme and a language.
"""

import argparse
import json
import lzma
import os
import random
import signal
import socket
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.corpora import APPLICATIONS, DEFAULT_FOLDER, Page, scorer

_TAGS = "en de fr es it nl pt ru ja zh pl tr sv cs el ko ar uk fi hu id vi he ro"
_THEMES = {
    "wordpress": "twentytwentyone twentytwentytwo twentytwentythree",
    "mediawiki": "vector monobook timeless minerva vector-2022",
    "dokuwiki": "dokuwiki",
    "oscar": "oscar",
    "machina": "machina",
}
_PAGES_OF_A_KIND = 3
"""In each language."""


def texts_of(corpora: Path, generator: random.Random) -> list[Page]:
    """Real titles and paragraphs, from a sentence to a long story."""
    pages = [p for p in scorer(corpora).load(corpora / "articles.jsonl.xz") if p.get("title")]
    texts = []
    for page in generator.sample(pages, 60):
        paragraphs = [line for line in page["body"].splitlines() if len(line) > 60]
        if paragraphs := paragraphs[: generator.choice((1, 1, 2, 4, 8, 20))]:
            texts.append({"title": page["title"][:90], "paragraphs": paragraphs})
    return texts


def pages_of(name: str, folder: Path, generator: random.Random) -> Iterator[Page]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["bash", Path(__file__).with_name(f"{name}.sh"), folder, str(port)]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
    try:
        while not _answers(port):
            if server.poll() is not None:
                raise SystemExit(f"{name} did not start: see {folder / 'log'}")
            time.sleep(1)
        routes = defaultdict(list)
        for line in (folder / "routes.tsv").read_text("utf-8").splitlines():
            kind, path = line.split("\t")
            routes[kind].append(path)
        themes = cycle(_THEMES[name].split())
        for language in _TAGS.split():
            for kind, paths in routes.items():
                for path in generator.sample(paths, min(len(paths), _PAGES_OF_A_KIND)):
                    headers = {"Accept-Language": language, "X-Theme": next(themes)}
                    page = _fetch(name, f"http://127.0.0.1:{port}", path, headers)
                    yield page | {"id": f"{name}/{language}{path}", "type": kind}
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)
            server.wait()


def _answers(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def _fetch(name: str, origin: str, path: str, headers: dict[str, str]) -> Page:
    """Without its status, as a saved page is. The application stands for the host."""
    try:
        answer = build_opener(ProxyHandler({})).open(Request(origin + path, headers=headers))
    except HTTPError as error:
        if error.code == 500:
            raise SystemExit(f"{name} failed on {path} with {headers}") from None
        answer = error
    with answer:
        found = {"url": answer.url, "html": answer.read().decode()}
    return {key: text.replace(origin, f"https://{name}.example") for key, text in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.kinds.applications", description=__doc__)
    parser.add_argument("names", nargs="*", default=list(_THEMES))
    parser.add_argument("--corpora", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--work", type=Path, default=APPLICATIONS / "work")
    arguments = parser.parse_args()
    APPLICATIONS.mkdir(parents=True, exist_ok=True)
    for name in arguments.names:
        generator, folder = random.Random(name), arguments.work.resolve() / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "texts.json").write_text(json.dumps(texts_of(arguments.corpora, generator)))
        lines = [f"{json.dumps(page)}\n" for page in pages_of(name, folder, generator)]
        packed = lzma.compress("".join(lines).encode(), preset=1)
        (APPLICATIONS / f"{name}.jsonl.xz").write_bytes(packed)
        print(f"{name}: {len(lines)} pages", flush=True)


if __name__ == "__main__":
    main()
