"""Pages for which Chromium is the judge of what is shown."""

import json

from tests.body.pages import OPENING, STORY
from tests.body.test_reading import SHADOWS, XHTML
from tests.support.commands import content, crawl, htmlparse, program
from tests.support.servers import reply

FORMATS = ("--formats", "parse,html_parser")


def test_rendering_keeps_shadow_roots(site):
    program("chromium")
    build = "host.attachShadow({mode: '%s'}).innerHTML = " + json.dumps(STORY)
    urls = [
        site.add(f"/{mode}", f"<h1>Ferry</h1><div id=host></div><script>{build % mode}</script>")
        for mode in ("open", "closed")
    ]
    urls.append(site.add("/declared", f"<h1>Ferry</h1>{SHADOWS['slots']}"))
    for record in crawl(urls, "--render", "always", *FORMATS).values():
        assert content(record)["text"]["simplifiedHtml"] == STORY
        assert OPENING in record["html_parser"]["text"]


def test_a_self_closed_script_is_read_by_the_pages_type(site):
    program("chromium")
    markup = XHTML.replace('write("<i/>")', "").replace("<title/>", "")
    site.add("/a.js", reply("", Content_Type="text/javascript"))
    urls = [
        site.add(f"/{number}", reply(markup, Content_Type=f"{kind}; charset=utf-8"))
        for number, kind in enumerate(("application/xhtml+xml", "text/html"))
    ]
    plain, shown = crawl(urls, *FORMATS), crawl(urls, "--render", "always", *FORMATS)
    for records in (plain, shown):
        texts = [records[url]["html_parser"]["text"] for url in urls]
        assert texts == ["Café one two <b> three", "three"]


def test_a_saved_page_is_xhtml_by_its_name(tmp_path):
    (tmp_path / "a.xhtml").write_text('<html><body><p hidden=""/>one</body></html>')
    record = json.loads(htmlparse("crawl", tmp_path / "a.xhtml").stdout)
    assert record["html_parser"]["text"] == "one"
