import socket
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import httpx
import pytest

from htmlparse_spiders import extract
from tests.support.api import Api, code
from tests.support.documents import tide_pdf
from tests.support.servers import SlowArticle, article, hang, reply, wait_until

PREVIOUS = "Previous parse job failed. Please retry with a new jobId."


def test_url_mode_makes_one_attempt_without_robots_and_reports_the_status(api, key, site):
    site.add("/robots.txt", reply("User-agent: *\nDisallow: /"))
    data = api.parse(key, url=site.url + "/a").json()["data"]
    assert list(data) == ["jobId", "hasPrimaryContent", "consumability", "primaryContent", "scrape"]
    assert (UUID(data["jobId"]).version, data["scrape"]) == (4, {"httpStatus": 200})
    busy = api.parse(key, url=site.add("/busy", reply("<h1>Service Unavailable</h1>", 503)))
    assert (busy.status_code, busy.json()["data"]["scrape"]) == (200, {"httpStatus": 503})
    assert [hit.path for hit in site.hits] == ["/a", "/busy"]


def test_html_mode_fetches_nothing_and_gives_what_extract_gives(api, key, site):
    html = "<article><h1>Breaking News</h1><p>Article <a href=x>content</a> here...</p></article>"
    expected = extract(html, url=site.url, title="Example Article")["parse"]
    expected["data"]["jobId"] = "mine"
    answer = api.parse(key, html=html, url=site.url, title="Example Article", jobId="mine")
    assert (answer.json(), site.hits) == (expected, [])
    assert expected["data"]["hasPrimaryContent"]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"html": " "},
        {"url": "example.com"},
        {"url": "file:///etc/hostname"},
        {"url": "http://", "html": "<p>x"},
        {"html": "é" * (2**20 + 1)},
        {"html": "<p>x", "title": "t" * 1001},
        {"html": "<p>x", "jobId": "j" * 257},
        {"html": ["<p>x"]},
        {"html": "<p>x", "jobId": 7},
    ],
    ids=range(10),
)
def test_an_invalid_body(api, key, body):
    answer = api.parse(key, **body)
    assert (code(answer), answer.json()["success"]) == ((400, "INVALID_BODY"), False)


def test_values_at_the_limits_are_taken(api, key):
    answer = api.parse(key, html="é" * 2**20, title="t" * 1000, jobId="j" * 256)
    assert answer.status_code == 200


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 10**5], ids=range(4))
def test_broken_json(api, key, body):
    answer = api.client.post("/parse", content=body, headers={"Authorization": f"Bearer {key}"})
    assert code(answer) == (400, "INVALID_BODY")


def test_only_a_bearer_key_is_taken(api, key):
    for headers in ({}, {"X-Api-Key": key}, {"Authorization": f"Basic {key}"}):
        answer = api.client.post("/parse", json={"html": "x"}, headers=headers)
        assert answer.status_code == 401
        assert answer.json() == {
            "success": False,
            "error": "Authentication failed for strategy: api-key",
            "code": "AUTHENTICATION_FAILED",
        }


def test_an_oversized_body_is_refused_before_it_is_read(api, key):
    with socket.create_connection(("127.0.0.1", httpx.URL(api.url).port), timeout=10) as client:
        head = f"POST /parse HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {key}\r\n"
        client.sendall(f"{head}Content-Length: 99999999\r\n\r\n".encode())
        assert client.recv(12) == b"HTTP/1.1 400"
    chunks = (b" " * 2**20 for _ in range(9))
    answer = api.client.post("/parse", content=chunks, headers={"Authorization": f"Bearer {key}"})
    assert "8 MiB" in answer.json()["error"]["message"]


def test_repeats_of_a_job_share_one_fetch_and_one_credit_within_an_organisation(api, key, site):
    url = site.add("/slow", SlowArticle(0.5))
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: api.parse(key, url=url, jobId="shared"), range(6)))
    answers.append(api.parse(key, html="<p>Something else", jobId="shared"))
    assert len({answer.content for answer in answers}) == len(site.hits) == 1
    assert sum(int(answer.headers["X-Credits-Charged"]) for answer in answers) == 1
    theirs = api.parse(api.new_key("rival"), html=article("Theirs"), jobId="shared")
    assert theirs.json()["data"]["primaryContent"]["title"] == "Theirs"


def test_a_failed_job_stays_failed(api, key, site):
    url = site.add("/gif", reply("GIF89a", Content_Type="image/gif"))
    first, second = (api.parse(key, url=url, jobId="doomed") for _ in range(2))
    assert code(first) == code(second) == (400, "VALIDATION_FAILED")
    message = first.json()["error"]["message"]
    assert message.startswith("Parse job failed: ")
    assert message.endswith("image/gif. Please retry with a new jobId.")
    assert (second.json()["error"]["message"], len(site.hits)) == (PREVIOUS, 1)


def test_results_survive_a_crash_and_expire_and_a_cut_job_runs_again(site, tmp_path):
    def title(answer):
        return answer.json()["data"]["primaryContent"]["title"]

    with Api(tmp_path, warm=False) as api, ThreadPoolExecutor(1) as pool:
        key = api.new_key()
        api.parse(key, html=article("Kept"), jobId="done")
        pool.submit(api.parse, key, url=site.add("/hang", hang), jobId="cut")
        wait_until(lambda: site.hits)
        api.process.kill()
    with Api(tmp_path, "-s", "HTMLPARSE_JOB_SECONDS=0.2") as api:
        assert title(api.parse(key, html=article("New"), jobId="done")) == "Kept"
        assert title(api.parse(key, html=article("Again"), jobId="cut")) == "Again"
        time.sleep(0.3)
        assert title(api.parse(key, html=article("Expired"), jobId="cut")) == "Expired"


def test_parse_reads_a_pdf_and_the_html_parser_does_not(api, key, site):
    url = site.add("/tides", reply(tide_pdf(padding=4 * 2**20), Content_Type="application/pdf"))
    assert api.parse(key, url=url).json()["data"]["primaryContent"]["title"] == "Tide tables"
    assert "application/pdf" in api.html_parser(key, url=url).json()["error"]["message"]
