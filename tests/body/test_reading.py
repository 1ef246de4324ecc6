"""Text that a browser shows, or a click would, though it is not in the markup as plain text."""

import gzip
import json
import random
from html import escape

import pytest

from htmlparse_spiders import extract
from tests.body.pages import CLOSING, MIDDLE, OPENING, STORY, URL, body, page, simplified

TITLE = "Ferry to run all winter"
PARAGRAPHS = [OPENING, MIDDLE, CLOSING]


def visible_text(html):
    return extract(html, formats=["html_parser"])["html_parser"]["text"]


def shadow(content, mode="open"):
    return f'<template shadowrootmode="{mode}">{content}</template>'


SHADOWS = {
    "open": f"<x-story>{shadow(STORY)}</x-story>",
    "closed": f"<div>{shadow(STORY, 'closed')}</div>",
    "slots": (
        f'<x-story><p slot="end">{CLOSING}</p><p>{MIDDLE}</p><p slot="none">Never shown.</p>'
        + shadow(
            f'<slot name="top"><p>{OPENING}</p></slot><slot>Empty.</slot><slot name="end"></slot>'
        )
        + "</x-story>"
    ),
    "a slot passed on": (
        "<x-outer>"
        + shadow(f"<x-inner>{shadow(f'<p>{OPENING}</p><slot></slot>')}<slot></slot></x-inner>")
        + f"<p>{MIDDLE}</p><p>{CLOSING}</p></x-outer>"
    ),
}


@pytest.mark.parametrize("markup", SHADOWS.values(), ids=SHADOWS)
def test_shadow_roots_are_read_as_shown(markup):
    html = page(f"{markup}<template><p>Never shown either.</p></template>")
    assert body(html) == STORY
    assert visible_text(html) == " ".join([TITLE, *PARAGRAPHS])


def waiting(name):
    return f'<!--$?--><template id="{name}"></template><p>Loading the story</p><!--/$-->'


STREAMS = {
    "by script": (
        f"{waiting('B:0')}<p>{MIDDLE}</p>{waiting('B:1')}",
        f'<div hidden id="S:0"><p>{CLOSING}</p></div><script>$RC("B:1","S:0")</script>'
        f'<div hidden id="S:7"><p>{OPENING}</p></div><script>$RC("B:0","S:7")</script>',
    ),
    "a piece in a piece": (
        f"<p>{OPENING}</p>{waiting('B:0')}",
        f'<div hidden id="S:0"><template id="P:1"></template><p>{CLOSING}</p></div>'
        f'<div hidden id="S:1"><p>{MIDDLE}</p></div>'
        '<script>$RS("S:1","P:1");$RC("B:0","S:0")</script>',
    ),
    "scripts stripped": (waiting("xB:a"), f'<div hidden id="xS:a">{STORY}</div>'),
}


@pytest.mark.parametrize(("story", "pieces"), STREAMS.values(), ids=STREAMS)
def test_streamed_pieces_take_their_places(story, pieces):
    html = page(story).replace("</body>", f"{pieces}</body>")
    assert body(html) == STORY
    assert visible_text(html) == " ".join([TITLE, *PARAGRAPHS])


def as_json(value):
    return json.dumps(value).replace("<", "\\u003c")


def state(value):
    return f'<script type="application/json">{as_json(value)}</script>'


def shell(data, title=TITLE):
    return f"""<title>{title} | Harbour Post</title><nav><a href="/">Home</a></nav>
        <div id="root"></div>{data}<footer>© Harbour Post</footer><script src="/a.js"></script>"""


PIECE = {"title": TITLE, "body": STORY}
OTHER = {
    "title": "Lighthouse gets a new lamp",
    "body": "<p>The old lamp on the rock was lit again.</p>" * 30,
}
FLIGHT = f"1:T{len(STORY):x},{STORY}2:{json.dumps({'title': TITLE, 'content': '$1'})}\n"
BODIES = {
    "markup": STORY,
    "escaped markup": escape(STORY),
    "lines": "\n".join(PARAGRAPHS),
    "strings": PARAGRAPHS,
    "rendered": {"rendered": STORY},
    "spans": [
        {"_type": "block", "children": [{"text": text[:9]}, {"text": text[9:]}]}
        for text in PARAGRAPHS
    ],
    "nodes": {
        "nodeType": "document",
        "content": [
            {"nodeType": "paragraph", "data": {}, "content": [{"nodeType": "text", "value": text}]}
            for text in PARAGRAPHS
        ],
    },
    "blocks": {"blocks": [{"type": "paragraph", "data": {"text": text}} for text in PARAGRAPHS]},
}
STATES = {
    **{name: state({"post": {"title": TITLE, "content": value}}) for name, value in BODIES.items()},
    "titled in markup": state({"title": f"<i>{TITLE[:5]}</i>{TITLE[5:]}", "body": STORY}),
    "by its address": '<link rel="canonical" href="https://example.org/news/winter-ferry/">'
    + state([{**OTHER, "slug": "new-lamp"}, {**PIECE, "title": "Ahoy", "slug": "winter-ferry"}]),
    "in two formats": state({**PIECE, "text": "\n".join(PARAGRAPHS[1:])}),
    "in a string": state({"queries": {"7": {"data": json.dumps({"post": PIECE})}}}),
    "among others": state({"posts": [OTHER, PIECE]}),
    "assigned": f'<script>window.__STATE__ = {{"a":undefined,"b":{as_json(PIECE)}}};</script>',
    "parsed": f"<script>self.data = JSON.parse({as_json(json.dumps(PIECE))})</script>",
    "not JSON": (
        f"<script>window.__NUXT__=(function(a){{return {{id:a,title:{as_json(TITLE)},"
        f"body:{as_json(STORY)}}}}}(1))</script>"
    ),
    "by position": state([{"data": 1}, {"title": 2, "body": 3, "up": 0}, TITLE, STORY]).replace(
        "<script", '<script id="__NUXT_DATA__"'
    ),
    "in rows": "".join(
        f"<script>self.__next_f.push([1,{as_json(part)}])</script>"
        for part in (FLIGHT[:99], FLIGHT[99:])
    ),
    "attribute": f'<div data-page="{escape(json.dumps({"props": PIECE}))}"></div>',
    "markup in an attribute": f'<div data-content="{escape(STORY)}"></div>',
    "typed pairs": (
        f'<astro-island props="{escape(json.dumps({"body": [0, STORY]}))}"></astro-island>'
    ),
}


@pytest.mark.parametrize("data", STATES.values(), ids=STATES)
def test_a_body_held_only_as_data_is_read(data):
    record = extract(shell(data), url=URL)
    assert record["parse"]["data"]["primaryContent"]["text"]["simplifiedHtml"] == STORY
    assert record["parse"]["data"]["consumability"]["isConsumable"]
    assert record["html_parser"]["text"] == ""


def test_a_body_stored_as_markdown_keeps_its_structure():
    source = f"{OPENING}\n\n## The fares\n\n{MIDDLE}\n\n{CLOSING}"
    assert "<h2>The fares</h2>" in body(shell(state({"title": TITLE, "markdown": source})))


NOT_THE_BODY = {
    "another story": state(OTHER),
    "several stories": state([{"body": OTHER["body"]}, {"body": STORY}]),
    "one part of several": state({**PIECE, "sections": [{"copy": OTHER["body"] * 2}]}),
    "a section titled like the page": state([{**PIECE, "title": "Ferry to run all"}, OTHER]),
    "terms": state({"cookieBanner": {"text": STORY}}),
    "translations": state({"i18n": {"about": {"body": STORY}}}),
    "a style sheet": state({"content": "a { color: red; margin: 0 } " * 40}),
    "broken": f'<script type="application/json">{"[" * 5000}</script>',
}


@pytest.mark.parametrize("data", NOT_THE_BODY.values(), ids=NOT_THE_BODY)
def test_other_data_leaves_a_shell_a_shell(data):
    assert "--render auto" in json.dumps(extract(shell(data), url=URL)["parse"])


def test_data_does_not_add_to_a_page_that_shows_its_story():
    assert body(page(STORY, after=state({"title": TITLE, "body": OTHER["body"]}))) == STORY


ANSWER = "Bicycles travel free, but must be lashed to the rail on the open deck for the crossing."
ACCORDIONS = {
    "named by its button": (
        '<div><button aria-controls="a">Can I bring a bicycle?</button></div>'
        f'<div id="a" hidden><p>{ANSWER}</p></div>'
    ),
    "after its heading": (
        f'<h3><button>Can I bring a bicycle?</button></h3><div class="hidden">{ANSWER}</div>'
    ),
    "in a named group": (
        '<div class="accordion-item"><h3>Can I bring a bicycle?</h3>'
        f'<div style="display:none"><p>{ANSWER}</p></div></div>'
    ),
}


@pytest.mark.parametrize("markup", ACCORDIONS.values(), ids=ACCORDIONS)
def test_a_folded_panel_is_read(markup):
    assert ANSWER in simplified(markup)


def test_a_pop_up_is_not_a_panel():
    button = '<button aria-haspopup="true" aria-expanded="false" aria-controls="a"></button>'
    assert simplified(f'{button}<div id="a" hidden><p>{ANSWER}</p></div>') == ""


CHINESE = [
    "岛上的渡轮今年冬天将照常开行，这是四十年来的第一次，港务局周二宣布了这个消息。",
    "渡轮每天早上七点和中午从北码头出发，票价保持不变，多出的油费由港务局承担。",
    "自从岛上的学校关闭以后，居民就一直希望冬天也能通航，孩子们不必再寄宿在外。",
]
JAPANESE = "島のフェリーは今年の冬も運航されることになりました。港の委員会が火曜日に発表しました。"
RUSSIAN = "Паром на остров впервые за сорок лет будет ходить всю зиму, сообщило управление порта."


def test_a_short_hidden_body_in_chinese_is_read():
    story = "".join(f"<p>{text}</p>" for text in CHINESE)
    assert (
        body(page(f'<div style="visibility:hidden">{story}</div>', title="渡轮冬季照常")) == story
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("".join(CHINESE), "gbk"), (RUSSIAN, "cp1251"), (JAPANESE, "shift_jis"), ("Café à", "cp1252")],
)
def test_an_undeclared_charset_is_detected(text, encoding):
    assert visible_text(f"<p>{text}</p>".encode(encoding)) == text


XHTML = (
    '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head><body>'
    '<p>Café<br/>one</p><div hidden="hidden"/><p><![CDATA[two <b>]]></p>'
    '<script>write("<i/>")</script><p>three</p></body></html>'
)


@pytest.mark.parametrize(
    "html",
    [
        XHTML,
        XHTML.encode(),
        XHTML.encode("utf-16"),
        f'<?xml version="1.0" encoding="macintosh"?>{XHTML}'.encode("mac-roman"),
    ],
)
def test_xhtml_closes_its_own_tags(html):
    assert visible_text(html) == "Café one two <b> three"
    assert extract(html, formats="html")["html"].endswith(XHTML)


def test_in_html_a_meta_charset_outranks_an_xml_declaration():
    html = f'<?xml version="1.0" encoding="iso-8859-1"?><meta charset="utf-8"><p>{RUSSIAN}'
    assert visible_text(html.encode()) == RUSSIAN
    assert extract(html.encode(), formats="html")["html"] == html


def test_a_self_closed_script_never_costs_a_page_all_its_words():
    assert visible_text('<head><script src="a.js"/></head><p>High water</p>') == "High water"


NOT_PAGES = {
    "a PostScript file": b"%!PS-Adobe-3.0\n" + STORY.encode(),
    "an image": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "compressed data": gzip.compress(STORY.encode()),
    "binary data": random.Random(0).randbytes(3000),
    "a URL": f" {URL}\n",
}


@pytest.mark.parametrize(("kind", "content"), NOT_PAGES.items(), ids=NOT_PAGES)
def test_what_is_not_a_page_is_an_error_that_names_it(kind, content):
    text = content if isinstance(content, str) else content.decode("latin-1")
    for given in (content, text):
        record = extract(given)
        assert record["error"]["code"] == "not_html"
        assert kind in record["error"]["message"]
        assert not record["parse"]["success"]


@pytest.mark.parametrize("html", ["", "High water", f"<p>{URL}</p>", "\0\0\0\0<p>a\x01</p>"])
def test_odd_pages_are_still_pages(html):
    assert extract(html)["error"] is None
