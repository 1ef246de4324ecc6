"""Hyphens at the ends of lines."""

from itertools import pairwise

from htmlparse_spiders.readers.pdf.lines import Line

_SIGNS = ".,;:!?()[]\"'“”‘’«»"


class Hyphens:
    """Whether a hyphen at a line's end is the word's own is told from the rest of the file."""

    def __init__(self, lines: list[Line]) -> None:
        halves = [
            (line.words[-1].text[:-1], below.words[0].text)
            for line, below in pairwise(lines)
            if line.text[-1] == "-"
        ]
        text = " ".join([line.text for line in lines]).replace("- ", "-\0") if halves else ""
        self._words = {word.strip(_SIGNS) for word in set(text.lower().split(" "))}
        votes = [self._is_one_word(*pair) for pair in halves]
        # Browsers and word processors break a line only at a hyphen that is there already.
        is_rare = len(halves) < 0.03 * len(lines) > 1
        self._breaks_words = votes.count(True) > votes.count(False) / 2 or not (
            is_rare or False in votes
        )

    def is_added(self, before: str, after: str) -> bool:
        if (known := self._is_one_word(before, after)) is not None:
            return known
        before, after = before.strip(_SIGNS), after.strip(_SIGNS)
        is_one_case = after[:1].islower() or (before + after).isupper()
        if not (self._breaks_words and is_one_case and before[-1:].isalpha()) or "-" in before:
            return False
        return not all(len(half) > 3 and half.lower() in self._words for half in (before, after))

    def _is_one_word(self, before: str, after: str) -> bool | None:
        before, after = before.strip(_SIGNS).lower(), after.strip(_SIGNS).lower()
        if f"{before}-{after}" in self._words:
            return False
        return (before[-1:].isalpha() and before + after in self._words) or None
