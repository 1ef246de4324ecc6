"""Choosing among a field's candidates with a small learned ranker."""

from htmlparse_spiders.extraction.ranking.ranked_field import (
    Candidate,
    Option,
    RankedField,
    Wording,
    cues,
)
from htmlparse_spiders.extraction.ranking.ranker import Features

__all__ = ["Candidate", "Features", "Option", "RankedField", "Wording", "cues"]
