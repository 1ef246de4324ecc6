"""A line of a page. Places are in points, from the top left as the text is read."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

BULLETS = "•◦▪▫■□●○‣⁃∙·◆◇♦❖➢➤►▶✓✔\uf0b7\uf0a7\uf0d8\uf076\uf0fc\uf0a8"
MARKER = re.compile(rf"[{BULLETS}*∗–−-]|\(?(\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}})[.)]")
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.))(?:\.\d{1,3})*\.?")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
CAPTION = re.compile(r"(?:Fig|Tab|Abb)\w*\.? ?[\dIVX]", re.IGNORECASE)
LEADERS = re.compile(
    r" ?[.·…](?<![.·…].)(?<![.·…] .)(?: ?[.·…]){4,}+ ?(?=[^.]{1,40}$)|(?: \.){2,4} (?=\d+$)"
)
_ENDS_A_SENTENCE = re.compile(r"[.!?:。！？：؟][\"'”’)\]»」]*(?:(?<!\d\.)\d{1,3})?$")


class Style(NamedTuple):
    size: float
    is_bold: bool = False
    is_mono: bool = False
    is_italic: bool = False


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    style: Style
    index: int = -1
    """Of its first letter on the page, if its letters are as PDFium counts them."""
    raised: range = range(0)
    """Those of its letters that stand above the line."""
    link: str = ""


@dataclass(slots=True, eq=False)
class Line:
    words: list[Word]
    y: float
    """Its baseline."""
    page: int
    mark: int = -1
    """The number by which the file's tags know its first word."""
    level: int = 0
    """Of the heading that the bookmarks or tags make of it."""
    heading: int = 0
    """The same for all the lines of one such heading."""
    text: str = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)
    style: Style = field(init=False)
    """The size of most of it. It is bold, for one, only if all of it is."""

    def __post_init__(self) -> None:
        words = self.words
        self.text = " ".join([word.text for word in words])
        self.left, self.right = words[0].left, words[-1].right
        if self.right < words[0].right:
            self.left, self.right = words[-1].left, words[0].right
        self.style = style = words[0].style
        for word in words:
            if word.style is not style:
                self.style = _shared_style(words)
                break

    @property
    def ends_a_sentence(self) -> bool:
        return _ENDS_A_SENTENCE.search(self.text[-8:]) is not None

    @property
    def has_leaders(self) -> bool:
        """The dots that lead to a page number or a price."""
        text = self.text
        return (". ." in text or "....." in text) and LEADERS.search(text) is not None

    @property
    def marker(self) -> re.Match[str] | None:
        """The bullet or number that would make it a list's item."""
        return MARKER.fullmatch(self.words[0].text) if len(self.words) > 1 else None

    def cells(self) -> "list[Line]":
        """Its parts, where gaps are too wide to be spaces."""
        words, size = self.words, self.style.size
        end = words[0].left
        for word in words:
            if word.left - end > 0.85 * size:
                break
            end = word.right
        else:
            return [self]
        gaps = [after.left - word.right for word, after in pairwise(words)]
        # A justified line may have wide spaces, but then has no narrow ones.
        is_prose = (
            min(gaps) < 1.5 * size and 3 * sum(w.text[0].islower() for w in words) > len(gaps) > 2
        )
        widest = max(0.85 * size, min(gaps) * 1.7 if is_prose else 0)
        cuts = [
            at
            for at, gap in enumerate(gaps, 1)
            if gap > widest
            and (gap > 2 * size or not words[at - 1].text.endswith((".", ":", ";", "?", "!", ",")))
        ]
        first = words[0].text
        is_label = self.marker or ("." in first and SECTION_NUMBER.fullmatch(first))
        if cuts == [1] and is_label and gaps[0] < 3.5 * size:
            cuts = []
        spans = pairwise([0, *cuts, len(words)])
        return [Line(words[a:b], self.y, self.page) for a, b in spans] if cuts else [self]


@dataclass(slots=True)
class Sheet:
    """One page."""

    lines: list[Line]
    height: float
    has_picture: bool
    """Looked for only where there is hardly any text."""


def overlap(left: float, right: float, other_left: float, other_right: float) -> float:
    return min(right, other_right) - max(left, other_left)


def _shared_style(words: list[Word]) -> Style:
    """A heading may have a word of code in it, and code a mark from another font."""
    lengths: dict[float, int] = {}
    plain = proportional = upright = 0
    for word in words:
        size, is_bold, is_mono, is_italic = word.style
        lengths[size] = lengths.get(size, 0) + len(word.text)
        if len(word.text) > 1 or word.text.isalpha():
            plain += not (is_bold or is_mono)
            proportional += not is_mono
            upright += not is_italic
    is_bold = not plain and any(word.style.is_bold for word in words)
    is_mono = not proportional and any(word.style.is_mono for word in words)
    return Style(max(lengths, key=lengths.__getitem__), is_bold, is_mono, not upright)
