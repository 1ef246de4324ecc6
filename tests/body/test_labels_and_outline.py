from dataclasses import replace

import pytest

from htmlparse_spiders.extraction.body.finder import whole_body
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from htmlparse_spiders.extraction.writing.simplified_html import simplified_html
from tests.body.pages import CLOSING, MIDDLE, OPENING, page, record, within_story


def with_only_code_chosen(markup):
    document = Document(parse_page(markup))
    body = whole_body(document.tree.select("body"))
    code = [block for block in body.kept if block.element.tag == "pre"]
    return to_markdown(simplified_html(document, replace(body, kept=code)))


APT, DNF = "<pre>apt install tides</pre>", "<pre>dnf install tides</pre>"
TABS = {
    "labels in a row": (
        '<div><div class="tabbed-labels"><label>Debian</label><label>Fedora</label></div><div>'
        f'<div class="tabbed-block">{APT}</div><div class="tabbed-block">{DNF}</div></div></div>'
    ),
    "roles, in order": (
        '<div><ul role="tablist"><li role="tab">Debian</li><li role="tab">Fedora</li></ul><div>'
        f'<div role="tabpanel">{APT}</div><div role="tabpanel" hidden>{DNF}</div></div></div>'
    ),
    "roles, by id": (
        '<div role="tablist"><button role="tab" aria-controls="b">Fedora</button>'
        '<button role="tab" aria-controls="a">Debian</button></div>'
        f'<div id="a">{APT}</div><div id="b" hidden>{DNF}</div>'
    ),
    "panels that name their tabs": (
        '<div role="tablist"><p id="a" role="tab">Debian</p><p id="b" role="tab">Fedora</p></div>'
        f'<hr><div role="tabpanel" aria-labelledby="a">{APT}</div>'
        f'<div><div role="tabpanel" aria-labelledby="b" hidden>{DNF}</div></div>'
    ),
    "labels between the panels": (
        f'<div class="tab-set"><input type="radio"><label>Debian</label><div>{APT}</div>'
        f'<input type="radio"><label>Fedora</label><div>{DNF}</div></div>'
    ),
    "labels before a box": (
        '<div class="tabs"><label>Debian</label><label>Fedora</label></div>'
        f"<div><div>{APT}</div><div>{DNF}</div></div>"
    ),
    "links": (
        '<ul class="nav nav-tabs"><li><a href="#a">Debian</a></li><li><a href="#b">Fedora</a></li>'
        f'</ul><div><div id="a">{APT}</div><div id="b" style="display:none">{DNF}</div></div>'
    ),
}


@pytest.mark.parametrize("markup", TABS.values(), ids=TABS)
def test_each_tabs_label_stands_before_its_panel(markup):
    tabs = "**Debian**\n\n```\napt install tides\n```\n\n**Fedora**\n\n```\ndnf install tides\n```"
    assert with_only_code_chosen(markup) == tabs


CODE = "import tides\ntides.read()"
TITLED = {
    "in a table": (
        '<table><tr><th colspan="2">read.py</th></tr><tr><td class="linenos"><pre>1\n2</pre></td>'
        f"<td><pre>{CODE}</pre></td></tr></table>"
    ),
    "above": f'<div><div class="code-title">read.py</div><pre>{CODE}</pre></div>',
    "inside": f'<pre><span class="filename">read.py</span><code>{CODE}</code></pre>',
}


@pytest.mark.parametrize("markup", TITLED.values(), ids=TITLED)
def test_a_listings_title_stands_before_it(markup):
    assert with_only_code_chosen(markup) == f"read.py\n\n```\n{CODE}\n```"


def test_outline_has_each_heading_with_its_anchor():
    html = page(
        f'<p>{OPENING}</p><h2 id="fares">Fares &amp; <em>fees</em></h2><p>{MIDDLE}</p>'
        f'<section id="piers"><h3>Piers</h3><p>{CLOSING}</p>'
        f'<h4>Piers<a href="#north">¶</a></h4><p>{OPENING[::-1]}</p></section>'
        f'<a name="times"></a><h2>Times</h2><p>At last. {MIDDLE}</p>'
        f"<h2>Weather</h2><p>And so. {CLOSING}</p>"
    )
    assert record(html)["details"]["outline"] == [
        {"level": 2, "text": "Fares & fees", "anchor": "fares"},
        {"level": 3, "text": "Piers", "anchor": "piers"},
        {"level": 4, "text": "Piers", "anchor": "north"},
        {"level": 2, "text": "Times", "anchor": "times"},
        {"level": 2, "text": "Weather", "anchor": None},
    ]


def test_outline_is_empty_without_headings():
    assert record(within_story(""))["details"]["outline"] == []
