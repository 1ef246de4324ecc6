"""Users' per-host CSS and XPath rules: for the body, things to drop, or a field."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from htmlparse_spiders.extraction.page.tree import Element, Tree, collapse

if TYPE_CHECKING:
    from parsel import Selector

TEXT_FIELDS = (
    "title",
    "description",
    "author",
    "publisher",
    "published_at",
    "updated_at",
    "image_url",
    "image_caption",
    "image_credit",
    "video_url",
    "video_duration",
    "original_domain",
    "original_url",
    "original_publisher",
    "original_published_at",
)
FLAG_FIELDS = ("is_sponsored", "is_digest", "syndicated")
_ELEMENT_KEYS = ("body", "drop")
_KEYS = (*_ELEMENT_KEYS, *TEXT_FIELDS, *FLAG_FIELDS)
_NUMBER = "data-htmlparse-element"
_VALUE_ATTRIBUTES = ("content", "datetime")


@dataclass(frozen=True)
class SiteRules:
    xpaths: dict[str, list[str]]
    """By key. CSS has been translated."""

    def apply(self, tree: Tree) -> tuple[list[Element], dict[str, str]]:
        """Cut what is to be dropped from `tree`; give the body's elements and the raw fields."""
        from parsel import Selector

        # parsel builds a tree of its own. The numbers lead from that one back to ours.
        elements, numbered = list(tree.iter_elements()), deepcopy(tree)
        for number, element in enumerate(numbered.iter_elements()):
            element.attrs[_NUMBER] = str(number)
        page = Selector(text=numbered.html, type="html")
        ours = {
            key: [
                elements[int(match.attrib[_NUMBER])]
                for xpath in self.xpaths.get(key, ())
                for match in page.xpath(xpath)
                if _NUMBER in match.attrib
            ]
            for key in _ELEMENT_KEYS
        }
        for element in ours["drop"]:
            element.extract()
        fields = {
            key: value
            for key, xpaths in self.xpaths.items()
            if key not in _ELEMENT_KEYS and (value := _field(page, key, xpaths))
        }
        return ours["body"], fields


def compile_rules(table: Mapping[str, Any]) -> dict[str, SiteRules]:
    """The rules of a TOML document, by host. A ValueError names the key of a bad one."""
    sites: dict[str, dict[str, list[str]]] = {}
    for host, key, value in _entries(table, ()):
        try:
            site = host.lower().encode("idna").decode().removeprefix("www.")
            if not site or "/" in site or ":" in site or ("*" in site and site != "*"):
                raise ValueError('a rule belongs under a bare host name, like ["example.com"]')
            if key not in _KEYS:
                raise ValueError(f"unknown key; choose from {', '.join(_KEYS)}")
            selectors = value if isinstance(value, list) else [value]
            sites.setdefault(site, {})[key] = [_xpath(key, each) for each in selectors]
        except ValueError as error:
            raise ValueError(f'"{host}".{key}: {error}') from None
    return {host: SiteRules(xpaths) for host, xpaths in sites.items()}


def rules_for(sites: Mapping[str, SiteRules], host: str) -> SiteRules | None:
    """The rules of the host itself, else of its nearest parent domain, else of "*"."""
    labels = host.split(".")
    names = [*(".".join(labels[start:]) for start in range(len(labels))), "*"]
    return next((sites[name] for name in names if name in sites), None)


def _entries(table: Mapping[str, Any], labels: tuple[str, ...]) -> Iterator[tuple[str, str, Any]]:
    """TOML reads an unquoted [example.com] as a table inside a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _entries(value, (*labels, key))
        else:
            yield ".".join(labels), key, value


def _xpath(key: str, selector: object) -> str:
    from cssselect import SelectorError
    from parsel import Selector, css2xpath

    if not isinstance(selector, str):
        raise ValueError("expected a selector in quotes, or a list of them")
    try:
        is_xpath = selector.startswith(("/", "(", "./", "xpath:"))
        xpath = selector.removeprefix("xpath:") if is_xpath else css2xpath(selector)
    except SelectorError as error:
        raise ValueError(f"bad CSS selector {selector!r}: {error}") from None
    Selector(text="<p>").xpath(xpath)
    last_step = xpath.rpartition("/")[2]
    if key in _ELEMENT_KEYS and last_step.startswith(("@", "text()")):
        raise ValueError(f"{selector!r} selects text, and this key needs elements")
    return xpath


def _field(page: "Selector", key: str, xpaths: list[str]) -> str:
    for xpath in xpaths:
        matches = page.xpath(xpath)
        if key in FLAG_FIELDS and matches:
            return "true"
        if values := [value for match in matches if (value := _value(match, key))]:
            return ", ".join(values) if key == "author" else values[0]
    return "false" if key in FLAG_FIELDS else ""


def _value(match: "Selector", key: str) -> str:
    if not hasattr(match.root, "tag"):
        return collapse(match.get())
    names = (*_VALUE_ATTRIBUTES, "src", "href") if key.endswith("_url") else _VALUE_ATTRIBUTES
    attribute = next((match.attrib[name] for name in names if match.attrib.get(name)), None)
    return collapse(attribute or match.xpath("string()").get() or "")
