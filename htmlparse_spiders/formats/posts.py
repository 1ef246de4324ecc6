"""The posts format: a thread's posts, or a story's reader comments."""

from typing import Annotated, TypedDict

from htmlparse_spiders.formats.comparing import steady_value
from htmlparse_spiders.formats.format import Format, Schema, Time
from htmlparse_spiders.items import Page


class Post(TypedDict):
    author: str | None
    published_at: Time | None
    text: str
    markdown: str
    url: str | None
    reply_to: Annotated[int | None, Schema(minimum=0)]


def _compared(page: Page) -> list[object]:
    """Without the dates: one that is counted back from the fetch is never twice the same."""
    posts = page.content.posts if page.content else []
    return [steady_value(page.results.drift, [post["author"], post["text"]]) for post in posts]


Value = Annotated[
    list[Post] | None,
    Format(
        content_fields=("posts",),
        build=lambda page: page.content.posts if page.content else None,
        compared={"posts": _compared},
        text_of=lambda value: "\n".join(post["text"] for post in value or ()),
    ),
]
