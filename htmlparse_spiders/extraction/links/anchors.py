"""The pages that a page links to, within a crawl's scope."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote

from ada_url import join_url
from w3lib.encoding import resolve_encoding

from htmlparse_spiders.extraction.links.addresses import ROUTES, address, bare
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions, Link, Links
from htmlparse_spiders.extraction.links.robots_tags import robots_rules
from htmlparse_spiders.extraction.links.traps import with_trap_limits
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tracking import may_be_tracking
from htmlparse_spiders.extraction.page.tree import parse_markup

CHARSET_HEADER = "htmlparse-charset"
"""On a rendered page, which comes as UTF-8: the encoding that the site gave it."""

_MAX_HREF_LENGTH = 16 * 1024
_ATTRIBUTES = {"a[rel]": "href", "area": "href", "link": "href", "frame": "src", "iframe": "src"}
_TO_PAGES = frozenset(
    """next prev previous first last up top start index contents toc chapter section appendix
    glossary help search author copyright license""".split()  # noqa: SIM905
)
_COOKIE_VALUE = re.compile(r"=([\w%.-]{16,})")
_PARAMETER = re.compile(r"(?<=[?&])[^=&?]*=([^&]*)&?")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


def page_links(document: Document, following: FollowContext, asked: str, agent: str) -> Links:
    """`asked` is the page's URL before any redirect."""
    url, options = bare(document.url or ""), following.options
    scope = following.scope or options.scope(asked, url)
    rules = robots_rules(document, agent)
    base = (document.base_url or url).partition("#")[0]
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    root, own, is_secure = "/".join(folder.split("/")[:3]) + "/", address(url), url[4:5] == "s"
    # A cookie may also remember which page was seen last.
    cookies = _COOKIE_VALUE.findall(document.headers.get("set-cookie", ""))
    sessions = {value for value in cookies if value not in own}
    found: dict[str, Link] = {}
    stopped: dict[str, Link] = {}
    link_to = _links_within(scope, options, is_secure)
    for href, is_followed in _references(document).items():
        if "?" in href:
            href = _as_sent(_without_session(href, sessions) if sessions else href, document)
        # Most links recur on other pages, so each is worked out from as little as it depends on.
        is_from_root = href.startswith(("/", "http://", "https://"))
        start = root if is_from_root else base if href[0] in "?#" or ":" in href else folder
        link = link_to(start, href)
        if not link or link.address == own:
            continue
        if not link.limit and ("nofollow" in rules or not is_followed):
            link = Link(link.url, link.address, limit="nofollow")
        (stopped if link.limit else found).setdefault(link.address, link)
    links = list(found.values())
    if options.avoids_traps:
        links = with_trap_limits(document, own, following.evidence, links)
    if following.depth == options.max_depth:
        links = [link._replace(limit="max_depth") for link in links]
    links += [link for target, link in stopped.items() if target not in found]
    return Links(scope, links, "noindex" in rules)


def _references(document: Document) -> dict[str, bool]:
    """Each with whether it stands anywhere without `nofollow`."""
    tree, hrefs = document.tree, Counter(document.hrefs)
    for tag, name in _ATTRIBUTES.items():
        for element in tree.select(tag):
            href = element.attr(name) or ""
            relations = (element.attr("rel") or "").lower().replace(",", " ").split()
            if tag == "link" and not (
                _TO_PAGES.intersection(relations) and "html" in (element.attr("type") or "html")
            ):
                continue
            hrefs[href] += (element.tag != "a") - ("nofollow" in relations)
    found: dict[str, bool] = {}
    for frame in tree.select("iframe"):
        if inner := frame.attr("srcdoc"):
            found |= _references(Document(parse_markup(inner)))
    for written, count in hrefs.items():
        href, _, fragment = written.strip().partition("#")
        if document.rendered and fragment.startswith(ROUTES):
            href += f"#{fragment}"
        if 0 < len(href) <= _MAX_HREF_LENGTH and not found.get(href):
            found[href] = count > 0
    return found


def _without_session(href: str, sessions: set[str]) -> str:
    """A site that is sent no cookie puts the same value into its links."""

    def kept(parameter: re.Match[str]) -> str:
        is_session = parameter[1] in sessions and may_be_tracking(parameter[0].rstrip("&"))
        return "" if is_session else parameter[0]

    return _PARAMETER.sub(kept, href)


def _as_sent(href: str, document: Document) -> str:
    """A browser spells a link's query in the encoding of its page."""
    if href.isascii():
        return href
    label = document.headers.get(CHARSET_HEADER) or document.tree.encoding
    codec = resolve_encoding(label) if label else None
    if not codec or codec.startswith("utf"):
        return href

    def escaped(character: re.Match[str]) -> str:
        return quote(character[0], safe="", encoding=codec, errors="xmlcharrefreplace")

    rest, route_mark, route = href.partition("#")
    path, mark, query = rest.partition("?")
    return path + mark + _NOT_ASCII.sub(escaped, query) + route_mark + route


@lru_cache(maxsize=16)
def _links_within(*site: Any) -> Callable[[str, str], Link | None]:
    """Each site has a cache of its own, which spares hashing its options for every link."""
    return lru_cache(maxsize=4096)(partial(_link, *site))


def _link(scope: str, options: FollowOptions, is_secure: bool, base: str, href: str) -> Link | None:
    """None if it leads to another site."""
    try:
        url = bare(join_url(base, href))
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    target = address(url)
    host, own_host = target.partition("/")[0], scope.partition("/")[0]
    if host.removeprefix("www.") != own_host.removeprefix("www."):
        return None
    if is_secure and host == own_host:
        url = f"https:{url.partition(':')[2]}"
    # The site's other name is asked too, since it most often redirects to this one.
    if not (own_host + target[len(host) :]).startswith(scope):
        is_the_folder = f"{target}/" == scope
        return None if is_the_folder else Link(url, target, limit="outside_folder")
    is_allowed = options.allows(url.replace(host, own_host, 1))
    return Link(url, target, limit=None if is_allowed else "excluded")
