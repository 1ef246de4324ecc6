import pytest

from tests.fields.pages import PARAGRAPHS, PROSE, article, content, json_ld, meta


@pytest.mark.parametrize(
    ("byline", "lang", "author"),
    [
        ("By Ada Reed", "en", "Ada Reed"),
        ("By Ada Reed and Tom Vale", "en", "Ada Reed, Tom Vale"),
        ("By Ada Reed, Senior Transport Correspondent", "en", "Ada Reed"),
        ("By Ada Reed, Director of Policy, Coastal Trust", "en", "Ada Reed"),
        ("By <a href='/a'>Ada Reed</a> <span>Staff Writer</span>", "en", "Ada Reed"),
        ("By Ada Reed (ada@harbourpost.example) | 3 March 2024", "en", "Ada Reed"),
        ("Posted on March 3, 2024 by Ada Reed in Transport", "en", "Ada Reed"),
        ("By Ada Reed, PhD, and Tom Vale, Jr.", "en", "Ada Reed, Tom Vale Jr"),
        ("Words by Ada Reed. Photographs by Tom Vale", "en", "Ada Reed"),
        ("By Ada Reed, Associated Press", "en", "Ada Reed"),
        ("By Centre for Tides and Currents", "en", "Centre for Tides and Currents"),
        ("By <b>&nbsp;</b><a href='/a'>Ada Reed</a>", "en", "Ada Reed"),
        ("Laura Quill · 3 March 2024", "en", "Laura Quill"),
        ("Von Jutta von Kiel und Uwe Damm", "de", "Jutta von Kiel, Uwe Damm"),
        ("Par Élise Marée, le 3 mars 2024", "fr", "Élise Marée"),
        ("Por Inés del Puerto y Raúl Faro", "es", "Inés del Puerto, Raúl Faro"),
        ("Por Rui Cais", "pt", "Rui Cais"),
        ("di Lia Molo", "it", "Lia Molo"),
        ("Door Anke van der Kade", "nl", "Anke van der Kade"),
        ("Автор: Анна Морская", "ru", "Анна Морская"),
        ("文：港太郎", "ja", "港太郎"),
        ("作者：王海港 来源：本站", "zh", "王海港"),
    ],
)
def test_visible_byline_gives_names_only(byline, lang, author):
    assert content(article(top=f"<div>{byline}</div>", lang=lang))["author"] == author


@pytest.mark.parametrize(
    ("head", "author"),
    [
        (json_ld(author={"name": "By Ada Reed"}), "Ada Reed"),
        (json_ld(author=[{"name": "Ada Reed"}, {"name": "Harbour Post"}]), "Ada Reed"),
        (json_ld(author={"@type": "Organization", "name": "Harbour Post"}), "Harbour Post"),
        (
            meta("citation_author", "Reed, Ada") + meta("citation_author", "Vale, Tom"),
            "Ada Reed, Tom Vale",
        ),
        (
            meta("article:author", "https://social.example/ada") + meta("author", "Ada Reed"),
            "Ada Reed",
        ),
        (meta("author", "ada@harbourpost.example"), None),
        (meta("author", "ada[at]harbourpost.example"), None),
        (meta("author", "admin"), None),
        (meta("author", "Pixelworks GmbH"), None),
    ],
)
def test_declared_author(head, author):
    assert content(article(head=head))["author"] == author


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "<p>Photo by Tom Vale</p>"},
        {"top": '<p>Reviewed by <a class="author" href="/t">Tom Vale</a></p>'},
        {"top": "<p>By Monday Harbour Street was empty.</p>"},
        {"end": "<p>By submitting my address I accept the terms</p>"},
        {"top": "<div>Coastal Transport</div>"},
        {"top": "<p>By clicking on Start now! you accept our Terms and Conditions</p>"},
        {"top": "<div><a href=/topics/vale>Tom Vale</a></div>"},
        {"top": "<figure><img src=a.jpg><figcaption class=author>Al Roe</figcaption></figure>"},
        {"after": '<div id="comments"><p class="author" itemprop="author">Tom Vale</p></div>'},
        {"after": '<aside><h3><a href="/b">Bridge plan</a></h3><p>By Tom Vale</p></aside>'},
    ],
)
def test_other_people_are_not_the_author(parts):
    assert content(article(**parts))["author"] is None


def test_byline_beats_the_account_that_posted():
    page = article(head=json_ld(author="webdesk7"), top="<p>By Laura Quill</p>")
    assert content(page)["author"] == "Laura Quill"


def test_a_byline_adds_the_co_author_that_is_not_declared():
    page = article(head=json_ld(author="Ada Reed"), top="<p>By Ada Reed and Tom Vale</p>")
    assert content(page)["author"] == "Ada Reed, Tom Vale"


def test_a_recipe_is_by_its_cook():
    head = json_ld(author="Fish Suppers") + json_ld({"@type": "Recipe", "author": "Orin Quill"})
    assert content(article(head=head, top="<p>By Fish Suppers</p>"))["author"] == "Orin Quill"


def test_the_bylines_of_teasers_below_the_text_are_not_the_pieces():
    names = ("Ada Reed", "Tom Vale", "Laura Quill")
    end = "".join(f"<h3><a href='/b'>Bridge plan</a></h3><p>By {name}</p>" for name in names)
    assert content(article(end=end))["author"] is None


def test_microdata():
    top = '<p itemprop="author" itemscope><span itemprop="name">Ada Reed</span>, Orkney</p>'
    assert content(article(top=top))["author"] == "Ada Reed"


def test_a_day_without_its_year_is_no_part_of_a_name():
    assert content(article(top="<p>By Ada Reed March 4</p>"))["author"] == "Ada Reed"


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("By Ada Reed, Senior Reporter and Idris Quill", "Ada Reed, Idris Quill"),
        ("By Ada Reed, Editor, Idris Quill, Transport Correspondent", "Ada Reed, Idris Quill"),
        ("By Ada Reed, Director of Food and Rural Affairs", "Ada Reed"),
        ("By Ada Reed, Coastal Research Institute", "Ada Reed"),
        ("By <a href=/a>Ada Reed</a> and <a href=/t>Tom Vale</a> Post Staff", "Ada Reed, Tom Vale"),
        ("<span>By</span><a href='/a'>Ada Reed</a>", "Ada Reed"),
        ("By <a href='/a'>Ada Reed</a><a href='/t'>@adareed</a>", "Ada Reed"),
    ],
)
def test_co_authors_are_told_from_jobs_and_employers(byline, author):
    assert content(article(top=f"<div>{byline}</div>"))["author"] == author


ORIN = {"@type": "Person", "name": "Orin Quill"}


@pytest.mark.parametrize(
    "author",
    [
        {"@type": "Role", "roleName": "Reporter", "author": ORIN},
        {"@type": "Person", "givenName": "Orin", "familyName": "Quill"},
        {"@list": [ORIN]},
        {"@value": "Orin Quill", "@language": "en"},
        {"name": {"@value": "Orin Quill"}},
        {"name": ORIN},
        {
            "name": [
                {"@value": "Orin Quill", "@language": "en"},
                {"@value": "Орин Квилл", "@language": "ru"},
            ]
        },
    ],
)
def test_the_forms_of_a_json_ld_author(author):
    assert content(article(head=json_ld(author=author)))["author"] == "Orin Quill"


@pytest.mark.parametrize("account", ["Newswire Feed", "Partner Content", "RSS Importer", "desk01"])
@pytest.mark.parametrize("name", ["Laura Quill", "Orin Quill"])
def test_a_visible_byline_beats_a_feeds_account(account, name):
    head = json_ld(author={"@type": "Person", "name": account})
    assert content(article(head=head, top=f"<p>By {name}</p>"))["author"] == name


@pytest.mark.parametrize("key", ["authors", "author", "article:author_name", "parsely-author"])
@pytest.mark.parametrize("top", ["", '<a class="author-section" href="/t">Rivers</a>'])
def test_an_author_tag(key, top):
    assert content(article(head=meta(key, "Orin Quill"), top=top))["author"] == "Orin Quill"


@pytest.mark.parametrize(
    "top",
    [
        "<h2>Group By Row</h2>",
        "<dl><dt>Ordered by</dt><dd>File</dd></dl>",
        "<p>By Row</p>",
        "<table><tr><th>Author</th><th>File</th></tr></table>",
    ],
)
def test_a_manuals_words_are_no_author(top):
    code = "<pre>SELECT tide FROM gauges;</pre>"
    assert (
        content(article(h1="Reading results", body=(PROSE + code) + top + PROSE))["author"] is None
    )


def test_the_next_storys_byline_is_not_this_ones():
    other = f"<h1>Night trains return to the coast</h1><p class=byline>By Zelpha Pellow</p>{PROSE}"
    html = article(
        head="<title>Ferry timetable changes for the winter</title>",
        top="<p class=byline>By Oriel Fenwright</p>",
        body=f"<p>{PARAGRAPHS[0]}</p>",
        after=f"<article>{other}</article>",
    )
    assert content(html)["author"] == "Oriel Fenwright"
