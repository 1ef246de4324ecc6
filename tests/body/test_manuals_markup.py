"""What becomes of the markup that documentation tools write."""

import pytest

from tests.body.markup import markdown, simplified

WRITTEN = {
    "emphasis": (
        "<p>A <em>max_wait</em>, un<b>tied</b>, <i>“so”</i>on, 2 * 3, 3.0 and _x_</p>",
        r"A *max_wait*, un**tied**, <em>“so”</em>on, 2 * 3, 3.0 and \_x\_",
    ),
    "signature": (
        '<dl class="py class"><dt class="sig sig-object"><em>class</em> '
        '<span class="a">tide.</span><span class="b">Gauge</span>(<em>port</em>, <em>*</em>, '
        '<a href="/i">wait</a>=5)'
        '<a href="/src">[source]</a><a href="#g">¶</a></dt><dd>A gauge.</dd></dl>',
        "`class tide.Gauge(port, *, wait=5)`\n\nA gauge.",
    ),
    "signature in a table": (
        '<div class="memproto"><table><tr><td>int read</td><td>(</td><td>int port,</td></tr>'
        "<tr><td></td><td></td><td>int wait</td><td>)</td></tr></table></div>",
        "`int read ( int port, int wait )`",
    ),
    "signature as a heading": ('<h3 class="fn">int read(<i>a</i>)</h3>', "### `int read(a)`"),
    "a member's signature": ('<div class="signature">Fair winds</div>', "Fair winds"),
    "term": ("<dl><dt>Neap</dt><dd>A weak tide.</dd></dl>", "**Neap**\n\nA weak tide."),
    "warning": (
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Stay.</p></div>',
        "> **Warning**\n>\n> Stay.",
    ),
    "note under a heading": (
        '<div class="note"><h3>Hinweis</h3><p>Bleib.</p></div>',
        "> **Hinweis**\n>\n> Bleib.",
    ),
    "note beside an icon": (
        '<div class="tip"><table><tr><td rowspan="2"><img src="/tip.png"></td><th>Tip</th></tr>'
        "<tr><td><p>Stay.</p></td></tr></table></div>",
        "> **Tip**\n>\n> Stay.",
    ),
    "label drawn by a style sheet": (
        '<div class="notecard warning"><p>Stay ashore.</p></div>',
        "> **Warning**\n>\n> Stay ashore.",
    ),
    "label in the text": ('<p class="note"><b>Note:</b> Stay.</p>', "> **Note:** Stay."),
    "tasks": (
        '<ul><li><input type="checkbox" checked> Moor</li>'
        '<li><p><input type="checkbox"> Pay</p></li></ul>',
        "- [x] Moor\n- [ ] Pay",
    ),
    "ingredients": ('<ul><li><input type="checkbox"> Salt</li></ul>', "- Salt"),
    "heading that leads to the contents": (
        '<h2><a href="#id3">Fares</a><a href="#fares">#</a></h2>'
        '<h2><a href="index.html#toc-Piers">Piers</a></h2><h2><a href="/b">Buoys</a></h2>',
        "## Fares\n\n## Piers\n\n## [Buoys](https://example.org/b)",
    ),
    "heading that is its own permalink": (
        '<h2><a class="header-anchor" href="#a"><span>Fares</span></a></h2>',
        "## Fares",
    ),
    "heading with a side note": (
        "<h3><div>Reading the gauge</div><div>2.0</div></h3>",
        "### Reading the gauge\n\n2.0",
    ),
    "listing in a quote": ("<blockquote><pre>a</pre></blockquote>", "```\na\n```"),
    "sections in a list": ("<ul><li><h2>Fares</h2><p>Low.</p></li></ul>", "## Fares\n\nLow."),
    "bar in a cell's code": (
        "<table><tr><th>Use</th></tr><tr><td><p><code>a | b</code></p><p>Or.</p></td></tr></table>",
        "| Use |\n| --- |\n| `a \\| b`<br>Or. |",
    ),
    "table without a header": (
        "<table><tr><td>a</td><td>1</td></tr><tr><td>b</td><td>2</td></tr></table>",
        "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |",
    ),
    "table of listings": (
        "<table><tr><th>In</th><th>Out</th></tr><tr><td><pre>a\n b\n c\nd</pre></td><td>e</td></tr>"
        "</table>",
        "**In**\n\n```\na\n b\n c\nd\n```\n\n**Out**\n\ne",
    ),
    "raw TeX": (
        r"<p>If \(a_1\) or $\beta_{2}$, not $5 or $6:</p><div>\[w_n = \alpha * 2\]</div>",
        "If $a_1$ or $\\beta_{2}$, not $5 or $6:\n\n$$w_n = \\alpha * 2$$",
    ),
    "a pattern is not TeX": (r"<p>Use \( and \) to group</p>", r"Use \\( and \\) to group"),
    "MathJax 2": (
        '<p>By <span class="MathJax_Preview">b</span><span class="MathJax"><nobr>β</nobr><math>'
        r'<mi>β</mi></math></span><script type="math/tex">\beta</script> now</p>',
        r"By $\beta$ now",
    ),
    "MathJax 3 with nothing but glyphs": (
        '<p>By <mjx-container><mjx-math><mjx-msup><mjx-mi><mjx-c class="mjx-c1D464"></mjx-c>'
        '</mjx-mi><mjx-script><mjx-mn><mjx-c class="mjx-c32"></mjx-c></mjx-mn>'
        "</mjx-script></mjx-msup></mjx-math></mjx-container></p>",
        "By <math><msup><mi>w</mi><mn>2</mn></msup></math>",
    ),
    "KaTeX with nothing but spans": (
        '<p>By <span class="katex"><span class="katex-html"><span class="mord">x'
        '<span class="msupsub"><span class="vlist-t">'
        '<span class="vlist"><span>2</span></span></span></span></span>+'
        '<span class="mfrac"><span class="vlist"><span>b</span><span></span><span>a+1</span></span>'
        "</span></span></span></p>",
        "By x<sup>2</sup>+(a+1)/b",
    ),
    "quoted post": (
        '<blockquote class="twitter-tweet"><p>We sail!</p>— Ada <a href="https://s.example/1">May 2'
        "</a></blockquote>",
        "> We sail!\n>\n> — Ada [May 2](https://s.example/1)",
    ),
    "TeX over several lines": (r"<p>\[<br>a_1 = \beta<br>\]</p>", r"$$a_1 = \beta$$"),
    "MathML in a script": (
        '<script type="math/mml"><math><mi>a</mi></math></script>',
        "<math><mi>a</mi></math>",
    ),
    "a command in a div": ('<div class="code-block">make all</div>', "```\nmake all\n```"),
    "a page builder's box": ('<div class="ct-code-block">Ada Quill</div>', "Ada Quill"),
    "a translation": ('<div class="language-de" data-lang="de">Ebbe</div>', "Ebbe"),
    "a forum's quote": ('<div class="bbCodeBlock">Set a = 1<br>Done</div>', "Set a = 1  \nDone"),
    "a story named like an editor": ('<div class="cm-content"><p>Calm.</p></div>', "Calm."),
    "an advert's slot": ('<div class="code-block code-block-3">Buy now</div>', "Buy now"),
    "object with a picture in it": (
        '<object data="/f/3"><img src="/3.png" alt="Plan"></object>',
        "![Plan](https://example.org/3.png)",
    ),
    "AMP post with its text": (
        '<amp-twitter data-tweetid="12"><blockquote><p>We sail!</p></blockquote></amp-twitter>',
        "> We sail!\n>\n> [twitter.com](https://twitter.com/i/status/12)",
    ),
    "AMP post": (
        '<amp-instagram data-shortcode="Ab1"></amp-instagram>',
        "[instagram.com](https://www.instagram.com/p/Ab1/)",
    ),
    "object": (
        '<object type="image/svg+xml" data="/a.svg">A chart</object>',
        "![A chart](https://example.org/a.svg)",
    ),
}


@pytest.mark.parametrize(("markup", "expected"), WRITTEN.values(), ids=WRITTEN)
def test_a_manuals_markup_is_written_plainly(markup, expected):
    assert markdown(f"<p>Before.</p>{markup}") == f"Before.\n\n{expected}"


CODE = "if (late) {\n\n    wait();\n}"
LINES = CODE.split("\n")


def lines(pattern, between=""):
    return between.join(pattern.format(line, n=n) for n, line in enumerate(LINES, 7))


def pre(content):
    return f"<pre><code>{content}</code></pre>"


def columns(numbers, code):
    return f'<table><tr><td class="gutter">{numbers}</td><td>{code}</td></tr></table>'


def div(name, content):
    return f'<div class="{name}">{content}</div>'


LISTINGS = {
    "a div": div("code-block", f"\n{CODE}\n"),
    "a styled div": f'<div style="font-family: monospace; white-space: pre">{CODE}</div>',
    "divs in a div": div("fragment", lines(div("line", "{}"), "\n ")),
    "a div kept as it is": f'<div style="white-space: pre">{CODE}</div>',
    "a generated name": div("CodeBlock_root__x1", lines("<div>{}</div>")),
    "rows": div("blob-wrapper", f"<table>{lines('<tr> <td></td> <td>{}</td> </tr>', ' ')}</table>"),
    "spans": pre(lines('<span class="line">{}</span>')),
    "spans on lines": pre(lines('<span class="line">{}</span>', "\n")),
    "marked spans": pre(lines("<span data-line>{}</span>")),
    "spans named as numbers": pre(lines('<span class="line-number">{}\n</span>')),
    "numbers in spans": pre(lines('<span class="ln">{n}</span>{}\n')),
    "numbers in a column": columns(pre(lines("{n}\n")), pre(CODE)),
    "numbers in blocks": pre(lines("<div><div>{n}</div><div>{}</div></div>")),
    "a highlighter's gutter": div(
        "syntaxhighlighter", columns(lines("<div>{n}</div>"), lines("<div>{}</div>"))
    ),
}


@pytest.mark.parametrize("markup", LISTINGS.values(), ids=LISTINGS)
def test_code_keeps_its_lines(markup):
    assert markdown(markup) == f"```\n{CODE}\n```"


def test_output_that_counts_up_is_not_taken_for_line_numbers():
    assert markdown("<pre><b>1</b>\n<b>2</b></pre><pre>x</pre>") == "```\n1\n2\n```\n\n```\nx\n```"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<table><tr><td>depth<td>-<td><td><p>in fathoms</p></table>",
            "depth - in fathoms",
        ),
        (
            "<table><tr><td colspan=2><h2>Calls</h2><tr><td>void<td><a href=/m>moor</a> ()"
            "<tr><td>int<td>sound ()</table>",
            "## Calls\n\nvoid [moor](https://example.org/m) ()\n\nint sound ()",
        ),
        (
            "<p>Ahoy.<div class=note><table><tr><td class=title>Note<td>Moor.</table></div>",
            "Ahoy.\n\n> **Note**\n>\n> Moor.",
        ),
        ("<table><tr><td>Menu<td><p>One.<p>Two.</table>", "Menu\n\nOne.\n\nTwo."),
        ("<table><tr><td><blockquote>Ahoy</blockquote><td>Ada</table>", "> Ahoy\n\nAda"),
        (f"<table><tr><td>{'tide ' * 20}<td>moon</table>", f"{'tide ' * 19}tide\n\nmoon"),
    ],
)
def test_short_cells_of_a_layout_table_stay_on_one_line(markup, expected):
    assert markdown(markup) == expected


def divs(texts, attributes=""):
    return "".join(f"<div {attributes}>{text}</div>" for text in texts)


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="summary-table">'
        + divs(["Pier", "Boat", "Time"], 'class="table-header"')
        + divs(["North", "<code>Ada,\nBea</code>", "6:00", "", "Cid", "7:00"])
        + "</div>",
        '<div role="table"><div role="rowgroup"><div role="row">'
        + divs(["Pier", "Boat", "Time"], 'role="columnheader"')
        + '</div></div><div role="row">'
        + divs(["North", "<code>Ada,\nBea</code>", "6:00"], 'role="cell"')
        + '</div><div role="row">'
        + divs(["", "Cid", "7:00"], 'role="cell"')
        + "</div></div>",
    ],
)
def test_a_table_built_of_divs_is_a_table(markup):
    assert markdown(markup).split("\n") == [
        "| Pier | Boat | Time |",
        "| --- | --- | --- |",
        "| North | `Ada, Bea` | 6:00 |",
        "|  | Cid | 7:00 |",
    ]


@pytest.mark.parametrize(
    "inside",
    [
        divs(["Fares"], 'class="header"') + divs(["Adult", "Child", "Dog"]),
        divs(["Fares", "Times"], 'class="header"') + divs(["Adult", "Child", "Dog"]),
    ],
)
def test_divs_that_make_no_grid_stay_paragraphs(inside):
    assert "<table" not in simplified(f'<div class="price-table">{inside}</div>')


def test_rows_and_columns_that_only_make_space_go():
    table = "<table><tr><th><th>Pier<th><th>Time<tr><td><td>North<td><td>6<tr><td><td><td><td>"
    assert markdown(table) == "| Pier | Time |\n| --- | --- |\n| North | 6 |"
    assert markdown("<table><tr><td>North<td><tr><td>South<td></table>") == "North\n\nSouth"


def test_terms_that_are_only_links_are_a_list():
    terms = "<dl><dt><a href=/a>A</a><dd><dl><dt><a href=/b>B</a></dl></dd><dt><a href=/c>C</a>"
    assert markdown(terms).replace("https://example.org", "") == "- [A](/a)\n  - [B](/b)\n- [C](/c)"
    assert markdown("<dl><dt><a href=/a>A</a>, first<dt><a href=/b>B</a>").startswith("- [A]")
    assert markdown("<dl><dt><a href=/a>A</a><dd>The first.").startswith("**[A]")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Set it to <code>NULL</code> <code>Error*</code>.", "Set it to `NULL` `Error*`."),
        ('<p>Call <span class="code">moor_at</span>.', "Call `moor_at`."),
        ('<div class="cmdsynopsis"><p><code>moor</code> [<em>pier</em>]', "`moor [pier]`"),
        ("<div class=func-head><h4><div>moor(Pier) -> ok</div></h4>", "#### `moor(Pier) -> ok`"),
        (
            "<p><code>\n  if high:<br>\n  &nbsp;&nbsp;moor(pier,\n  rope)<br>\n</code></p>",
            "```\nif high:\n  moor(pier, rope)\n```",
        ),
        ("<p><code>moor(pier,\nrope)</code></p>", "`moor(pier, rope)`"),
        ("<p>Tide<a href=/n><sup>[1]</sup></a>", "Tide[<sup>[1]</sup>](https://example.org/n)"),
        ("<p>Run <img class=icon-copy src=c.svg><img src=d.svg width=16 height=16>it", "Run it"),
        (
            "<p>Run <img src=/d.svg alt=play width=16 height=16>",
            "Run ![play](https://example.org/d.svg)",
        ),
        (
            "<p>Ahoy.<blockquote><div class=note><p class=title>Note<p>Moor.</div></blockquote>",
            "Ahoy.\n\n> **Note**\n>\n> Moor.",
        ),
        (
            "<div>ⓘ</div><pre>let <span class=hover><span class=popup-container><b>pier: Pier</b>"
            "</span>pier</span> = 1</pre>",
            "```\nlet pier = 1\n```",
        ),
        (
            "<h4 class=code-header>fn moor()<span class=tooltiptext>Safe</span> -> Rope</h4>",
            "#### `fn moor() -> Rope`",
        ),
        (
            "<h4 class=code-header>impl Rope for <a href=/s>[T]</a> <a href=/c>[src]</a></h4>",
            "#### `impl Rope for [T]`",
        ),
        ("<h4 class=code-header>fn tie(a: <a href=/s>[Self]</a>)", "#### `fn tie(a: [Self])`"),
        ("<p>1.3.0 · <a class=srclink href=/c>source</a>", "1.3.0"),
        ("<p>[optional] Moor.", "[optional] Moor."),
        ("<ul><li>[x] is no task", "- \\[x] is no task"),
        ("<details><summary class=hideme>Expand</summary><p>Moor.", "Moor."),
        (
            '<p>Before.<blockquote class="tag-note"><p class="tag-title">Note<p>Moor.</blockquote>',
            "Before.\n\n> **Note**\n>\n> Moor.",
        ),
    ],
)
def test_small_things_that_manuals_do(markup, expected):
    assert markdown(markup) == expected
