"""The walls for which there is hard evidence: a status, a header or a vendor's markup."""

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.evidence import Restriction, Verdict, notice_with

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
_LONGEST_BARE_CHALLENGE = 400
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha")
# Only what a person has to solve: vendors serve their silent device checks from the same hosts.
_CAPTCHA_WIDGET = """:is(.g-recaptcha, .h-captcha, .cf-turnstile):not([data-size=invisible]),
    #px-captcha, .geetest_holder, img[src*=captcha i]:not([src*=logo i], [src*=captcha-delivery]),
    input[name*=captcha i]:not([type=hidden]),
    form[action*=captcha i] :is(button, input:not([type=hidden])),
    iframe[src*=captcha i]:not([src*=interstitial], [src*='size=invisible'], [src*='t=bv']),
    script[src*='captcha.awswaf'], script[src*='captcha-delivery.com/c.js']"""


def challenge_markup(page: ParsedPage) -> Verdict | None:
    document, chars = page.document, page.layout.visible_chars
    header = next((name for name in _CHALLENGE_HEADERS if name in document.headers), "")
    if header and (chars < 2000 or document.is_error):
        return bot_check(page, f"{header}: {document.headers[header]}")
    if chars > 1500 and not document.is_error:
        return None
    # A page with text of its own may carry the script that would put up a challenge.
    has_text = len(page.body.text) > _LONGEST_BARE_CHALLENGE and not document.is_error
    if has_text and not (notice_with(page, "bot") or page.kind.stand_in):
        markup = " ".join(each.attr("id") or "" for each in document.tree.select("script[id]"))
    else:
        markup = document.tree.html
    marks = _CHALLENGE_MARKS if chars or document.title else _CHALLENGE_MARKS + _BARE_MARKS
    mark = next((mark for mark in marks if mark in markup), "")
    return bot_check(page, notice_with(page, "bot") or mark) if mark else None


def bot_check(page: ParsedPage, evidence: str) -> Verdict:
    document, asked = page.document, notice_with(page, "captcha")
    has_widget = document.tree.select_one(_CAPTCHA_WIDGET) is not None
    if asked or has_widget or document.headers.get("x-amzn-waf-action") == "captcha":
        kinds = (Restriction.BOT, Restriction.CAPTCHA)
        return Verdict("A CAPTCHA stands in place of the page", asked or evidence, kinds)
    return Verdict("A bot check stands in place of the page", evidence, (Restriction.BOT,))


def legal_block(page: ParsedPage) -> Verdict | None:
    if page.document.status != 451:
        return None
    finding = "The server withholds the page for legal reasons (HTTP 451)"
    if not notice_with(page, "geo") and (order := notice_with(page, "takedown")):
        return Verdict(finding, order, (Restriction.OTHER,))
    return Verdict(finding, notice_with(page, "geo"), (Restriction.GEO,))


def payment_status(page: ParsedPage) -> Verdict | None:
    if page.document.status != 402:
        return None
    return Verdict("The server asks for payment (HTTP 402)", "", (Restriction.SUBSCRIPTION,))


def login_status(page: ParsedPage) -> Verdict | None:
    if page.document.status != 401:
        return None
    return Verdict("The server asks for credentials (HTTP 401)", "", (Restriction.LOGIN,))
