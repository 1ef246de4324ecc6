"""A crawl with a log-in keeps it, and does nothing to the site."""

import json
from itertools import count

import pytest

from htmlparse_spiders.extraction.links.actions import without_actions
from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import Link, Links
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import parse_markup
from tests.support.commands import ALLOW, crawl, htmlparse, outcome, program, read_records
from tests.support.servers import SENTENCES, Site, article, basic, behind, redirect, reply
from tests.test_rendering import ALWAYS, SHOW, is_built, shell


def limit_of(href, markup="<a href='{}'>On</a>"):
    url = f"https://example.com{href}"
    document = Document(parse_markup(markup.format(href)), url="https://example.com/")
    return (
        without_actions(document, Links("example.com/", [Link(url, address(url))])).found[0].limit
    )


@pytest.mark.parametrize(
    ("limit", "hrefs"),
    [
        (
            "log_out",
            """/logout /users/sign_out /Account/LogOff /logout.php /login.php?action=logout /?logout
            /wiki/Special:UserLogout /index.php?title=Spezial:Abmelden /d%C3%A9connexion/ /wyloguj
            /cerrar-sesion /#/logout /index.php?route=account/logout /index.php?task=user.logout""",
        ),
        (
            "action",
            """/w?title=A&action=watch /w?title=A&action=edit /topic/5/delete/ /posts/delete/5
            /delete.php?id=5 /member/topic/1/subscribe/ /tracking/mark/forums/ /?mark=forums
            /mark-all-read /a?_wpnonce=1 /a?csrf_token=1 /shop/?add-to-cart=5 /wp-admin/post-new.php
            /t/tides-5/post/create/""",
        ),
        (
            None,
            """/docs/how-to-log-out /docs/logging-out /sql/delete /3.1/delete/ /docs/16/delete.html
            /watch/123 /watch?v=5 /people/mark/ /people/mark/posts /w?action=history /admin/guide
            /2024/05/follow-the-tide/ /list?page=2&pageToken=a /annonce?annonce=5""",
        ),
    ],
)
def test_an_address_tells_what_a_link_does(limit, hrefs):
    assert [href for href in hrefs.split() if limit_of(href) != limit] == []


@pytest.mark.parametrize(
    ("inside", "limit"),
    [
        *((f">{text}", "log_out") for text in ("Log out", "Sign Out (ann)", "[ Logout ]", "Выйти")),
        *(
            (f">{text}", "log_out")
            for text in ("Se déconnecter", "退出登录", "ログアウト", "Çıkış yap")
        ),
        (" aria-label=Abmelden><svg></svg>", "log_out"),
        ("><img alt='Cerrar sesión'>", "log_out"),
        (">Mark all as read", "action"),
        (" data-confirm=Sure?>Away", "action"),
        (' onclick="return confirm(1)">Away', "action"),
        (" class='icon icon-del'>Delete", "action"),
        (">DELETE", None),
        (">How to log out", None),
        (" data-method=delete data-confirm=Sure?>Delete", None),
    ],
)
def test_so_does_its_markup(inside, limit):
    assert limit_of("/x", f"<a href='{{}}'{inside}</a>") == limit


def test_a_crawl_stays_logged_in_while_its_cookie_is_renewed(site, tmp_path):
    session, numbers = {"sid=0"}, count(1)
    menu = f"<a href=/bye?u={'n0nce' * 5}>Log out</a> <a href=/leave>Leave</a>"
    menu += " <a href='/a?nonce=n0nce'>Like</a>"

    def page(handler):
        if handler.headers["Cookie"] not in session:
            handler.answer("", 401)
            return
        session.clear()
        session.add(cookie := f"sid={next(numbers)}")
        step = int(handler.path[1:] or 0)
        links = menu + f" <a href=/{step + 1}>Next</a>" * (step < 3)
        handler.answer(article(f"Step {step}", f"{SENTENCES} {links}"), Set_Cookie=cookie)

    site.default = page
    site.add("/leave", redirect("/logout"))
    (tmp_path / "c.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t0")
    options = ("--follow", "--cookies", "c.txt", "--summary", "s.json", "-o", "out.jsonl")
    htmlparse("crawl", f"{site.url}/", *ALLOW, *options, cwd=tmp_path)
    records = read_records((tmp_path / "out.jsonl").read_text())
    found = {record["url"].removeprefix(site.url): outcome(record) for record in records}
    assert found == dict.fromkeys(("/", "/1", "/2", "/3"), "ok") | {"/leave": "blocked_address"}
    assert {hit.path for hit in site.hits} == {*found, "/robots.txt"}
    limits = json.loads((tmp_path / "s.json").read_text())["limits"]
    assert limits["log_out"] == {"links": 1, "example": f"{site.url}/bye?u="}
    assert limits["action"] == {"links": 1, "example": f"{site.url}/a?nonce="}
    assert b"n0nce" not in (tmp_path / "out.jsonl.links").read_bytes()


def test_without_a_log_in_for_the_site_a_page_on_logging_out_is_a_page(site, tmp_path):
    links = "<a href=logout>Log out</a> <a href=5/delete>Delete</a>"
    url = site.add("/", article(body=f"{SENTENCES} {links}"))
    (tmp_path / "c.txt").write_text("other.test\tFALSE\t/\tFALSE\t0\tsid\t0")
    options = ("--follow", "--cookies", tmp_path / "c.txt", "--header", "Accept-Language: de")
    command = ("crawl", url, *ALLOW, *options, "--state", tmp_path / "state.db")
    records = read_records(htmlparse(*command).stdout)
    assert {record["url"] for record in records} == {url, f"{url}logout", f"{url}5/delete"}
    # A later run with one does not ask for them, though its state file knows them.
    site.hits.clear()
    records = read_records(htmlparse(*command, "--header", "Cookie: sid=0").stdout)
    assert {hit.path for hit in site.hits} == {"/", "/robots.txt"}
    assert "removed" not in [record["change"] for record in records]


def test_the_browser_is_logged_in_at_the_listed_origins_alone(site, tmp_path):
    program("chromium")
    with Site() as neighbour, Site("127.0.0.3") as api, Site("127.0.0.4") as stranger:
        site.add("/bundle.js", reply("", Content_Type="text/javascript"))
        site.add("/bounce", redirect(f"{neighbour.url}/bounced"))
        site.add("/renew", reply("", Set_Cookie="own=renewed; Path=/"))
        targets = ("/data", "/bounce", "/renew", f"{api.url}/api", stranger.url, neighbour.url)
        asks = ", ".join(
            f"fetch('{u}', {{mode: 'no-cors', credentials: 'include'}})" for u in targets
        )
        script = (
            f"Promise.all([{asks}]).then(() => {{ {SHOW} app.innerHTML += '<a href=on>On</a>' }})"
        )
        url = site.add("/app", behind(basic("ann:pw"), shell(script)))
        options = ("--header", "X-Key: key", "--header", "Cookie: own=1", "--login-origin", api.url)
        options += ("--allow-network", "127.0.0.0/29", "--follow", *ALWAYS)
        result = htmlparse("crawl", url.replace("//", "//ann:pw@"), *options)
    first, second = read_records(result.stdout)
    assert is_built(first) and second["url"] == f"{site.url}/on" and "pw@" not in result.stdout

    def secrets(hit):
        return [hit.headers[name] or None for name in ("Authorization", "X-Key", "Cookie")]

    assert secrets(site.hits_on("/bundle.js")[0]) == [basic("ann:pw"), "key", "own=1"]
    assert secrets(site.hits_on("/on")[0]) == [basic("ann:pw"), "key", "own=renewed"]
    assert secrets(api.hits_on("/api")[0])[:2] == [None, "key"]
    assert [secrets(hit) for hit in neighbour.hits + stranger.hits] == [[None] * 3] * 3


def test_the_browser_has_the_files_cookies_and_hides_those_for_http_only(site, tmp_path):
    program("chromium")
    lines = (
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t1",
        "127.0.0.1\tFALSE\t/\tFALSE\t0\tcsrf\t2",
    )
    (tmp_path / "c.txt").write_text("\n".join(lines))
    url = site.add(
        "/app", behind("sid=1", shell(f"{SHOW} document.title = document.cookie"), "Cookie")
    )
    site.add("/bundle.js", reply("", Content_Type="text/javascript"))
    record = crawl([url], *ALWAYS, "--cookies", tmp_path / "c.txt")[url]
    assert is_built(record) and record["html_parser"]["title"] == "csrf=2"
