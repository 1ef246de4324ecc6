"""Which languages a page is read in."""

import re
from functools import cached_property

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.strings import add_up_to
from htmlparse_spiders.extraction.page.tree import detect_language
from htmlparse_spiders.extraction.phrases import guess_language, languages, phrases_for, read_table

_TOO_LITTLE_TO_GUESS = 200
_SAMPLE = 1200
_NOT_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u2bff]")
_LATIN_WORDS = re.compile(r"[!-~]+")


class PageLanguage:
    def __init__(self, document: Document, body: Body) -> None:
        self._body = body
        tag = document.lang or next(document.meta_values("content-language", "og:locale"), "")
        tag = tag or document.headers.get("content-language", "")
        self.declared = tag.lower().replace("_", "-")
        """The page's language tag, such as "en-gb"; "" if it declares none."""

        blocks = body.kept or body.blocks
        middle = len(blocks) // 3
        sample = sorted((block.text for block in blocks[middle : middle + 12]), key=len)
        self.guessed = guess_language(" ".join(reversed(sample))[:220] + " " + document.title[:60])
        """A quick guess among the languages that we have phrases for."""

        code = self.declared.partition("-")[0]
        is_little = not add_up_to((block.text for block in body.blocks), _TOO_LITTLE_TO_GUESS)
        if is_little and not (code and code == self.guessed):
            codes = languages()
        else:
            codes = ("no" if code in ("nb", "nn") else code, self.guessed)
        self.own_phrases = phrases_for(*codes)
        """The phrases of the declared language and of the apparent one: for long text."""
        self.phrases = phrases_for(*self.own_phrases.languages, "en")
        """Those and the English ones, which themes and vendors leave untranslated."""

    @cached_property
    def detected(self) -> str:
        """The two-letter code of the text's language; "" where the text leaves a doubt."""
        blocks = self._body.kept or self._body.blocks
        texts = [block.text for block in blocks[:500] if block.element.tag != "pre"]
        sample = " ".join(text[:300] for text in sorted(texts, key=len, reverse=True)[:40])[
            :_SAMPLE
        ]
        # Names and terms in Latin letters easily outnumber the characters of a denser script.
        if len(_NOT_LATIN.findall(sample)) > len(sample) / 5:
            sample = _LATIN_WORDS.sub(" ", sample)
        match, codes = detect_language(sample), read_table("language_codes")
        code, declared = codes.get(match.language or "", ""), self.declared.partition("-")[0]
        # The detector takes a language that it does not know for a neighbour.
        is_unknown = len(declared) == 2 and declared not in (*codes.values(), "nb", "nn", "iw")
        if is_unknown and code != "en":
            return ""
        is_backed = code in (declared, self.guessed)
        is_sure = match.confidence >= 0.9 and (len(sample) > 40 or match.script != "Latin")
        return code if is_sure or is_backed else ""
