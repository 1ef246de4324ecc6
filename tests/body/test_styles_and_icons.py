"""What styles, icons and scripts say, where tags do not."""

import pytest

from tests.body.pages import CLOSING, MIDDLE, OPENING, body, page, record, simplified

LINE = "<p>A season ticket for the winter crossing costs {} from the first of November.</p>"


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ('<span style="TEXT-DECORATION: red line-through">£48</span> £30', "<s>£48</s> £30"),
        ('<span class="text-sm line-through">£48</span> £30', "<s>£48</s> £30"),
        ('<b class="price--old">£48</b> £30', "<s><strong>£48</strong></s> £30"),
        ('<span class="hover:line-through strike-news">£48</span>', "£48"),
        (
            '<span style="font-weight: 700;font-style:italic">£3</span>',
            "<strong><em>£3</em></strong>",
        ),
        ('<b style="font-weight:normal">£3</b>', "£3"),
        ('£3<span style="vertical-align:super">99</span>', "£3<sup>99</sup>"),
        ('<img alt="🎟️" src="/e/1f39f.png">', "🎟️"),
        ('<img class="smilie" alt=":(" src="/s/sad.gif"> more', ":( more"),
        (
            '<code><span class="twoslash-popup-container">: int</span>fare</code>',
            "<code>fare</code>",
        ),
        ('<span class="hover-container">£3</span>', "£3"),
    ],
)
def test_inline(given, written):
    assert simplified(LINE.format(given)) == LINE.format(written)


@pytest.mark.parametrize(
    "box", ['div style="white-space:pre-line"', 'p class="whitespace-pre-wrap"']
)
def test_a_sources_lines_are_kept_where_the_page_shows_them(box):
    text = f"\n{OPENING}\n \n\n<b>Times\n\nSeven</b>\nNoon\n\n{MIDDLE}\n"
    assert body(page(f"<{box}>{text}</{box.split()[0]}><p>{CLOSING}\n\nEnd.</p>")) == (
        f"<p>{OPENING}</p><p><strong>Times</strong></p><p><strong>Seven</strong><br>Noon</p>"
        f"<p>{MIDDLE}</p><p>{CLOSING} End.</p>"
    )


@pytest.mark.parametrize(
    ("yes", "no", "row"),
    [
        ("<svg><title>Yes</title></svg>", "<div><svg aria-label=No></svg></div>", "Yes | No"),
        ('<i class="fa fa-check"></i>', '<i class="fas fa-times"></i>', "✓ | ✗"),
        ('<svg></svg><span class="sr-only">Included</span>', "", "Included |"),
        (
            '<img src="/y.png" alt="Ja" width=16 height=16>',
            "<a href=/x><i title=Buy></i></a>",
            "Ja |",
        ),
    ],
)
def test_a_tables_icons_are_read(yes, no, row):
    rows = f"<tr><td>Bicycles<td>{yes}<td>{no}<tr><td>Seats<td>120<td>80"
    table = f"<table><tr><th>Carries<th>Day boat<th>Night boat{rows}</table>"
    markdown = record(page(f"<p>{OPENING}</p>{table}<p>{MIDDLE}</p>"))["markdown"]
    assert f"| Bicycles | {row}" in markdown and "Buy" not in markdown


@pytest.mark.parametrize(
    ("script", "link"),
    [
        ("https://gist.github.com/ann/0a1b.js?file=a.py", "https://gist.github.com/ann/0a1b"),
        ("//jsfiddle.net/ann/x1y2/embed/js/", "https://jsfiddle.net/ann/x1y2/"),
        ("https://git.example/-/snippets/12.js", "https://git.example/-/snippets/12"),
        ("https://cdn.example/player.js", None),
    ],
)
def test_what_a_script_embeds_is_a_link(script, link):
    written = simplified(f'<script src="{script}"></script>')
    assert f'<a href="{link}">' in written if link else not written


@pytest.mark.parametrize(
    ("label", "opening"), [("bash", '<pre><code class="language-bash">'), ("a.sh", "<p>a.sh</p>")]
)
def test_an_editors_toolbar_is_no_part_of_its_code(label, opening):
    toolbar = f"<div><span>{label}</span><button>Copy code</button></div>"
    written = simplified(f"<pre><div>{toolbar}<div><code>ls\n  pwd</code></div></div></pre>")
    assert written.startswith(opening) and written.endswith(">ls\n  pwd</code></pre>")


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<sup><a href="#fn1">1</a></sup>', '<div hidden id="fn1">Ibid., 4.</div>'),
        (
            '<a href="#" data-note="n1">*</a>',
            '<p style="display:none" class="fn" id="n1">Ibid., 4.',
        ),
        (
            '<a href="#sdfootnote1sym">i</a>',
            '<div><p><a name="sdfootnote1sym">i</a> Ibid., 4.</div>',
        ),
    ],
)
def test_a_note_is_kept_with_its_mark(mark, note):
    other = '<div hidden id="fn9">Never pointed to.</div>'
    written = body(page(f"<p>{OPENING}{mark}</p><p>{MIDDLE}</p><p>{CLOSING}</p>{other}{note}"))
    assert written.endswith("Ibid., 4.</p>") and "Never" not in written
