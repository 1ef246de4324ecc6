import pytest

from tests.body.pages import CLOSING, MIDDLE, OPENING, STORY, body, page, simplified

UNCHANGED = {
    "inline code": "<p>Run <code>tides --port north</code> to print the table for the week.</p>",
    "heading": "<h2>The timetable</h2>",
    "quote": (
        "<blockquote><p>We have waited a long time for this.</p><p>It is welcome.</p></blockquote>"
    ),
    "nested list": "<ul><li>Piers<ul><li>North</li><li>South</li></ul></li><li>Fares</li></ul>",
    "numbering": '<ol start="4" type="a"><li>Queue</li><li value="9">Pay</li><li>Board</li></ol>',
    "link-only items": (
        "<ul><li>Bring a coat for the open deck</li><li>"
        '<a href="https://example.org/map">Map</a></li>'
        "<li>Dogs travel free of charge</li></ul>"
    ),
    "definitions": (
        "<dl><dt>Neap</dt><dd>A weak tide.</dd><dt>Spring</dt><dd>A strong one.</dd></dl>"
    ),
    "sub and sup": "<p>The boat gives off 3 m<sup>3</sup> of CO<sub>2</sub> on each crossing.</p>",
    "table": (
        "<table><caption>Fares</caption><thead><tr>"
        '<th scope="col">Who</th><th colspan="2">Price</th>'
        '</tr></thead><tbody><tr><td rowspan="2">Adult</td><td></td><td>4</td></tr>'
        "<tr><td>7</td><td></td></tr><tr><td></td><td></td><td></td></tr></tbody></table>"
    ),
    "table without headers": (
        "<table><tbody><tr><td>North</td><td>7:00</td></tr><tr><td>South</td><td>7:40</td></tr>"
        "</tbody></table>"
    ),
    "line break": "<p>The board can be reached at this address:<br>Harbour Office, North Pier</p>",
    "rule": "<hr>",
    "formula": (
        "<p>The swell grows as <math><msup><mi>v</mi><mn>2</mn></msup></math> in a gale.</p>"
    ),
    "markup as text": (
        "<p>The sign reads &lt;b&gt;closed&lt;/b&gt; &amp; nothing more than that.</p>"
    ),
    "ruby": "<p>The pier is signed <ruby>港<rt>みなと</rt></ruby> for visitors from abroad.</p>",
}


@pytest.mark.parametrize("markup", UNCHANGED.values(), ids=UNCHANGED)
def test_structure_survives(markup):
    assert simplified(markup) == markup


CODE = '<pre><code class="language-python">if late:\n    wait(a &lt; b)</code></pre>'
CODE_BLOCKS = {
    "highlighted": (
        '<pre class="language-python"><code><span class="k">if</span> late:\n'
        "    <span>wait</span>(a &lt; b)\n</code></pre>"
    ),
    "copy button inside": (
        '<pre><button>Copy</button><code class="lang-python">if '
        "late:\n    wait(a &lt; b)</code></pre>"
    ),
    "toolbar beside": (
        '<div><div><span>python</span><button>Copy code</button></div><pre data-language="python">'
        "if late:\n    wait(a &lt; b)</pre></div>"
    ),
    "gutter cell": (
        '<div class="highlight-python"><table><tr><td class="gutter"><pre>1\n2</pre></td>'
        '<td class="code"><pre>if late:\n    wait(a &lt; b)</pre></td></tr></table></div>'
    ),
    "gutter spans": (
        '<pre class="language-python"><span class="lineno">1 </span>if late:\n'
        '<span class="lineno">2 </span>    wait(a &lt; b)</pre>'
    ),
    "unnamed line numbers": (
        '<pre class="language-python"><div><span>1</span><span>if late:</span></div>'
        "<div><span>2</span><span>    wait(a &lt; b)</span></div></pre>"
    ),
    "a div for each line": (
        '<pre class="language-python"><div>if late:</div><div>    wait(a &lt; b)</div></pre>'
    ),
    "breaks": (
        '<pre class="language-python">if late:<br>&nbsp;&nbsp;&nbsp;&nbsp;wait(a &lt; b)</pre>'
    ),
    "no pre": '<div><code class="language-python">if late:\n    wait(a &lt; b)</code></div>',
}


@pytest.mark.parametrize("markup", CODE_BLOCKS.values(), ids=CODE_BLOCKS)
def test_code_keeps_its_lines_and_language_and_nothing_else(markup):
    assert simplified(markup) == CODE


CHANGED = {
    "tags inside a word": (
        '<p><span class="cap">T</span>he cross<span>ing</span> '
        "takes <b>for</b>ty minutes in all.</p>",
        "<p>The crossing takes <strong>for</strong>ty minutes in all.</p>",
    ),
    "spaces inside tags": (
        "<p>The crossing<i> takes </i>forty<span> </span>minutes in calm weather.</p>",
        "<p>The crossing <em>takes</em> forty minutes in calm weather.</p>",
    ),
    "labels side by side": (
        '<p><span class="name">North pier</span>'
        '<span class="note">Open all year, from dawn.</span></p>',
        "<p>North pier Open all year, from dawn.</p>",
    ),
    "hidden text": (
        "<p>Tickets are sold on board<span hidden>, secretly</span>"
        '<span class="sr-only">(link)</span>.</p>'
        '<p style="display: none">This paragraph is not shown to anybody at all.</p>',
        "<p>Tickets are sold on board.</p>",
    ),
    "relative link": (
        '<p>See <a href="../fares" onclick="x()">the fares</a> '
        'or <a href="javascript:x()">ask</a> us.</p>',
        '<p>See <a href="https://example.org/fares">the fares</a> or ask us.</p>',
    ),
    "typeset formula": (
        '<p>The swell grows as <span class="katex">'
        '<span class="katex-mathml"><math><semantics><mi>v</mi>'
        '<annotation encoding="application/x-tex">v</annotation></semantics></math></span>'
        '<span class="katex-html" aria-hidden="true">v</span></span> in a gale.</p>',
        '<p>The swell grows as <math alttext="v"><mi>v</mi></math> in a gale.</p>',
    ),
    "TeX script": (
        '<p>The swell grows as <script type="math/tex">v^2</script> in a gale.</p>',
        r"<p>The swell grows as \(v^2\) in a gale.</p>",
    ),
    "video": (
        '<div><iframe src="//www.youtube.com/embed/abc123?rel=0" '
        'title="The crossing"></iframe></div>',
        '<p><a href="https://www.youtube.com/watch?v=abc123">The crossing</a></p>',
    ),
    "video file": (
        '<video><source src="/ferry.mp4">Your browser cannot play this.</video>',
        '<p><a href="https://example.org/ferry.mp4">example.org</a></p>',
    ),
    "post": (
        '<blockquote class="instagram-media" data-instgrm-permalink="https://social.example/p/1">'
        "<div><p>View this post</p></div></blockquote>",
        '<p><a href="https://social.example/p/1">social.example</a></p>',
    ),
    "tracking pixel": ('<img src="/t.gif?u=1" width="1" height="1">', ""),
    "counter": ('<img src="https://stats.example/count?page=1">', ""),
    "pointer": ('<p>Lue myös: <a href="/other">Satama saa uuden laiturin ensi kesänä</a></p>', ""),
    "background video": ('<video src="/waves.mp4" autoplay muted loop></video>', ""),
    "advert": ('<div class="ad-slot"><img src="/banner.jpg"><iframe src="/x"></iframe></div>', ""),
}


@pytest.mark.parametrize(("markup", "expected"), CHANGED.values(), ids=CHANGED)
def test_markup_is_simplified(markup, expected):
    assert simplified(markup) == expected


LEAD = '<meta property="og:image" content="https://example.org/lead-photo.jpg">'
LEAD_FIGURE = (
    '<figure><img src="/lead-photo-640x480.jpg"><figcaption>The ferry.</figcaption></figure>'
)
IMAGES = {
    "srcset": '<img src="/s.jpg" srcset="/s.jpg 300w, /pier.jpg 900w,/m.jpg 600w" alt="Pier">',
    "lazy": '<img src="data:image/gif;base64,R0lG" data-src="/pier.jpg" alt="Pier">',
    "picture": '<picture><source srcset="/s.jpg, /pier.jpg 2x"><img alt="Pier"></picture>',
    "noscript": (
        '<img src="/blank.gif" alt="Pier"><noscript><img src="/pier.jpg" alt="Pier"></noscript>'
    ),
}


@pytest.mark.parametrize("image", IMAGES.values(), ids=IMAGES)
@pytest.mark.parametrize(
    "figure",
    [
        "<figure>{}<figcaption>The north pier.</figcaption></figure>",
        '<div class="wp-caption">{}<p class="wp-caption-text">The north pier.</p></div>',
    ],
)
def test_image_is_the_real_file_with_its_caption(image, figure):
    html = body(
        page(f"{LEAD_FIGURE}<p>{OPENING}</p>{figure.format(image)}<p>{CLOSING}</p>", head=LEAD)
    )
    assert html == (
        f'<p>{OPENING}</p><figure><img src="https://example.org/pier.jpg" alt="Pier">'
        f"<figcaption>The north pier.</figcaption></figure><p>{CLOSING}</p>"
    )


def test_headline_byline_and_lead_image_are_left_out():
    head = f'{LEAD}<meta name="author" content="Ada Quill">'
    assert body(page(f"<p>By Ada Quill</p>{LEAD_FIGURE}{STORY}", head=head)) == STORY


def test_footnotes_survive():
    note = "The count leaves out children under five, who travel without a ticket."
    html = body(
        page(
            f'{STORY}<p>It carried 9,000 people.<sup><a href="#n1">1</a></sup></p>'
            f'<section class="footnotes"><ol><li id="n1">{note}</li></ol></section>'
        )
    )
    assert '<sup><a href="https://example.org/news/ferry#n1">1</a></sup>' in html
    assert html.endswith(f"<ol><li>{note}</li></ol>")


def test_layout_table_is_unwrapped_and_double_breaks_make_paragraphs():
    html = f"""<title>Ferry</title><table><tr><td><a href="/">Home</a><br><a href="/n">News</a></td>
        <td><h1>Ferry</h1><font>{OPENING}<br><br>{MIDDLE}<br> <br>{CLOSING}</font></td></tr>
        <tr><td colspan="2">© Harbour Post</td></tr></table>"""
    assert body(html) == STORY
