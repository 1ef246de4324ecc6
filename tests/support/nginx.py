"""A real nginx on loopback, before a server."""

import re
import socket
from contextlib import contextmanager

from tests.support.commands import ROOT, program, start
from tests.support.servers import free_port, wait_until

DOCUMENTED = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1]
BARE = "location / { proxy_pass http://127.0.0.1:8000; }"


@contextmanager
def nginx(folder, upstream, lines=DOCUMENTED):
    """Gives its URL."""
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    server = f"listen 127.0.0.1:{port}; {lines.replace('http://127.0.0.1:8000', upstream)}"
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {paths} server {{ {server} }} }}"
    )

    def is_up():
        assert process.poll() is None, process.stderr.read()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with start(
        program("nginx"), "-e", folder / "nginx.log", "-c", folder / "nginx.conf"
    ) as process:
        try:
            wait_until(is_up)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
