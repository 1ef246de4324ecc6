"""What the parse format says of a page."""

from dataclasses import dataclass, field
from typing import Any

ON_REQUEST = frozenset(
    {"product", "published_as", "page_starts", "posts", "first_page", "comment_pages"}
)
"""The fields that are no part of parse or details."""


@dataclass(slots=True)
class PrimaryContent:
    """The piece that a page exists to show. A field is None when the page does not give it.

    Only the fields that the formats need are filled, unless a loader or pipeline is the user's.
    """

    title: str | None = None
    """The headline, without the site's name."""
    description: str | None = None
    author: str | None = None
    """Names only, several joined by ", "."""
    publisher: str | None = None
    published_at: str | None = None
    """UTC, shaped 2024-02-04T12:30:00.000Z, like every date here."""
    published_as: str | None = None
    """The same as the page gave it: 2024-02-04, 2024-02-04T13:30:00 or that with +01:00."""
    updated_at: str | None = None
    simplified_html: str | None = None
    """The body, in allowlisted tags. None means that the page has no primary content."""
    image_url: str | None = None
    image_caption: str | None = None
    image_credit: str | None = None
    video_url: str | None = None
    video_duration: str | None = None
    """An ISO 8601 duration."""

    is_consumable: bool = False
    """Whether the piece can be read on its own."""
    reason: str = ""
    """Why it can or cannot, in a sentence."""
    needs_scripts: bool = False
    """Whether the page is empty until a browser runs its scripts."""
    is_notice: bool = False
    """Whether a wall, an error message or a request for consent is all that the page holds."""
    access_restrictions: list[str] = field(default_factory=list)
    """What kept this response from being whole."""
    is_sponsored: bool | None = None
    is_digest: bool | None = None
    syndicated: bool | None = None
    """Whether this is another publisher's piece; the `original_` fields then say whose."""
    original_domain: str | None = None
    original_url: str | None = None
    original_publisher: str | None = None
    original_published_at: str | None = None

    language: str | None = None
    """The two-letter code of the text's language."""
    authors: list[str] = field(default_factory=list)
    section: str | None = None
    tags: list[str] = field(default_factory=list)
    next_page: str | None = None
    """The URL where this piece or list goes on."""
    first_page: str | None = None
    """The URL where it began, if this is a later page."""
    comment_pages: list[str] = field(default_factory=list)
    """The URLs that it gives for other pages of its comments."""
    outline: list[dict[str, Any]] = field(default_factory=list)
    """The `level`, `text` and `anchor` of each heading in the body."""
    page_starts: list[dict[str, Any]] = field(default_factory=list)
    """Each PDF page's `anchor`, its `opening` letters, and how many letters in it is `at`."""
    posts: list[dict[str, Any]] = field(default_factory=list)
    """Filled only for the posts format, which gives their keys."""

    product: dict[str, Any] | None = None
    """Filled only for the product format, which gives its keys."""

    page_type: str | None = None
    confidence: float | None = None
    """From 0 to 1: how likely the body is to be right."""
    sources: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each field that has a value: the `rule` that gave it, and the `raw` value it read."""

    text: str | None = None
    """The body as plain text. `TextPipeline` sets this and the next three for `details`."""
    word_count: int = 0
    reading_time_min: int = 0
    content_hash: str | None = None
