import pytest

from tests.fields.pages import HEADLINE, PARAGRAPHS, PROSE, article, content, json_ld, meta


@pytest.mark.parametrize(
    "title",
    [
        "{} | Harbour Post",
        "{} - The Harbour Post",
        "{} – harbourpost.example",
        "Harbour Post » {}",
        "{} | Transport | Harbour Post",
        "{} — Harbour Post — News from the coast",
    ],
)
def test_title_loses_the_sites_name(title):
    page = article(head=f"<title>{title.format(HEADLINE)}</title>", h1="")
    assert content(page)["title"] == HEADLINE


@pytest.mark.parametrize(
    "headline",
    [
        "Ferries - and why they are late",
        "Review: the new ferry",
        "Ferry | Bridge: the choice ahead",
    ],
)
@pytest.mark.parametrize("is_shown", [True, False])
def test_headline_with_its_own_separator_stays_whole(headline, is_shown):
    head = f"<title>{headline} | Harbour Post</title>" + meta("og:title", headline)
    assert content(article(head=head, h1=headline if is_shown else ""))["title"] == headline


def test_logo_heading_is_not_the_title():
    page = (
        f'<title>{HEADLINE} - Tidings</title><h1 class="logo"><a href="/">Tidings</a></h1>'
        f"<article><h2>{HEADLINE}</h2>{PROSE}</article>"
    )
    assert content(page)["title"] == HEADLINE


def test_section_label_in_the_heading_is_left_out():
    page = article(h1=f'<span class="kicker">Transport</span><span>{HEADLINE}</span>')
    assert content(page)["title"] == HEADLINE


def test_hint_chooses_among_candidates_and_is_the_fallback():
    page = article(head=meta("og:title", "Four boats a day from November"))
    assert content(page)["title"] == HEADLINE
    assert content(page, title="four boats a day")["title"] == "Four boats a day from November"
    assert content(page, title="Something else entirely")["title"] == HEADLINE
    assert content(PROSE, title="From the list")["title"] == "From the list"


def test_json_ld_as_sites_write_it():
    graph = [
        {"@type": "Organization", "@id": "/#org", "name": "Tide &amp; Times"},
        {"@type": "Person", "@id": "/#ada", "name": "Ada Reed"},
        {
            "@type": ["NewsArticle"],
            "headline": "Boats &#8216;on time&#8217;",
            "author": [{"@id": "/#ada"}, "Tom Vale"],
            "publisher": {"@id": "/#org"},
        },
    ]
    broken = '<script type="application/ld+json">{"@type": "Article", "headline": </script>'
    found = content(article(head=broken + json_ld({"@graph": graph}), h1=""))
    assert found["title"] == "Boats ‘on time’"
    assert (found["author"], found["publisher"]) == ("Ada Reed, Tom Vale", "Tide & Times")


def test_json_ld_with_wrappers_and_trailing_commas():
    block = '//<![CDATA[\n{"@type": "Article", "description": "Two\nlines",}\n//]]>'
    page = article(head=f'<script type="application/ld+json">{block}</script>')
    assert content(page)["description"] == "Two lines"


@pytest.mark.parametrize(
    ("parts", "description"),
    [
        ({"head": meta("og:description", "Boats &amp;amp; tides")}, "Boats & tides"),
        ({"head": meta("description", "On the &lt;span&gt; element")}, "On the <span> element"),
        ({"head": json_ld(description="<p>Four <b>boats</b></p>")}, "Four boats"),
        ({"top": f'<p class="standfirst">{"Four boats. " * 3}</p>'}, ("Four boats. " * 3).strip()),
        ({"head": meta("description", "{{ page.summary }}")}, None),
    ],
)
def test_description(parts, description):
    assert content(article(**parts))["description"] == description


@pytest.mark.parametrize(
    ("head", "url", "publisher"),
    [
        (meta("og:site_name", "Tidings | News from all along the coast"), None, "Tidings"),
        (f"<title>{HEADLINE} | Tidings</title>", None, "Tidings"),
        ("", "https://harbourpost.example/a", "Harbour Post"),
        ("", "https://elsewhere.example/a", None),
    ],
)
def test_publisher(head, url, publisher):
    assert content(article(head=head), url)["publisher"] == publisher


OTHER = "Island ferry: everything you need to know"


@pytest.mark.parametrize(
    ("kind", "declared", "tab", "title"),
    [
        ("NewsArticle", OTHER, HEADLINE, OTHER),
        ("NewsArticle", OTHER, OTHER, HEADLINE),
        ("NewsArticle", "Ferry timetable changes for", HEADLINE, HEADLINE),
        ("NewsArticle", "Island ferry: everything you need…", HEADLINE, HEADLINE),
        ("BlogPosting", OTHER, HEADLINE, HEADLINE),
    ],
)
def test_a_news_articles_declared_headline_wins_unless_cut_or_made_for_search(
    kind, declared, tab, title
):
    head = f"<title>{tab} | Harbour Post</title>" + meta("og:title", HEADLINE)
    head += json_ld({"@type": kind, "headline": declared})
    assert content(article(head=head))["title"] == title


def test_a_recipe_has_its_declared_name():
    head = json_ld({"@type": "Recipe", "name": "Fish Pie"})
    assert content(article(head=head, h1="The Best Easy Fish Pie Ever"))["title"] == "Fish Pie"


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("<h2>Tides</h2>", "Tides"),
        ('<h2>Tides<a href="#tides">#</a></h2>', "Tides"),
        ('<h2><a href="#c">Tides in C#</a></h2>', "Tides in C#"),
        ("<h1>Comments</h1>", "Comments"),
    ],
)
def test_a_manuals_name_in_the_first_h1_is_not_the_title(heading, title):
    head = f"<title>{title} - The Pilot Book</title>"
    found = content(article(head=head, before="<h1>The Pilot Book</h1>", h1="", top=heading))
    assert (found["title"], found["publisher"]) == (title, "The Pilot Book")


@pytest.mark.parametrize(
    "body",
    [
        f"<article><h1>{HEADLINE}</h1>{PROSE}</article><h2>Travel</h2>",
        f"<h2>Travel</h2><h1>{HEADLINE}</h1>{PROSE}",
    ],
)
def test_a_headline_after_its_section_in_the_title_tag_is_no_site_name(body):
    assert content(f"<title>Travel | {HEADLINE}</title>{body}")["title"] == HEADLINE


def test_a_box_named_title_beats_a_section_under_an_h1():
    top = (
        f'<div class="title">Reading the tides</div><p>{PARAGRAPHS[0]}</p><h1>Reading a table</h1>'
    )
    page = article(head="<title>Pilot: Reading the tides</title>", h1="", top=top)
    assert content(page)["title"] == "Reading the tides"


@pytest.mark.parametrize(
    ("heading", "title"),
    [("Slipway repairs", "Slipway repairs"), ("Task 8", "Task 8: Slipway repairs")],
)
def test_a_projects_name_in_the_banner_is_no_title(heading, title):
    banner = '<div id="header"><h1>Harbour</h1></div>'
    html = f"<title>{title} - Harbour - Tracker</title>{banner}<div><h2>{heading}</h2>{PROSE}</div>"
    assert content(html)["title"] in (heading, title)
