"""The product format: the one thing that a page offers for sale."""

from typing import Annotated, Any, TypedDict

from htmlparse_spiders.formats.format import IS_MONEY, Column, Format, Schema
from htmlparse_spiders.items import Page


class Product(TypedDict):
    name: Annotated[str | None, Column("product_name")]
    brand: str | None
    sku: str | None
    gtin: Annotated[str | None, Schema(pattern=r"^(\d{8}|\d{12,14})$")]
    price: Annotated[str | None, IS_MONEY]
    regular_price: Annotated[str | None, IS_MONEY]
    currency: Annotated[str | None, Schema(pattern="^[A-Z]{3}$")]
    availability: str | None
    rating: Annotated[float | None, Schema(minimum=0, maximum=5)]
    review_count: Annotated[int | None, Schema(minimum=0)]


def _build(page: Page) -> dict[str, Any] | None:
    return page.content.product if page.content and not page.error else None


def _compared(page: Page) -> dict[str, Any]:
    """A popular product has a new review every day."""
    return {k: v for k, v in (_build(page) or {}).items() if k not in ("rating", "review_count")}


Value = Annotated[
    Product | None,
    Format(content_fields=("product",), build=_build, compared={"product": _compared}),
]
