"""What the rankers of authors and dates are told of each slot."""

import re
from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import log1p
from statistics import median

from htmlparse_spiders.extraction.posts.column_features import Span
from htmlparse_spiders.extraction.posts.sheet import fragment, is_profile
from htmlparse_spiders.extraction.posts.slots import NOT_LETTERS, Slot, Slots
from htmlparse_spiders.extraction.posts.stamps import CLOCK
from htmlparse_spiders.extraction.ranking import Features

_NAMES = {
    "author": r"author|autor|auteur|poster|creator|byline|(?<![a-z])(?:by|fn)(?![a-z])",
    "user": r"user|member|profil|nick|pseudo|vcard",
    "name": r"name|nick|pseudo|(?<![a-z])(?:fn|nom)(?![a-z])",
    "rank": r"title|rank|role|badge|group|level|flair|status|label|locat|count|stat|extra",
    "avatar": r"avatar|photo",
    "date": r"date|time|datum|publish|creat",
    "edit": r"edit|modif|updat",
    "joined": r"join|regist|since",
    "quote": r"quot|cite|zitat|reply-?to|parent|mention",
    "action": r"like|thank|react|vote|button|btn|action|share|menu|tool|foot|signat",
}
_NAMED = {name: re.compile(pattern, re.I) for name, pattern in _NAMES.items()}


def slot_contest(slots: Slots, options: list[Slot], *, of_dates: bool) -> list[Features]:
    """The features of each slot, and last those of "none"."""
    order = sorted(options, key=lambda slot: _offset(slots, slot))
    found = [
        _describe(slots, slot)
        | (_as_date(slots, slot) if of_dates else _as_name(slots, slot))
        | {f"order {min(order.index(slot), 3)}": 1.0, "only": len(options) == 1}
        for slot in options
    ]
    return [*found, {"none": 1.0}]


def _offset(slots: Slots, slot: Slot) -> float:
    return median(at - slots.column.frames[number].start for number, at in slot.pieces.items())


def _describe(slots: Slots, slot: Slot) -> Features:
    sheet, count = slots.sheet, len(slots.zones)
    outline, sample = sheet.outline, slot.sample
    texts = [sheet.texts[at] for at in sample]
    at = sample[len(sample) // 2]
    path = slots.path(at)
    link = slots.target(at)
    facts = {
        "any": 1.0,
        slot.zone: 1.0,
        "one post": count == 1,
        "in all": len(slot.pieces) == count,
        "share": len(slot.pieces) / count,
        "in the first": 0 in slot.pieces,
        "distinct": (len(set(texts)) - 1) / max(len(texts) - 1, 1),
        "all the same": len(texts) > 2 and len(set(texts)) == 1,
        "length": log1p(median(map(len, texts))) / 3,
        "linked": link is not None,
        "profile": bool(link and is_profile(link)),
        "fragment": bool(link and fragment(link)),
    }
    for level, node in enumerate(path):
        size = outline.stops[node] - outline.starts[node]
        where = "own" if size <= 3 and level < 3 else "outer"
        element = outline.elements[node]
        names = f"{outline.classes[node][:200]} {element.attr('itemprop')} {element.attr('rel')}"
        facts |= {f"{where} {name}": 1.0 for name in _concepts_in(names)}
        facts[f"{where} <{outline.tags[node].strip('123456')}>"] = 1.0
    before = " ".join(filter(None, sheet.texts[max(at - 3, 0) : at]))[-24:]
    phrases = sheet.page.phrases
    for key in ("by", "published", "updated", "other_date"):
        facts[f"after {key}"] = bool(before and phrases.search(key, before))
        facts[f"says {key}"] = bool(phrases.search(key, sheet.texts[at]))
    facts["after a colon"] = before.endswith((":", "："))
    return facts


def _as_name(slots: Slots, slot: Slot) -> Features:
    sheet = slots.sheet
    facts: Counter[str] = Counter()
    sample = list(zip(slot.pieces, slot.sample, strict=False))
    for number, at in sample:
        name, frame = slots.name_at(at) or "", slots.column.frames[number]
        letters = NOT_LETTERS.sub("", name).lower()
        link = slots.target(at) or ""
        pictures = _between(sheet.outline.images, frame)[:3]
        alts = (sheet.outline.elements[sheet.outline.owners[n]].attr("alt") for n in pictures)
        following = "".join(sheet.texts[at + 1 : at + 3])[:40]
        facts.update(
            name
            for name, holds in {
                "no name": not name,
                "one word": " " not in name,
                "many words": name.count(" ") > 3,
                "figures": name[:1] == "#" or name.partition(" ")[0].isdigit(),
                "a word of the site's": sheet.texts[at] in slots.labels,
                "ends in figures": name.rpartition(" ")[2].replace(",", "").isdigit(),
                "one letter": len(name) == 1,
                "a label": sheet.texts[at].endswith((":", "：")),
                "a sentence": name.endswith((".", "!", "?")),
                "in its link": letters and letters in NOT_LETTERS.sub("", link).lower(),
                "on a picture": name and any(name in (alt or "") for alt in alts),
                "in the title": len(name) > 12 and name[4:] in sheet.page.document.title,
                "twice": sheet.texts[frame.start : frame.stop][:80].count(name) > 1,
                "before a stamp": any(at + step in sheet.stamps for step in (1, 2, 3, 4)),
                "before wrote": sheet.page.phrases.starts("wrote", following),
                "in a stamp": at in sheet.stamps,
            }.items()
            if holds
        )
    return {name: total / len(sample) for name, total in facts.items()}


def _as_date(slots: Slots, slot: Slot) -> Features:
    sample = slot.sample
    moments = [date.moment for date in map(slots.date_at, sample) if date]
    steps = [later >= earlier for earlier, later in pairwise(moments)]
    return {
        "parsed": len(moments) / len(sample),
        "clock": any(CLOCK.search(raw) for raw in slots.raw_dates(sample[0])),
        "in order": abs(2 * sum(steps) / len(steps) - 1) if len(steps) > 1 else 0.5,
        "years apart": bool(moments) and (max(moments) - min(moments)).days > 700,
    }


@lru_cache(maxsize=2048)
def _concepts_in(names: str) -> list[str]:
    return [concept for concept, pattern in _NAMED.items() if pattern.search(names)]


def _between(pieces: list[int], span: Span) -> list[int]:
    return pieces[bisect_left(pieces, span.start) : bisect_left(pieces, span.stop)]
