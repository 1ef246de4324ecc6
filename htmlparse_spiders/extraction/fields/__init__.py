"""The metadata fields of the parse format, each an ordered list of named rules."""

from collections.abc import Iterator
from datetime import UTC, datetime

from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field, Rule
from htmlparse_spiders.extraction.tree import collapse


def _text(piece: Piece, raw: str) -> str | None:
    return collapse(raw) or None


def _date(piece: Piece, raw: str) -> str | None:
    try:
        moment = datetime.fromisoformat(raw.strip())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _url(piece: Piece, raw: str) -> str | None:
    url = piece.document.absolute(raw)
    return url if url.startswith(("http://", "https://", "/")) else None


def _declared(key: str, *tags: str, inner: str = "name") -> list[Rule]:
    def json_ld(piece: Piece) -> Iterator[str]:
        return piece.document.linked_data.about_piece(key, inner)

    def meta_tag(piece: Piece) -> Iterator[str]:
        return piece.meta(*tags)

    return [json_ld, meta_tag]


def heading(piece: Piece) -> Iterator[str]:
    yield from (element.text for element in piece.document.tree.iter_elements("h1"))


def title_tag(piece: Piece) -> Iterator[str]:
    yield piece.document.title


def hint(piece: Piece) -> Iterator[str]:
    yield piece.document.title_hint or ""


FIELDS = (
    Field("title", _text, [*_declared("headline", "og:title"), heading, title_tag, hint]),
    Field("description", _text, _declared("description", "og:description", "description")),
    Field("author", _text, _declared("author", "author")),
    Field("publisher", _text, _declared("publisher", "og:site_name")),
    Field("published_at", _date, _declared("datePublished", "article:published_time")),
    Field("updated_at", _date, _declared("dateModified", "article:modified_time")),
    Field("image_url", _url, _declared("image", "og:image", inner="url")),
)
