"""The fields of `originallyPublished`."""

from collections.abc import Callable
from typing import Any

from htmlparse_spiders.extraction.field import DerivedField, clean_flag
from htmlparse_spiders.extraction.fields.dates.parsing import clean_date
from htmlparse_spiders.extraction.fields.declared import clean_url
from htmlparse_spiders.extraction.fields.publisher import clean_publisher
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.strings import tidy
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.verdicts import syndication
from htmlparse_spiders.extraction.verdicts.body_html import SIMPLIFIED_HTML


def _clean_domain(page: ParsedPage, raw: str) -> str | None:
    text = tidy(raw)
    return host_of(text if "//" in text else f"//{text}") or None


def _first_origin(page: ParsedPage) -> tuple[str, syndication.Origin]:
    origins = ((rule.__name__, origin) for rule in syndication.RULES for origin in rule(page))
    return next(origins, ("", syndication.Origin("")))


def _is_syndicated(page: ParsedPage) -> Found:
    rule, origin = page.once(_first_origin)
    # To say whose piece it is, is to say that it is another's.
    if not rule and any(field.is_given(page) for field in ORIGINALS):
        rule = "override"
    return Found(bool(rule), rule, origin.evidence)


def _original(part: str, clean: Callable[[ParsedPage, str], Any]) -> DerivedField:
    def derive(page: ParsedPage) -> Found | None:
        rule, origin = page.once(_first_origin)
        if part != "url" and (url := ORIGINAL_URL.of(page)):
            origin = origin._replace(url=url)
        value = getattr(syndication.completed(page, origin), part)
        return Found(value, rule or "override", origin.evidence) if value else None

    return DerivedField(f"original_{part}", clean, needs=SYNDICATED.of, derive=derive)


SYNDICATED = DerivedField("syndicated", clean_flag, needs=SIMPLIFIED_HTML.of, derive=_is_syndicated)
ORIGINAL_URL = _original("url", clean_url)
ORIGINALS = (
    ORIGINAL_URL,
    _original("domain", _clean_domain),
    _original("publisher", clean_publisher),
    _original("published_at", clean_date),
)
