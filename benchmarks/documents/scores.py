"""How close a reading is to its twin."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from benchmarks.corpora import scorer
from benchmarks.documents.twins import Twin
from htmlparse_spiders import extract

_NUMBERING = re.compile(
    r"^(?:(?:Chapter|Appendix|Kapitel|Anhang|Part) )?(?:\d+|[A-Z])(?:\.\d+)*\.?\s+"
)


class Reading(NamedTuple):
    text: str
    """A line to each paragraph."""
    headings: list[str]
    title: str | None = None


def ours(content: bytes) -> Reading:
    record = extract(content, formats="parse,details")
    details = record["details"] or {}
    found = (record["parse"].get("data") or {}).get("primaryContent") or {}
    headings = [heading["text"] for heading in details.get("outline", ())]
    return Reading(
        f"{found.get('title') or ''}\n{details.get('text')}", headings, found.get("title")
    )


def from_markdown(markdown: str) -> Reading:
    markdown = re.sub(r"(?<=\])\([^)\s]*\)", "", markdown)
    prose = re.sub(r"^```.*?^```", "", markdown, flags=re.DOTALL | re.MULTILINE)
    headings = [each.strip("*_ ") for each in re.findall(r"^#{1,6} (.+)", prose, re.MULTILINE)]
    return Reading(re.sub(r"(?<!\n)\n(?!\n)", " ", markdown), headings, next(iter(headings), None))


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()


def heading_keys(headings: list[str]) -> Counter[str]:
    return Counter(filter(None, (squeezed(_NUMBERING.sub("", each)) for each in headings)))


def figures(twin: Twin, reading: Reading) -> dict[str, float | None]:
    """None where the twin has nothing to find."""
    found, true = heading_keys(reading.headings), heading_keys(twin.headings)
    is_right, is_found = scorer().overlap(found - heading_keys([twin.title]), true)
    lines = set(map(squeezed, reading.text.splitlines()))
    whole = [squeezed(paragraph) in lines for paragraph in twin.paragraphs]
    return {
        "word F1": scorer().word_f1(unicodedata.normalize("NFKC", reading.text), twin.text),
        "headings found": is_found,
        "headings right": is_right,
        "paragraphs whole": sum(whole) / len(whole) if whole else None,
        "title": scorer().word_f1(reading.title, twin.title) >= 0.9,
    }
