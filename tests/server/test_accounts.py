import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.api import Api, code
from tests.support.commands import assert_fails, htmlparse
from tests.support.servers import SlowArticle, reply


def credits(answer):
    return int(answer.headers["X-Credits-Charged"]), int(answer.headers["X-Credits-Remaining"])


def test_a_first_start_shows_one_key_once_and_no_key_is_stored_or_logged(tmp_path):
    with Api(tmp_path) as api:
        [key] = re.findall(r"hp_live_\w+", api.process.stdout.readline())
        assert api.parse(key, html="<p>x").status_code == 200
        api.client.get("/api/v1/html-parser", params={"key": key})
        listed = api.command("keys", "list") + api.command("usage")
    with Api(tmp_path) as again:
        pass
    secret = key.rpartition("_")[2]
    assert secret not in api.output + listed
    assert "hp_live" not in again.output
    assert not any(secret.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert (tmp_path / "server.db").stat().st_mode & 0o077 == 0


def test_keys_are_revoked_and_expire(api):
    revoked, expired = api.new_key(), api.new_key("acme", "--expires", "1s")
    time.sleep(1)
    assert api.html_parser(revoked, html="x").status_code == 200
    key_id = revoked.rpartition("_")[0]
    api.command("keys", "revoke", key_id)
    assert {code(api.html_parser(key, html="x")) for key in (revoked, expired)} == {
        (401, "invalid_key")
    }
    assert re.search(f"{key_id} +acme +revoked", api.command("keys", "list"))
    assert_fails(htmlparse("keys", "revoke", "unknown", env=api.env), "no such key")


def test_sixty_calls_a_minute_unless_raised(api):
    key = api.command("keys", "create", "--org", "busy").strip()
    answers = [api.html_parser(key, ".text", html="x") for _ in range(61)]
    assert [answer.status_code for answer in answers] == [200] * 60 + [429]
    assert code(answers[-1])[1] == "rate_limited"
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    assert code(api.parse(key, html="x")) == (429, "RATE_LIMITED")
    api.command("keys", "rate", key, 100)
    assert api.html_parser(key, html="x").status_code == 200


def test_repeated_bad_keys_are_throttled_and_good_ones_are_not(tmp_path):
    with Api(tmp_path) as api:
        statuses = [api.html_parser(f"guess{n}", html="x").status_code for n in range(22)]
        assert statuses == [401] * 20 + [429] * 2
        assert api.html_parser(api.new_key(), html="x").status_code == 200


def test_the_allowance_goes_first_failures_and_test_keys_are_free_and_months_refill(api, site):
    key, test_key = api.new_key("thrifty"), api.new_key("thrifty", "--test")
    api.command("credits", "--org", "thrifty", "--allowance", 2, "--add", 1)
    assert credits(api.html_parser(key, url=site.add("/gone", reply("", 404)))) == (0, 3)
    paid = api.html_parser(key, html="x")
    assert (credits(paid), credits(api.parse(key, html="x"))) == ((1, 2), (1, 1))
    assert api.command("credits", "--org", "thrifty").split()[4:] == ["2", "2", "1", "1"]
    assert credits(api.html_parser(key, html="x")) == (1, 0)
    assert code(api.html_parser(key, html="x")) == (402, "insufficient_credits")
    assert credits(api.html_parser(test_key, html="x")) == (0, 0)

    [_, entry] = api.command("usage", "--request-id", paid.headers["X-Request-Id"]).splitlines()
    assert entry.split()[-3:] == ["/api/v1/html-parser", "200", "1"]

    with sqlite3.connect(api.home / "server.db") as database:
        database.execute("UPDATE organisations SET month = '2001-01' WHERE name = 'thrifty'")
    assert credits(api.html_parser(key, html="x")) == (1, 1)


def test_concurrent_calls_never_overdraw(api, site):
    key = api.new_key("rushed")
    api.command("credits", "--org", "rushed", "--allowance", 3, "--add", 2)
    url = site.add("/slow", SlowArticle(0.5))
    with ThreadPoolExecutor(20) as pool:
        statuses = pool.map(lambda _: api.html_parser(key, url=url).status_code, range(20))
        assert sorted(statuses) == [200] * 5 + [402] * 15
    assert len(site.hits) == 5
