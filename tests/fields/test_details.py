import pytest

from htmlparse_spiders import extract
from tests.fields.pages import HEADLINE, PROSE, URL, article, data, json_ld, meta


def details(url=URL, **parts):
    return extract(article(**parts), url=url, formats="details")["details"]


FINNISH = (
    "Saaren lautta kulkee marraskuusta alkaen neljä kertaa päivässä, ja ensimmäinen vuoro "
    "lähtee jo puoli seitsemältä aamulla. "
)
JAPANESE = "島へのフェリーは十一月から一日四便になる。予約は Harbour Ferry Booking で受け付ける。"
ICELANDIC = (
    "Ferjan til eyjarinnar siglir fjórum sinnum á dag frá og með nóvember, og fyrsta "
    "ferðin verður klukkan hálf sjö. "
)


@pytest.mark.parametrize(
    ("declared", "body", "expected"),
    [
        ("de", PROSE, "en"),
        ("en", f"<p>{FINNISH}</p>", "fi"),
        ("", f"<p>{JAPANESE}</p>", "ja"),
        ("is", f"<p>{ICELANDIC}</p>", "is"),
        ("pt-BR", "<p>12345</p>", "pt"),
        ("", "<p>12345</p>", None),
    ],
    ids=range(6),
)
def test_language(declared, body, expected):
    assert details(lang=declared, body=body, h1="")["language"] == expected


def test_authors_are_a_list():
    assert details(top="<p>By Ada Reed and Tom Vale</p>")["authors"] == ["Ada Reed", "Tom Vale"]
    assert details()["authors"] == []


def test_section_and_tags():
    tags = meta("article:tag", "Ferries") + meta("article:tag", "Sallow, Kent")
    found = details(head=meta("article:section", "Travel") + tags)
    assert (found["section"], found["tags"]) == ("Travel", ["Ferries", "Sallow, Kent"])
    found = details(head=json_ld(articleSection=["Uncategorized"], keywords="tides, Tides,boats"))
    assert (found["section"], found["tags"]) == (None, ["tides", "boats"])
    steps = "".join(
        f'<a href="/{n}">{name}</a>' for n, name in enumerate(("Start", "Travel", HEADLINE))
    )
    found = details(
        before=f'<p class="breadcrumbs">{steps}</p>', end='<p><a rel="tag" href="/t">Boats</a></p>'
    )
    assert (found["section"], found["tags"]) == ("Travel", ["Boats"])


def test_one_body_has_one_hash():
    plain = details()["content_hash"]
    assert (
        details(h1="Winter boats", body=PROSE.replace("ferry", "<b>ferry</b>\n"))["content_hash"]
        == plain
    )
    assert details(body=PROSE.replace("four times", "five times"))["content_hash"] != plain


@pytest.mark.parametrize(
    ("here", "there", "is_next"),
    [
        (URL, f"{URL}/2/", True),
        (URL, f"{URL}?page=2", True),
        (f"{URL}?page=2", f"{URL}?page=3", True),
        (f"{URL}.html", f"{URL}_2.html", True),
        (f"{URL}-17", f"{URL}-17/page/2", True),
        (f"{URL}?id=4", f"{URL}?id=4&page=2", True),
        (f"{URL}?id=4", f"{URL}?id=5", False),
        (f"{URL}?p=41", f"{URL}?p=42", False),
        (f"{URL}/41", f"{URL}/42", False),
        (URL, f"{URL}-in-summer", False),
        (URL, f"{URL}-2/", False),
        (URL, f"{URL}?reviews_page=2", False),
        (URL, f"{URL}/comment-page-2", False),
    ],
)
def test_next_page(here, there, is_next):
    for parts in (
        {"head": f'<link rel="next" href="{there}">'},
        {"end": f'<div class="pagination">1 <a href="{there}">2</a></div>'},
    ):
        # A pager that calls it page 2 is believed, if the address is no story's number.
        if "end" in parts and there.startswith(f"{URL}-") and not is_next:
            continue
        assert details(here, **parts)["next_page"] == (there if is_next else None)
        verdict = data(article(**parts), here)["consumability"]
        number = 2 if "page=2" in here else 1
        assert (f"page {number} of several" in verdict["reason"]) == is_next
        assert verdict["isConsumable"]
