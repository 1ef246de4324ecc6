"""The other pages of a story's comments."""

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.fields.declared import clean_url
from htmlparse_spiders.extraction.links.page_numbers import (
    Step,
    comments_page_number,
    step_between,
    without_comments_page,
)
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage


def _comment_pages(page: ParsedPage) -> Found:
    links = page.document.tree.select("a:is([href*=comment i], [href*=cpage])")
    urls = (clean_url(page, link.attr("href") or "") or "" for link in links)
    own = (
        url.partition("#")[0]
        for url in urls
        if comments_page_number(url) and host_of(url) == page.site.host and "replytocom" not in url
    )
    here = without_comments_page(page.site.url)
    found = (url for url in own if step_between(here, without_comments_page(url)) is Step.SAME)
    return Found(list(dict.fromkeys(found)), "")


COMMENT_PAGES = DerivedField("comment_pages", as_given, derive=_comment_pages)
