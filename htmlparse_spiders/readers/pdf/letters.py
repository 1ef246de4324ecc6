"""A closer look at the few words that need one."""

import re
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from htmlparse_spiders.readers.pdf.lines import Line, Word

Cuts = dict[tuple[str, int], list[int]]
"""Where a word of some width has spaces."""

_FIGURES = re.compile(r"(?<=\S)[−-]?\d[\d,]*(?<!,)(?=[.,;:)]*$)")


def mark_raised(text_page: Any, line: Line) -> None:
    """Footnote marks and powers, so that 10³ is not 103."""
    size, x, y = line.style.size, c_double(), c_double()
    for word in line.words:
        if word.text.isalpha() or not (found := _FIGURES.search(word.text[-40:])):
            continue
        offset = max(len(word.text) - 40, 0)
        start = stop = offset + found.end()
        while start > offset + found.start() and word.index >= 0:
            raw.FPDFText_GetCharOrigin(text_page, word.index + start - 1, x, y)
            if not 0.2 * size < line.y + y.value < size:
                break
            start -= 1
        word.raised = word.raised or range(start, stop)


def with_spaces(text_page: Any, line: Line, known: Cuts) -> Line:
    """Ghostscript may make a space by spreading two letters, and PDFium then sees none."""
    words = [part for word in line.words for part in _parts(text_page, word, known)]
    return replace(line, words=words) if len(words) > len(line.words) else line


def _parts(text_page: Any, word: Word, known: Cuts) -> Iterator[Word]:
    text, width = word.text, word.right - word.left
    if (cuts := known.get(key := (text, round(width)))) is None:
        box, edges = raw.FS_RECTF(), []
        for at in range(len(text) if word.index >= 0 else 0):
            raw.FPDFText_GetLooseCharBox(text_page, word.index + at, box)
            edges.append((box.left, box.right))
        gaps = [after[0] - before[1] for before, after in pairwise(edges)]
        cuts = [at for at, gap in enumerate(gaps, 1) if gap > 0.16 * word.style.size]
        cuts = known[key] = cuts if len(cuts) < 3 or len(cuts) < len(gaps) / 2 else []
    if not cuts:
        yield word
    for start, stop in pairwise([0, *cuts, len(text)]) if cuts else ():
        left, right = (word.left + width * at / len(text) for at in (start, stop))
        yield Word(text[start:stop], left, right, word.style, word.index + start)
