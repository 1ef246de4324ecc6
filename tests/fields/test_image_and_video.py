import pytest

from tests.fields.pages import article, content, json_ld, meta

PICTURE = "https://www.harbourpost.example/img/ferry.jpg"
DECLARED = meta("og:image", PICTURE)
SMALLER = '<img src="/img/ferry-800x450.jpg">'
PLAYER = '<iframe src="https://www.youtube.com/embed/abc123"></iframe>'


@pytest.mark.parametrize(
    ("legend", "credit"),
    [
        ('The ferry at dawn. <span class="credit">Tom Vale</span>', "Tom Vale"),
        ("The ferry at dawn. Photo: Tom Vale", "Tom Vale"),
        ("The ferry at dawn. Photograph by Tom Vale", "Tom Vale"),
        ("The ferry at dawn. (Tom Vale/Coast Pictures)", "Tom Vale/Coast Pictures"),
        ("The ferry at dawn. (Image credit: Tom Vale)", "Tom Vale"),
        ("The ferry at dawn. © Tom Vale", "Tom Vale"),
        ("The ferry at dawn. Tom Vale/Getty Images", "Tom Vale/Getty Images"),
        ("<p>The ferry at dawn.</p><p>Tom Vale</p><button>Enlarge</button>", "Tom Vale"),
        ("Photo: Tom Vale. The ferry at dawn.", "Tom Vale"),
        ("The ferry at dawn.<b><script>show()</script></b>", None),
        ("The ferry at dawn.", None),
    ],
)
def test_caption_and_credit_are_parted(legend, credit):
    page = article(
        head=DECLARED, top=f"<figure>{SMALLER}<figcaption>{legend}</figcaption></figure>"
    )
    expected = {"url": PICTURE, "caption": "The ferry at dawn.", "credit": credit}
    assert content(page)["primaryImage"] == expected


@pytest.mark.parametrize(
    "caption",
    [
        "The ferry (left) and the tug (right)",
        "A photo of the ferry in 1950",
        "Arrivals and/or departures",
    ],
)
def test_plain_caption_stays_whole(caption):
    page = article(top=f"<figure>{SMALLER}<figcaption>{caption}</figcaption></figure>")
    image = content(page)["primaryImage"]
    assert (image["caption"], image["credit"]) == (caption, None)


def test_another_pictures_caption_is_not_taken():
    figure = (
        '<figure><img src="/img/tug.jpg"><figcaption>The tug. Photo: Al Roe</figcaption></figure>'
    )
    image = content(article(head=DECLARED, top=figure))["primaryImage"]
    assert image == {"url": PICTURE, "caption": None, "credit": None}


def test_caption_from_json_ld():
    image = {"url": PICTURE, "caption": "The ferry at dawn", "creditText": "Tom Vale"}
    found = content(article(head=json_ld(image=image)))["primaryImage"]
    assert found == {"url": PICTURE, "caption": "The ferry at dawn", "credit": "Tom Vale"}


@pytest.mark.parametrize(
    "parts",
    [
        {"head": meta("og:image", "/static/site-logo.png")},
        {"head": meta("og:image", "javascript:alert(1)")},
        {"head": meta("og:image", "data:image/png;base64,AAAA")},
        {"top": '<img class="avatar" src="/ada.jpg">'},
        {"top": '<img width="48" height="48" src="/ada.jpg">'},
        {"after": '<aside><img src="/bridge.jpg"></aside>'},
    ],
)
def test_what_is_not_the_lead_image(parts):
    assert content(article(**parts))["primaryImage"] is None


@pytest.mark.parametrize(
    ("raw", "duration"),
    [
        ("PT2M30S", "PT2M30S"),
        ("P0DT0H2M30S", "PT2M30S"),
        (150, "PT2M30S"),
        ("1:02:03", "PT1H2M3S"),
        ("soon", ""),
        ("P1M", ""),
        ("P1M30S", "PT1M30S"),
    ],
)
def test_declared_video(raw, duration):
    video = {"@type": "VideoObject", "contentUrl": "/v/ferry.mp4", "duration": raw}
    expected = {"url": "https://www.harbourpost.example/v/ferry.mp4", "duration": duration}
    assert content(article(head=json_ld(video=video)))["video"] == expected


def test_player_counts_only_inside_the_piece():
    assert content(article(top=PLAYER))["video"]["url"] == "https://www.youtube.com/embed/abc123"
    assert content(article(after=f"<aside>{PLAYER}</aside>"))["video"] is None
    assert (
        content(article(top='<iframe src="https://maps.example/embed"></iframe>'))["video"] is None
    )
    assert content(article(top='<video loop muted src="/waves.mp4"></video>'))["video"] is None
