"""Each client is a loopback address of its own."""

import httpx
import pytest

from tests.support.api import Api, code
from tests.support.commands import assert_fails, htmlparse
from tests.support.nginx import BARE, DOCUMENTED, nginx
from tests.support.servers import article

PATH = "/api/v1/html-parser"
APPENDING = DOCUMENTED.replace("$remote_addr", "$proxy_add_x_forwarded_for")


def statuses(proxy, address, keys):
    """Every call claims to come from another client."""
    with httpx.Client(transport=httpx.HTTPTransport(local_address=address)) as client:
        return [
            client.get(
                f"{proxy}{PATH}?html=x",
                headers={"X-Api-Key": key, "X-Forwarded-For": f"127.0.9.{n}, 127.0.8.{n}"},
            ).status_code
            for n, key in enumerate(keys)
        ]


@pytest.mark.parametrize("lines", [DOCUMENTED, APPENDING], ids=["documented", "appending"])
def test_bad_keys_count_against_their_own_client_alone(lines, tmp_path):
    with Api(tmp_path, "--trust-proxy", "127.0.0.1") as api, nginx(tmp_path, api.url, lines) as url:
        key = api.new_key()
        assert statuses(url, "127.0.0.2", ["bad"] * 22) == [401] * 20 + [429] * 2
        assert statuses(url, "127.0.0.3", [key, "mistyped"]) == [200, 401]
        # Nor is the header believed from a client that goes round the proxy.
        assert statuses(api.url, "127.0.0.2", ["bad"]) == [429]


def test_by_default_no_header_is_believed_and_valid_keys_still_pass(tmp_path):
    with Api(tmp_path) as api, nginx(tmp_path, api.url, BARE) as url:
        assert statuses(url, "127.0.0.2", ["bad"] * 22) == [401] * 20 + [429] * 2
        assert statuses(url, "127.0.0.3", [api.new_key()]) == [200]
    assert_fails(htmlparse("serve", "--trust-proxy", "*", env=api.env), "an address or a CIDR")


def test_the_documented_lines_leave_the_limits_to_the_server(api, key, tmp_path):
    with nginx(tmp_path, api.url) as url:
        options = {"headers": {"X-Api-Key": key}, "trust_env": False, "timeout": 60}
        large = article(head=f"<!-- {'x' * 2_000_000} -->")
        assert httpx.post(url + PATH, json={"html": large}, **options).status_code == 200
        overlong = httpx.get(url + PATH, params={"html": "x" * 65_520}, **options)
        assert code(overlong) == (400, "invalid_request")
