"""Every field of `PrimaryContent` that extraction fills."""

from htmlparse_spiders.extraction.field import DerivedField, Field, as_given
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR, AUTHORS
from htmlparse_spiders.extraction.fields.caption import IMAGE_CAPTION, IMAGE_CREDIT
from htmlparse_spiders.extraction.fields.comment_pages import COMMENT_PAGES
from htmlparse_spiders.extraction.fields.dates.published import PUBLISHED_AS, PUBLISHED_AT
from htmlparse_spiders.extraction.fields.dates.updated import UPDATED_AT
from htmlparse_spiders.extraction.fields.description import DESCRIPTION
from htmlparse_spiders.extraction.fields.image import IMAGE_URL
from htmlparse_spiders.extraction.fields.language import LANGUAGE
from htmlparse_spiders.extraction.fields.next_page import FIRST_PAGE, NEXT_PAGE
from htmlparse_spiders.extraction.fields.outline import OUTLINE, PAGE_STARTS
from htmlparse_spiders.extraction.fields.publisher import PUBLISHER
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.fields.topics import SECTION, TAGS
from htmlparse_spiders.extraction.fields.video import VIDEO_DURATION, VIDEO_URL
from htmlparse_spiders.extraction.parsed_page import Found
from htmlparse_spiders.extraction.posts.field import POSTS
from htmlparse_spiders.extraction.product import PRODUCT
from htmlparse_spiders.extraction.verdicts import access
from htmlparse_spiders.extraction.verdicts.body_html import SIMPLIFIED_HTML
from htmlparse_spiders.extraction.verdicts.digest import IS_DIGEST
from htmlparse_spiders.extraction.verdicts.origin import ORIGINALS, SYNDICATED
from htmlparse_spiders.extraction.verdicts.sponsorship import IS_SPONSORED

# The order is only that of `details.sources`.
FIELDS: dict[str, Field] = {
    field.name: field
    for field in (
        TITLE,
        DESCRIPTION,
        PUBLISHER,
        PUBLISHED_AT,
        UPDATED_AT,
        AUTHOR,
        IMAGE_URL,
        IMAGE_CAPTION,
        IMAGE_CREDIT,
        VIDEO_URL,
        VIDEO_DURATION,
        IS_DIGEST,
        SIMPLIFIED_HTML,
        IS_SPONSORED,
        SYNDICATED,
        *ORIGINALS,
        access.IS_CONSUMABLE,
        access.REASON,
        access.ACCESS_RESTRICTIONS,
        access.NEEDS_SCRIPTS,
        access.IS_NOTICE,
        LANGUAGE,
        AUTHORS,
        SECTION,
        TAGS,
        NEXT_PAGE,
        FIRST_PAGE,
        COMMENT_PAGES,
        PRODUCT,
        OUTLINE,
        PAGE_STARTS,
        PUBLISHED_AS,
        POSTS,
        DerivedField("page_type", as_given, derive=lambda page: Found(page.page_type, "")),
        DerivedField("confidence", as_given, derive=lambda page: Found(page.body.confidence, "")),
    )
}
