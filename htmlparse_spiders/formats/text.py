"""The texts and counts that several formats share."""

import math


def body_text(body: str) -> tuple[str, int]:
    """As plain text, with its number of words."""
    from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text

    return (text := plain_text(body)), count_words(text)


def collapsed(text: str) -> tuple[str, int]:
    """With one space between its tokens, and their number."""
    result = " ".join(tokens := text.split())
    return text if result == text else result, len(tokens)  # one object is pickled once


def reading_time(words: int) -> int:
    """In whole minutes, at 200 words a minute."""
    return max(1, math.ceil(words / 200))
