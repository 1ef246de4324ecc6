"""The body as simplified HTML, as far as the verdict lets it go."""

from dataclasses import replace

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.field import DerivedField
from htmlparse_spiders.extraction.fields.known import known_fields
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.fields.video import VIDEO_URL
from htmlparse_spiders.extraction.page.tree import escape
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.posts.forum_body import forum_html
from htmlparse_spiders.extraction.verdicts.judge import find_obstacle
from htmlparse_spiders.extraction.verdicts.teasers import pitch_at
from htmlparse_spiders.extraction.writing.simplified_html import sanitized_html, simplified_html


def _clean_html(page: ParsedPage, raw: str) -> str | None:
    return sanitized_html(page.document, raw) or None


def _body_html(page: ParsedPage) -> Found | None:
    rule, verdict = page.once(find_obstacle)
    if not verdict.has_content:
        return None
    if rule == "video_page":
        markup = _video_link(page)
    elif verdict.restrictions or not (markup := forum_html(page)):
        markup = simplified_html(
            page.document,
            _without_pitch(page, verdict.evidence) if verdict.restrictions else page.body,
            known_fields(page),
        )
    return Found(markup, "body") if markup else None


def _video_link(page: ParsedPage) -> str:
    """What a player becomes in any body."""
    url = VIDEO_URL.of(page)
    link = f'<p><a href="{escape(url)}">{escape(TITLE.of(page) or url)}</a></p>'
    return sanitized_html(page.document, link)


def _without_pitch(page: ParsedPage, prompt: str) -> Body:
    """A wall's sales pitch is not part of the teaser above it."""
    body = page.body
    for block in body.outline.blocks:
        is_prompt = prompt and prompt in block.text and len(block.text) < 2 * len(prompt) + 40
        if is_prompt and any(b.element.tag != "h1" and b.start < block.start for b in body.kept):
            # Other fields still read the whole body, so the cut is made in a copy.
            pitch = pitch_at(page, block)
            blocks = [
                replace(b, kept=False) if b.start in pitch else b for b in body.outline.blocks
            ]
            kept = [each for each in blocks if each.kept]
            return replace(body, kept=kept, outline=replace(body.outline, blocks=blocks))
    return body


SIMPLIFIED_HTML = DerivedField("simplified_html", _clean_html, derive=_body_html)
