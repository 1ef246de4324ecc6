"""A sitemap or feed as an input: its limits, and its body."""

from dataclasses import dataclass

from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.inputs.indexes import MAX_INDEX_BYTES
from htmlparse_spiders.items import Page

MAX_DEPTH = 4
MAX_SITEMAPS = 50_000
INDEX_SECONDS = 60


@dataclass(frozen=True)
class Index:
    """A sitemap or a feed."""

    name: str
    body: bytes | None = None
    """Given for a local file."""
    is_guess: bool = False
    """Only its URL suggests an index; if it is none, it is a page."""
    depth: int = 1

    def page(self) -> Page:
        """What becomes its failure record, if it cannot be read."""
        return Page(url=self.name) if self.body is None else Page(path=self.name, html=self.body)


def index_body(response: Response) -> bytes:
    if not gzip_magic_number(response):
        return response.body
    try:
        return gunzip(response.body, max_size=MAX_INDEX_BYTES)
    except ValueError:
        raise PageError(Code.TOO_LARGE, "The sitemap expands to over 50 MiB.") from None
    except Exception as error:
        raise PageError(Code.CONNECTION, f"The sitemap is not valid gzip: {error}") from error
