"""The markdown format: the body as Markdown."""

from typing import Annotated

from htmlparse_spiders.formats.comparing import content_parts
from htmlparse_spiders.formats.format import Format
from htmlparse_spiders.items import Page


def body_markdown(body: str) -> str:
    from htmlparse_spiders.extraction.writing.markdown import to_markdown

    return to_markdown(body)


def markdown_of(page: Page) -> str | None:
    body = page.content and page.content.simplified_html
    return page.results.conversions.of(body_markdown, body) if body else None


Value = Annotated[
    str | None,
    Format(
        content_fields=("simplified_html",),
        converts=body_markdown,
        build=markdown_of,
        compared=content_parts(),
        file_ending="md",
    ),
]
