"""The author's own text, in shapes that a rule could take for clutter."""

import pytest

from tests.body.pages import CLOSING, MIDDLE, OPENING, body, page


def amid_story(markup):
    return body(page(f"<p>{OPENING}</p><p>{MIDDLE}</p>{markup}<p>{CLOSING}</p>"))


@pytest.mark.parametrize(
    "picture",
    [
        f'<img src="data:image/png;base64,{"A" * 3000}">',
        '<table><tr><th>Day<th>Safe<tr><td>Mon<td><img src="/ok.png" width=16 height=16></table>',
    ],
    ids=["embedded data", "an icon in a table"],
)
def test_a_caption_stays_though_its_picture_cannot_be_written(picture):
    caption = "Figure 1: The days of one lunar month on which the bar may be crossed."
    written = amid_story(f"<figure>{picture}<figcaption>{caption}</figcaption></figure>")
    assert caption in written and "<img" not in written


@pytest.mark.parametrize(
    ("markup", "word"),
    [
        ('<h2>Why it is Open <a href="/s">Source</a> today</h2>', "Source"),
        ('<p>See <a href="#s5">§</a> 5 of the bylaws for the fees that visitors pay.</p>', "§"),
        ("<p>Press the <button>Copy</button> key twice to take the whole table.</p>", "Copy"),
        ("<p>Follow us on the walk along the sea wall, where the gauge stands.</p>", "sea wall"),
    ],
)
def test_a_word_of_a_sentence_is_no_control(markup, word):
    assert word in amid_story(markup)


@pytest.mark.parametrize("box", ["article", "section"])
def test_chapters_under_their_own_h1_are_one_piece(box):
    headings = "The Harbour Book", "How the gauges are read and who keeps them", "Chapter 3"
    parts = zip(headings, (OPENING, MIDDLE, CLOSING), strict=True)
    chapters = "".join(f"<{box}><h1>{name}</h1><p>{text}</p></{box}>" for name, text in parts)
    written = body(f"<html lang=en><title>The Harbour Book</title><main>{chapters}</main>")
    assert all(text in written for text in (OPENING, MIDDLE, CLOSING))


def test_the_story_goes_on_after_its_comments():
    entries = "".join(f"<p>{n} May 2021</p><p>Readings were logged by hand.</p>" for n in (3, 4))
    assert amid_story(f"<p>{OPENING[::-1]}</p><h2>Comments (2)</h2>{entries}").endswith(
        f"<p>{CLOSING}</p>"
    )


def test_a_heading_whose_id_is_made_of_its_words_stays():
    assert "<h2>Related</h2>" in amid_story('<h2 id="related">Related</h2>')


def test_a_paragraph_that_waits_to_be_animated_is_shown():
    line = "The gauges are read twice a day by the keeper, who lives beside the pier."
    assert line in amid_story(f'<p style="visibility: hidden; animation-name: none">{line}</p>')
    assert line not in amid_story(f'<p style="visibility: hidden">{line}</p>')


def test_links_to_files_are_no_buttons():
    years = range(2020, 2025)
    items = "".join(f'<li>Survey of {n}<p><a href="/{n}.pdf">Report</a></p></li>' for n in years)
    assert amid_story(f"<ul>{items}</ul>").count("Report") == len(years)


def test_a_heading_under_the_lead_picture_is_not_its_caption():
    declared = '{"@type": "Article", "image": {"url": "/f.jpg", "caption": "The winter ferry"}}'
    head = f'<script type="application/ld+json">{declared}</script>'
    story = f'<img src="/f.jpg"><h2>The winter ferry</h2><p>{OPENING}</p><p>{MIDDLE}</p>'
    assert body(page(story, head=head)).startswith("<h2>The winter ferry</h2>")
