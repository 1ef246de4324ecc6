"""Serve the example pages on this machine, and run `scrapy crawl` over them into out.jsonl."""

import json
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from htmlparse_spiders.support.platforms import USE_WSL, is_unix

EXAMPLES = Path(__file__).resolve().parent
PAGES = ("tide-tables.html", "members-only.html", "missing.html")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    if not is_unix():
        sys.exit(f"error: {USE_WSL}")
    handler = partial(QuietHandler, directory=str(EXAMPLES / "pages"))
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    output = Path("out.jsonl").resolve()
    with tempfile.TemporaryDirectory() as folder:
        urls = Path(folder, "urls.txt")
        urls.write_text("".join(f"http://127.0.0.1:{server.server_port}/{p}\n" for p in PAGES))
        command = [
            "scrapy",
            "crawl",
            "pages",
            "-a",
            f"urls={urls}",
            "-O",
            str(output),
            "-L",
            "ERROR",
        ]
        # Private addresses, this machine's among them, are refused unless they are named.
        command += ["-s", "HTMLPARSE_ALLOW_NETWORKS=127.0.0.1/32"]
        subprocess.run([sys.executable, "-m", *command], cwd=EXAMPLES.parent, check=True)
    for line in output.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        print(f"\n{record['url']}\n  {record['parse']['data']['consumability']['reason']}")
    print("\nThe whole records are in out.jsonl.")


if __name__ == "__main__":
    main()
