"""The rules that overrule the model, tried on chances that the test sets."""

import numpy as np
import pytest

from htmlparse_spiders.extraction.body.features import features_of
from htmlparse_spiders.extraction.body.figures import find_captions
from htmlparse_spiders.extraction.body.finder import page_outline
from htmlparse_spiders.extraction.body.model import Judgement
from htmlparse_spiders.extraction.body.selection import select
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from tests.body.pages import CLOSING, MIDDLE, OPENING, page

CHANCES = {"sure": 0.98, "doubted": 0.02, None: 0.001}
START = f'<div class="text" title="sure"><p>{OPENING}</p><p>{MIDDLE}</p></div>'


def kept_texts(markup, page_type="article", **parts):
    """A block's chance is named by the `title` of an element around it."""
    document = Document(parse_page(page(markup, **parts)))
    outline = page_outline(document)
    features = features_of(document, outline, find_captions(outline))
    marks = (block.element.closest("[title]") for block in outline.blocks)
    chances = np.array([CHANCES[mark and mark.attr("title")] for mark in marks])
    kept, _ = select(outline, features, {}, Judgement(chances, page_type))
    return [block.text for block, is_kept in zip(outline.blocks, kept, strict=True) if is_kept]


def teasers(count):
    return "".join(f'<p><a href="/{n}">Storm closes quay {n}</a></p>' for n in range(count))


@pytest.mark.parametrize(
    ("name", "count", "goes_on"), [("text last", 2, True), ("text", 1, False), ("about", 2, False)]
)
def test_paragraphs_styled_as_the_storys_go_on_after_teasers(name, count, goes_on):
    rest = [f"Day {day}. {CLOSING}" for day in range(count)]
    box = f'<div class="{name}" title="doubted"><p>{"<p>".join(rest)}</div>'
    assert kept_texts(START + teasers(3) + box) == [OPENING, MIDDLE, *(rest if goes_on else [])]


@pytest.mark.parametrize(
    ("line", "is_kept"), [("广告", False), ("広告", False), ("广告牌在风暴中被吹倒了", True)]
)
def test_an_adverts_label_goes_in_scripts_without_spaces(line, is_kept):
    assert (line in kept_texts(f'{START}<div title="sure"><p>{line}<p>{CLOSING}</div>')) == is_kept


@pytest.mark.parametrize(
    ("link", "is_kept"), [('"#top">Back to top', False), ('"edit.html">Edit', True)]
)
def test_a_manuals_repeated_link_goes_only_if_it_is_a_button(link, is_kept):
    parts = "".join(f"<p>Part {n}. {CLOSING}<p><a href={link}</a>" for n in range(3))
    texts = kept_texts(f'<div title="sure">{parts}</div>', "documentation")
    assert (link.partition(">")[2] in texts) == is_kept
