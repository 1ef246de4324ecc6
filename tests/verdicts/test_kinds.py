"""Pages that the model of kinds was not trained on."""

import random

import pytest

from htmlparse_spiders import extract
from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.body.second_look import overlooked
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from tests.fields.pages import (
    FOOTER,
    HEADLINE,
    MENU,
    PARAGRAPHS,
    PROSE,
    URL,
    article,
    data,
    fetched,
    notice,
)

SCRIPT = '<script src="/story.js"></script>'
BYLINE = "<p>By Ada Reed, 4 March 2024</p>"


def details(page, url=URL):
    return extract(page, url=url, formats=["details"])["details"]


@pytest.mark.parametrize(
    "page",
    [
        article(top=BYLINE, body="<div>Loading…</div>", after=SCRIPT),
        article(top=BYLINE, body='<div class="spinner"></div>', after=SCRIPT),
        article(body="<p>Turn on JavaScript to read on.</p>", after=SCRIPT),
        article(h1="Der Winterfahrplan", body="<div>Wird geladen …</div>", after=SCRIPT, lang="de"),
        notice(f'<img src="/logo.png" alt="Harbour Post"><div id="root"></div>{SCRIPT}'),
        notice(f'<h1>{HEADLINE}</h1>{BYLINE}<div id="app"></div>{SCRIPT}', title=HEADLINE),
    ],
)
def test_a_shell_with_a_static_headline_byline_or_logo_needs_scripts(page):
    found = details(page)
    assert found["needs_scripts"] and found["text"] is None


@pytest.mark.parametrize(
    ("heading", "text", "lang"),
    [
        ("We are very busy", "Too many people are using the site. Please try again soon.", "en"),
        ("You are in a queue", "Please wait. This page will refresh when it is your turn.", "en"),
        ("This topic does not exist yet", "You followed a link to a page that isn't there.", "en"),
        ("Sivua ei löydy", "Valitettavasti etsimääsi sivua ei löytynyt.", "fi"),
        ("Chwilowa przerwa", "Przepraszamy, strona jest niedostępna. Spróbuj później.", "pl"),
    ],
)
def test_a_notice_served_as_a_success(heading, text, lang):
    page = notice(f"{MENU}<main><h1>{heading}</h1><p>{text}</p></main>{FOOTER}", lang=lang)
    found = data(page)
    assert found["primaryContent"] is None and not found["consumability"]["isConsumable"]


def test_one_sentence_under_a_headline_is_a_piece_in_any_frame():
    chance = random.Random(1)
    sentences = [f"{each.rstrip('.')}." for text in PARAGRAPHS for each in text.split(". ")]
    for sentence in sentences * 5:
        inside = chance.choice(["{}", "<main>{}</main>", '<div id="root">{}</div>'])
        inside = inside.format(f"<h1>{HEADLINE}</h1><p>{sentence}</p>")
        before, after = chance.choice(["", MENU]), chance.choice(["", FOOTER, SCRIPT])
        assert sentence in details(notice(before + inside + after))["text"]


@pytest.mark.parametrize(
    "fragment",
    [
        "A page with <a href=x>a link</a> and with no headline of its own.",
        "No ferry will sail to the island on Sunday, since the crew has its day off.",
        "This site has a new page for each of the harbour's boats.",
        "Die Fähre fährt im Winter nur einmal am Tag.",
    ],
)
def test_one_sentence_without_a_title_is_no_notice(fragment):
    assert details(f"<p>{fragment}")["text"].endswith(fragment[-20:])


@pytest.mark.parametrize("line", ["Service temporarily unavailable", "Sivua ei löytynyt."])
def test_a_plain_notice_needs_no_title(line):
    assert details(f"<p>{line}")["text"] is None


def test_search_results_with_long_excerpts_are_an_index():
    entries = "".join(
        f'<div><h3><a href="/news/{n}">Prom i port, część {n}</a></h3><p>{text}</p></div>'
        for n, text in enumerate(PARAGRAPHS * 2)
    )
    box = '<form><input type="search" name="q" value="prom"></form>'
    page = notice(f"{MENU}<h1>Wyniki: prom</h1>{box}{entries}{FOOTER}", title="prom", lang="pl")
    assert details(page, "https://port.example/szukaj?q=prom")["page_type"] == "listing"


def test_a_thread_under_a_line_for_guests_keeps_its_posts():
    posts = "".join(
        f'<div class="post"><b class="author">user{n}</b><div class="message">{text}</div></div>'
        for n, text in enumerate(PARAGRAPHS[:3])
    )
    found = data(notice(f"{MENU}<p>You are not logged in.</p><h1>Winter ferries?</h1>{posts}"))
    assert found["consumability"]["isConsumable"]
    assert PARAGRAPHS[2] in found["primaryContent"]["text"]["simplifiedHtml"]


@pytest.mark.parametrize("above", ["", f"<p>{PARAGRAPHS[0]}</p>"])
def test_a_members_only_box_in_a_long_page_is_no_wall(above):
    rows = "".join(f"<li>Crossing {n} leaves the north quay at {n}:30.</li>" for n in range(24))
    box = "<div><p>This content is for members only. Log in to read it.</p></div>"
    found = data(article(body=f"{above}{box}<ul>{rows}</ul>"))["primaryContent"]
    assert found["accessRestrictionType"] is None
    assert "Crossing 23" in found["text"]["simplifiedHtml"]


def test_a_wall_takes_only_its_own_lines():
    box = "<div><p>Subscribe to read the full story.</p><p>Cancel whenever you like.</p></div>"
    found = data(article(body=f"{PROSE}{box}<p>{PARAGRAPHS[1].upper()}</p>"))["primaryContent"]
    assert found["accessRestrictionType"] == ["subscription-required"]
    assert found["text"]["simplifiedHtml"] == f"{PROSE}<p>{PARAGRAPHS[1].upper()}</p>"


def test_a_page_without_text_may_be_of_any_type():
    page = notice("", title="Forum thread: replies to the topic")
    assert details(page, "https://forum.example/forum/viewtopic.php?t=4")["text"] is None


@pytest.mark.parametrize("story", [f"<p>{PARAGRAPHS[0]}</p>", f"<div>{PARAGRAPHS[0][:95]}</div>"])
def test_a_short_story_in_a_box_named_for_its_footer(story):
    links = "".join(f'<li><a href="/topics/{n}">Topic number {n}</a></li>' for n in range(14))
    box = f'<div class="body-and-footer">{story}<footer><ul>{links}</ul></footer></div>'
    page = article(
        top="<p>Harbour matters</p>", body=f'<div class="content-and-sidebar">{box}</div>'
    )
    assert PARAGRAPHS[0][:90] in details(page)["text"]


def test_a_second_look_finds_the_articles_own_paragraph():
    page = article(body=f"<p>{PARAGRAPHS[0]}</p><aside><p>{PARAGRAPHS[1]}</p></aside>")
    body = find_body(Document(parse_page(page)))
    features, kept = body.judged
    found = overlooked(body.blocks, features, kept & False, confidence=0.02)
    assert [body.blocks[at].text for at in found.nonzero()[0]] == PARAGRAPHS[:1]


@pytest.mark.parametrize("mark", ["px-captcha", "captcha-delivery.com", "_cf_chl_opt"])
def test_a_short_story_whose_script_knows_a_challenge_keeps_its_text(mark):
    page = article(after=f'<script>const onBlocked = () => show("{mark}")</script>')
    assert all(text in details(page)["text"] for text in PARAGRAPHS)


def test_a_vendors_challenge_that_explains_itself_at_length():
    page = notice(f'<h1>One second</h1>{PROSE}<script id="anubis_challenge">1</script>')
    assert data(page)["primaryContent"]["accessRestrictionType"] == ["bot-detected"]


@pytest.mark.parametrize("status", [403, 429, 503])
def test_an_empty_answer_is_no_bot_check(status):
    found = fetched("", status)
    assert found["primaryContent"] is None and str(status) in found["consumability"]["reason"]
