"""Old or careless servers that a browser puts up with."""

import socket
import subprocess

import trustme

from tests.support.commands import crawl, outcome, program
from tests.support.servers import free_port, hang, wait_until


def test_a_server_without_secure_renegotiation_is_read(tmp_path):
    authority, port, pem = trustme.CA(), free_port(), tmp_path / "site.pem"
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    old = "NORMAL:-VERS-TLS1.3:%DISABLE_SAFE_RENEGOTIATION"
    options = f"--http -a -q -p {port} --priority {old} --x509certfile {pem} --x509keyfile {pem}"

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    url, env = f"https://127.0.0.1:{port}/", {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
    with subprocess.Popen([program("gnutls-serv"), *options.split()]) as server:
        try:
            wait_until(listens)
            assert outcome(crawl([url], env=env)[url]) == "ok"
        finally:
            server.kill()


def test_a_redirect_is_followed_whatever_its_own_body(site, tmp_path):
    def redirect(body=b"", then=None, **headers):
        def route(handler):
            handler.begin(302, Location="/page", **headers)
            handler.wfile.write(body)
            handler.close_connection = True
            if then:
                then(handler)

        return route

    def endless(handler):
        while True:
            handler.wfile.write(b"x" * 1000)

    routes = {
        "cut": redirect(b"Moved", Content_Length=100),
        "silent": redirect(b"Moved", hang, Content_Length=100),
        "endless": redirect(then=endless),
        "large": redirect(b"x" * 4_000_000, Content_Length=4_000_000),
        "bad-chunk": redirect(b"zz\r\n", Transfer_Encoding="chunked"),
        "bad-gzip": redirect(b"Moved", Content_Length=5, Content_Encoding="gzip"),
    }
    urls = [site.add(f"/{name}", route) for name, route in routes.items()]
    records = crawl(urls, "-s", "RETRY_TIMES=0", "--warc", tmp_path / "a.warc").values()
    assert {(outcome(r), r["fetch"]["final_url"]) for r in records} == {("ok", f"{site.url}/page")}
