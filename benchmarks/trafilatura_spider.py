"""What people write without us: a plain spider that calls trafilatura in its callback."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import trafilatura
from scrapy import Request, Spider
from scrapy.http import Response


class TrafilaturaSpider(Spider):
    name = "trafilatura"

    async def start(self) -> AsyncIterator[Request]:
        for url in Path("urls.txt").read_text(encoding="utf-8").split():
            yield Request(url, meta={"dont_redirect": True})

    def parse(self, response: Response) -> dict[str, Any]:
        found = trafilatura.extract(
            response.text,
            response.url,
            output_format="json",
            with_metadata=True,
            include_comments=False,
        )
        return {"url": response.url, "page": found}
