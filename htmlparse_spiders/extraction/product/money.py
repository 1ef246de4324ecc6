"""Amounts as shops write them, and their currencies."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import read_table

EDGE = "\x01"
"""Stands in a line where one element's text ends and another's begins."""

_TABLE = read_table("currencies")
CODES = frozenset(_TABLE["countries"])
_OF_COUNTRY = {each: code for code, names in _TABLE["countries"].items() for each in names.split()}
# Letters that are also words or units are a sign on one side of the number only.
_ONLY_BEFORE, _ONLY_AFTER = {"r", "rm", "rs", "rp", "fr", "s/"}, {"ft", "kn", "р", "din"}
_MOSTLY_BEFORE = tuple("$£¥₹")
_WIDE = str.maketrans(
    "０１２３４５６７８９，．＄￥￡￦٠١٢٣٤٥٦٧٨٩٫٬", "0123456789,.$¥£₩0123456789.,"
)
_LETTER = r"[a-zA-Z\xc0-\u052f]"
_GAP = r"[\s\x01\u200e\u200f]{0,6}"


def _signs(but: set[str]) -> str:
    signs = sorted(_TABLE["signs"].keys() - but, key=lambda sign: (-len(sign), sign))
    codes = "|".join(sorted(CODES))
    return rf"(?:{codes}|(?:US|AU|CA|NZ|HK|MX) \$|(?i:{'|'.join(map(re.escape, signs))}))"


_NUMBER = re.compile(
    r"(?<![\d.,])(?P<whole>\d{1,2}(?:,\d\d)+,\d{3}(?!\d)"  # as in India
    r"|[1-9]\d{0,2}(?:(?:\x01?[.,'’\xa0\u202f\u2009]\x01?| )\d{3}(?!\d)){1,3}|\d{1,9}(?!\d))"
    r"(?:(?: ?\x01 ?)?[.,](?: ?\x01 ?)?(?P<cents>\d{1,4})(?!\d)|\x01?[.,:]\x01?[-–—]{1,2}"
    r"| ?\x01 ?(?P<raised>\d\d)(?= ?(?:\x01(?![.,]?\d)|$|[€$£]|zł|lei|kr)))?"
)
_STOP_AFTER_LETTER = re.compile(r"(?<=[^\W\d])[.,](?=\d)")
_BEFORE = re.compile(rf"(?:(?<!{_LETTER})|(?=\W))({_signs(_ONLY_AFTER)})[.:]?{_GAP}$")
_AFTER = re.compile(rf"{_GAP}({_signs(_ONLY_BEFORE)})(?:(?<=\W)|(?!{_LETTER}))")
_CENTS_AFTER_SIGN = re.compile(r"\x01?(\d\d)(?![\d.,%]| ?\x01? ?[€.,])(?= ?\x01|$| \D)")
_RANGE_END = re.compile(rf"{_GAP}[-–]{_GAP}(\d[\d.,]*){_GAP}({_signs(_ONLY_BEFORE)})(?!{_LETTER})")
# Such a number is not in the currency's units: "£1.2m", "99p".
_MYRIADS = tuple("万萬億亿만")
_SCALE_AFTER = re.compile(
    rf"(?i)[km]\b|(?<![.,]\d\d)p\b|{_GAP}(?:[¢{''.join(_MYRIADS)}]|(?:mill?ion\w*|mio|lakhs?|crores?|juta|млн|тыс)\b)"
)
_NUMBER_NEXT = re.compile(rf"{_GAP}\d")
_PLAIN = re.compile(r"\d{1,12}(?:\.\d{1,20})?")
_PATH_LOCALE = re.compile(r"//[^/]+/(?:[a-z]{2}[-_]([a-z]{2})|(us|ca|au|nz|sg|mx|hk|in|za))(?:/|$)")


class Amount(NamedTuple):
    value: Decimal
    sign: str
    """"" for a bare number."""
    start: int
    stop: int
    """Where it is in its line, with its sign."""


def amounts_in(line: str) -> Iterator[Amount]:
    # The stop in "Rs.499" is no decimal point.
    line, taken = _STOP_AFTER_LETTER.sub(" ", line if line.isascii() else line.translate(_WIDE)), 0
    while number := _NUMBER.search(line, taken):
        start, stop = number.span()
        cents, sign = number["cents"] or number["raised"], ""
        if before := _BEFORE.search(line, max(taken, start - 12), start):
            sign, start = before[1], before.start()
        after = _AFTER.match(line, stop)
        if after and not sign and after[1] == "€" and not cents:
            after_cents = _CENTS_AFTER_SIGN.match(line, after.end())  # as in "12€99"
            if after_cents:
                sign, cents, stop, after = "€", after_cents[1], after_cents.end(), None
        if after and _is_its_own(line, after, has_sign=bool(sign)):
            sign, stop = after[1], after.end()
        if not (sign or start) and (end := _RANGE_END.match(line, stop)):
            # As in "40 – 60 €". A size or a count before a price is written otherwise.
            low, high = number[0].zfill(len(end[1])), end[1]
            sign = end[2] if low < high and len(high) - len(number[0]) in (0, 1) else ""
        taken = stop
        if _SCALE_AFTER.match(line, number.end()) or line[:start].endswith(_MYRIADS):
            continue
        whole = re.sub(r"\D", "", number["whole"])
        if sign.upper() in (*_TABLE["thousandths"].split(), "KD") and not cents:
            whole = re.sub(r"[^\d.]|\.(?=.*\.)", "", number["whole"])
        yield Amount(Decimal(f"{whole}.{cents}" if cents else whole), sign, start, stop)


def _is_its_own(line: str, after: re.Match[str], *, has_sign: bool) -> bool:
    """Whether the sign after a number is not the next number's. A code tells more than a sign."""
    if after[1] in ("ft", "FT"):  # feet
        return False
    is_before_number = _NUMBER_NEXT.match(line, after.end())
    if has_sign:
        return after[1] in CODES and not is_before_number
    touches = line[after.end() : after.end() + 1].isdecimal()
    return not (touches or (is_before_number and after[1].endswith(_MOSTLY_BEFORE)))


def readings(raw: str, currency: str | None) -> tuple[Decimal, ...]:
    """What a declared price may mean, the likeliest first: "1.299" is ambiguous."""
    raw = raw.strip()[:60]
    amounts = [] if raw.startswith("-") else list(amounts_in(raw))
    # The old price may stand beside the new one.
    found = sorted(each.value for each in amounts if each.sign)[:1] or [
        e.value for e in amounts[:1]
    ]
    if _PLAIN.fullmatch(raw):
        places = 3 if currency in _TABLE["thousandths"].split() else 2
        plain = round(Decimal(raw), places)
        found = [plain, *found] if re.fullmatch(r"\d{1,3}\.\d{3}", raw) else [plain]
    return tuple(value for value in dict.fromkeys(found) if value)


def written(value: Decimal, currency: str | None) -> str:
    """With the currency's own number of decimals, so that one price is always one string."""
    is_whole = currency in _TABLE["whole"].split() and value == round(value)
    places = 0 if is_whole else 3 if currency in _TABLE["thousandths"].split() else 2
    return f"{value:.{max(places, -int(value.normalize().as_tuple().exponent))}f}"


def currency_of(page: ParsedPage, sign: str, declared: Iterable[str]) -> str | None:
    """The sign's, if it has only one. Else that which the page declares, or its country's."""
    if sign in CODES:
        return sign
    codes = (code for raw in declared if (code := raw.strip().upper()) in CODES)
    if not sign:
        return next(codes, None)
    meanings: list[str] = _TABLE["signs"].get(sign.lower().replace(" ", ""), "?").split()
    if len(meanings) > 1:
        for source in (codes, map(_OF_COUNTRY.get, _countries(page))):
            if found := next((code for code in source if code in meanings), None):
                return found
    return None if meanings[0] == "?" else meanings[0]


def _countries(page: ParsedPage) -> Iterator[str]:
    labels = page.site.host.split(".")
    if locale := _PATH_LOCALE.search(page.site.url[:300].lower()):
        yield locale[1] or locale[2]
    # Shops anywhere have a bare ".co".
    if labels[-1] != "co" or labels[-2:-1] == ["com"]:
        yield labels[-1]
    yield labels[0] if len(labels) > 2 else ""
    tags = (page.language.declared, *page.document.meta_values("og:locale", "geo.region"))
    for tag in tags:
        yield re.split("[-_]", tag.lower())[-1] if len(tag) > 2 else ""
    for language in (page.language.declared[:2], page.language.guessed):
        yield _TABLE["languages"].get(language, "")
