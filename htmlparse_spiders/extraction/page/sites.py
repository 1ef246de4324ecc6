"""Who a page's site is, and whether a name or URL means that site."""

import re
from functools import cache
from typing import TYPE_CHECKING

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import collapse
from htmlparse_spiders.extraction.phrases import read_table

if TYPE_CHECKING:
    from tldextract import TLDExtract

_NOT_LETTERS = re.compile(r"[\W_]+")
_SCHEME = re.compile(r"[^/?#:]*+:")
_HOST = re.compile(
    r"\s*(?:https?:)?//(?:[^/?#]*@)?+(?:\[([\w:.]+)\]|([^/?#:\[\]]*+)(?![\[\]]))", re.I
)
# What stands between a site's name and its country's code, as in ".co.uk".
_SECOND_LEVELS = frozenset({"co", "com", "org", "net", "gov", "gob", "edu", "ac", "or", "ne", "go"})
_UNSAFE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_DOMAIN_NAME = re.compile(r"(?:https?://)?(?:www\.)?([\w-]+)(?:\.[a-z]{2,6}){1,2}/?")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "é": "e", "è": "e"})
_BETWEEN_PARTS = tuple("-–—|·•")
_LONGEST_URL = 4096


def name_key(name: str) -> str:
    """What the spellings of one name share: "The Harbour Post" and "harbourpost.example"."""
    name = name[:200].casefold().strip()
    if "." in name and (domain := _DOMAIN_NAME.fullmatch(name)):
        name = domain[1]
    key = name.replace(" ", "")
    key = (key if key.isalnum() else _NOT_LETTERS.sub("", key)).removeprefix("the")
    return key if key.isascii() else key.translate(_UMLAUTS)


def web_url(document: Document, reference: str) -> str | None:
    """`reference` as an http(s) URL, or as a relative one when the page has no base."""
    if not reference.strip() or len(reference) > _LONGEST_URL:
        return None
    url = document.absolute(_UNSAFE.sub("", reference).strip())
    if not url or (_SCHEME.match(url) and not (url[:4].lower() == "http" and host_of(url))):
        return None
    return url.replace(" ", "%20")


def host_of(url: str | None) -> str:
    """The host of an http(s) URL, without "www."; "" for anything else."""
    match = _HOST.match((url or "")[:_LONGEST_URL])
    return (match[1] or match[2] or "").lower().removeprefix("www.") if match else ""


def brand_of(host: str) -> str:
    """The label that a site's hosts share: "harbourpost" in "amp.harbourpost.co.uk"."""
    labels = host.split(".")
    if len(labels) > 2 and (parts := _suffix_list()(host)).suffix and parts.domain:
        return name_key(parts.domain)
    return name_key(labels[-2]) if len(labels) > 1 else ""


@cache
def _suffix_list() -> "TLDExtract":
    """The public suffix list that tldextract bundles: no download, and no cache on disk."""
    from tldextract import TLDExtract  # slow to import, and few pages name another site

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def agency_named(name: str) -> tuple[str, str] | None:
    """The full name and domain of the news agency that `name` means."""
    return agencies().get(name_key(name))


@cache
def agencies() -> dict[str, tuple[str, str]]:
    return {
        name_key(alias): (name, domain)
        for name, (domain, *aliases) in read_table("agencies").items()
        for alias in (name, *aliases)
    }


def _banner_heading(document: Document) -> str:
    """The first h1, if it is the site's name: "Atlas" above "Tides", under "Tides - Atlas"."""
    first = document.tree.select_one("h1")
    if first is None or not (name := collapse(first.text[:300])):
        return ""
    own, _, rest = document.title.casefold().rpartition(name.casefold())
    if not own.rstrip().endswith(_BETWEEN_PARTS):
        return ""
    if rest and not rest.lstrip().startswith(_BETWEEN_PARTS):  # the software's name may follow
        return ""
    if first.closest("main, article") is not None:
        return ""
    headings = document.tree.select("h1, h2")
    below = headings[headings.index(first) + 1 :][:2]
    keys = filter(None, (name_key(heading.text) for heading in below))
    is_repeated = name_key(own).startswith(tuple(keys))
    return name if is_repeated or document.tree.select_one("main h1") is not None else ""


class Site:
    def __init__(self, document: Document) -> None:
        link = document.tree.select_one("link[rel~=canonical i][href]")
        self.canonical = (link.attr("href") or "").strip() if link is not None else ""
        self.url = document.url or self.canonical or document.meta.get("og:url", [""])[0]
        self.host = host_of(self.url)
        self.banner = _banner_heading(document)
        data = document.linked_data
        names = [
            *document.meta.get("og:site_name", ())[:2],
            *document.meta.get("application-name", ())[:2],
            *data.about_piece("publisher"),
            *(name for node in data.of_type("website")[:2] for name in data.texts(node, "name")),
            self.banner,
        ]
        labels = [label for label in self.host.split(".")[:-1] if label not in _SECOND_LEVELS]
        hosts = (*labels[:1], *labels[-1:], self.host.replace(".", ""))
        self.keys = {name_key(name) for name in {*names[:12], *hosts}} - {""}

    def is_named(self, name: str) -> bool:
        return name_key(name) in self.keys

    def resembles(self, name: str) -> bool:
        """Whether `name` is the site's, perhaps with words added or left out."""
        key, parts = name_key(name), name[:200].casefold().split()
        first, initials = name_key(name.partition(" ")[0]), "".join([part[0] for part in parts])
        return (
            key in self.keys
            or (len(first) > 1 and first in self.keys)
            or (len(initials) > 2 and initials in self.keys)
            or any(
                (len(own) > 3 and own in key) or (len(key) > 3 and key in own) for own in self.keys
            )
        )
