"""What the html_parser format says of a page."""

from dataclasses import dataclass, field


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
