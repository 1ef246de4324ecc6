"""Who a page's site is, and whether a name or URL means that site."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.phrases import read_table

if TYPE_CHECKING:
    from tldextract import TLDExtract

_NOT_LETTERS = re.compile(r"[\W_]+")
_SCHEME = re.compile(r"[^/?#:]*+:")
_UNSAFE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_DOMAIN_NAME = re.compile(r"(?:https?://)?(?:www\.)?([\w-]+)(?:\.[a-z]{2,6}){1,2}/?")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "é": "e", "è": "e"})
_LONGEST_URL = 4096


def name_key(name: str) -> str:
    """What the spellings of one name share: "The Harbour Post" and "harbourpost.example"."""
    return _name_key(name[:200])


@lru_cache(maxsize=256)
def _name_key(name: str) -> str:
    name = name.casefold().strip()
    if domain := _DOMAIN_NAME.fullmatch(name):
        name = domain[1]
    key = _NOT_LETTERS.sub("", name).removeprefix("the")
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
    try:
        parts = urlsplit((url or "")[:_LONGEST_URL])
    except ValueError:
        return ""
    is_web = parts.scheme in ("http", "https", "")
    return (parts.hostname or "").removeprefix("www.") if is_web else ""


def brand_of(host: str) -> str:
    """The label that a site's hosts share: "harbourpost" in "amp.harbourpost.co.uk"."""
    labels = host.split(".")
    if len(labels) > 2 and (parts := _suffix_list()(host)).suffix and parts.domain:
        return name_key(parts.domain)
    return name_key(labels[-2]) if len(labels) > 1 else ""


@cache
def _suffix_list() -> "TLDExtract":
    """The public suffix list that tldextract bundles: no download, and no cache on disk."""
    from tldextract import TLDExtract  # slow to import, and a host of two labels needs none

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


class Site:
    def __init__(self, document: Document) -> None:
        link = document.tree.select_one("link[rel~=canonical i][href]")
        self.canonical = (link.attr("href") or "").strip() if link is not None else ""
        self.url = document.url or self.canonical or document.meta.get("og:url", [""])[0]
        self.host = host_of(self.url)
        data = document.linked_data
        names = [
            *document.meta.get("og:site_name", ())[:2],
            *document.meta.get("application-name", ())[:2],
            *data.about_piece("publisher"),
            *(name for node in data.of_type("website")[:2] for name in data.texts(node, "name")),
        ]
        hosts = (brand_of(self.host), self.host.partition(".")[0], self.host.replace(".", ""))
        self.keys = {name_key(name) for name in (*names[:12], *hosts)} - {""}

    def is_named(self, name: str) -> bool:
        return name_key(name) in self.keys

    def resembles(self, name: str) -> bool:
        """Whether `name` is the site's, perhaps with words added or left out."""
        key = name_key(name)
        initials = "".join(word[0] for word in name[:200].casefold().split())
        return any(
            own == key
            or (len(own) > 3 and own in key)
            or (len(own) > 1 and name_key(name.partition(" ")[0]) == own)
            or (len(key) > 3 and key in own)
            or (len(own) > 2 and own == initials)
            for own in self.keys
        )
