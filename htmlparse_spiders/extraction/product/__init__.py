"""The one thing that a page offers for sale."""

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage


def _product(page: ParsedPage) -> Found | None:
    # Late: its patterns are slow to compile, and most runs do not ask for it.
    from htmlparse_spiders.extraction.product.product import product_of

    product = product_of(page)
    return Found(product, "") if product else None


PRODUCT = DerivedField("product", as_given, derive=_product)
