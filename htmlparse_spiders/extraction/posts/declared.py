"""The posts that a page's JSON-LD declares, for a page that shows none without its scripts."""

from dataclasses import dataclass

from htmlparse_spiders.extraction.body.finder import declared_markup
from htmlparse_spiders.extraction.fields.dates.parsing import clean_date
from htmlparse_spiders.extraction.page.linked_data import Json, types
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.writing.allowlist import safe_url
from htmlparse_spiders.extraction.writing.simplified_html import sanitized_html

_OPENERS = {"discussionforumposting", "question"}
_REPLIES = ("acceptedAnswer", "suggestedAnswer", "comment")
_MOST = 2000


@dataclass
class Post:
    html: str
    author: str | None = None
    published_at: str | None = None
    url: str | None = None
    reply_to: int | None = None


def declared_posts(page: ParsedPage) -> list[Post]:
    data = page.document.linked_data
    # A list of frequent questions has the same markup, and nobody's name.
    is_thread = not data.of_type("faqpage") and page.page_type in ("forum", "article")
    openers = [n for n in data.nodes + data.entities if is_thread and _OPENERS & set(types(n))]
    pending: list[tuple[Json, int | None]] = [(node, None) for node in openers[:1]]
    if not pending and data.articles:
        pending = [(node, None) for node in data.objects(data.articles[0], "comment", _MOST)[::-1]]
    posts: list[Post] = []
    seen: set[int] = set()
    while pending and len(seen) < _MOST:
        node, parent = pending.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if post := _post(page, node, parent):
            posts.append(post)
        # To answer the opening post is only to be in its thread.
        number = len(posts) - 1 if post and not (openers and node is openers[0]) else None
        replies = [each for key in _REPLIES for each in data.objects(node, key, _MOST)]
        pending += [(reply, number) for reply in reversed(replies)]
    is_story = openers and len(posts) == 1 and page.page_type != "forum"
    return posts if any(post.author for post in posts) and not is_story else []


def _post(page: ParsedPage, node: Json, parent: int | None) -> Post | None:
    def first(*keys: str) -> str:
        return next(
            (text for key in keys for text in page.document.linked_data.texts(node, key)), ""
        )

    raw = next(
        (
            v
            for key in ("text", "articleBody", "description")
            if isinstance(v := node.get(key), str)
        ),
        "",
    )
    if not (html := sanitized_html(page.document, declared_markup(raw))):
        return None
    date, url = first("datePublished", "dateCreated"), first("url")
    return Post(
        html,
        first("author") or None,
        clean_date(page, date) if date else None,
        (url and safe_url(page.document, url)) or None,
        parent,
    )
