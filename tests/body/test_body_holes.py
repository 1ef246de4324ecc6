"""Short and odd parts of a body, which a choice by length and links would leave out."""

import json

import pytest

from htmlparse_spiders import extract
from htmlparse_spiders.extraction.page.tree import collapse
from tests.body.kinds import FRAMES
from tests.body.pages import CLOSING, MIDDLE, OPENING, STORY, body, page, record, within_story

TOOLS = ("Tide tables", "Pier webcam", "Fare calculator")
LINKS = "".join(
    f'<li><a href="https://{n}.example.com/">{name}</a></li>' for n, name in enumerate(TOOLS)
)
ANSWER = "Bicycles travel free, on the open deck."


def text(html):
    return collapse(record(html)["details"]["text"])


@pytest.fixture(params=["story", *FRAMES])
def site(request):
    """Puts an article's markup in a page."""
    if request.param == "story":
        return page
    frame = f"<title>The winter ferry</title>{FRAMES[request.param]}"
    return lambda markup: frame.format(f"<h1>The winter ferry</h1>{markup}")


@pytest.mark.parametrize("is_last", [False, True])
@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        (
            '<div class="admonition warning"><p class="admonition-title">Warning</p>'
            "<p>No dogs.</p></div>",
            "No dogs.",
        ),
        (
            '<div class="alert alert-danger" role="alert">Never jump the gap.</div>',
            "Never jump the gap.",
        ),
        ('<aside class="callout"><strong>Note:</strong> Cash only.</aside>', "Cash only."),
        ('<div class="notice notice--warning"><p>Mind the step.</p></div>', "Mind the step."),
        (
            f"<details><summary>And bicycles?</summary><p>{ANSWER}</p></details>",
            f"And bicycles? {ANSWER}",
        ),
        (
            '<div class="accordion"><button aria-expanded="false" aria-controls="b">And bicycles?'
            f'</button><div id="b" hidden><p>{ANSWER}</p></div></div>',
            f"And bicycles? {ANSWER}",
        ),
        (f"<p>Before you travel, check:</p><ul>{LINKS}</ul>", " ".join(TOOLS)),
        (f"<p>You need:</p><ol>{LINKS}</ol>", " ".join(TOOLS)),
        (f"<p>These three pages help you to plan a crossing.</p><ul>{LINKS}</ul>", " ".join(TOOLS)),
        ("<pre>ferry --book</pre>", "ferry --book"),
        ("<details><summary>Example</summary><pre>ferry -b</pre></details>", "Example ferry -b"),
    ],
)
def test_short_part_is_kept(site, markup, wanted, is_last):
    rest = f"<p>{CLOSING}</p>"
    middle = rest + markup if is_last else markup + rest
    assert wanted in text(site(f"<p>{OPENING}</p><p>{MIDDLE}</p>{middle}"))


@pytest.mark.parametrize(
    "wrapper",
    [
        '<section id="{}">{}{}</section>',
        '<section id="{}"><div>{}</div>{}</section>',
        "<!-- {} -->{}{}",
    ],
)
@pytest.mark.parametrize(
    "heading",
    [
        "Share prices fall",
        "Comments from the crew",
        "Related costs",
        "Newsletter history",
        "Advertising the route",
    ],
)
def test_section_on_a_subject_that_sounds_like_clutter_is_kept(site, wrapper, heading):
    anchor = heading.lower().replace(" ", "-")
    section = wrapper.format(
        anchor, f'<h2><a href="#{anchor}">{heading}</a></h2>', f"<p>{CLOSING}</p>"
    )
    found = text(site(f"<p>{OPENING}</p><h2>The timetable</h2><p>{MIDDLE}</p>{section}"))
    assert found.endswith(f"{heading} {CLOSING}")


@pytest.mark.parametrize(
    "stamp",
    [
        '<a href="#post"><time>{}</time></a>',
        '<span class="timestamp">{}</span>',
        '<div class="post-meta"><time>{} GMT</time></div>',
    ],
)
def test_live_blog_keeps_its_times_and_not_its_share_links(site, stamp):
    posts = {
        "14:05": OPENING,
        "13:20": "The ramp is down.",
        "12:10": MIDDLE,
        "10:45": "Fog.",
        "09:00": CLOSING,
    }
    entries = "".join(
        f'<article class="post"><header>{stamp.format(time)}</header><p>{words}</p>'
        '<footer><a href="https://social.example/sharer.php?u=x">Pass it on</a></footer></article>'
        for time, words in posts.items()
    )
    found = text(site(f"<p>Follow the first winter crossing as it happens.</p>{entries}"))
    assert [part for post in posts.items() for part in post if part not in found] == []
    assert "Pass it on" not in found


def test_what_the_author_wrote_twice_stays_twice():
    refrain = "<p>Haul away, and let the grey tide carry the old boat home again.</p>"
    song = f"<p>{OPENING}</p>{refrain}<p>{MIDDLE}</p>{refrain}{refrain}<p>{CLOSING}</p>"
    assert body(page(song)) == song


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('class="desktop-only"', 'class="mobile-only"'),
        ('class="d-md-none"', 'class="d-none d-md-block"'),
        ('class="slide"', 'class="slide slick-cloned"'),
        ("", 'aria-hidden="true"'),
    ],
)
def test_copy_made_for_layout_goes(first, second):
    part = f"<h2>Bicycles</h2><p>{ANSWER}</p>"
    assert (
        text(within_story(f"<div {first}>{part}</div><div {second}>{part}</div>")).count(ANSWER)
        == 1
    )


def test_cell_stays_though_its_text_stands_in_another_layout_too():
    def table(name, row):
        cells = f"<tr><th>Who may come</th><th>Allowed</th></tr><tr><td>{row}</td><td>Yes</td></tr>"
        return f'<table class="{name}">{cells}</table>'

    dogs, cars = (
        "Dogs, if they are kept on a lead on the open deck",
        "Cars of up to two tonnes, when booked ahead",
    )
    assert text(within_story(table("", dogs) + table("mobile-scroll", cars))).count("Yes") == 2


def test_content_that_the_page_declares_and_shows_is_kept():
    needs = ["two large leeks", "one smoked haddock", "half a litre of milk", "a knob of butter"]
    steps = [
        "Soften the leeks in the butter over a low flame.",
        "Add the milk and the fish, and simmer for ten minutes.",
    ]
    data = {
        "@type": "Recipe",
        "recipeIngredient": needs,
        "recipeInstructions": [{"@type": "HowToStep", "text": step} for step in steps],
    }
    card = (
        f'<aside class="widget promo"><ul><li>{"</li><li>".join(needs + steps)}</li></ul></aside>'
    )
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    assert text(page(STORY, head=head, after=card)).endswith(" ".join(needs + steps))


def test_long_manual_loses_no_signature_example_or_warning():
    subjects = ["comments", "share", "footer", "navigation", "cookies", "related", "login"] * 60
    sections = "".join(
        f'<section id="{name}-{n}"><h2>{name.title()} {n}</h2><dl class="py function">'
        f'<dt class="sig sig-object" id="pier.{name}{n}">'
        f'pier.{name}{n}(<a href="#Boat">Boat</a>)</dt>'
        f"<dd><p>Return the {name} of a boat.</p><pre>pier.{name}{n}(ferry)</pre>"
        '<div class="admonition warning"><p>Not at low tide.</p></div></dd></dl></section>'
        for n, name in enumerate(subjects)
    )
    found = text(page(f"<p>{OPENING}</p>{sections}", title="pier: the API"))
    counts = [found.count(part) for part in ("(Boat)", "(ferry)", "Not at low tide.")]
    assert counts == [len(subjects)] * 3


def test_a_table_too_long_to_judge_cell_by_cell_is_whole():
    rows = "".join(f"<tr><td>Ferry {n}</td><td>6:00</td><td>Quay</td></tr>" for n in range(11_000))
    found = body(page(f"<p>{OPENING}</p><table>{rows}</table><p>{CLOSING}</p>"))
    assert found.count("<td>") == 33_000
    assert found.endswith(f"<p>{CLOSING}</p>")


def manual(content):
    listing = "<pre><code>ferry = Ferry()\nferry.sail(pier='north')</code></pre>"
    usage = "".join(
        f"<h2>{name}()</h2><p>Returns a <code>Ferry</code> object. See <code>{name}_all</code>.</p>"
        f"{listing}<dl><dt>Parameters</dt><dd><code>pier</code>: a string</dd></dl>"
        for name in ("sail", "dock", "load")
    )
    head = '<meta name="generator" content="Sphinx">'
    html = page(content.format(usage), head=head, title="Ferry API reference documentation")
    return extract(html, url="https://docs.example.org/api/ferry", formats="details,markdown")


def test_a_manual_keeps_its_first_heading_and_the_links_under_its_last():
    links = '<h2>Ancestors</h2><ul><li><a href="boat.html">Boat</a></li></ul>'
    found = manual(f"<h2>NAME</h2><p>{OPENING}</p>{{}}{links}<h2>Notes</h2><p>{OPENING}</p>")
    assert found["details"]["page_type"] == "documentation"
    assert found["markdown"].startswith("## NAME")
    assert "- [Boat](https://docs.example.org/api/boat.html)" in found["markdown"]


def test_a_footer_with_many_links_still_names_the_publisher():
    links = "".join(f'<a href="/{n}">Section {n}</a> ' for n in range(14))
    html = page(STORY).replace("<footer>", f"<footer>{links}")
    found = extract(html, url="https://harbourpost.example/ferry")["parse"]["data"]
    assert found["primaryContent"]["publisher"] == "Harbour Post"
    assert "Section" not in found["primaryContent"]["text"]["simplifiedHtml"]
