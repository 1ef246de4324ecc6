"""The metadata fields of the parse format, each an ordered list of named rules."""

from htmlparse_spiders.extraction.fields.author import AUTHOR
from htmlparse_spiders.extraction.fields.caption import IMAGE_CAPTION, IMAGE_CREDIT
from htmlparse_spiders.extraction.fields.dates import PUBLISHED_AT, UPDATED_AT
from htmlparse_spiders.extraction.fields.description import DESCRIPTION
from htmlparse_spiders.extraction.fields.image import IMAGE_URL
from htmlparse_spiders.extraction.fields.publisher import PUBLISHER
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.fields.video import VIDEO_DURATION, VIDEO_URL

# A field's rules may build on the fields before it.
FIELDS = (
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
)
