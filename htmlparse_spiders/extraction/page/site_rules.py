"""Users' per-host CSS and XPath rules: for the body, things to drop, and fields."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, collapse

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
    "language",
    "section",
    "tags",
    "next_page",
)
FLAG_FIELDS = ("is_sponsored", "is_digest", "syndicated")
_ELEMENT_KEYS = ("body", "drop")
_KEYS = (*_ELEMENT_KEYS, *TEXT_FIELDS, *FLAG_FIELDS)
_OWN = "fields."
_NUMBER = "data-htmlparse-element"
_JOINERS = {"author": ", ", "tags": "\n"}
_VALUE_ATTRIBUTES = ("content", "datetime")
_LINK_ATTRIBUTE = re.compile(r"@(?:[\w-]*-)?(?:href|src|url|link|action|poster)$")


class OwnField(NamedTuple):
    xpaths: list[str]
    takes_all: bool
    members: "dict[str, OwnField] | None" = None
    """With `each`: the fields of the object that each match gives."""


class Applied(NamedTuple):
    body: list[Element]
    overrides: dict[str, str]
    """A raw value for each of our fields that the rules found."""
    own: dict[str, Any]


@dataclass(frozen=True)
class SiteRules:
    xpaths: dict[str, list[str]] = field(default_factory=dict)
    """By key. CSS has been translated."""
    own: dict[str, OwnField] = field(default_factory=dict)

    def apply(self, document: Document) -> Applied:
        """What the rules find. What is to be dropped is cut from the document's tree."""
        from parsel import Selector

        tree = document.tree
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
        own = {name: _own_value(page, document, rule) for name, rule in self.own.items()}
        return Applied(ours["body"], fields, own)


def compile_rules(table: Mapping[str, Any]) -> dict[str, SiteRules]:
    """The rules of a TOML document, by host. A ValueError names the key of a bad one."""
    sites: dict[str, SiteRules] = {}
    for host, key, value in _entries(table, ()):
        try:
            site = host.lower().encode("idna").decode().removeprefix("www.")
            if not site or "/" in site or ":" in site or ("*" in site and site != "*"):
                raise ValueError('a rule belongs under a bare host name, like ["example.com"]')
            rules = sites.setdefault(site, SiteRules())
            if key.startswith(_OWN):
                rules.own[key.removeprefix(_OWN)] = _own_field(value)
            elif key in _KEYS:
                rules.xpaths[key] = _xpaths(key, value)
            else:
                choices = f"choose from {', '.join(_KEYS)}"
                raise ValueError(f'unknown key; {choices}, or put your own under ["{host}".fields]')
        except ValueError as error:
            raise ValueError(f'"{host}".{key}: {error}') from None
    return sites


def rules_for(sites: Mapping[str, SiteRules], host: str) -> SiteRules | None:
    """The rules of the host itself, else of its nearest parent domain, else of "*"."""
    labels = host.split(".")
    names = [*(".".join(labels[start:]) for start in range(len(labels))), "*"]
    return next((sites[name] for name in names if name in sites), None)


def _entries(table: Mapping[str, Any], labels: tuple[str, ...]) -> Iterator[tuple[str, str, Any]]:
    """TOML reads an unquoted [example.com] as a table inside a table."""
    for key, value in table.items():
        if labels and key == "fields" and isinstance(value, dict) and not _names_hosts(value):
            yield from ((".".join(labels), _OWN + name, rule) for name, rule in value.items())
        elif labels and isinstance(value, dict) and "each" in value:
            yield ".".join(labels), _OWN + key, value
        elif isinstance(value, dict):
            yield from _entries(value, (*labels, key))
        else:
            yield ".".join(labels), key, value


def _names_hosts(table: Mapping[str, Any]) -> bool:
    """Whether "fields" is a host's label here, as in [www.fields.example]."""
    inner = [value for value in table.values() if isinstance(value, dict)]
    inner = [value for value in inner if "each" not in value and "all" not in value]
    return any(key in (*_KEYS, "fields") for value in inner for key in value)


def _own_field(rule: object) -> OwnField:
    if not isinstance(rule, dict):
        return OwnField(_xpaths("", rule), takes_all=False)
    if list(rule) == ["all"]:
        return OwnField(_xpaths("", rule["all"]), takes_all=True)
    if set(rule) != {"each", "fields"} or not (rule["fields"] and isinstance(rule["fields"], dict)):
        raise ValueError(
            'expected a selector, a list of them, { all = "selector" }, '
            'or { each = "selector", fields = { name = "selector" } }'
        )
    members = {name: _member(name, inner) for name, inner in rule["fields"].items()}
    return OwnField(_xpaths("each", rule["each"]), takes_all=True, members=members)


def _member(name: str, rule: object) -> OwnField:
    try:
        own = _own_field(rule)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    # "//h3" would look in the whole page, and give every object the first one's value.
    xpaths = [re.sub(r"(^|[(|]\s*)//", r"\1.//", xpath) for xpath in own.xpaths]
    return own._replace(xpaths=xpaths)


def _xpaths(key: str, value: object) -> list[str]:
    return [_xpath(key, each) for each in (value if isinstance(value, list) else [value])]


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
    if key in (*_ELEMENT_KEYS, "each") and last_step.startswith(("@", "text()")):
        raise ValueError(f"{selector!r} selects text, and this key needs elements")
    return xpath


def _field(page: "Selector", key: str, xpaths: list[str]) -> str:
    for xpath in xpaths:
        matches = page.xpath(xpath)
        if key in FLAG_FIELDS and matches:
            return "true"
        if values := [value for match in matches if (value := _value(match, key))]:
            return _JOINERS[key].join(values) if key in _JOINERS else values[0]
    return "false" if key in FLAG_FIELDS else ""


def _own_value(scope: "Selector", document: Document, rule: OwnField, in_each: bool = False) -> Any:
    for xpath in rule.xpaths:
        values: list[Any] = []
        is_link = in_each and _LINK_ATTRIBUTE.search(xpath)
        for match in scope.xpath(xpath):
            tag = getattr(match.root, "tag", "")
            if rule.members:
                inner = rule.members.items()
                values.append({k: _own_value(match, document, v, True) for k, v in inner})
            elif source := tag == "img" and match.attrib.get("src"):
                values.append(document.absolute(source))
            elif value := _value(match, ""):
                values.append(document.absolute(value) if is_link else value)
        if values:
            return values if rule.takes_all else values[0]
    return [] if rule.takes_all else None


def _value(match: "Selector", key: str) -> str:
    if not hasattr(match.root, "tag"):
        return collapse(match.get())
    is_url = key.endswith("_url") or key == "next_page"
    names = (*_VALUE_ATTRIBUTES, "src", "href") if is_url else _VALUE_ATTRIBUTES
    attribute = next((match.attrib[name] for name in names if match.attrib.get(name)), None)
    return collapse(attribute or match.xpath("string()").get() or "")
