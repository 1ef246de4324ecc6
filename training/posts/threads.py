"""Contests for the rankers that find a page's posts, and their authors and dates."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

from benchmarks.corpora import Page, scorer
from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.fields.dates.parsing import read_date
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, Tree, escape, parse_fragment
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.posts import thread
from htmlparse_spiders.extraction.posts.column_features import Column, Span, contest
from htmlparse_spiders.extraction.posts.columns import beside, find_columns
from htmlparse_spiders.extraction.posts.sheet import Sheet
from htmlparse_spiders.extraction.posts.slot_features import slot_contest
from htmlparse_spiders.extraction.posts.slots import Slots
from training.fields.contests import Contest
from training.posts.layouts import Layout

RANKERS = (thread.TEXT_RANKER, thread.AUTHOR_RANKER, thread.DATE_RANKER)
_VARIANTS = ("nameless", "few", "relaid", "relaid", "relaid", "relaid", "teasers")
_VARIANT_WEIGHT = 0.4
_SAME_POST = 0.7
# The commonest markup for comments labels those of the stories, in many themes and languages.
_COMMENT = "li.comment, li[id^=comment-], div.comment[id^=comment-]"
_COMMENT_TEXT = ".comment-content, .comment-text, .comment_content, .comment_text, .commenttext"
# The pages with pagers have no label of their kind. The others are indexes, many of forums.
_MAY_BE_A_THREAD = re.compile(r"thread|topic|discussion|/\d{4,}[-/]|-t\d|[%#]")

Label = dict[str, Any]


def thread_contests(pages: Iterable[Page], seed: int) -> list[Contest]:
    contests = []
    for page in pages:
        chance = random.Random(f"{seed}{page['id']}")
        contests += [_thinned(each, chance) for each in _contests(page, chance)]
    return contests


def _thinned(whole: Contest, chance: random.Random) -> Contest:
    """A page has dozens of wrong columns, and half of them teach as much in half the time."""
    if whole.field != thread.TEXT_RANKER:
        return whole
    kept = [is_right or chance.random() < 0.5 for is_right in whole.right[:-1]] + [True]
    features, right = (list(compress(each, kept)) for each in (whole.features, whole.right))
    return whole._replace(features=features, right=right)


def labelled_comments(tree: Tree) -> list[Label]:
    labels = []
    for comment in tree.select(_COMMENT):
        own = (each for each in comment.select(_COMMENT_TEXT) if each.closest(_COMMENT) == comment)
        parts = list(own)[:1] or [p for p in comment.select("p") if p.closest(_COMMENT) == comment]
        name = comment.select_one(".fn")
        text = " ".join(word for part in parts for word in part.stripped_strings)
        labels.append({"text": text, "author": name and name.text, "published": None})
    return [label for label in labels if label["text"]]


def _contests(page: Page, chance: random.Random) -> Iterator[Contest]:
    tree, fold = _tree_of(page), scorer().fold(page)
    is_forum = "posts" in page or page.get("type") == "forum" or page["corpus"] == "forums"
    comments = [] if is_forum else labelled_comments(tree)
    sheet, columns = _read(tree, page)
    is_index = "next" in page and not _MAY_BE_A_THREAD.search(page["url"])
    if sheet and columns and not (is_forum or comments):
        if is_index:
            yield from [_nothing(sheet, columns, fold, 1, is_first=True)] * 3
        elif sheet.page.page_type != "forum":
            yield _nothing(sheet, columns, fold, 1, is_first=True)
    if not (sheet and columns and (is_forum or comments)):
        return
    labels = page.get("posts") or comments or _by_body(sheet, columns, page["body"])
    labels = [dict(label) for label in labels]
    if labels and is_forum and page.get("authors"):
        labels[0]["author"] = page["authors"][0]
    weight = 1 if is_forum else 0.5
    yield from _labelled(sheet, columns, labels, fold, weight, is_all="posts" in page)
    scores = [_score(sheet, column, labels) for column in columns]
    if max(scores) < 0.8:
        return
    for variant in _VARIANTS if is_forum else chance.sample(_VARIANTS, 2):
        sheet, columns = _read(tree := _tree_of(page), page)
        assert sheet
        left = _vary(sheet, columns[scores.index(max(scores))], labels, variant, chance)
        is_misjudged = chance.random() < (0.5 if variant == "teasers" else 0.15)
        kind = chance.choice(["article", "listing"]) if is_misjudged else sheet.page.page_type
        if variant == "nameless" or (is_forum and chance.random() < 0.2):
            _rename(tree, chance)
        sheet, columns = _read(tree, page, kind) if left is not None else (None, [])
        if sheet and columns and left:
            is_all = variant == "relaid"
            yield from _labelled(sheet, columns, left, fold, _VARIANT_WEIGHT, is_all=is_all)
        elif sheet and columns:
            right = [False] * len(columns) + [True]
            yield Contest(RANKERS[0], fold, contest(sheet, columns, is_first=True), right, 1)


def _tree_of(page: Page) -> Tree:
    """Hundreds of comments teach no more than a dozen."""
    tree = parse_page(page["html"])
    for comment in tree.select(_COMMENT)[12:] if "posts" not in page else ():
        comment.extract()
    return tree


def _nothing(
    sheet: Sheet, columns: list[Column], fold: int, weight: float, is_first: bool
) -> Contest:
    features = contest(sheet, columns, is_first=is_first)
    return Contest(RANKERS[0], fold, features, [*map(_may_be_comments, columns), True], weight)


def _read(tree: Tree, page: Page, kind: str = "") -> tuple[Sheet | None, list[Column]]:
    document = Document(tree, url=page["url"])
    parsed = ParsedPage(document, find_body(document), given={"page_type": kind})
    sheet = thread.sheet_of(parsed)
    return sheet, find_columns(sheet) if sheet else []


def _labelled(
    sheet: Sheet, columns: list[Column], labels: list[Label], fold: int, weight: float, is_all: bool
) -> Iterator[Contest]:
    """`is_all` says that the page has no other posts."""
    for turn in range(3):
        scores = [_score(sheet, column, labels) for column in columns]
        if max(scores, default=0) < 0.55:
            if turn and columns and is_all and not labels:
                yield _nothing(sheet, columns, fold, weight / 2, is_first=False)
            return
        features = contest(sheet, columns, is_first=not turn)
        right = [score > max(scores) - 0.015 for score in scores]
        yield Contest(RANKERS[0], fold, features, [*right, False], weight)
        chosen = columns[scores.index(max(scores))]
        matched = _matches(sheet, chosen, labels)
        yield from _slot_contests(Slots(sheet, chosen), matched, fold, weight)
        labels = [each for each in labels if all(each is not m for m, _ in matched.values())]
        columns = beside(columns, chosen)


def _slot_contests(
    slots: Slots, matched: dict[int, tuple[Label, float]], fold: int, weight: float
) -> Iterator[Contest]:
    words = scorer().tokens

    def is_author(at: int, label: str) -> bool:
        return bool(words(slots.name_at(at)) == words(label))

    def is_date(at: int, label: str) -> bool:
        found, wanted = slots.date_at(at), read_date(slots.sheet.page, label)
        if found and wanted:
            return bool(scorer().same_day(found.text, wanted.text))
        shown = set(words(slots.sheet.texts[at]))
        return bool(shown) and (shown <= set(words(label)) or shown >= set(words(label)))

    for name, key, options, is_right in (
        (RANKERS[1], "author", slots.authors, is_author),
        (RANKERS[2], "published", slots.dates, is_date),
    ):
        wanted = {number: label[key] for number, (label, _) in matched.items() if label[key]}
        hits = [
            sum(is_right(at, wanted[n]) for n, at in slot.pieces.items() if n in wanted)
            for slot in options
        ]
        if wanted and 2 * max(hits, default=0) > len(wanted):
            # Often only the first post has a label.
            ranks = [(each, len(slot.pieces)) for each, slot in zip(hits, options, strict=True)]
            right, of_dates = [rank == max(ranks) for rank in ranks], key == "published"
            yield Contest(
                name, fold, slot_contest(slots, options, of_dates=of_dates), [*right, False], weight
            )
            # What is left without the right one teaches when to give none.
            if wrong := [slot for slot, each in zip(options, hits, strict=True) if not each]:
                features = slot_contest(slots, wrong, of_dates=of_dates)
                yield Contest(name, fold, features, [False] * len(wrong) + [True], weight / 4)


def _text(sheet: Sheet, span: Span) -> str:
    return " ".join(sheet.texts[span.start : span.stop])


def _f1(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / (one.total() + other.total() or 1)


def _matches(sheet: Sheet, column: Column, labels: list[Label]) -> dict[int, tuple[Label, float]]:
    """For the texts that are a labelled post: its label, and their word F1."""
    matched, after = {}, 0
    for label in labels:
        label.setdefault("words", Counter(scorer().tokens(label["text"])))
    for number, span in enumerate(column.texts):
        own = Counter(scorer().tokens(_text(sheet, span)))
        near = [(_f1(own, label["words"]), -n) for n, label in enumerate(labels[after : after + 6])]
        score, step = max(near, default=(0, 0))
        if score >= _SAME_POST / 2:
            matched[number] = labels[after - step], score
            after += 1 - step
    return matched


def _score(sheet: Sheet, column: Column, labels: list[Label]) -> float:
    total = sum(score for _, score in _matches(sheet, column, labels).values())
    return 2 * total / (len(labels) + len(column.texts))


def _by_body(sheet: Sheet, columns: list[Column], body: str) -> list[Label]:
    """Where only a thread's whole text is labelled: the dated column that is most like it."""
    wanted, best, texts = Counter(scorer().tokens(body)), 0.75, list[str]()
    for column in columns:
        own = [_text(sheet, span) for span in column.texts]
        score = _f1(Counter(scorer().tokens(" ".join(own))), wanted)
        if score > best and len(own) > 1 and column.features["dated"] > 0.9:
            best, texts = score, own
    return [{"text": text, "author": None, "published": None} for text in texts]


def _may_be_comments(column: Column) -> bool:
    """Comments and reviews in other markup have no label, so it is no mistake to take them."""
    facts = column.features
    names = (
        f"{where} {name}"
        for where in ("named", "frame named", "under")
        for name in ("comment", "review")
    )
    return facts["dated"] > 0.6 and facts["share prose"] > 0.3 and any(map(facts.get, names))


def _vary(
    sheet: Sheet, column: Column, labels: list[Label], variant: str, chance: random.Random
) -> list[Label] | None:
    """Change the tree, and give the labels that are left. None if it cannot be so changed."""
    elements, count = sheet.outline.elements, chance.choice([1, 1, 2, 3])
    if variant == "nameless":
        return labels
    matched = _matches(sheet, column, labels)
    is_simple = len(matched) == len(labels) and column.features.get("between pieces", 0) < 0.1
    if variant == "few":
        for frame in column.frames[count:]:
            elements[frame.node].extract()
        return [label for n, (label, _) in matched.items() if n < count] if is_simple else None
    is_comments = sheet.page.page_type != "forum"
    shown = [
        {"text": label["text"][:900], "author": label["author"]}
        for label in labels[: chance.choice([1, 2, 3, 4, 5, 6, 8, 8]) + 3 * (variant == "teasers")]
    ]
    layout = Layout(chance, is_comments=is_comments and variant != "teasers")
    if variant == "teasers":
        markup, shown = layout.teasers(shown), []
    elif len(shown) > 2 and not is_comments and chance.random() < 0.3:
        markup = Layout(chance, is_comments=False).thread(shown[:1]) + layout.thread(shown[1:])
    elif len(shown) > 4 and not is_comments and chance.random() < 0.4:
        markup = layout.answers(shown)
    else:
        markup = layout.thread(shown)
    holder = next(
        n for n in sheet.path(column.frames[0].node) if sheet.stops[n] >= column.frames[-1].stop
    )
    if holder < 2 or not is_simple or (not is_comments and chance.random() < 0.4):
        holder, markup = 1, f"<h1>{escape(sheet.page.document.title)}</h1>{markup}"
        if is_comments:
            return None
    if holder > 1:
        elements[holder].replace_with(parse_fragment(markup))
    else:
        elements[holder].set_inner_html(markup)
    return shown


def _rename(tree: Tree, chance: random.Random) -> None:
    """Names that say nothing, as a build tool makes them."""
    salt = chance.random()

    def scrambled(word: re.Match[str]) -> str:
        return "q" + "".join(
            "bfjkqvwxzy"[int(n)] for n in str(zlib.crc32(f"{salt}{word[0]}".encode()))
        )

    element: Element
    for element in tree.select("body [class], body [id], body [itemprop]"):
        for name in ("class", "id", "itemprop"):
            if (value := element.attr(name)) and "hid" not in value:
                element.attrs[name] = re.sub("[A-Za-z]+", scrambled, value)
