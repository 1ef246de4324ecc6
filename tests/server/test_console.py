"""The console, as a person uses it in Chromium."""

import json
import threading
from html import escape

import pytest
from playwright.sync_api import expect

from tests.support.api import Api
from tests.support.browser import MARKUP
from tests.support.commands import ROOT, program, run
from tests.support.nginx import BARE, nginx
from tests.support.servers import SENTENCES, article, reply, wait_until

PICTURE = reply((ROOT / "examples/pages/harbour.jpg").read_bytes(), Content_Type="image/jpeg")


@pytest.fixture
def console(api, key, page):
    page.goto(api.url)
    page.get_by_label("API key").fill(key)
    return page


def extract(page):
    page.get_by_role("button", name="Extract", exact=True).click()
    expect(page.locator("form")).to_have_attribute("aria-busy", "false")


def fetch(page, url):
    page.get_by_role("button", name="URL", exact=True).click()
    page.get_by_label("URL").fill(url)
    extract(page)


def paste(page, html):
    page.get_by_role("button", name="HTML", exact=True).click()
    page.get_by_role("textbox", name="HTML").fill(html)
    extract(page)


def copied(page, label):
    button = page.get_by_role("button", name=f"Copy {label}")
    button.click()
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_it_shows_a_fetched_page(api, console, site):
    fetch(console, site.add("/a", (ROOT / "examples/pages/tide-tables.html").read_text()))
    expect(console.locator("article h1")).to_have_text("Harbour prints new tide tables")
    expect(console.locator("article")).to_contain_text("two boats ran aground")
    expect(console.locator("#card")).to_contain_text("Quayside Post")
    expect(console.locator("#flags")).to_contain_text("Consumable")
    expect(console.locator("#sources")).to_contain_text("2026-03-05T09:30:00+01:00")
    for name, first_key in (("parse", "success"), ("html_parser", "title")):
        console.get_by_role("button", name=name, exact=True).click()
        assert next(iter(json.loads(copied(console, name)))) == first_key
    assert all(url.startswith((api.url, site.url)) for url in console.requested)


def test_a_date_keeps_its_day_and_a_time_names_its_zone(console):
    for written, shown in {
        "2026-03-05T21:30:00-05:00": "March 5, 2026 at 9:30 PM UTC-05:00",
        "2026-03-05T19:00:00-0500": "March 5, 2026 at 7:00 PM UTC-05:00",
        "2026-03-05T02:10:00+05:30": "March 5, 2026 at 2:10 AM UTC+05:30",
        "2026-03-06T02:30:00Z": "March 5, 2026 at 6:30 PM PST",
        "March 5, 2026 9:30 PM EST": "March 5, 2026 at 9:30 PM UTC-05:00",
        "2026-03-05T02:30:00": "March 5, 2026 at 2:30 AM (no time zone given)",
        "5 mars 2026 à 23h30": "March 5, 2026 at 11:30 PM (no time zone given)",
        "05.03.2026, 06.30 Uhr": "March 5, 2026 at 6:30 AM (no time zone given)",
        "March 5, 2026, 6 a.m.": "March 5, 2026 at 6:00 AM (no time zone given)",
        "2026-03-05": "March 5, 2026",
    }.items():
        paste(console, article(head=f'<meta property=article:published_time content="{written}">'))
        assert " ".join(console.locator("#byline").inner_text().split()).startswith(f"{shown} ·")


@pytest.mark.parametrize("padding", [0, 700_000])
def test_each_curl_command_runs_as_it_is_copied(console, key, padding, tmp_path):
    program("curl")
    head = f'<meta name=description content="{escape(MARKUP)}"><!-- {"x" * padding} -->'
    paste(console, article("Tides é", head=head))
    console.get_by_role("button", name="curl").click()
    shown = console.locator("#code").inner_text()
    assert len(shown) < 2500
    assert key not in shown
    if padding:
        with console.expect_download() as saving:
            console.get_by_role("link", name="Save").click()
        saving.value.save_as(tmp_path / saving.value.suggested_filename)

    def shell(*labels):
        script = "\n".join(copied(console, label) for label in labels)
        return run("bash", "-c", script, cwd=tmp_path, env={"no_proxy": "*"})

    assert "HTMLPARSE_KEY: export it first" in shell("parse").stderr
    parsed = json.loads(shell("Your key", "parse").stdout)
    assert parsed["data"]["primaryContent"]["title"] == "Tides é"
    assert json.loads(shell("Your key", "extract").stdout)["markdown"].startswith(SENTENCES[:30])
    assert json.loads(shell("Your key", "html-parser").stdout)["description"] == MARKUP


def test_a_pasted_page_takes_nothing_from_the_page_before(console, site):
    linked = article(body=f"{SENTENCES} See <a href=/about>the office</a>.")
    link = console.locator("article a[href^=http]")
    fetch(console, site.add("/old", linked))
    credits = console.locator("#cost").inner_text()
    paste(console, " \n")
    expect(console.get_by_role("alert")).to_have_text("Paste a page's HTML first.")
    assert (len(site.hits), console.locator("#cost").inner_text()) == (1, credits)

    paste(console, linked)
    assert link.count() == 0
    console.get_by_label("Base for links").fill("example.com/news/")
    extract(console)
    expect(link).to_have_attribute("href", "https://example.com/about")
    paste(console, linked + "<!-- another -->")
    assert link.count() == 0


def test_a_url_needs_no_scheme_and_its_curl_command_has_one(console, site):
    fetch(console, f"127.0.0.1:{site.port}/page")
    expect(console.locator("article h1")).to_have_text("Page /page")
    console.get_by_role("button", name="curl").click()
    assert f'"url":"{site.url}/page"' in copied(console, "parse")
    fetch(console, "tide tables")
    expect(console.get_by_role("alert")).to_have_text("'tide tables' is not a valid URL.")


def test_the_link_preview_is_plain_text_and_follows_the_base(console, site):
    declared = {
        "title": "Fish &amp; chips &#8211; <b>cheap</b>",
        "description": "&lt;p&gt;Ada&#8217;s&lt;/p&gt;<p>stall</p>",
        "image": "card.jpg",
        "site_name": "Q&amp;A",
    }
    head = "".join(f'<meta property=og:{k} content="{escape(v)}">' for k, v in declared.items())
    picture = site.add("/static/card.jpg", PICTURE)
    fetch(console, site.add("/news/a", article(head=f"<base href=/static/>{head}")))
    lines = console.locator("#card").inner_text().splitlines()
    assert lines == ["Q&A", "Fish & chips – cheap", "Ada’s stall"]
    expect(console.locator("#card img")).to_have_attribute("src", picture)


def test_a_pages_text_stays_text(api, console):
    head = f'<base href=/><meta property=og:description content="{escape(MARKUP)}">'
    paste(console, article(escape(MARKUP), SENTENCES + MARKUP, head))
    expect(console.locator("#card")).to_contain_text("<script>window.ran=1</script>")
    assert console.evaluate("window.ran") is None
    assert console.locator("main script, main [onerror]").count() == 0


def test_a_key_may_come_in_quotes_and_a_wrong_one_is_explained(console, key):
    field = console.get_by_label("API key")
    for typed, message in (("wrong", "API key is wrong"), (f"{key[:9]}…", "That is no API key")):
        field.fill(typed)
        paste(console, article())
        expect(console.get_by_role("alert")).to_contain_text(message)
        expect(field).to_be_focused()
    field.fill(f" “{key}”\u200b")
    extract(console)
    expect(console.locator("article h1")).to_have_text("New tide tables")
    expect(console.get_by_role("alert")).to_be_empty()


def test_a_proxys_error_page_and_a_stopped_server_are_explained(page, tmp_path):
    alert, api = page.get_by_role("alert"), Api(tmp_path)
    with nginx(tmp_path, api.url, f"client_max_body_size 1k; {BARE}") as proxy:
        with api:
            page.goto(proxy)
            page.get_by_label("API key").fill(api.new_key())
            paste(page, article(body=SENTENCES * 9))
            expect(alert).to_contain_text("HTTP 413. Raise its limit")
        paste(page, article())
        expect(alert).to_contain_text("A proxy answered in the server's place, with HTTP 502")
    extract(page)
    expect(alert).to_contain_text("The server did not answer")


def test_on_a_phone_the_verdict_comes_first_and_nothing_overflows(console, site):
    console.set_viewport_size({"width": 360, "height": 740})
    fetch(console, site.add("/long", article(body="</p><p>".join([SENTENCES] * 30))))
    expect(console.locator("#reason")).to_be_in_viewport()
    for tab in ("Reading view", "parse", "curl"):
        console.get_by_role("button", name=tab, exact=True).click()
        assert console.evaluate("document.documentElement.scrollWidth") == 360


def test_a_slow_fetch_marks_the_old_result_keeps_the_focus_and_is_announced(console, site):
    release = threading.Event()
    slow = site.add("/slow", lambda handler: (release.wait(60), handler.answer(article("Slow"))))
    fetch(console, f"{site.url}/first")
    button, result = console.get_by_role("button", name="Extract"), console.locator("#result")
    console.get_by_label("URL").fill(slow)
    button.focus()
    console.keyboard.press("Enter")
    console.keyboard.press("Enter")
    expect(console.get_by_role("status")).to_have_text(f"Fetching {slow}…")
    expect(result).to_have_attribute("aria-busy", "true")
    expect(result).not_to_have_css("opacity", "1")
    release.set()
    expect(console.get_by_role("status")).to_contain_text("Done. Consumable. The page holds")
    expect(result).to_have_css("opacity", "1")
    expect(button).to_be_focused()
    assert len(site.hits_on("/slow")) == 1


def test_another_url_takes_the_place_of_a_slow_one(console, site):
    release = threading.Event()
    slow = site.add("/slow", lambda handler: (release.wait(60), handler.answer(article("Slow"))))
    console.get_by_label("URL").fill(slow)
    console.keyboard.press("Enter")
    wait_until(lambda: site.hits_on("/slow"))
    with console.expect_event("requestfailed"):  # so its answer can never be shown
        fetch(console, f"{site.url}/second")
    release.set()
    expect(console.locator("article h1")).to_have_text("Page /second")
    expect(console.get_by_role("alert")).to_be_empty()


def test_pasted_code_scrolls_and_nothing_in_the_page_leads_to_the_console(api, console):
    code = f"<pre>tide {'--very-long-option ' * 20}</pre>"
    links = "See <a href=/about>the office</a> and <img src=/chart.png alt=Chart width=600>."
    paste(console, article(body=f"{SENTENCES}</p>{code}<p>{SENTENCES}</p><p>{SENTENCES} {links}"))
    box = console.locator("article pre")
    assert box.evaluate("box => box.scrollWidth > 2 * box.clientWidth && box.clientHeight < 80")
    expect(console.locator("article")).to_contain_text("See the office and [picture: Chart]")
    assert console.locator("article a, article img").count() == 0
    assert f"{api.url}/chart.png" not in console.requested


def test_a_share_card_gives_way_to_the_pages_opening_picture(console, site):
    card, own = site.add("/card.jpg", PICTURE), site.add("/quay.jpg", PICTURE)
    head, picture = f"<meta property=og:image content={card}>", f"<img src={own} alt=Quay>"
    for body, shown in ((f"{picture}</p><p>{SENTENCES}", own), (SENTENCES, card)):
        paste(console, article(head=head, body=body))
        expect(console.locator("article img")).to_have_attribute("src", shown)
        expect(console.locator("#card img")).to_have_attribute("src", card)


def test_a_product_and_posts_have_a_view_only_where_there_are_any(console):
    offer = {"@type": "Offer", "price": "24.50", "priceCurrency": "EUR"}
    data = json.dumps({"@type": "Product", "name": "Tide clock", "offers": offer})
    sale = "€24.50 <button>Add to basket</button>"
    paste(console, article("Tide clock", sale, f"<script type=application/ld+json>{data}</script>"))
    product, posts = (console.get_by_role("button", name=name) for name in ("Product", "Posts"))
    product.click()
    expect(console.locator("#product")).to_contain_text("price24.50")
    expect(posts).to_be_hidden()

    thread = "".join(
        f"<div class=post id=post-{n}><a class=author href=/member/{name}>{name}</a> "
        f"<time datetime=2026-03-0{n}>March {n}, 2026</time>"
        f"<div class=message><p>{SENTENCES} {escape(MARKUP)} Reply {n}.</p></div></div>"
        for n, name in enumerate(("Ada", "Bram", "Cleo"), 1)
    )
    paste(console, f"<title>Tides - Forum</title><h1>Tides</h1><div class=thread>{thread}</div>")
    expect(product).to_be_hidden()
    expect(console.locator("article")).to_be_visible()
    posts.click()
    expect(console.locator(".post").nth(1)).to_contain_text("#2 Bram · March 2, 2026")
    expect(console.locator(".post").nth(1)).to_contain_text(f"{MARKUP} Reply 2.")
    assert console.evaluate("window.ran") is None


def test_its_advice_names_what_serve_takes(console, site, forbidden):
    fetch(console, site.add("/app", "<div id=root></div><script src=/app.js></script>"))
    expect(console.locator("#reason")).to_have_text(
        "The page is empty until its scripts run: use --render auto. "
        "That is an option of htmlparse serve."
    )
    fetch(console, forbidden.url)
    expect(console.get_by_role("alert")).to_contain_text("with --allow-network 127.0.0.2.")


def test_the_api_page_tells_of_every_path_and_loads_nothing_from_elsewhere(api, console):
    console.set_viewport_size({"width": 360, "height": 740})
    console.get_by_role("link", name="API reference").click()
    expect(console.locator("#extract")).to_contain_text("chunk_size")
    expect(console.locator("h2")).to_have_count(
        len(api.client.get("/openapi.json").json()["paths"])
    )
    assert console.evaluate("document.documentElement.scrollWidth") == 360
    assert all(url.startswith(api.url) for url in console.requested)
