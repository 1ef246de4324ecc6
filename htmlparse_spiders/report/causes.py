"""Why a record is no readable page, and what would help. In advice, `this` is shown as code."""

import re
from http import HTTPStatus
from typing import NamedTuple

from htmlparse_spiders.items.record import Record


class Cause(NamedTuple):
    title: str
    advice: str
    options: dict[str, list[str]] | None = None
    """For another crawl of its URLs; None where one would change nothing."""
    is_no_failure: bool = False

    @property
    def is_retried(self) -> bool:
        """Whether `--retry-failed` fetches its URLs again, and that may help."""
        return self.options is not None and not self.is_no_failure


_LATER = "This often passes: run the crawl again later, with `--retry-failed`."
_REPORTED = "It is reported, never worked around."
_SIGN_IN = "If you have an account, pass your browser’s cookies with `--cookies FILE`."
_GENTLY = "DOWNLOAD_DELAY=2"

FAILURES = {
    "invalid_url": Cause(
        "Not a page's URL",
        "Mend these rows. If the wrong column was read, name the right one with `--url-column`.",
    ),
    "blocked_address": Cause(
        "A private address",
        "If the network is yours, run again with `--retry-failed --allow-network CIDR`.",
    ),
    "robots_disallowed": Cause(
        "Forbidden by robots.txt",
        "Where robots.txt could not be read, try `--retry-failed` later. "
        "For a site of your own, `-s ROBOTSTXT_OBEY=0` ignores it.",
    ),
    "dns": Cause(
        "No such host", "Check the spelling. If the names are right, use `--retry-failed`.", {}
    ),
    "connection": Cause("No connection, or a broken answer", _LATER, {}),
    "tls": Cause(
        "A certificate or handshake failed",
        "For a private authority, set `SSL_CERT_FILE` and run again with `--retry-failed`.",
    ),
    "timeout": Cause(
        "Out of time",
        "Run again with `--retry-failed` and a longer `--timeout`.",
        {"timeout": ["30"]},
    ),
    "too_large": Cause(
        "Too large",
        "Where the message names it, raise `--max-size` and run again with `--retry-failed`.",
        {"max_size": ["32MB"]},
    ),
    "too_many_redirects": Cause(
        "Endless redirects",
        "Some sites redirect until they see their own cookie: "
        "run again with `--retry-failed -s COOKIES_ENABLED=1`.",
        {"set": ["COOKIES_ENABLED=1"]},
    ),
    "not_html": Cause("A type that is not read", "Give them to a tool for it."),
    "http_status": Cause("An error status", "Open one in a browser, to see what the site wants."),
    "render_failed": Cause(
        "The browser failed",
        "Allow more time with `HTMLPARSE_RENDER_TIMEOUT`, or name the content with `--wait-for`.",
        {"render": ["auto"], "set": ["HTMLPARSE_RENDER_TIMEOUT=60"]},
    ),
    "extraction_failed": Cause(
        "Extraction failed",
        "Run again with `--retry-failed --verbose`. "
        "A page that ran out of time needs a longer `HTMLPARSE_EXTRACTION_TIMEOUT`.",
        {"verbose": []},
    ),
}
WALLS = {
    "subscription-required": Cause("A paywall", f"{_REPORTED} {_SIGN_IN}"),
    "login-required": Cause("A log-in", f"{_REPORTED} {_SIGN_IN}"),
    "bot-detected": Cause("A bot check", f"{_REPORTED} Ask the site for a feed, or for access."),
    "captcha": Cause("A captcha", f"{_REPORTED} Ask the site for a feed, or for access."),
    "adblock-detected": Cause("An ad-blocker wall", _REPORTED),
    "geo": Cause("Not served to this region", _REPORTED),
    "other": Cause("Another kind of wall", _REPORTED),
}
CAUSES = {
    **FAILURES,
    **WALLS,
    "script_shell": Cause(
        "Empty until its scripts run",
        "Crawl these with `--render auto`. They have no error, so `--retry-failed` skips them.",
        {"render": ["auto"]},
        is_no_failure=True,
    ),
    "no_content": Cause(
        "No content",
        "If a browser shows some, try `--render always`, or point at the body with `--rules`.",
        {"render": ["always"]},
        is_no_failure=True,
    ),
    "index": Cause(
        "An index, not a piece",
        "Their entries were extracted. `--follow` crawls the pages that they link to.",
        {"follow": [], "max_depth": ["1"]},
        is_no_failure=True,
    ),
    "stand_in": Cause(
        "Stand-ins for the page",
        "What you had of these was kept. The next run, or `--retry-failed`, asks again.",
        {},
    ),
    "removed": Cause("Removed since the last run", "Delete these wherever you keep a copy."),
}
HARMLESS = ("index", "removed")
LIMITS = {
    "max_depth": "Raise `--max-depth`.",
    "max_pages": "Raise `--max-pages`.",
    "log_out": "Nothing, unless it is an ordinary page: then list its URL.",
    "action": "If these links only show pages, add `-s HTMLPARSE_AVOID_ACTIONS=0`.",
    "outside_folder": "Start higher up, or choose the pages with `--include`.",
    "excluded": "Widen `--include`, or narrow `--exclude`.",
    "nofollow": "The site asks crawlers not to follow these. List those that you need.",
    "unread": "Stored pages failed when read again for their links; `--resume` tries again.",
}
SKIPPED = {
    "repeated": "Nothing: the same URL has its record.",
    "duplicate": "Nothing: the same page has its record under another URL.",
    "resumed": "Nothing: an earlier run wrote its record.",
    "unchanged": "Leave out `--changed-only`.",
    "too_old": "Choose an earlier `--since`.",
    "undated_index": "Leave out `--since`.",
    "noindex": "Add `--keep-noindex`.",
    "not_html": "Nothing: its type is not read.",
    "out_of_scope": "It led out of the site. List the URL that it led to.",
    "over_limit": "Raise `--max-pages` or `--max-depth`.",
    "excluded": LIMITS["excluded"],
    "robots_disallowed": "For a site of your own, `-s ROBOTSTXT_OBEY=0`.",
}
TRAP = "These links looked endless. If they are not, add `-s HTMLPARSE_AVOID_TRAPS=0`."
STATUS_CAUSE = re.compile(r"http_(\d{3})")


def diagnose(record: Record, words: int | None) -> tuple[str | None, str]:
    """The name of its one cause, or None for a page with no fault; and its message."""
    data, fetch, walls = record.parse_data, record.get("fetch") or {}, walls_of(record)
    reason = data["consumability"]["reason"] if data else ""
    if error := record["error"]:
        if record.get("change") == "removed":
            return "removed", error["message"]
        if walls:  # waiting would not help, as it might with a plain 403 or 503
            return walls[0], f"{error['message']} {reason}"
        has_status = record.outcome == "http_status" and fetch and not fetch.get("pages")
        return f"http_{fetch['status']}" if has_status else record.outcome, error["message"]
    if stand_in := record.get("stand_in"):
        return "stand_in", stand_in if reason in ("", stand_in) else f"{stand_in} {reason}"
    if fetch.get("render_error"):
        return "render_failed", fetch["render_error"]
    if not data:
        return ("no_content", "The page has no text.") if words == 0 else (None, "")
    if data["consumability"]["isConsumable"]:
        return None, ""
    if walls or data["hasPrimaryContent"]:
        return walls[0] if walls else "index", reason
    finding = reason.partition("“")[0]  # the rest quotes the page
    return "script_shell" if "--render" in finding else "no_content", reason


def walls_of(record: Record) -> list[str]:
    return list((record.parse_data.get("primaryContent") or {}).get("accessRestrictionType") or ())


def explain(name: str) -> Cause:
    if not (found := STATUS_CAUSE.fullmatch(name)):
        return CAUSES.get(name) or Cause(name, "")
    status = int(found[1])
    title = f"HTTP {status} {next((s.phrase for s in HTTPStatus if s == status), '')}".strip()
    if status in (404, 410):
        return Cause(title, "The pages are gone. Mend or drop the rows or links that name them.")
    if status == 429:
        return Cause(
            title, f"Slow down: run again with `--retry-failed -s {_GENTLY}`.", {"set": [_GENTLY]}
        )
    if status in (401, 403):
        return Cause(title, f"The site refuses this client. {_SIGN_IN}")
    if status == 408 or status >= 500:
        return Cause(title, _LATER, {})
    return FAILURES["http_status"]._replace(title=title)
