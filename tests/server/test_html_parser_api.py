import sys

import pytest

from htmlparse_spiders import extract
from tests.support.api import code
from tests.support.commands import run
from tests.support.servers import article, redirect, reply

PATH = "/api/v1/html-parser"
HTML = article(body="See <a href=/about>about</a> <img src=/logo.png alt=Logo>")
METADATA = ["title", "lang", "description", "canonical", "favicon", "meta", "opengraph", "twitter"]


def test_parameters_come_alike_from_the_query_or_the_body(api, key):
    given = {"html": HTML, "base_url": "https://example.com"}
    expected = extract(HTML, base_url="https://example.com")["html_parser"]
    for method in ("GET", "POST"):
        for place in ("params", "json"):
            answer = api.client.request(method, PATH, headers={"X-Api-Key": key}, **{place: given})
            assert list(answer.json().items()) == list(expected.items())


@pytest.mark.parametrize(
    ("section", "keys"),
    [
        (".metadata", METADATA),
        (".links", ["links", "images"]),
        (".text", ["text", "word_count", "reading_time_min"]),
    ],
)
def test_each_endpoint_gives_only_its_section(api, key, site, section, keys):
    url = site.add("/a", HTML)
    whole = api.html_parser(key, url=url).json()
    assert whole["links"] == [{"url": site.url + "/about", "text": "about"}]
    assert list(api.html_parser(key, section, url=url).json().items()) == [
        (k, whole[k]) for k in keys
    ]


def test_html_wins_over_url(api, key, site):
    assert api.html_parser(key, ".text", html="<p>Given", url=site.url).json()["text"] == "Given"
    assert site.hits == []


def test_every_error_has_its_status_its_request_id_and_no_charge(api, key, site):
    answers = {
        (400, "invalid_request"): [api.html_parser(key, html=" "), api.html_parser(key, url=5)],
        (401, "invalid_key"): [
            api.client.post(PATH, json={"html": "x"}, headers={"Authorization": f"Bearer {key}"})
        ],
        (403, "forbidden_scope"): [
            api.html_parser(api.new_key("acme", "--scope", "parse"), html="x")
        ],
        (404, "not_found"): [api.html_parser(key, ".images", html="x")],
        (405, "method_not_allowed"): [api.client.put(PATH)],
        (502, "fetch_failed"): [
            api.html_parser(key, url=site.add("/gone", reply(article(), 404))),
            api.html_parser(key, url=site.add("/pdf", reply("", Content_Type="application/pdf"))),
        ],
        (502, "upstream_error"): [
            api.html_parser(
                key, html=f"<base href=http://a.test/{'a' * 10**5}/>" + "<img src=x>" * 999
            )
        ],
    }
    for expected, group in answers.items():
        for answer in group:
            assert code(answer) == expected
            assert answer.json()["error"]["request_id"] == answer.headers["X-Request-Id"]
            assert answer.headers.get("X-Credits-Charged", "0") == "0"


def test_a_blocked_address_reveals_nothing(api, key, site, forbidden):
    urls = [forbidden.url, "http://127-0-0-2.test/", "http://nowhere.test/"]
    urls.append(site.add("/moved", redirect(forbidden.url)))
    [message] = {api.html_parser(key, url=url).json()["error"]["message"] for url in urls}
    assert "127" not in message
    assert len({api.parse(key, url=url).content for url in urls}) == 1
    assert forbidden.contacts == 0


SCHEMA_HOOKS = """
import os, schemathesis

@schemathesis.hook
def before_call(context, case, kwargs):
    for parameters in (case.query, case.body):
        if isinstance(parameters, dict) and "url" in parameters:
            parameters["url"] = os.environ["ONLY_URL"]
"""


def test_the_openapi_document_describes_every_answer(api, key, site, tmp_path):
    (tmp_path / "hooks.py").write_text(SCHEMA_HOOKS)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    checks += ",response_headers_conformance,response_schema_conformance"
    result = run(
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("run", f"{api.url}/openapi.json", "--checks", checks, "--seed", 1, "-n", 15),
        *("-H", f"X-Api-Key: {key}", "-H", f"Authorization: Bearer {key}"),
        *("--phases", "examples,fuzzing"),
        cwd=tmp_path,
        env={"SCHEMATHESIS_HOOKS": "hooks", "ONLY_URL": site.url, "PYTHONPATH": str(tmp_path)},
    )
    assert result.returncode == 0, result.stdout
    assert site.hits
