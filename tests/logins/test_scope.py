"""Which URL gets which secret, and the files that secrets come in. No socket is opened."""

import random
import string

import pytest
from scrapy import Request
from scrapy.http import Headers
from scrapy.settings import Settings

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.logins import Logins
from htmlparse_spiders.items import Page
from htmlparse_spiders.userinfo import url_without_user
from tests.support.servers import basic

LINE = "example.com\tFALSE\t/\tFALSE\t0\tsid\t1"


def sent(logins, url, name):
    return (logins.to_send(Request(url)).get(name) or b"").decode()


@pytest.fixture
def given(tmp_path):
    def logins(*listed, **files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        paths = {name: f"{'@' * (name == 'headers')}{tmp_path / name}" for name in files}
        made = Logins(Settings({f"HTMLPARSE_{name.upper()}": path for name, path in paths.items()}))
        for url in listed:
            made.note_listed(Page(url=url))
        return made

    return logins


@pytest.mark.parametrize(
    ("listed", "url", "gets_it"),
    [
        ("http://example.com/a", "http://EXAMPLE.com:80/b", True),
        ("http://example.com/a", "https://example.com/b", True),
        ("http://example.com:8080/", "https://example.com:8080/", True),
        ("http://example.com/a", "https://example.com:8443/", False),
        ("https://example.com/a", "http://example.com/a", False),
        ("https://example.com/a", "https://www.example.com/a", False),
        ("https://example.com/a", "https://example.com.evil.test/", False),
    ],
)
def test_a_secret_follows_an_upgrade_and_nothing_else(given, listed, url, gets_it):
    for logins in (
        given(listed, headers=f"\ufeff\r\nAuthorization: {basic('ann:pw')}\r\n"),
        given(listed.replace("//", "//ann:pw@")),
        given(listed, netrc="machine example.com login ann password pw"),
        given(listed, netrc="default login ann password pw"),
    ):
        assert sent(logins, url, "Authorization") == (basic("ann:pw") if gets_it else "")


def test_each_folder_has_the_user_that_was_listed_for_it(given):
    logins = given("https://ann:a@example.com/docs/", "https://bob:b@example.com/team/start")
    users = [sent(logins, f"https://example.com/{p}", "Authorization") for p in ("team/a/b", "x")]
    assert users == [basic("bob:b"), basic("ann:a")]


def test_a_netrc_file_names_its_own_hosts(given):
    text = '\ufeff# work\r\nmachine Example.com\r\n login ann\r\n password "p@ w:%41"\r\n'
    assert sent(given(netrc=text), "https://example.com/", "Authorization") == basic("ann:p@ w:%41")


@pytest.mark.parametrize(
    "text",
    [
        f"# Netscape HTTP Cookie File\n# A comment\n\n{LINE}\n",
        f"\ufeff{LINE}\r\n\r\n",
        f"#HttpOnly_{LINE}",
        LINE.replace("\t", "    "),
        LINE.replace("\t0\t", "\t\t"),
        LINE.replace("\t0\t", "\t-1\t"),
        LINE.replace("\t0\t", "\t4102444800.824\t"),
        LINE.replace("\t0\t", "\t13412345678000000\t"),
        LINE.replace("FALSE", "false").replace(".com", ".com:8000"),
        f"{LINE}\n" + LINE.replace("\t0\tsid", "\t1000\told"),
    ],
)
def test_cookies_are_read_as_they_are_saved(given, text):
    assert sent(given(cookies=text), "https://example.com/a", "Cookie") == "sid=1"


def test_a_cookie_goes_where_a_browser_would_send_it(given):
    lines = [
        LINE,
        '.example.com\tTRUE\t/\tTRUE\t0\twide one\t"a b"',
        "example.com\tFALSE\t/docs\tFALSE\t0\tempty\t",
        *(LINE.replace("example.com", host) for host in ("localhost", "127.0.0.1")),
    ]
    logins = given(cookies="\n".join(lines))
    expected = {
        "https://example.com/docs/a": 'empty=; sid=1; wide one="a b"',
        "http://example.com/": "sid=1",
        "https://www.example.com/": 'wide one="a b"',
        "https://badexample.com/": "",
        "http://localhost:8000/": "sid=1",
        "http://127.0.0.1:8000/": "sid=1",
    }
    assert {url: sent(logins, url, "Cookie") for url in expected} == expected


@pytest.mark.parametrize("host", ["example.com", "localhost"])
def test_a_renewed_cookie_is_kept_and_a_strangers_is_not(given, host):
    url, other = f"http://{host}/", "http://other.test/"
    in_file = given(cookies=LINE.replace("example.com", host))
    for logins in (in_file, in_header := given(url, headers="Cookie: sid=1")):
        for each in (url, other):
            logins.keep_cookies(Request(each), Headers({"Set-Cookie": ["sid=2; Path=/", "new=3"]}))
        assert [sent(logins, each, "Cookie") for each in (url, other)] == ["sid=2; new=3", ""]
    assert sent(in_header, f"http://{host}:8000/", "Cookie") == ""


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"cookies": '[{"name": "sid", "value": "s3cret"}]'}, "is JSON; export"),
        ({"cookies": "sid=s3cret; theme=dark"}, "line 1 of .* --header 'Cookie"),
        ({"cookies": LINE.replace("\t0\t", "\t1000\t")}, "only cookies that have expired"),
        ({"cookies": "# Netscape HTTP Cookie File"}, "no cookies"),
        ({"cookies": LINE.encode("utf-16")}, "save it as UTF-8"),
        ({"netrc": "machine example.com login ann s3cret"}, "near line 1"),
        ({"netrc": ""}, "names no machine"),
        ({"headers": "Bearer s3cret"}, "takes 'Name: value'"),
    ],
)
def test_a_bad_file_is_explained_and_not_quoted(given, files, cause):
    with pytest.raises(RunError, match=cause) as raised:
        given(**files)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/@ada",
        "https://example.com:8443/@ada?to=a@b.test",
        "example.com:8443/@ada",
        "example.com/wiki/User:ada@home",
        "https://[::1]:80/@ada",
        "https://example.com/?next=https://ada@b.test/",
        "https://example.com/wiki/User:ada@home",
        "mailto:ada@example.com",
        "ada@example.com",
    ],
)
def test_another_at_sign_stays(url):
    assert url_without_user(url) == url


def test_no_password_survives_however_it_is_written():
    generator = random.Random(1)
    for _ in range(2000):
        middle = "".join(generator.choices(string.punctuation + " é", k=generator.randint(0, 4)))
        start = generator.choice(["http://", "HTTPS://", "ftp://"])
        url = url_without_user(f"{start}ann:left{middle}right@example.com/docs")
        assert "left" not in url, middle
        # After `@host/`, the rest is a path like any other.
        assert "right" not in url or "@" in middle, middle
