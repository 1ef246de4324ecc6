"""A piece of markup in each written form, and Markdown as GitHub's parser reads it."""

import cmarkgfm
from cmarkgfm.cmark import Options

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import parse_fragment
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from htmlparse_spiders.extraction.writing.simplified_html import sanitized_html
from tests.body.pages import URL

EXTENSIONS = ["table", "autolink", "strikethrough", "tasklist"]


def simplified(markup):
    return sanitized_html(Document(parse_page(""), url=URL), markup)


def markdown(markup):
    return to_markdown(simplified(markup))


def read_back(text):
    html = cmarkgfm.markdown_to_html_with_extensions(text, Options.CMARK_OPT_UNSAFE, EXTENSIONS)
    return parse_fragment(html)
