"""The `posts` field."""

from typing import Any

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.posts.declared import Post, declared_posts
from htmlparse_spiders.extraction.posts.thread import completed, shown_posts
from htmlparse_spiders.extraction.writing.markdown import to_markdown
from htmlparse_spiders.extraction.writing.plain_text import plain_text


def _posts(page: ParsedPage) -> Found:
    posts = completed(page.once(shown_posts)) or declared_posts(page)
    return Found(list(map(_as_item, posts)), "")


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
