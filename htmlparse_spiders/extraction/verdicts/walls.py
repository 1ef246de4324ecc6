"""Pages that stand in place of the one asked for: challenges, blocks and log-in forms."""

import re

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.evidence import (
    SMALL_PAGE,
    Restriction,
    Verdict,
    has_error_status,
    is_thin,
    noscript_lines,
    notice_with,
    notices,
    page_names,
    presents_a_piece,
)

# Only what a vendor serves on its challenge: their passive scripts are on whole articles too.
_CHALLENGE_MARKS = (
    "_cf_chl_opt",
    "cf-browser-verification",
    "captcha-delivery.com",
    "px-captcha",
    "sucuri_cloudproxy_js",
    "gokuProps",
    "AwsWafIntegration.checkForceRefresh",
    "Incapsula incident",
    "_Incapsula_Resource?CWUDNSAI",
    "_Incapsula_Resource?SWUDNSAI",
    "distil_r_",
    "bm-verify",
    "sec-if-cpt",
    "errors.edgesuite.net",
    "/.well-known/ddos-guard/",
    "/.well-known/sgcaptcha",
    "anubis_challenge",
    "validate.perfdrive.com",
    "slowAES.decrypt",
)
# These are a challenge on a page that has nothing else, not even a title.
_BARE_MARKS = ("_Incapsula_Resource", "KPSDK", "/TSPD/", "awswaf.com", "__qrator")
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha")
# Only what a person has to solve: vendors serve their silent device checks from the same hosts.
_CAPTCHA_WIDGET = """:is(.g-recaptcha, .h-captcha, .cf-turnstile):not([data-size=invisible]),
    #px-captcha, .geetest_holder, img[src*=captcha i]:not([src*=logo i], [src*=captcha-delivery]),
    input[name*=captcha i]:not([type=hidden]),
    form[action*=captcha i] :is(button, input:not([type=hidden])),
    iframe[src*=captcha i]:not([src*=interstitial], [src*='size=invisible'], [src*='t=bv']),
    script[src*='captcha.awswaf'], script[src*='captcha-delivery.com/c.js']"""
_OTHER_FORM = "textarea:not([name*=captcha i]), input[type=password], input[type=email]"
_CREDENTIALS = (
    "input[type=password], input[type=email], input[autocomplete~=username],"
    " input[name*=user i], input[name*=login i], input[name*=email i]"
)
_BELOW_THE_BODY = 20
_LOGIN_PATH = re.compile(r"/(?:log-?in|sign[-_]?in|authwall|sso|wp-login)(?:[/.?]|$)", re.I)


def challenge(page: ParsedPage) -> Verdict | None:
    document = page.document
    if page.layout.visible_chars >= SMALL_PAGE and not has_error_status(page):
        return None
    # A contact or log-in form may have a CAPTCHA of its own.
    is_form = document.tree.select_one(_OTHER_FORM) is not None
    may_be_notice = has_error_status(page) or not (is_form or presents_a_piece(page))
    asked = notice_with(page, "captcha") if may_be_notice else ""
    header = next((name for name in _CHALLENGE_HEADERS if name in document.headers), "")
    evidence = (
        asked
        or (may_be_notice and notice_with(page, "bot"))
        or (page.layout.visible_chars < 300 and notice_with(page, "bot", noscript_lines(page)))
        or (may_be_notice and _challenge_title(page))
        or (header and f"{header}: {document.headers[header]}")
        or _vendor_mark(page)
        or (_refused_client(page) if may_be_notice else "")
    )
    if not evidence and not (may_be_notice and not is_form and _is_only_a_widget(page)):
        return None
    has_widget = document.tree.select_one(_CAPTCHA_WIDGET) is not None
    if asked or has_widget or document.headers.get("x-amzn-waf-action") == "captcha":
        kinds = (Restriction.BOT, Restriction.CAPTCHA)
        return Verdict("A CAPTCHA stands in place of the page", evidence, kinds)
    return Verdict("A bot check stands in place of the page", evidence, (Restriction.BOT,))


def _challenge_title(page: ParsedPage) -> str:
    return next((name for name in page_names(page) if page.phrases.is_all("bot_title", name)), "")


def _refused_client(page: ParsedPage) -> str:
    """The line in which a refusal names the client: its address, its program or its kind."""
    status = page.document.status
    if status in (401, 402, 404, 410) or page.layout.visible_chars >= SMALL_PAGE:
        return ""
    # Without a status, the page has to call itself a refusal, or say nothing else.
    lines = page_names(page) if page.layout.visible_chars > 300 else None
    refusal = notice_with(page, "refusal", lines)
    is_named = refusal and (lines is None or len(refusal) < 40)
    return notice_with(page, "client") if status in (403, 406, 429) or is_named else ""


def _vendor_mark(page: ParsedPage) -> str:
    if page.layout.visible_chars > 600 and not has_error_status(page):
        return ""
    markup = page.document.tree.html
    is_bare = not page.layout.visible_chars and not page.document.title
    marks = _CHALLENGE_MARKS + _BARE_MARKS if is_bare else _CHALLENGE_MARKS
    return next((mark for mark in marks if mark in markup), "")


def _is_only_a_widget(page: ParsedPage) -> bool:
    widget = ".g-recaptcha, .h-captcha, .cf-turnstile, form[action*=captcha i], img[src*=captcha i]"
    is_shown = page.document.tree.select_one(widget) is not None
    return is_shown and (has_error_status(page) or page.layout.visible_chars < 300)


def legal_block(page: ParsedPage) -> Verdict | None:
    if page.document.status != 451:
        return None
    finding = "The server withholds the page for legal reasons (HTTP 451)"
    if not notice_with(page, "geo") and (order := notice_with(page, "takedown")):
        return Verdict(finding, order, (Restriction.OTHER,))
    return Verdict(finding, notice_with(page, "geo"), (Restriction.GEO,))


def region_block(page: ParsedPage) -> Verdict | None:
    is_video = next(page.document.meta_values("og:type"), "").startswith("video")
    if len(page.body.text) > SMALL_PAGE and not (has_error_status(page) or is_video):
        return None
    lines, layout = None, page.layout
    if not has_error_status(page) and (
        layout.visible_chars >= SMALL_PAGE or presents_a_piece(page)
    ):
        # A player's message stands above the page's other text, or in place of it.
        below = 12 if is_video or len(page.body.text) < 700 else 3
        near = range(max(layout.top - 25, 0), min(layout.top + below, len(page.body.blocks)))
        lines = [block.text for block in layout.short_blocks(near, 200) if not block.link_chars]
    if evidence := notice_with(page, "geo", lines):
        return Verdict("The page is not served to this region", evidence, (Restriction.GEO,))
    return None


def age_or_password_gate(page: ParsedPage) -> Verdict | None:
    if is_thin(page) and len(page.body.text) < 700 and (line := notice_with(page, "age_gate")):
        return Verdict("The page is private or behind a gate", line, (Restriction.OTHER,))
    return None


def _lines_by_the_body(page: ParsedPage) -> list[str]:
    """A form far below a page's own text is in its footer, or in a dialog that is not open."""
    stop = page.layout.span.stop
    far = {block.text for block in page.body.blocks[stop + _BELOW_THE_BODY :]} if stop else set()
    return [line for line in page.once(notices) if line not in far]


def login_form(page: ParsedPage) -> Verdict | None:
    document, phrases = page.document, page.phrases
    kinds = (Restriction.LOGIN,)
    if document.status == 401:
        return Verdict("The server asks for credentials (HTTP 401)", "", kinds)
    if not is_thin(page) or presents_a_piece(page) or document.status in (404, 410):
        return None
    evidence = notice_with(page, "login", _lines_by_the_body(page))
    if evidence and phrases.search("not_the_piece", evidence):
        evidence = ""
    if not evidence and page.layout.visible_chars < 100:  # Scripts have yet to draw the form.
        evidence = next(
            (name for name in page_names(page) if phrases.is_all("login_title", name)), ""
        )
    if not evidence and document.tree.select_one(_CREDENTIALS) is not None:
        titles = (name for name in page_names(page) if len(name) < 60)
        evidence = next((name for name in titles if phrases.search("login_title", name)), "")
        if not evidence and (path := _LOGIN_PATH.search(document.url or "")):
            evidence = path[0]
    return Verdict("A log-in stands in place of the page", evidence, kinds) if evidence else None
