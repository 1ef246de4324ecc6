"""Comparing an answer with the files of an earlier run, where no state file knows its page."""

from htmlparse_spiders.changes.impressions import Earlier, sample_of, share_held
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.digests import digest


def earlier_in_file(stored: str, text: str, wholeness: Wholeness) -> Earlier:
    """A file does not say if it holds a whole piece. One with clearly more text is taken to."""
    is_alike = text == stored or share_held(text, sample_of(stored)) > 0.5
    had_more = len(text.strip()) < 0.9 * len(stored.strip())
    if had_more or (wholeness is Wholeness.NOTICE and not is_alike):
        wholeness = Wholeness.WHOLE
    return Earlier(wholeness, is_alike, is_alike, digest([stored]).hex())
