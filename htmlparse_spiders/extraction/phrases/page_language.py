"""Which languages a page is read in."""

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.phrases import guess_language, languages, phrases_for

_TOO_LITTLE_TO_GUESS = 200


class PageLanguage:
    def __init__(self, document: Document, body: Body) -> None:
        tag = document.lang or next(document.meta_values("content-language", "og:locale"), "")
        tag = tag or document.headers.get("content-language", "")
        self.declared = tag.lower().replace("_", "-")
        """The page's language tag, such as "en-gb"; "" if it declares none."""

        blocks = body.kept or body.blocks
        middle = len(blocks) // 3
        sample = sorted((block.text for block in blocks[middle : middle + 12]), key=len)
        self.guessed = guess_language(" ".join(reversed(sample))[:220] + " " + document.title[:60])

        code = self.declared.partition("-")[0]
        chars = sum(len(block.text) for block in body.blocks[:_TOO_LITTLE_TO_GUESS])
        if chars < _TOO_LITTLE_TO_GUESS and not (code and code == self.guessed):
            codes = languages()
        else:
            codes = ("no" if code in ("nb", "nn") else code, self.guessed)
        self.own_phrases = phrases_for(*codes)
        """The phrases of the declared language and of the apparent one: for long text."""
        self.phrases = phrases_for(*self.own_phrases.languages, "en")
        """Those and the English ones, which themes and vendors leave untranslated."""
