"""POST /extract, and what an operator sees of the calls."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.parser import text_string_to_metric_families

from htmlparse_spiders import extract
from htmlparse_spiders.formats import FORMATS
from tests.support.api import Api, code
from tests.support.commands import RECORD, assert_fails, htmlparse
from tests.support.servers import article, free_port, reply, wait_until


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def post(api, key, **body):
    return api.client.post("/extract", json=body, headers=bearer(key))


def charged(response):
    return response.status_code, int(response.headers["X-Credits-Charged"])


def test_it_gives_the_record_that_the_other_ways_give(api, key, site):
    url = site.add("/a", article())
    asked = {"url": url, "formats": list(FORMATS), "chunk_size": 100}
    sent = post(api, key, html=article(), **asked).json()
    expected = extract(article(), **asked)
    for record in (sent, expected):
        record["parse"]["data"]["jobId"] = "the same"
    assert sent == expected
    assert len(sent["chunks"]) > 1

    fetched = post(api, key, url=url, formats="markdown, Details")
    RECORD.validate(record := fetched.json())
    assert (charged(fetched), record["markdown"]) == ((200, 1), expected["markdown"])
    assert list(record) == ["url", "fetch", "error", "markdown", "details"]
    assert list(post(api, key, html="<p>Hi").json())[3:] == ["parse", "html_parser"]


def test_a_failed_fetch_is_a_free_record_with_its_code(api, key, site, forbidden):
    failures = {
        site.add("/busy", reply(article(), 503)): "http_status",
        f"http://127.0.0.1:{free_port()}/": "connection",
        forbidden.url: "blocked_address",
    }
    for url, error in failures.items():
        response = post(api, key, url=url, formats=["markdown"])
        RECORD.validate(record := response.json())
        assert (charged(response), record["error"]["code"]) == ((200, 0), error)
    assert "--allow-network 127.0.0.2" in record["error"]["message"]
    hidden, missing = (
        post(api, key, url=f"http://{name}:{forbidden.port}/").text.replace(name, "")
        for name in ("127-0-0-2.test", "missing.test")
    )
    assert hidden == missing
    assert not forbidden.contacts


def test_a_job_id_repeats_a_success_for_nothing_and_tries_a_failure_again(api, key, site):
    asked = {"url": site.add("/a", reply("", 503)), "jobId": "extract-1", "formats": ["markdown"]}
    assert post(api, key, **asked).json()["error"]
    site.add("/a", article())
    first, again = post(api, key, **asked), post(api, key, **asked)
    assert (charged(first), charged(again), again.text) == ((200, 1), (200, 0), first.text)
    assert len(site.hits) == 2
    assert "chunks" in post(api, key, **asked | {"formats": ["chunks"]}).json()
    assert api.parse(key, **asked).json()["success"]


def test_a_wrong_call_is_refused_with_its_cause(api, key):
    for cause, body in {
        "unknown format 'pdf'": {"formats": ["pdf"]},
        "no format was named": {"formats": []},
        "list of names": {"formats": {"markdown": True}},
        "'format' is not one of": {"format": "markdown"},
        "chunk_size must be": {"chunk_size": "500"},
        "whole http or https URL": {"url": "file:///page.html"},
    }.items():
        response = post(api, key, html="<p>Hi", **body)
        assert code(response) == (400, "INVALID_BODY")
        assert cause in response.json()["error"]["message"]
    assert post(api, "wrong", html="<p>Hi").json()["code"] == "AUTHENTICATION_FAILED"
    other = api.new_key("acme", "--scope", "html-parser")
    assert code(post(api, other, html="<p>Hi")) == (403, "FORBIDDEN_SCOPE")


def test_the_metrics_and_the_log_count_calls_and_hold_no_url_or_key(site, tmp_path):
    release, log = threading.Event(), tmp_path / "access.log"
    slow = site.add("/slow", lambda handler: (release.wait(60), handler.answer(article())))
    one_worker = "-sHTMLPARSE_WORKERS=1", "-sHTMLPARSE_SPARE_WORKERS=0"
    with Api(tmp_path, "--access-log", log, *one_worker) as api, ThreadPoolExecutor() as pool:
        key, watcher = api.new_key(), api.new_key("ops", "--scope", "metrics")

        def metric(name, **labels):
            text = api.client.get("/metrics", headers=bearer(watcher)).text
            assert "127.0.0.1" not in text
            samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
            return sum(
                s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
            )

        assert api.client.get("/metrics").status_code == 401
        assert api.client.get("/metrics", headers=bearer(key)).status_code == 403
        call = pool.submit(post, api, key, url=slow)
        wait_until(lambda: site.hits_on("/slow"))
        assert metric("htmlparse_calls_in_progress") == 1
        release.set()
        request_id = call.result().headers["X-Request-Id"]
        post(api, key, url=site.add("/gone", reply("", 404)))
        api.client.get("/api/v1/html-parser", params={"url": site.url, "key": key})
        api.client.get(f"/{key}")
        assert metric("htmlparse_calls_total") == 3
        for outcome in ("ok", "http_status", "invalid_key"):
            assert metric("htmlparse_calls_total", outcome=outcome) == 1
        assert metric("htmlparse_call_seconds_count", path="/extract") == 2

        large = article(body="</p><p>".join(f"Buoy {n} is red." for n in range(9000)))
        calls = [pool.submit(post, api, key, html=large, formats="markdown") for _ in range(3)]
        wait_until(lambda: metric("htmlparse_queue_depth"))
        assert all(call.result().status_code == 200 for call in calls)
        assert metric("htmlparse_queue_depth") == metric("htmlparse_calls_in_progress") == 0

    text = log.read_text()
    assert key not in text
    assert "http:" not in text and "%2F" not in text
    [entry] = (each for each in map(json.loads, text.splitlines()) if request_id in each.values())
    assert (entry["path"], entry["status"], entry["client"]) == ("/extract", 200, "127.0.0.1")
    assert key.startswith(f"{entry['key']}_")


def test_an_access_log_that_cannot_be_written_stops_the_start(tmp_path):
    options = "--port", 0, "--access-log", tmp_path / "missing/access.log"
    result = htmlparse("serve", *options, env={"HTMLPARSE_HOME": str(tmp_path)})
    assert_fails(result, "cannot write to")
