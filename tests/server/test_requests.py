"""Requests at the edge of HTTP, from the server's callers and to its origins."""

import json
import socket
import time
from http.client import HTTPResponse

import httpx
import pytest

from tests.support.servers import article

PATH = "/api/v1/html-parser"


def send(api, key, line):
    """Gives the status, the request id and the body. `line` is sent as it is."""
    keys = f"X-Api-Key: {key}\r\nAuthorization: Bearer {key}"
    with socket.create_connection(("127.0.0.1", httpx.URL(api.url).port)) as connection:
        connection.sendall(f"{line} HTTP/1.1\r\nHost: x\r\n{keys}\r\n\r\n".encode())
        answer = HTTPResponse(connection)
        answer.begin()
        return answer.status, answer.headers["X-Request-Id"], json.load(answer)


def test_head_checks_the_key_and_neither_fetches_nor_costs(api, key, site):
    before = api.html_parser(key, html="x").headers["X-Credits-Remaining"]
    answer = api.client.head(PATH, params={"url": site.url}, headers={"X-Api-Key": key})
    assert (answer.status_code, answer.headers["X-Credits-Charged"]) == (200, "0")
    assert (answer.headers["X-Credits-Remaining"], site.hits) == (before, [])
    assert api.client.head(PATH, headers={"X-Api-Key": "wrong"}).status_code == 401
    assert api.html_parser(key, html="x").status_code == 200


@pytest.mark.parametrize(
    ("text", "cause"),
    [("x" * 66_000, "64 KiB"), ("x" * 5_000_000, "64 KiB"), ("a b", "Percent-encode")],
    ids=["long", "very long", "space"],
)
def test_a_bad_query_gets_each_apis_own_error(api, key, text, cause):
    status, request_id, body = send(api, key, f"GET {PATH}?html={text}")
    error = body["error"]
    assert (status, error["code"], error["request_id"]) == (400, "invalid_request", request_id)
    assert cause in error["message"]
    status, request_id, body = send(api, key, f"POST /parse?html={text}")
    assert (status, body["error"]["code"], request_id[:4]) == (400, "INVALID_BODY", "req_")


def test_the_longest_query_is_read_whole(api, key):
    start = f"{PATH}.text?html="
    text = "x" * (65_535 - len(start))
    assert send(api, key, f"GET {start}{text}")[2]["text"] == text
    assert send(api, key, f"GET {start}{text}x")[0] == 400


def test_an_origin_that_closes_idle_connections_fails_no_call(api, key, site):
    def answer_then_time_out(handler):
        handler.answer(article())
        handler.connection.settimeout(0.05)

    url = site.add("/brief", answer_then_time_out)
    for milliseconds in (0, 200, *range(30, 60)):
        time.sleep(milliseconds / 1000)
        assert api.html_parser(key, ".text", url=url).status_code == 200
