import pytest

from htmlparse_spiders import extract
from htmlparse_spiders.extraction.page.site_rules import compile_rules
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Page
from tests.fields.pages import (
    FOOTER,
    MENU,
    PARAGRAPHS,
    PROSE,
    article,
    data,
    fetched,
    json_ld,
    notice,
)

BUNDLE = '<script src="/static/main.js"></script>'
CONSENT = (
    "<div><p>We use cookies and data to show you personalised ads, with 214 partners.</p>"
    "<button>Accept all</button><button>Reject all</button></div>"
)


def rule(page):
    return extract(page, formats=["details"])["details"]["sources"]["is_consumable"]["rule"]


@pytest.mark.parametrize(
    "body",
    [
        "",
        '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript>',
        "<app-root>Loading...</app-root>",
        f'{MENU}<div id="app"></div>{FOOTER}',
        f'<div id="__next">{MENU}<main><div class="spinner"></div></main>{FOOTER}</div>',
        f"{MENU}<div>Loading…</div>{FOOTER}",
        '<h1>Harbour Post</h1><div id="app">Loading the story, please wait</div>',
        f'<div id="root"></div>{CONSENT}',
        "<p>Please enable JavaScript to view this site.</p>",
    ],
)
def test_script_shell_names_the_option(body):
    page = notice(body + BUNDLE, title="Harbour Post")
    found = data(page)
    assert found["primaryContent"] is None
    assert "--render auto" in found["consumability"]["reason"]
    assert extract(page, formats=["details"])["details"]["needs_scripts"] is True
    assert "--render" not in fetched(page, rendered=True)["consumability"]["reason"]


@pytest.mark.parametrize(
    "page",
    [
        "<article><h1>Breaking News</h1><p>Article content here...</p></article>",
        f'<div id="root"><h1>Tides</h1><p>High water is at six.</p></div>{BUNDLE}',
        f'<article><h1>Tides</h1><p>High water at six.</p></article><div id="app"></div>{BUNDLE}',
        article(after=CONSENT),
        article(h1="Why 404 errors matter"),
        article(h1="Missing sailor not found after a week"),
        article(h1="Cookie policy", body=f"<p>We use cookies to count visits.</p>{PROSE}"),
    ],
)
def test_page_has_content(page):
    found = data(page)
    assert found["hasPrimaryContent"] and found["consumability"]["isConsumable"]
    assert extract(page, formats=["details"])["details"]["needs_scripts"] is False


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ("", "no_text"),
        (notice(MENU), "no_text"),
        (
            article(h1="Page not found", body="<p>Try the search box, or go back home.</p>"),
            "soft_error",
        ),
        (notice("<p>Die Seite wurde leider nicht gefunden.</p>", lang="de"), "soft_error"),
        (notice("<h1>502 Bad Gateway</h1><p>Try again.</p>"), "soft_error"),
        (notice(CONSENT, title="Before you continue"), "consent_page"),
        (notice("<p>You are now leaving Harbour Post.</p><a href='/x'>Go on</a>"), "interstitial"),
    ],
)
def test_page_has_none(page, name):
    found = data(page)
    assert found["primaryContent"] is None and not found["consumability"]["isConsumable"]
    assert rule(page) == name


@pytest.mark.parametrize(
    "name", ["Search results for “ferry”", "Category: Transport", "Latest news"]
)
def test_index_has_content_and_is_not_consumable(name):
    entries = "".join(
        f'<article><h2><a href="/news/{n}">Harbour story number {n} of the week</a></h2>'
        f"<p>A line or two on what story {n} is about, to make you open it…</p></article>"
        for n in range(12)
    )
    found = data(notice(f"{MENU}<main><h1>{name}</h1>{entries}</main>{FOOTER}", title=name))
    assert found["hasPrimaryContent"] and not found["consumability"]["isConsumable"]
    assert found["primaryContent"]["isDigest"] is False


def test_reason_is_particular_to_the_page():
    reason = data(article(top="<p>By Ada Reed</p>"))["consumability"]["reason"]
    assert "Ada Reed" in reason and "Ferry timetable" in reason


def test_a_piece_about_missing_pages_is_no_error_page():
    assert rule(article(h1="How to fix a 404 not found error")) == "whole_piece"
    assert rule(article(h1="404 Not Found")) == "soft_error"


def test_a_video_with_no_text_is_content():
    found = data(article(body='<video src="/crossing.mp4"></video>'))["primaryContent"]
    assert found["video"]["url"] == "https://www.harbourpost.example/crossing.mp4"
    assert found["video"]["url"] in found["text"]["simplifiedHtml"]


def test_an_index_inside_an_article_element_is_an_index():
    entries = "".join(
        f'<div><h2><a href="/news/{n}">Harbour story number {n}</a></h2><p>{text[n:90]}…</p></div>'
        for n, text in enumerate(PARAGRAPHS * 2)
    )
    assert rule(article(h1="Local news", body=entries)) == "index_page"


def test_a_walls_prompt_is_not_part_of_the_teaser():
    page = article(body=f"<p>{PARAGRAPHS[0]}</p><p>Create a free account to keep reading.</p>")
    assert data(page)["primaryContent"]["text"]["simplifiedHtml"] == f"<p>{PARAGRAPHS[0]}</p>"


ABOUT = "Harbour Post is a trading name of a company registered at 4 Quay Street, Sallow. " * 4


@pytest.mark.parametrize(
    "body",
    [
        f'<div id="root"></div><div><p>{ABOUT}</p><p>{ABOUT.upper() * 2}</p></div>',
        f'<div id="app"><h1>Ferry times</h1><p>Loading…</p></div><div><p>{ABOUT}</p></div>',
        f'<h1>Ferry times</h1><div id="app"></div><div class="page-footer"><p>{ABOUT}</p></div>',
    ],
)
def test_a_shells_footer_is_no_article(body):
    assert rule(notice(MENU + body + BUNDLE, title="Ferry times")) == "script_shell"


@pytest.mark.parametrize(
    "body",
    [
        f'<div id="app"></div><h1>Ferry times</h1><div>{PROSE}</div>',
        f'<h1>Ferry times</h1><div id="app"></div><div>{PROSE}</div>',
        f'<div id="app"></div><main>{PROSE}</main>',
    ],
)
def test_a_piece_beside_an_empty_widget_is_one(body):
    assert rule(notice(MENU + body + BUNDLE, title="Ferry times")) == "whole_piece"


@pytest.mark.parametrize(
    "frames",
    [
        '<frameset><frame src="menu.html"><frame src="tides.html" name="main"><frame src="f.html">',
        '<frameset cols="20%,*"><frame src="menu.html"><frame src="tides.html"></frameset>',
        '<body><iframe src="tides.html"></iframe>',
    ],
)
def test_a_framesets_reason_names_its_frame(frames):
    found = data(f"<title>Tides</title>{frames}")
    assert "https://www.harbourpost.example/news/tides.html" in found["consumability"]["reason"]
    assert not found["hasPrimaryContent"]


@pytest.mark.parametrize(
    "parts",
    [
        {"head": json_ld({"@type": "Recipe", "name": "Fish pie"})},
        {"top": "<h2>Ingredients</h2><p>1 haddock</p><h2>Method</h2><p>Bake it.</p>"},
    ],
)
def test_a_recipe_amid_teasers_is_no_index(parts):
    teasers = "".join(
        f'<div><h2><a href="/pies/{n}">Another pie, number {n}</a></h2><p>{text[n:90]}…</p></div>'
        for n, text in enumerate(PARAGRAPHS * 4)
    )
    assert rule(article(h1="Fish pie", body=teasers)) == "index_page"
    assert rule(article(h1="Fish pie", body=teasers, **parts)) == "whole_piece"


def test_a_body_rule_is_obeyed_on_a_page_that_looks_like_an_error():
    html = notice("<h1>404 Not Found</h1><p id=story>A play in one act.</p>", title="404 Not Found")
    for selector, expected in (("#story", "<p>A play in one act.</p>"), ("#other", None)):
        rules = compile_rules({"*": {"body": selector}})["*"]
        content = Loaders(rules=rules).load(Page(html=html, formats=("parse",))).results.content
        assert (content.simplified_html, content.is_consumable) == (expected, bool(expected))
