"""The body as GitHub-flavoured Markdown."""

from htmlparse_spiders.extraction.tree import parse_fragment


def to_markdown(simplified_html: str) -> str:
    return parse_fragment(simplified_html).to_markdown()
