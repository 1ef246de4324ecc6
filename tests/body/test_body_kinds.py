import pytest

from htmlparse_spiders.extraction.page.tree import Text, collapse, parse_fragment
from tests.body.kinds import FRAMES, KINDS
from tests.body.pages import record


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("kind", KINDS)
def test_unseen_kind_of_page_is_whole_and_has_nothing_of_its_frame(kind, frame):
    content = parse_fragment(KINDS[kind])
    headline = content.select_one("h1")
    headline.extract()
    html = f"<title>{headline.text}</title>{FRAMES[frame].format(KINDS[kind])}"
    text = collapse(record(html)["details"]["text"])
    lines = [collapse(node.data) for node in content.descendants if isinstance(node, Text)]
    assert [line for line in lines if line not in text] == []
    assert "Elsewhere" not in text
