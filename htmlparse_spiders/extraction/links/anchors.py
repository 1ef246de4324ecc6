"""The pages that a page links to, within a crawl's scope."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ada_url import join_url

from htmlparse_spiders.extraction.links.addresses import address, bare
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions, Link, Links
from htmlparse_spiders.extraction.links.fingerprint import fingerprint
from htmlparse_spiders.extraction.links.traps import with_trap_limits
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Tree, parse_markup

_MAX_HREF_LENGTH = 16 * 1024
_AGENT = "htmlparse-spiders"
_ATTRIBUTES = {"a": "href", "area": "href", "link": "href", "frame": "src", "iframe": "src"}
_TO_PAGES = frozenset(
    """next prev previous first last up top start index contents toc chapter section appendix
    glossary help search author copyright license""".split()  # noqa: SIM905
)
_FILE = re.compile(
    r"\.(?:pdf|ps|eps|epub|mobi|rtf|docx?|xlsx?|pptx?|od[tspg]|csv|tsv|ics|vcf"
    r"|jpe?g|png|gif|webp|avif|heic|svgz?|ico|bmp|tiff?|psd|woff2?|ttf|otf|eot"
    r"|mp[34]|m4[av]|wav|flac|og[gav]|opus|webm|mov|avi|mkv|wmv|flv|mpe?g|swf"
    r"|zip|gz|tgz|bz2|xz|zst|7z|rar|tar|jar|whl|deb|rpm|dmg|iso|exe|msi|apk|bin"
    r"|css|js|mjs|json|xml|rss|atom|txt|md|rst|py|ipynb|ya?ml|toml|patch|diff|sig|asc)$",
    re.IGNORECASE,
)
# A page about a file: "/File:Map.png", "/wiki/Node.js", "/blob/main/setup.py".
_ABOUT_A_FILE = re.compile(r"/wiki/|/[^/]*:[^/]*$|/(?:blob|tags?|topics?|packages?)/")
_NOFOLLOW = re.compile(r"(?<![\w:-])(?:nofollow|none)\b")
_FOR_ONE_AGENT = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:")


def page_links(
    document: Document, following: FollowContext, asked: str, readable: tuple[str, ...]
) -> Links:
    """`asked` is the page's URL before any redirect. Of files, only `readable` endings count."""
    url, options = bare(document.url or ""), following.options
    scope = following.scope or options.scope(asked, url)
    if _forbids_following(document):
        return Links(scope, [])
    base = (document.base_url or url).partition("#")[0]
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    root, own, is_secure = "/".join(folder.split("/")[:3]) + "/", address(url), url[4:5] == "s"
    found: dict[str, Link] = {}
    for href in dict.fromkeys(_references(document.tree)):
        # Most links recur on other pages, so each is worked out from as little as it depends on.
        is_from_root = href.startswith(("/", "http://", "https://"))
        start = root if is_from_root else base if href[0] == "?" or ":" in href else folder
        link = _link(start, href, scope, options, is_secure, readable)
        if link and link.address != own:
            found.setdefault(link.address, link)
    links = list(found.values())
    if options.avoids_traps:
        links = with_trap_limits(document, own, following.evidence, links)
    if following.depth == options.max_depth:
        links = [link._replace(limit="max_depth") for link in links]
    return Links(scope, links, fingerprint(document, own, links))


def _references(tree: Tree) -> Iterator[str]:
    for tag, name in _ATTRIBUTES.items():
        for element in tree.select(tag):
            href = (element.attr(name) or "").partition("#")[0].strip()
            if not 0 < len(href) <= _MAX_HREF_LENGTH:
                continue
            names = element.attr("rel")
            relations = names.lower().replace(",", " ").split() if names else ()
            if "nofollow" not in relations and (tag != "link" or _TO_PAGES.intersection(relations)):
                yield href
    for frame in tree.select("iframe"):
        if inner := frame.attr("srcdoc"):
            yield from _references(parse_markup(inner))


@lru_cache(maxsize=8192)
def _link(
    base: str,
    href: str,
    scope: str,
    options: FollowOptions,
    is_secure: bool,
    readable: tuple[str, ...],
) -> Link | None:
    try:
        url = bare(join_url(base, href))
    except ValueError:
        return None
    target = address(url)
    if not (url.startswith(("http://", "https://")) and target.startswith(scope)):
        return None
    path = target.partition("?")[0]
    is_file = _FILE.search(path) and not path.lower().endswith(readable)
    if is_file and not _ABOUT_A_FILE.search(path, path.index("/")):
        return None
    if is_secure:
        url = f"https:{url.partition(':')[2]}"
    return Link(url, target) if options.allows(url) else None


def _forbids_following(document: Document) -> bool:
    rules, agent = list(document.meta_values("robots", _AGENT)), _AGENT
    for rule in document.headers.get("x-robots-tag", "").lower().split(","):
        if named := _FOR_ONE_AGENT.match(rule):
            agent, rule = named[1], rule[named.end() :]
        rules += [rule] if agent == _AGENT else []
    return any(_NOFOLLOW.search(re.sub(r":\s+", ":", rule.lower())) for rule in rules)
