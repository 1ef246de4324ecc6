"""htmlparse read."""

import pytest
import yaml

from htmlparse_spiders import extract
from tests.support.commands import ALLOW, HTMLPARSE, ROOT, assert_fails, htmlparse, program, start
from tests.support.servers import SENTENCES, article, hang, reply

STORY = ROOT / "examples/pages/tide-tables.html"
SHELL = f"<div id=root></div><script>root.innerHTML = `{article()}`</script>"


def test_a_url_a_file_and_standard_input_give_the_same(site):
    url = site.add("/story", html := STORY.read_text())
    markdown = extract(html, url=url, formats="markdown")["markdown"]
    for result in (
        htmlparse("read", url, *ALLOW),
        htmlparse("read", STORY, "--base-url", url),
        htmlparse("read", "--base-url", url, input=html),
    ):
        assert (result.returncode, result.stderr) == (0, "")
        assert result.stdout == f"# Harbour prints new tide tables\n\n{markdown}\n"
    _, head, body = htmlparse("read", url, *ALLOW, "--front-matter").stdout.split("---\n")
    assert (yaml.safe_load(head)["author"], body) == ("Ada Quay", f"\n{markdown}\n")


def test_a_text_file_is_a_page_and_its_text_stays_text(tmp_path):
    (tmp_path / "notes.txt").write_text(f"{SENTENCES}\n\nhttps://example.com/\n")
    assert SENTENCES in htmlparse("read", tmp_path / "notes.txt").stdout
    page = article("![a](b) &lt;b>", f"{SENTENCES} Red \x1b[31m buoys.")
    printed = htmlparse("read", "-", input=page).stdout
    assert printed.startswith("# ![a\\](b) \\<b>\n")
    assert "\x1b" not in printed


def test_a_teaser_is_printed_as_one():
    result = htmlparse("read", ROOT / "examples/pages/members-only.html")
    assert_fails(result, "--cookies FILE")
    assert (result.returncode, "paywall" in result.stderr) == (1, True)
    assert "deepening the channel" in result.stdout
    assert "not the whole text" in result.stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("route", "options", "cause"),
    [
        (SHELL, (), "--render auto"),
        (reply("", 401), (), "--netrc"),
        (reply(article(), 404), (), "404 Not Found"),
        (hang, ("--timeout", 0.2, "-sRETRY_TIMES=0", "-sROBOTSTXT_OBEY=0"), "--timeout"),
        (article(body=SENTENCES * 20), ("--max-size", "1KB"), "--max-size"),
    ],
    ids=["shell", "log-in", "gone", "slow", "large"],
)
def test_a_page_that_cannot_be_read_prints_only_its_cause(site, route, options, cause):
    result = htmlparse("read", site.add("/page", route), *ALLOW, *options)
    assert_fails(result, cause)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_the_guard_and_robots_txt_hold(site, forbidden):
    assert_fails(htmlparse("read", forbidden.url, *ALLOW), "--allow-network 127.0.0.2")
    site.add("/robots.txt", reply("User-agent: *\nDisallow: /", Content_Type="text/plain"))
    assert_fails(htmlparse("read", f"{site.url}/page", *ALLOW), "ROBOTSTXT_OBEY")
    assert not (forbidden.contacts or site.hits_on("/page"))


def test_it_logs_in(site, tmp_path):
    def route(handler):
        is_known = handler.headers["Authorization"] or handler.headers["Cookie"]
        handler.answer(article() if is_known else "", 200 if is_known else 401)

    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ada password sesame")
    (tmp_path / "cookies").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tsesame")
    url = site.add("/members", route)
    for arguments in (
        (url, "--netrc", "netrc"),
        (url, "--cookies", "cookies"),
        (url, "--header", "Authorization: Bearer sesame"),
        (url.replace("//", "//ada:sesame@"),),
    ):
        result = htmlparse("read", *arguments, *ALLOW, "--front-matter", cwd=tmp_path)
        assert SENTENCES in result.stdout, result.stderr
        assert "sesame" not in result.stdout


def test_what_is_no_page_is_named(tmp_path):
    for name, cause in (("story.html", "not a file or a URL"), (".", "folder"), ("-", "empty")):
        assert_fails(htmlparse("read", name, cwd=tmp_path, input=""), cause)


def test_a_bare_render_means_auto_even_before_the_url(site):
    program("chromium")
    result = htmlparse("read", "--render", site.add("/app", SHELL), *ALLOW)
    assert result.stdout == f"# New tide tables\n\n{SENTENCES}\n", result.stderr


def test_a_reader_that_has_had_enough_is_no_error():
    with start(*HTMLPARSE, "read", STORY) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_start_imports_no_library_that_only_other_items_or_schemes_need():
    for command in ("read", "crawl"):
        imports = htmlparse(command, STORY, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "scrapy.crawler" in imports
        assert "pydantic.main" not in imports
        assert "aioftp" not in imports
