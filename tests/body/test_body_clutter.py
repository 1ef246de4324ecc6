"""What stands close to a body, and is not part of it."""

import pytest

from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from tests.body.pages import CLOSING, MENU, MIDDLE, OPENING, STORY, body, page, within_story
from tests.body.test_body_choice import REPLIES


@pytest.mark.parametrize("own", [f"<p>{OPENING}</p>", f"<p>{OPENING}</p><p>{MIDDLE}</p>"])
def test_next_story_after_a_short_one_is_left_out(own):
    paragraphs = "".join(f"<p>{reply} {reply}</p>" for reply in REPLIES)
    following = f"<article><h1>Night trains return to the coast</h1>{paragraphs}</article>"
    assert body(page(own, after=following)) == own


TRAINS = (
    "Sleeper carriages will join the evening service from April, the railway has announced, "
    "with cabins for two and a dining car that stays open until the last station."
)


@pytest.mark.parametrize("box", ["article", 'div class="post"'])
def test_next_story_under_an_h2_is_left_out(box):
    following = f"<h2>Night trains return to the coast</h2>{f'<p>{TRAINS}</p>' * 4}"
    html = page(f"<p>{OPENING}</p>", after=f"<article>{following}</article>")
    html = html.replace("<article>", f"<{box}>").replace("</article>", f"</{box.split()[0]}>")
    assert body(html) == f"<p>{OPENING}</p>"


@pytest.mark.parametrize(
    "parts",
    [
        [("Fares", TRAINS)],
        [("What the change means for islanders", f"{CLOSING} The winter ferry ends that.")],
        [(f"Night trains return to the coast on line {line}", TRAINS) for line in "ABC"],
    ],
    ids=["a short heading", "the same subject", "many entries"],
)
def test_further_parts_in_articles_of_their_own_are_not_next_stories(parts):
    articles = [
        f"<article><h2>{title}</h2><p>{text}</p><p>{MIDDLE}</p></article>" for title, text in parts
    ]
    assert body(page(f"<p>{OPENING}</p>", after="".join(articles))).count(MIDDLE) == len(parts)


def test_sections_under_their_own_h1_are_one_body():
    sections = f"<p>{OPENING}</p><h1>Fares</h1><p>{MIDDLE}</p><h1>Schools</h1><p>{CLOSING}</p>"
    assert body(page(sections)) == sections.replace("h1", "h2")


@pytest.mark.parametrize(
    "buttons",
    [
        '<a href="#top">Back to top</a>',
        '<a href="/post/quote">Quote</a> <a href="/post/report">Report</a>',
        "<button>Like</button> <button>Reply</button>",
        '<a href="/top">Nach oben</a>',
    ],
)
@pytest.mark.parametrize(
    ("thread", "post"),
    [
        (
            '<table class="forumline"><tr><th>Author</th><th>Message</th></tr>{}</table>',
            "<tr><td><b>sailor{0}</b><br>Posts: 4{0}</td>"
            '<td><div class="postbody">{1}</div></td></tr>'
            '<tr><td colspan="2">{2}</td></tr>',
        ),
        (
            '<div class="topic">{}</div>',
            '<div class="post"><div class="user">sailor{0}</div>'
            '<div class="message">{1}<p>{2}</p></div></div>',
        ),
    ],
)
def test_forum_keeps_every_post_and_no_button(thread, post, buttons):
    texts = [OPENING, *REPLIES, "Thanks, all."]
    posts = "".join(post.format(number, text, buttons) for number, text in enumerate(texts))
    html = body(
        f"<title>Winter ferry - Harbour forum</title><ul>{MENU}</ul><h1>Winter ferry</h1>"
        + thread.format(posts)
    )
    assert [text for text in texts if text not in html] == []
    assert not any(label in html for label in ("Back to top", "Quote", "Like", "Nach oben"))


@pytest.mark.parametrize(
    "markup",
    [
        '<p><a href="https://twitter.com/intent/tweet?url=x">Tweet this</a></p>',
        '<p>Share: <a href="https://www.facebook.com/sharer/sharer.php?u=x">Facebook</a></p>',
        '<ul><li><a href="mailto:?subject=Ferry">Email</a></li>'
        '<li><a href="https://wa.me/?text=x">WhatsApp</a></li></ul>',
        '<div class="share-bar"><span>Share this</span>'
        '<a href="#">Facebook</a><a href="#">X</a></div>',
        "<div><button>Share</button></div>",
        "<div>Advertisement</div>",
        "<p>Anzeige</p>",
        '<p>Read also: <a href="/2">Night trains return to the coast after ten years</a></p>',
        '<p>Related:</p><ul><li><a href="/2">Night trains return to the coast</a></li>'
        '<li><a href="/3">Otters seen below the old mill</a></li></ul>',
    ],
)
def test_clutter_between_paragraphs_goes(markup):
    assert body(within_story(markup)) == STORY


def test_links_outside_the_main_element_are_one_block_and_prose_is_read():
    links = " ".join(f'<a href="/quay/{number}">Quay {number}</a>' for number in range(5))
    rest = f"<div><p>{CLOSING}</p><p>{links}</p></div>"
    teasers = "".join(f'<p><a href="/{n}">Storm {n}</a> Tuesday</p>' for n in range(3))
    story = "".join(f"<p>Day {day}. {OPENING}</p>" for day in range(12))
    html = page(story).replace("</main>", f"</main>{rest}<div>{teasers}</div>")
    texts = [block.text for block in find_body(Document(parse_page(html))).blocks]
    assert CLOSING in texts
    assert "Storm 0 Tuesday Storm 1 Tuesday Storm 2 Tuesday" in texts


def test_footnotes_that_are_mostly_links_are_no_sidebar():
    notes = "".join(f'<p>{n}. <a href="/report/{n}">The report of {n}</a></p>' for n in range(9))
    html = page(f'{STORY}<aside class="footnote-list">{notes}</aside>')
    texts = [block.text for block in find_body(Document(parse_page(html))).blocks]
    assert "8. The report of 8" in texts
