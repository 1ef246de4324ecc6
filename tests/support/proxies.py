"""A proxy, and sites with certificates, on loopback."""

import select
import socket
import ssl

import trustme

from tests.support.servers import Site, article, reply


class Authority:
    """`env` makes a command trust it."""

    def __init__(self, folder):
        self._ca = trustme.CA()
        self._ca.cert_pem.write_to_path(folder / "ca.pem")
        self.env = {"SSL_CERT_FILE": str(folder / "ca.pem")}

    def context(self, *names):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._ca.issue_cert(*names or ["127.0.0.1"]).configure_cert(context)
        return context


class Proxy(Site):
    """It answers plain requests itself, and tunnels to 127.0.0.1 at the port asked for."""

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__(host, tls)
        self.default = self._serve

    def _serve(self, handler):
        if handler.command != "CONNECT":
            missing = handler.path.endswith("/robots.txt")
            return reply(article("Through the proxy"), 404 if missing else 200)(handler)
        handler.close_connection = True
        with socket.create_connection(("127.0.0.1", int(handler.path.rpartition(":")[2]))) as far:
            handler.begin()
            other = {handler.connection: far, far: handler.connection}
            while True:
                for each in select.select(list(other), [], [])[0]:
                    if not (data := each.recv(65536)):
                        return None
                    other[each].sendall(data)

    @property
    def credentials(self):
        return {hit.headers["Proxy-Authorization"] for hit in self.hits}
