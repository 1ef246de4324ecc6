import pytest

from tests.fields.pages import HEADLINE, PARAGRAPHS, PROSE, article, content, json_ld, meta

STORIES = [
    (
        "Lighthouse gets a new lamp",
        "Engineers swapped the bulb for diodes, halving its power bill.",
    ),
    ("Oyster harvest beats records", "Growers credit a mild spring and cleaner water upstream."),
    ("School choir reaches the final", "Thirty pupils will sing in the capital next month."),
    ("Museum buys a Viking brooch", "A farmer found the silver piece while digging a drain."),
    ("Cycle lane opens on the front", "Two miles of painted track now link station and beach."),
]
ITEMS = "".join(
    f'<h2><a href="https://site{n}.example/story/{n}">{title}</a></h2><p>{text} {text}</p>'
    for n, (title, text) in enumerate(STORIES)
)


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "<span>Sponsored</span>"},
        {"top": "<p>Paid for by Coastal Bank</p>"},
        {"top": "<p>Anzeige</p>", "lang": "de"},
        {"top": "<p>Contenu sponsorisé</p>", "lang": "fr"},
        {"top": "<p>Contenido patrocinado</p>", "lang": "es"},
        {"top": "<p>На правах рекламы</p>", "lang": "ru"},
        {"h1": f"【PR】{HEADLINE}", "lang": "ja"},
        {"end": "<p>This post is sponsored by Coastal Bank. All opinions are mine.</p>"},
        {"after": "<div><p>Note: this post is a paid partnership with Coastal Bank.</p></div>"},
        {"head": json_ld({"@type": "AdvertiserContentArticle"})},
    ],
)
def test_sponsored(parts):
    assert content(article(**parts))["isSponsored"] is True


@pytest.mark.parametrize(
    "parts",
    [
        {"before": '<nav><a href="/sponsored">Sponsored</a></nav>'},
        {"top": '<div class="ad-slot"><span>Sponsored</span></div>'},
        {"top": "<p>Advertisement</p>"},
        {"after": "<aside><h3>Sponsored content</h3><a href='/x'>Ten boats to buy</a></aside>"},
        {"end": "<p>This post is not sponsored by anyone.</p>"},
        {"end": "<p>This story was produced in partnership with Coastal Tidings.</p>"},
        {"end": "<p>The regatta is sponsored by Coastal Bank.</p>"},
    ],
)
def test_not_sponsored(parts):
    assert content(article(**parts))["isSponsored"] is False


@pytest.mark.parametrize("h1", ["Weekly round-up", "What caught our eye"])
def test_digest_shows_in_its_structure(h1):
    page = article(h1=h1, top="<p>By Ada Reed, 4 March 2024</p>", body=ITEMS)
    assert content(page)["isDigest"] is True


def test_a_briefing_on_one_matter_is_no_digest():
    body = "".join(f"<h2>Part {n}</h2><p>{text}</p>" for n, text in enumerate(PARAGRAPHS))
    assert content(article(h1="Morning briefing: the ferry", body=body))["isDigest"] is False


def test_credit_line_gives_the_whole_origin():
    link = '<a href="https://www.tidings.example/2024/ferry">Coastal Tidings</a>'
    page = article(end=f"<p>This story was originally published by {link} on 4 March 2024.</p>")
    assert content(page)["originallyPublished"] == {
        "syndicated": True,
        "domain": "tidings.example",
        "url": "https://www.tidings.example/2024/ferry",
        "publisher": "Coastal Tidings",
        "publishedAt": "2024-03-04T00:00:00.000Z",
    }


@pytest.mark.parametrize(
    ("parts", "publisher", "domain"),
    [
        (
            {"body": f"<p>OSLO, March 4 (Reuters) - {PARAGRAPHS[0]}</p>{PROSE}"},
            "Reuters",
            "reuters.com",
        ),
        ({"top": "<p>By Ada Reed, Associated Press</p>"}, "Associated Press", "apnews.com"),
        ({"end": f"<p>{PARAGRAPHS[0]} (dpa)</p>"}, "Deutsche Presse-Agentur", "dpa.com"),
        (
            {"end": "<p>Dieser Artikel erschien zuerst bei Küstenblatt.</p>", "lang": "de"},
            "Küstenblatt",
            None,
        ),
        (
            {"end": "<p>Cet article a été initialement publié sur La Marée.</p>", "lang": "fr"},
            "La Marée",
            None,
        ),
        ({"end": "<p>本文转载自《海港日报》，有删节。</p>", "lang": "zh"}, "海港日报", None),
        (
            {"head": '<link rel="canonical" href="https://tidings.example/a">'},
            None,
            "tidings.example",
        ),
    ],
)
def test_syndicated(parts, publisher, domain):
    origin = content(article(**parts))["originallyPublished"]
    assert (origin["syndicated"], origin["publisher"], origin["domain"]) == (
        True,
        publisher,
        domain,
    )


@pytest.mark.parametrize(
    "parts",
    [
        {"end": "<p>This article first appeared in the Harbour Post.</p>"},
        {"end": "<p>This article was originally published on 4 March 2019 and since updated.</p>"},
        {"end": "<p>This article was first published in March 2019.</p>"},
        {"end": "<p>You may republish this article under our licence.</p>"},
        {"end": '<figure><img src="a.jpg"><figcaption>The ferry. (Reuters)</figcaption></figure>'},
        {"end": "<p>The Associated Press contributed to this report.</p>"},
        {"head": '<link rel="canonical" href="https://amp.harbourpost.example/a">'},
        {
            "head": meta("og:site_name", "Reuters"),
            "body": f"<p>OSLO (Reuters) - {PARAGRAPHS[0]}</p>",
        },
    ],
)
def test_not_syndicated(parts):
    origin = content(article(**parts))["originallyPublished"]
    assert origin == dict.fromkeys(origin) | {"syndicated": False}


@pytest.mark.parametrize(
    ("here", "there", "is_syndicated"),
    [
        ("puertos.gob.mx", "marina.gob.mx", True),
        ("tides.github.io", "ferries.github.io", True),
        ("tides.blogspot.com", "ferries.blogspot.com", True),
        ("amp.puertos.gob.mx", "puertos.gob.mx", False),
        ("m.harbourpost.co.uk", "harbourpost.com", False),
        ("harbourpost-com.translate.goog", "tidings.com", False),
    ],
)
def test_a_site_ends_at_its_public_suffix(here, there, is_syndicated):
    page = article(head=f'<link rel="canonical" href="https://{there}/ferry">')
    assert content(page, f"https://{here}/a")["originallyPublished"]["syndicated"] == is_syndicated
