import json
import os
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from htmlparse_spiders.rendering.browser_path import find_browser
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    assert_fails,
    content,
    crawl,
    has_ended,
    htmlparse,
    outcome,
    program,
    read_records,
    run,
    start,
)
from tests.support.servers import SENTENCES, Site, free_port, hang, redirect, reply, wait_until

SHOW = f"app.innerHTML = {json.dumps(f'<h1>Built by script</h1><p>{SENTENCES * 3}</p>')};"
AUTO, ALWAYS = ("--render", "auto"), ("--render", "always")


def shell(script=SHOW, extra=""):
    return (
        "<!doctype html><title>App</title><div id=app></div>"
        f"<script src=/bundle.js></script><script>{script}</script>{extra}"
    )


@pytest.fixture
def site(site):
    program("chromium")
    site.add("/bundle.js", reply("", Content_Type="text/javascript"))
    return site


@pytest.fixture(params=["chromium", "chromium-headless-shell"])
def browser(request):
    return "-s", f"HTMLPARSE_BROWSER={program(request.param)}"


def browsers_of(process):
    children = psutil.Process(process.pid).children(recursive=True)
    return [child for child in children if "chrom" in child.name()]


def is_built(record):
    return record["fetch"]["rendered"] and content(record)["title"] == "Built by script"


def test_never_is_the_default_and_a_shells_reason_names_the_option(site):
    url = site.add("/app", shell())
    record = crawl([url])[url]
    assert not record["fetch"]["rendered"]
    assert "--render auto" in record["parse"]["data"]["consumability"]["reason"]


@pytest.mark.parametrize("mode", [AUTO, ALWAYS])
def test_no_browser_starts_for_a_challenge_or_under_auto_for_an_ordinary_page(site, mode):
    challenge = "<title>Just a moment...</title><p>Checking your browser before you continue."
    urls = [site.add("/challenge", challenge + "<script>location = '/passed'</script>")]
    urls += [site.url + "/ordinary"] if mode is AUTO else []
    # Starting this "browser" would stop the run.
    records = crawl(urls, *mode, "-s", "HTMLPARSE_BROWSER=false")
    assert content(records[urls[0]])["accessRestrictionType"] == ["bot-detected"]
    assert not any(record["fetch"]["rendered"] for record in records.values())


def test_auto_waits_for_content_and_reports_the_real_status_and_url(site):
    site.add("/data", lambda handler: (time.sleep(1.5), handler.answer("{}")))
    site.add("/poll", hang)
    site.add("/missing", reply("<h1>Not found</h1>", 404))
    built = [
        site.add("/at-once", shell()),
        site.add("/timer", shell(f"app.append('Loading'); setTimeout(() => {{ {SHOW} }}, 2000)")),
        site.add("/fetches", shell(f"fetch('/data').then(() => {{ {SHOW} }})")),
        site.add("/polls", shell(SHOW + "fetch('/poll'); setInterval(() => app.title++, 50)")),
        site.add("/moves", shell("setTimeout(() => location = '/at-once?moved', 100)")),
        site.add("/one-dialog", shell("alert(1);" + SHOW)),
    ]
    lost = site.add("/lost", shell("location = '/missing'"))
    records = crawl([*built, lost], *AUTO)
    assert [url for url in built if not is_built(records[url])] == []
    assert records[site.url + "/moves"]["fetch"]["final_url"] == site.url + "/at-once?moved"
    assert (outcome(records[lost]), records[lost]["fetch"]["status"]) == ("http_status", 404)
    assert all(hit.headers["User-Agent"].startswith("htmlparse-spiders/") for hit in site.hits)


def test_a_selector_can_be_waited_for(site):
    late = SHOW + "setTimeout(() => app.innerHTML += '<p class=late>At last.</p>', 4000)"
    url = site.add("/late", shell(late))
    record = crawl([url], *ALWAYS, "--wait-for", "p.late", "--formats", "html_parser")[url]
    assert record["html_parser"]["text"].endswith("At last.")
    assert "parse" not in record


def test_a_page_that_moves_to_nowhere_fails_at_once_with_the_cause(site, browser):
    lost = site.add("/lost", shell("location = 'http://no-such-host.test/'"))
    closed = site.add("/closed", shell(f"location = 'http://127.0.0.1:{free_port()}/'"))
    patience = ("-s", "HTMLPARSE_RENDER_TIMEOUT=1000")  # longer than the test may take
    records = crawl([lost, closed], *ALWAYS, *browser, *patience, "--wait-for", "article")
    assert outcome(records[lost]) == "dns"
    assert "no-such-host.test" in records[lost]["error"]["message"]
    assert "could not show http://127.0.0.1" in records[closed]["error"]["message"]


def test_nothing_in_the_browser_reaches_a_forbidden_address(site, forbidden, tmp_path, browser):
    (tmp_path / "secret.html").write_text("not for the output")
    target, secret = f"127.0.0.2:{forbidden.port}", (tmp_path / "secret.html").as_uri()
    site.add("/bounce", redirect(forbidden.url))
    worker = f"fetch('{forbidden.url}'); new WebSocket('ws://{target}'); fetch('/worker-ran')"
    site.add("/worker.js", reply(worker, Content_Type="text/javascript"))
    attempts = [
        *(f"fetch('{url}', {{mode: 'no-cors'}})" for url in (forbidden.url, "/bounce", secret)),
        f"fetch('http://127-0-0-2.test:{forbidden.port}/')",
        f"fetch('http://0x7f000002:{forbidden.port}/')",
        f"new WebSocket('ws://{target}'); new EventSource('{forbidden.url}')",
        f"navigator.sendBeacon('{forbidden.url}'); new WebTransport('https://{target}')",
        "new Worker('/worker.js'); new SharedWorker('/worker.js')",
        "navigator.serviceWorker.register('/worker.js')",
        f"open('{forbidden.url}'); open('/bounce')",
        f"""const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{target}'}},
            {{urls: ['turn:{target}', 'turn:{target}?transport=tcp'],
            username: 'u', credential: 'c'}}]}});
            peer.createDataChannel('d');
            peer.createOffer().then(o => peer.setLocalDescription(o))""",
    ]
    tags = [
        f"<{tag} src='{forbidden.url}'></{tag}>" for tag in ("iframe", "img", "script", "embed")
    ]
    tags += [
        f"<link rel={rel} href='{forbidden.url}'>"
        for rel in ("preconnect", "prefetch", "stylesheet")
    ]
    tags += [
        f"<iframe src='{secret}'></iframe>",
        *(f"<script>{each}</script>" for each in attempts),
    ]
    busy = site.add("/busy", shell(f"setTimeout(() => {{ {SHOW} }}, 2500)", "".join(tags)))
    leaves = site.add("/leaves", shell(f"location = '{forbidden.url}'"))

    records = crawl([busy, leaves], *ALWAYS, *browser)

    assert is_built(records[busy])
    assert site.hits_on("/worker-ran")
    assert outcome(records[leaves]) == "blocked_address"
    assert "not for the output" not in str(records)
    assert forbidden.contacts == 0


def test_each_page_has_a_fresh_context_and_loads_no_images_fonts_or_media(site, browser):
    heavy = "<img src=/heavy><video autoplay src=/heavy></video><style>"
    heavy += "@font-face {font-family: f; src: url(/heavy)} * {font-family: f}</style>"
    site.add("/frame", heavy + "<p>Words in that font</p><script>fetch('/frame-ran')</script>")
    heavy += f"<iframe src='http://127-0-0-1.test:{site.port}/frame'></iframe>"
    marks = "document.title = localStorage.n + document.cookie;"
    marks += "localStorage.n = document.cookie = 'a=1';"
    urls = [site.add(f"/{n}", shell(marks + SHOW, heavy)) for n in range(2)]
    records = crawl(urls, *ALWAYS, *browser, "-s", "HTMLPARSE_RENDER_PAGES=1")
    assert [record["html_parser"]["title"] for record in records.values()] == ["undefined"] * 2
    assert (len(site.hits_on("/frame-ran")), site.hits_on("/heavy")) == (2, [])


def test_a_page_that_never_ends_is_one_failure_and_the_next_page_works(site):
    site.add("/megabyte", reply("x" * 2**20, Content_Type="text/plain"))
    site.add("/file", reply("data", Content_Disposition="attachment; filename=f.bin"))
    scripts = {
        "still waiting": "for (;;);",
        "grew past": "setInterval(() => app.append('word '.repeat(50000)), 10)",
        "dialogs": "for (;;) alert(1)",
        "loads over": "for (let n = 0; n < 9; n++) fetch('/megabyte?' + n).then(r => r.text())",
        "memory": "const kept = []; for (;;) kept.push(new Uint8Array(1e8).fill(1))",
        "download": "location = '/file'",
    }
    urls = [site.add(f"/{n}", shell(script)) for n, script in enumerate(scripts.values())]
    good = site.add("/good", shell())
    limits = ("HTMLPARSE_RENDER_TIMEOUT=15", "HTMLPARSE_RENDER_MAXSIZE=3000000")
    limits += ("CONCURRENT_REQUESTS_PER_DOMAIN=2",)
    records = crawl([*urls, good], *ALWAYS, "--max-size", "1MB", *(f"-s{each}" for each in limits))
    for url, cause in zip(urls, scripts, strict=True):
        assert outcome(records[url]) == "render_failed", cause
        assert cause in records[url]["error"]["message"]
    assert is_built(records[good])


def test_where_auto_fails_the_plain_result_is_kept_and_the_failure_noted(site):
    url = site.add("/spins", shell("for (;;);"))
    record = crawl([url], *AUTO, "-s", "HTMLPARSE_RENDER_TIMEOUT=2")[url]
    assert (outcome(record), record["fetch"]["rendered"]) == ("ok", False)
    assert record["html_parser"]["title"] == "App"
    assert "after 2 s" in record["fetch"]["render_error"]


@pytest.mark.parametrize("ending", ["finishes", "is killed"])
def test_a_crashed_browser_is_restarted_and_none_outlives_the_crawl(site, ending):
    go_on = threading.Event()
    site.add("/data", lambda handler: (go_on.wait(60), handler.answer("{}")))
    url = site.add("/app", shell(f"fetch('/data').then(() => {{ {SHOW} }})"))
    options = (*ALLOW, *ALWAYS, "-s", "HTMLPARSE_RENDER_TIMEOUT=60")
    with start(*HTMLPARSE, "crawl", url, *options) as process:
        wait_until(lambda: site.hits_on("/data"))
        # Debian starts the headless shell from a script of the same name.
        browser = next(each for each in browsers_of(process) if "chrom" in each.exe())
        assert ("--no-sandbox" in browser.cmdline()) == (os.geteuid() == 0)
        browser.kill()
        wait_until(lambda: len(site.hits_on("/data")) == 2)
        restarted = browsers_of(process)
        process.kill() if ending == "is killed" else go_on.set()
        output = process.communicate()[0]
    go_on.set()
    assert [is_built(record) for record in read_records(output)] == [True] * (ending == "finishes")
    wait_until(lambda: all(map(has_ended, restarted)))


def test_the_browser_uses_a_named_proxy_and_asks_it_for_no_other_host(site, browser):
    def tunnel(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        # The browser's request now follows on this connection, and this server answers it.

    with Site() as proxy:
        proxy.default = reply(shell())
        proxy.add("far.test:80", tunnel)
        proxy.add("/bundle.js", reply("", Content_Type="text/javascript"))
        [record] = crawl(["http://far.test/app"], *AUTO, *browser, "--proxy", proxy.url).values()
    assert is_built(record)
    assert {hit.path for hit in proxy.hits if "/" not in hit.path} == {"far.test:80"}


def test_without_a_browser_the_run_fails_at_start_up(site, tmp_path):
    nothing = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    result = htmlparse("crawl", site.url, *ALLOW, *AUTO, env=nothing)
    assert_fails(result, "playwright install chromium")
    assert (len(result.stderr.splitlines()), site.hits) == (1, [])
    broken = htmlparse("crawl", site.url, *ALLOW, *ALWAYS, "-s", "HTMLPARSE_BROWSER=false")
    assert_fails(broken, "the browser did not start")
    assert broken.stdout == ""


def test_playwrights_headless_shell_is_found_beside_its_chromium(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    asked = "from playwright.sync_api import sync_playwright as s\n"
    asked += "with s() as p: print(p.chromium.executable_path)"
    whole = Path(run(sys.executable, "-c", asked).stdout.strip())
    revision = whole.relative_to(tmp_path).parts[0].removeprefix("chromium-")
    shell_path = tmp_path / f"chromium_headless_shell-{revision}/linux/chrome-headless-shell"
    for path in (whole, shell_path):
        path.parent.mkdir(parents=True)
        path.touch()
    assert find_browser(None) == str(shell_path)


def test_rendering_works_with_no_limit_on_requests(site):
    url = site.url + "/a"
    record = crawl([url], "--render", "always", "-s", "CONCURRENT_REQUESTS=0")[url]
    assert record["fetch"]["rendered"]
