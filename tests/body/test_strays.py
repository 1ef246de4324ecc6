"""Lines that stand in a story and are not of it, and the like lines that are."""

import pytest

from tests.body.pages import CLOSING, MIDDLE, OPENING, STORY, body, page, record, simplified

PICTURE = '<img src="https://example.org/{}.jpg">'


def link(words, base="/news"):
    return f'<a href="{base}/{words.lower().replace(" ", "-")}">{words}</a>'


KEEPER, SCHOOL = "Lighthouse keeper retires after forty years", "School wins the county chess cup"
DAY = '<meta property="article:published_time" content="2025-05-13T09:00:00Z">'


@pytest.mark.parametrize(
    "teaser",
    [
        f"<p>{link(KEEPER)}</p>",
        f"<p><strong>{link(KEEPER, 'https://www.example.org/2025')}</strong></p>",
        f'<p><a href="/?p=12">{KEEPER.upper()}</a></p>',
        f"<p><b>Don't miss</b></p><p>{link(KEEPER)}</p><p>{link(SCHOOL)}</p>",
        f"<h4>Don't miss</h4><ul><li>{link(KEEPER)}<li>{link(SCHOOL)}</ul>",
        f'<p><a href="/news/4172">{KEEPER}</a></p>',
        f"<h3>Don’t miss…</h3><p>{link(KEEPER)}</p>",
        f"<p>Nie przegap:</p><p>{link(KEEPER)}</p><p>{link(SCHOOL)}</p>",
        f"<p><b>DON'T MISS:</b><br>{link(KEEPER)} [INSIGHT]<br>{link(SCHOOL)} [VIDEO]</p>",
        f"<h3>Up next</h3><ul><li>{KEEPER} <span>01:30</span><li>{SCHOOL} <span>2:05</span></ul>",
    ],
)
def test_a_teaser_between_paragraphs_goes(teaser):
    assert simplified(teaser) == ""


@pytest.mark.parametrize("label", ["Ähnliche Artikel:", "Читайте также:", "Recommended:"])
def test_the_label_over_other_stories_goes_with_them(label):
    titles = "Night trains return to the coast", "Otters seen below the old mill"
    links = "".join(f'<li><a href="/{n}">{title}</a></li>' for n, title in enumerate(titles))
    assert simplified(f"<p>{label}</p><ul>{links}</ul>") == ""


@pytest.mark.parametrize(
    "own",
    [
        f"<p>{link(KEEPER, 'https://other.example')}</p>",
        f"<p>Don't miss {link(KEEPER)}, our film of the week.</p>",
        f"<h3>Don't miss</h3><ul><li>{KEEPER}<li>{SCHOOL}</ul>",
        f"<h3>Don't miss</h3><ul><li>19:30 {KEEPER}<li>21:00 {SCHOOL}</ul>",
        f"<p>The board's report is here:</p><p>{link(KEEPER)}</p>",
        f'<p><a href="/files/lighthouse-keeper-retires-after.pdf">{KEEPER}</a></p>',
    ],
)
def test_an_authors_own_link_stays(own):
    assert KEEPER in simplified(own)


@pytest.mark.parametrize(
    "line",
    [
        "<p>13 May 2025</p>",
        "<div>Published Tuesday, May 13, 2025 at 9:00 am</div>",
        '<p><a href="#recipe">Jump to recipe</a></p>',
    ],
)
def test_a_date_line_or_a_skip_link_does_not_open_the_body(line):
    assert body(page(f"<div>{line}{STORY}</div>", head=DAY)) == STORY


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("<h2>Ada Quay Remembers</h2>", True),
        ("<ul><li>Slack Water, Ada Quay (1990)</li></ul>", True),
        ("<h2>By Ada Quay</h2>", False),
        ("<p>Ada Quay</p>", False),
    ],
)
def test_a_heading_or_an_entry_that_names_the_author_is_no_byline(line, stays):
    head = '<meta name="author" content="Ada Quay">'
    written = body(page(f"<p>{OPENING}</p>{line}<p>{MIDDLE}</p><p>{CLOSING}</p>", head=head))
    assert ("Ada Quay" in written) == stays


@pytest.mark.parametrize(
    ("line", "stays"), [("林海平：我们明天就去海边测量潮水。", True), ("本报记者 林海平", False)]
)
def test_what_the_author_says_is_no_byline_in_a_script_without_spaces(line, stays):
    story = (
        "<p>海港的潮水每天两次涨落，渔民根据潮汐表安排出海的时间，港务局今年更新了设备。</p>" * 5
    )
    head = '<meta name="author" content="林海平">'
    assert (line in body(page(f"<p>{line}</p>{story}", head=head))) == stays


@pytest.mark.parametrize(
    "line",
    [
        '<p>Download: <a href="https://example.com/tides.pdf">All the tide tables for 2025</a></p>',
        '<p>Source: <a href="https://survey.example.org/a">The yearly survey of the coast</a></p>',
        "<p><strong>Ada Quay:</strong></p>",
    ],
)
def test_a_source_a_download_and_a_speakers_name_stay(line):
    markup = f"<p>{OPENING}</p>{line}<p>{MIDDLE}</p><p>{CLOSING}</p>"
    assert body(page(markup, head='<meta name="author" content="Ada Quay">')) == markup


@pytest.mark.parametrize("tag", ["h1", "h2"])
@pytest.mark.parametrize("heading", ["Tide tables", "Why we print tide tables and harbour charts"])
def test_a_heading_that_shares_the_headlines_words_stays(tag, heading):
    title = "Tide tables and harbour charts"
    markup = f"<h1>{title}</h1><p>{OPENING}</p><{tag}>{heading}</{tag}><p>{MIDDLE}</p>"
    written = body(f"<html lang=en><title>{title}</title><article>{markup}</article>")
    assert written == f"<p>{OPENING}</p><h2>{heading}</h2><p>{MIDDLE}</p>"


@pytest.mark.parametrize(
    ("label", "stays"), [("Output", True), ("运行结果如下", True), ("Python", False)]
)
def test_a_word_above_code_stays_unless_it_names_the_language(label, stays):
    code = f'<div>{label}</div><pre><code class="language-python">print(tide(3))</code></pre>'
    assert (label in body(page(f"<p>{OPENING}</p>{code}<p>{MIDDLE}</p>"))) == stays


def test_a_date_that_is_content_stays():
    diary = "".join(
        f"<p>{n} May 2025</p><p>{text}</p>" for n, text in enumerate([OPENING, MIDDLE, CLOSING], 13)
    )
    assert body(page(diary, head=DAY)) == diary
    assert body(page(f"<p>Sailing: 13 May 2025</p>{STORY}", head=DAY)).startswith("<p>Sailing:")
    event = f"<p>The first boat sails on 13 May 2025</p>{STORY}"
    assert body(page(event, head=DAY)) == event


@pytest.mark.parametrize(
    "line", ["The north pier at dawn. Photo: Ada Quay", "<em>The north pier at dawn</em>"]
)
@pytest.mark.parametrize("between", ["</p><p>", "<br>"])
def test_a_line_under_a_picture_is_its_caption(line, between):
    picture = PICTURE.format("pier")
    written = simplified(f"<p>{picture}{between}{line}</p>")
    assert written.startswith("<figure><img") and written.endswith(f">{line}</figcaption></figure>")
    assert "figure" not in simplified(f"<p>{picture}{between}The pier was rebuilt in May.</p>")


def test_the_lead_pictures_loose_caption_goes_with_it():
    html = page(f"<p>{PICTURE.format('pier')}</p><p>The north pier. Photo: Ada Quay</p>{STORY}")
    image = record(html)["parse"]["data"]["primaryContent"]["primaryImage"]
    assert (image["caption"], image["credit"], body(html)) == ("The north pier.", "Ada Quay", STORY)


def test_a_picture_in_mid_text_stays_though_it_is_the_pages_card():
    head = '<meta property="og:image" content="https://example.org/one.jpg">'
    one, two = PICTURE.format("one"), PICTURE.format("two")
    assert "one.jpg" in body(
        page(f"<p>{OPENING}</p><p>{MIDDLE}</p>{one}<p>{CLOSING}</p>", head=head)
    )
    assert "one.jpg" in body(page(f"<p>{OPENING}</p>{one}<p>{MIDDLE}</p>{two}", head=head))
    assert "one.jpg" not in body(page(f"<p>{OPENING}</p>{one}<p>{MIDDLE}</p>", head=head))


@pytest.mark.parametrize(
    "stray",
    [
        '<p>Want more island news? <a href="/n">Sign up for our free newsletter</a> today.</p>',
        "<p><em>We rely on readers like you. Please consider making a donation.</em></p>",
        "<p>Mehr von der Küste? Abonnieren Sie hier unseren kostenlosen Newsletter.</p>",
        "<div><div><p>Now Playing</p><p>Seals return to the bank after a quiet year.</p></div>"
        "<div><p>2:10</p><p>Storm closes the coast road for a second time.</p></div></div>",
    ],
)
def test_a_plea_or_a_playlist_goes(stray):
    assert simplified(stray) == ""


def test_a_story_may_speak_of_newsletters():
    told = "<p>Islanders can subscribe to the board's newsletter at the harbour office.</p>"
    assert simplified(told) == told
    advice = "<p>Sign up for a few newsletters, and see which of them you really read.</p>"
    assert advice in body(page(STORY + advice, title="How to start a newsletter"))


@pytest.mark.parametrize("label", ["Comments (3)", "КОММЕНТАРИИ", "Komentarze: 3", "ΣΧΟΛΙΑ (3)"])
@pytest.mark.parametrize(
    "entry", ["<div><div>{0}</div><div>{1}</div></div>", "<p><b>{0}</b></p><p>{1}</p>"]
)
def test_comments_with_no_class_name_go(label, entry):
    said = "About time too. We have slept in town for {} years, and paid for the room ourselves."
    entries = "".join(entry.format(f"ivan{n} 1{n}.03.2024", said.format(n)) for n in range(3))
    assert body(page(f"{STORY}<div>{label}</div>{entries}")) == STORY


def test_a_section_on_comments_stays():
    section = f"<h2>Comments</h2><p>They close in 2026, says the clerk.</p><p>Also: {OPENING}</p>"
    assert body(page(STORY + section)) == STORY + section


def test_a_ticker_goes_and_a_programme_stays():
    def box(hours):
        entry = "<div><div>{0}:20</div><div>{1}</div><p>{2}</p></div>"
        text = (
            "This talk, number {} of the day, is on the harbour's past and on what came after it."
        )
        entries = "".join(entry.format(n, link(f"{SCHOOL} {n}"), text.format(n)) for n in hours)
        return body(page(f"{STORY}<div>{entries}</div>"))

    assert box(range(18, 12, -1)) == STORY
    assert box(range(12, 18)).count("talk") == 6


@pytest.mark.parametrize("box", ["section", "div class=item"])
def test_the_next_story_does_not_join_a_short_one(box):
    def after(heading, words):
        text = f"<p>{words} planted ten rows of leeks behind the chapel this spring, and the vicar"
        text += " says that the soil has never been better than it is now.</p>"
        end = box.split()[0]
        own = f"<{box}><h1>Island ferry to run all winter</h1><p>{OPENING}</p></{end}>"
        other = f"<{box}><h1>{heading}</h1>{text * 2}</{end}>"
        return body(f"<title>Island ferry to run all winter</title><main>{own}{other}</main>")

    assert after("Chapel garden yields its biggest crop", "Gardeners") == f"<p>{OPENING}</p>"
    if box == "section":
        assert "leeks" in after("What the crews did while they waited", "The island ferry's crew")


def test_a_cards_text_is_no_caption_though_it_is_named_as_one():
    card = '<div class="thumbnail">{0}<div class="caption"><h3>Buoy {1}</h3><p>{2}</p></div></div>'
    texts = [OPENING, MIDDLE, CLOSING]
    html = body(page("".join(card.format(PICTURE.format(n), n, t) for n, t in enumerate(texts))))
    assert all(text in html for text in texts) and "figcaption" not in html


@pytest.mark.parametrize("opening", ['<div class="sidebar"><p>Two leeks<p>Some salt', "<div>"])
def test_a_box_of_links_beside_the_story_stays_out(opening):
    links = "".join(f"<p>{link(f'Storm closes quay {n}')}</p>" for n in range(8))
    assert body(page(STORY, after=f"{opening}{links}</div>")) == STORY
