"""What stands under the headline decides the kind, whatever the site puts around it."""

import pytest

from htmlparse_spiders import extract
from tests.fields.pages import HEADLINE, MENU, PARAGRAPHS, URL, notice

SMALL_PRINT = "<p>Harbour Post Ltd is registered in Sallow, and nothing here may be copied.</p>"
FRAMES = {
    "bare": "{}",
    "long footer": f"{MENU}<div>{{}}</div><footer>{SMALL_PRINT * 60}</footer>",
    "sidebar": f'{MENU}<div>{{}}</div><div class="sidebar"><p>{PARAGRAPHS[3]}</p></div>',
    "pleas": f'<div>{{}}</div><div class="newsletter"><h2>Our letter</h2>{SMALL_PRINT}</div>',
}
framed = pytest.mark.parametrize("frame", FRAMES)


def details(frame, inside, heading=HEADLINE, url=URL):
    body = FRAMES[frame].format(f"<h1>{heading}</h1>{inside}") + '<script src="/app.js"></script>'
    return extract(notice(body, title=heading), url=url, formats=["details"])["details"]


@framed
@pytest.mark.parametrize(
    "wait",
    [
        '<div class="animate-pulse"><div class="h-4"></div></div>',
        '<div role="progressbar"></div>',
        '<section aria-busy="true"></section>',
        "<p>{{ story.text }}</p>",
        "<p>Ladataan…</p>",
        '<div id="story-root"></div>',
    ],
)
def test_a_shell_needs_scripts(frame, wait):
    assert details(frame, wait)["needs_scripts"]


@framed
@pytest.mark.parametrize("url", [URL, "https://wiki.example/view.php?id=ferry_timetable"])
def test_a_short_piece_is_whole_though_its_comments_load(frame, url):
    found = details(frame, f'<p>{PARAGRAPHS[0]}</p><div id="comments">Loading…</div>', url=url)
    assert not found["needs_scripts"] and found["page_type"] in ("article", "documentation")


def test_a_product_that_declares_nothing():
    offer = "<p>£42.00</p><form><input value=1><button>Add to bag</button></form>"
    inside = f"<img src=/coat.jpg>{offer}<p>{PARAGRAPHS[1]}</p>"
    assert details("bare", inside, "Deck coat", "https://shop.example/81")["page_type"] == "product"


def test_a_short_thread():
    posts = "".join(
        f'<div><div><a href="/u/{n}">kite{n}</a> 4.03.2024 1{n}:05</div><div>{text}</div>'
        f'<a href="/reply/{n}">Reply</a></div>'
        for n, text in enumerate(PARAGRAPHS[:3])
    )
    assert details("sidebar", posts, url="https://boats.example/81")["page_type"] == "forum"


def test_an_index_of_nothing_but_links():
    links = "".join(f'<li><a href="/wiki/{n}">Lighthouse {n}</a></li>' for n in range(20))
    found = details("bare", f"<ul>{links}</ul>", "Lighthouses", "https://wiki.example/all")
    assert found["page_type"] == "listing"
