"""The html_parser fields as a Scrapy user would write them with parsel: a baseline for speed."""

import math
from typing import Any
from urllib.parse import urljoin

from parsel import Selector

_UNSEEN = "ancestor::script or ancestor::style or ancestor::noscript or ancestor::nav"
_TEXT = f"//body//text()[not({_UNSEEN})]"


def parsel_fields(html: str, url: str | None) -> dict[str, Any]:
    page = Selector(text=html, type="html")
    metas = [(meta.attrib, meta.attrib.get("content")) for meta in page.css("meta[content]")]
    named = {tag["name"]: content for tag, content in metas if "name" in tag}
    cards = named | {tag["property"]: content for tag, content in metas if "property" in tag}
    words = " ".join(page.xpath(_TEXT).getall()).split()

    def absolute(reference: str) -> str:
        try:
            return urljoin(url or "", reference)
        except ValueError:
            return reference

    def text(element: Selector) -> str:
        return element.xpath("normalize-space()").get("")

    return {
        "title": page.css("title::text").get(""),
        "lang": page.css("html::attr(lang)").get(""),
        "description": named.get("description", ""),
        "canonical": absolute(page.css("link[rel=canonical]::attr(href)").get("")),
        "favicon": absolute(page.css("link[rel~=icon]::attr(href)").get("")),
        "meta": named,
        "opengraph": {key[3:]: value for key, value in cards.items() if key.startswith("og:")},
        "twitter": {key[8:]: value for key, value in cards.items() if key.startswith("twitter:")},
        "headings": {f"h{n}": list(map(text, page.css(f"h{n}"))) for n in range(1, 7)},
        "links": [
            {"url": absolute(a.attrib["href"]), "text": text(a)} for a in page.css("a[href]")
        ],
        "images": [
            {"src": absolute(image.attrib["src"]), "alt": image.attrib.get("alt", "")}
            for image in page.css("img[src]")
        ],
        "text": " ".join(words),
        "word_count": len(words),
        "reading_time_min": max(1, math.ceil(len(words) / 200)),
    }
