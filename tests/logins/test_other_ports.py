"""A browser sends a cookie to every port of its host, and a `--header` is for one origin."""

from tests.support.commands import crawl, program
from tests.support.servers import Site, behind, reply
from tests.test_rendering import ALWAYS, SHOW, is_built, shell

SCRIPT = {"Content_Type": "text/javascript"}


def test_a_header_cookie_reaches_no_other_port(site):
    program("chromium")
    with Site() as other, Site() as api:
        site.add("/bundle.js", reply("", **SCRIPT))

        def asks(name):
            return "".join(
                f"new WebSocket('ws://127.0.0.1:{each.port}/{name}-socket');"
                f"fetch('{each.url}/{name}-fetch', {{credentials: 'include', mode: 'no-cors'}});"
                for each in (site, other)
            )

        site.add("/worker.js", reply(asks("worker"), **SCRIPT))
        script = f"{asks('page')} new Worker('/worker.js'); fetch('/' + document.cookie);"
        script += f"fetch('{api.url}/api', {{credentials: 'include', mode: 'no-cors'}});"
        url = site.add("/app", behind("sid=1", shell(script + SHOW), "Cookie"))
        login = ("--header", "Cookie: sid=1", "--login-origin", api.url)
        assert is_built(crawl([url], *ALWAYS, *login)[url])
    assert [hit.headers["Cookie"] for hit in api.hits_on("/api")] == ["sid=1"]
    paths = [f"/{name}-{way}" for name in ("page", "worker") for way in ("socket", "fetch")]
    own, others = ({hit.path: hit.headers["Cookie"] for hit in s.hits} for s in (site, other))
    assert [others[path] or None for path in paths] == [None] * 4
    assert [own[path] for path in (*paths, "/sid=1")] == ["sid=1"] * 5
