"""The `posts` field."""

import re
from typing import Any

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.posts.declared import Post, declared_posts
from htmlparse_spiders.extraction.posts.thread import completed, shown_posts
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from htmlparse_spiders.extraction.writing.plain_text import plain_text

_MEMBERS_PATH = re.compile(r"[^/]/(?:members?|users?|profiles?|people|u)[/.?]", re.I)


def _posts(page: ParsedPage) -> Found:
    posts = completed(page.once(shown_posts)) or declared_posts(page)
    return Found([] if _are_a_members(page, posts) else list(map(_as_item, posts)), "")


def _are_a_members(page: ParsedPage, posts: list[Post]) -> bool:
    """A member's own page repeats what they wrote in other threads, under their name or none."""
    authors = {post.author or "" for post in posts}
    return (
        len(authors) == 1
        and page.page_type != "article"
        and bool(_MEMBERS_PATH.search(page.site.url[:500]))
        and authors.pop().casefold() in page.document.title.casefold()
    )


def _as_item(post: Post) -> dict[str, Any]:
    return {
        "author": post.author,
        "published_at": post.published_at,
        "text": plain_text(post.html),
        "markdown": to_markdown(post.html),
        "url": post.url,
        "reply_to": post.reply_to,
    }


POSTS = DerivedField("posts", as_given, derive=_posts)
