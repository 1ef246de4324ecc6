"""What the html_parser format says of a page."""

from dataclasses import dataclass, field

# The parts that can be asked for alone, and their keys.
SECTION_KEYS = {
    "metadata": (
        *("title", "lang", "description", "canonical", "favicon"),
        *("meta", "opengraph", "twitter"),
    ),
    "headings": ("headings",),
    "links": ("links", "images"),
    "text": ("text", "word_count", "reading_time_min"),
}
SECTIONS = tuple(SECTION_KEYS)


@dataclass(slots=True)
class Metadata:
    """What a page's markup declares, uninterpreted. The fields are that format's keys."""

    title: str = ""
    """The text of `<title>`."""
    lang: str = ""
    description: str = ""
    """The description tag, or else `og:description`."""
    canonical: str = ""
    favicon: str = ""
    meta: dict[str, str] = field(default_factory=dict)
    opengraph: dict[str, str] = field(default_factory=dict)
    twitter: dict[str, str] = field(default_factory=dict)
    headings: dict[str, list[str]] = field(default_factory=dict)
    links: list[dict[str, str]] = field(default_factory=list)
    images: list[dict[str, str]] = field(default_factory=list)
    text: str = ""
    """The visible text. `TextPipeline` collapses its white space and sets the next two."""
    word_count: int = 0
    reading_time_min: int = 1
