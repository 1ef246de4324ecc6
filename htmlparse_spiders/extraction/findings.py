"""Every field and verdict of the parse format for one page, each with its source."""

from collections.abc import Callable, Iterator
from typing import Any

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.fields import FIELDS
from htmlparse_spiders.extraction.fields.date_text import clean_date
from htmlparse_spiders.extraction.fields.image import clean_url
from htmlparse_spiders.extraction.fields.publisher import clean_publisher
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.strings import tidy
from htmlparse_spiders.extraction.page.tree import escape
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field, Found, clean_flag
from htmlparse_spiders.extraction.verdicts import judge, syndication
from htmlparse_spiders.extraction.verdicts.digest import IS_DIGEST
from htmlparse_spiders.extraction.verdicts.sponsorship import IS_SPONSORED
from htmlparse_spiders.extraction.verdicts.verdict import Verdict
from htmlparse_spiders.extraction.writing.simplified_html import sanitized_html, simplified_html

Findings = Iterator[tuple[str, Found]]


def _clean_domain(piece: Piece, raw: str) -> str | None:
    text = tidy(raw)
    return host_of(text if "//" in text else f"//{text}") or None


def _clean_html(piece: Piece, raw: str) -> str | None:
    return sanitized_html(piece.document, raw) or None


_ORIGIN = (
    Field("original_url", clean_url),
    Field("original_domain", _clean_domain),
    Field("original_publisher", clean_publisher),
    Field("original_published_at", clean_date),
)
CLEANERS: dict[str, Callable[[Piece, str], Any]] = {
    **{field.name: field.clean for field in (*FIELDS, *_ORIGIN)},
    **dict.fromkeys(("is_sponsored", "is_digest", "syndicated", "is_consumable"), clean_flag),
    "simplified_html": _clean_html,
}
"""What turns a raw string into each field's value."""


def find_all(piece: Piece) -> dict[str, Found]:
    """What the page gives for each attribute of `PrimaryContent`."""
    findings = {}
    for name, found in _findings(piece):
        findings[name] = found
        piece.values[name] = found.value
    return findings


def _findings(piece: Piece) -> Findings:
    for field in FIELDS:
        if found := field.find(piece):
            yield field.name, found
    if piece.body.text:
        yield IS_DIGEST.name, IS_DIGEST.find(piece)
    rule, verdict = judge(piece)
    if verdict.has_content:
        if markup := _video_link(piece) if rule == "video_page" else _markup(piece, verdict):
            yield "simplified_html", Found(markup, "body")
            yield IS_SPONSORED.name, IS_SPONSORED.find(piece)
            yield from _origin(piece)
        elif not verdict.restrictions:
            rule, verdict = "no_text", Verdict("The page has a headline and no text below it")
    yield from _access(piece, rule, verdict)


def _video_link(piece: Piece) -> str:
    """What a player becomes in any body."""
    url = piece.values["video_url"]
    link = f'<p><a href="{escape(url)}">{escape(piece.values.get("title") or url)}</a></p>'
    return sanitized_html(piece.document, link)


def _markup(piece: Piece, verdict: Verdict) -> str:
    if verdict.restrictions:
        _cut_at_prompt(piece.body, verdict.evidence)
    return simplified_html(
        piece.document,
        piece.body,
        headline=piece.headline.text if piece.headline else piece.values.get("title"),
        author=piece.values.get("author"),
        lead_image_url=piece.values.get("image_url"),
    )


def _cut_at_prompt(body: Body, prompt: str) -> None:
    """A wall's sales pitch is not part of the teaser above it."""
    for position, block in enumerate(body.kept):
        is_prompt = prompt and prompt in block.text and len(block.text) < 2 * len(prompt) + 40
        if is_prompt and any(earlier.element.tag != "h1" for earlier in body.kept[:position]):
            for later in body.kept[position:]:
                later.kept = False
            body.kept = body.kept[:position]
            return


def _access(piece: Piece, rule: str, verdict: Verdict) -> Findings:
    consumable = Found(verdict.is_consumable, rule, verdict.evidence)
    reason = verdict.reason
    if override := Field("is_consumable", clean_flag).find(piece):
        has_content = "simplified_html" in piece.values
        if override.value != verdict.is_consumable and has_content:
            consumable, reason = override, "The site's override decides."
    yield "is_consumable", consumable
    yield "reason", Found(reason, "")
    if verdict.restrictions:
        kinds = [kind.value for kind in verdict.restrictions]
        yield "access_restrictions", Found(kinds, rule, verdict.evidence)
    if verdict.is_script_shell:
        yield "is_script_shell", Found(True, rule)


def _origin(piece: Piece) -> Findings:
    given = {field.name: found for field in _ORIGIN if (found := field.find(piece))}
    flag = Field("syndicated", clean_flag).find(piece)
    if flag and not flag.value:
        yield "syndicated", flag
        return
    origins = ((rule.__name__, origin) for rule in syndication.RULES for origin in rule(piece))
    rule, origin = next(origins, ("", syndication.Origin("")))
    if not (rule or flag or given):
        yield "syndicated", Found(False, "")
        return
    yield "syndicated", flag or Found(True, rule or "override", origin.evidence)
    if "original_url" in given:
        origin = origin._replace(url=given["original_url"].value)
    origin = syndication.completed(piece, origin)
    for field in _ORIGIN:
        value = getattr(origin, field.name.removeprefix("original_"))
        if found := given.get(field.name) or (
            value and Found(value, rule or "override", origin.evidence)
        ):
            yield field.name, found
