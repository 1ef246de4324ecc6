import json

import psutil

from tests.support.api import Api
from tests.support.commands import assert_fails, has_ended, htmlparse, program
from tests.support.servers import article, wait_until


def shell(script):
    return f"<title>App</title><div id=root></div><script>{script}</script>"


def test_a_shell_is_rendered_behind_the_guard_and_the_browser_ends_too(site, forbidden, tmp_path):
    program("chromium")
    fill = f"root.innerHTML = {json.dumps(article('Filled'))}"
    url = site.add("/app", shell(f"setTimeout(() => {fill}, 300)"))
    options = ("--render", "auto", "--wait-for", "article p", "-s", "HTMLPARSE_RENDER_TIMEOUT=10")
    with Api(tmp_path, *options, warm=False) as api:
        key = api.new_key()
        assert api.parse(key, url=url).json()["data"]["primaryContent"]["title"] == "Filled"
        assert api.html_parser(key, url=url).json()["headings"]["h1"] == ["Filled"]
        assert not api.parse(key, html=shell(fill)).json()["data"]["hasPrimaryContent"]

        private, missing = (
            api.parse(key, url=site.add("/on", shell(f"location = 'http://{host}/'"))).json()
            for host in (f"127-0-0-2.test:{forbidden.port}", "nowhere.test")
        )
        assert private["data"]["consumability"] == missing["data"]["consumability"]
        assert "cannot be reached" in private["data"]["consumability"]["reason"]
        children = psutil.Process(api.process.pid).children(recursive=True)
    assert (api.process.returncode, forbidden.contacts) == (0, 0)
    assert "Traceback" not in api.output
    wait_until(lambda: all(map(has_ended, children)))


def test_wrong_rendering_options_stop_the_start(tmp_path):
    serve, env = ("serve", "--port", 0), {"HTMLPARSE_HOME": str(tmp_path)}
    assert_fails(htmlparse(*serve, "--wait-for", "p", env=env), "needs a browser")
    no_browser = ("--render", "auto", "-s", "HTMLPARSE_BROWSER=none-such")
    assert_fails(htmlparse(*serve, *no_browser, env=env), "not a program")
