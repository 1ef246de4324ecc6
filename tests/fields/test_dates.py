import random
from datetime import UTC, datetime, timedelta, timezone

import pytest
from dateparser.data import language_order
from dateparser.languages.loader import default_loader

from htmlparse_spiders.extraction.phrases import languages
from tests.fields.pages import PARAGRAPHS, article, content, fetched, json_ld, meta


def published(url="https://harbourpost.example/a", **parts):
    return content(article(**parts), url)["publishedAt"]


@pytest.mark.parametrize(
    ("raw", "moment"),
    [
        ("2024-02-04T13:30:00+01:00", "2024-02-04T12:30:00.000Z"),
        ("2024-02-04T12:30:00.123456Z", "2024-02-04T12:30:00.123Z"),
        ("2024-02-04 12:30", "2024-02-04T12:30:00.000Z"),
        ("2024-02-04", "2024-02-04T00:00:00.000Z"),
        ("2024-02-04 13:30:00 +0100", "2024-02-04T12:30:00.000Z"),
        ("Sun, 04 Feb 2024 07:30:00 -0500", "2024-02-04T12:30:00.000Z"),
        ("Sun Feb 04 07:30:00 EST 2024", "2024-02-04T12:30:00.000Z"),
        ("1707049800", "2024-02-04T12:30:00.000Z"),
        ("2024/02/04", "2024-02-04T00:00:00.000Z"),
        ("0001-01-01T00:00:00Z", None),
        ("1970-01-01T00:00:00Z", None),
        ("2024-13-45", None),
        ("February 4", None),
        ("2024", None),
    ],
)
def test_declared_date(raw, moment):
    assert published(head=json_ld(datePublished=raw)) == moment


@pytest.mark.parametrize(
    ("line", "lang", "moment"),
    [
        ("March 4, 2024 at 3:05 p.m. ET", "en", "2024-03-04T20:05"),
        ("July 4, 2024 3:05 PM ET", "en", "2024-07-04T19:05"),
        ("10:15 GMT, 4th March 2024", "en", "2024-03-04T10:15"),
        ("03/04/2024", "en-US", "2024-03-04T00:00"),
        ("03/04/2024", "en-GB", "2024-04-03T00:00"),
        ("03/04/2024", "fr", "2024-04-03T00:00"),
        ("03.04.2024, 14.30 Uhr", "de", "2024-04-03T14:30"),
        ("Publié le 1er août 2024 à 9h05", "fr", "2024-08-01T09:05"),
        ("4 de marzo de 2024", "es", "2024-03-04T00:00"),
        ("4 de março de 2024 às 10h30", "pt", "2024-03-04T10:30"),
        ("4 maggio 2024", "it", "2024-05-04T00:00"),
        ("4 maart 2024", "nl", "2024-03-04T00:00"),
        ("4 марта 2024, 10:30 MSK", "ru", "2024-03-04T07:30"),
        ("2024年3月4日 10時30分", "ja", "2024-03-04T10:30"),
        ("2024年03月04日 下午3:20", "zh", "2024-03-04T15:20"),
        ("<time>4. maaliskuuta 2024</time>", "fi", "2024-03-04T00:00"),
    ],
)
def test_dateline(line, lang, moment):
    assert published(top=f"<div>{line}</div>", lang=lang) == f"{moment}:00.000Z"


def test_any_instant_is_kept():
    chance = random.Random(4)
    for _ in range(40):
        moment = datetime(2001, 1, 1, tzinfo=UTC) + timedelta(seconds=chance.randrange(10**9))
        local = moment.astimezone(timezone(timedelta(minutes=15 * chance.randint(-48, 56))))
        shape = chance.choice(["%Y-%m-%dT%H:%M:%S%z", "%a, %d %b %Y %H:%M:%S %z"])
        found = published(head=meta("article:published_time", local.strftime(shape)))
        assert found == f"{moment:%Y-%m-%dT%H:%M:%S}.000Z"


def test_a_later_rule_may_add_the_time():
    top = '<time datetime="2024-03-04T09:00+01:00">Monday</time>'
    assert (
        published(head=json_ld(datePublished="2024-03-04"), top=top) == "2024-03-04T08:00:00.000Z"
    )


def test_zones_have_their_summer_and_winter_names():
    for name, hour in {"CET": 11, "CEST": 10, "EDT": 16, "AEDT": 1, "MESZ": 10, "GMT+3": 9}.items():
        found = published(top=f"<p>4 March 2024, 12:00 {name}</p>")
        assert found == f"2024-03-04T{hour:02}:00:00.000Z", name


def test_published_and_updated_are_told_apart():
    found = content(article(top="<p>Updated 6 March 2024 | Published 4 March 2024</p>"))
    assert (found["publishedAt"][:10], found["updatedAt"][:10]) == ("2024-03-04", "2024-03-06")


@pytest.mark.parametrize(
    "parts",
    [
        {"before": "<header><p>Tuesday, 10 June 2025</p></header>"},
        {"before": '<div class="date"><time datetime="2025-06-10">10 June 2025</time></div>'},
        {"after": '<div class="comments"><time datetime="2024-03-09">9 March 2024</time></div>'},
        {"after": '<aside><a href="/b">Bridge plan</a> <time>2024-03-09</time></aside>'},
        {"top": "<p>The old pier was closed on 3 May 2019, and never opened again.</p>"},
        {"top": "<p>3 hours ago</p>"},
    ],
)
def test_other_dates_are_not_taken(parts):
    assert published(**parts) is None


@pytest.mark.parametrize(
    ("line", "lang"), [("3 hours ago", "en"), ("vor 3 Stunden", "de"), ("3 giờ trước", "vi")]
)
def test_relative_date_counts_from_the_fetch(line, lang):
    found = fetched(article(top=f"<p>{line}</p>", lang=lang))["primaryContent"]
    assert found["publishedAt"] == "2025-06-10T09:00:00.000Z"


def test_date_in_the_url():
    assert published("https://harbourpost.example/2024/03/04/ferry") == "2024-03-04T00:00:00.000Z"


def test_a_tag_named_published():
    page = article(head='<meta name="published" content="July 17, 2024">')
    assert content(page)["publishedAt"] == "2024-07-17T00:00:00.000Z"


def test_an_update_is_not_taken_for_the_publication():
    found = content(article(top="<p>Updated 5 March 2024</p>"))
    assert (found["publishedAt"], found["updatedAt"]) == (None, "2024-03-05T00:00:00.000Z")


@pytest.mark.parametrize(
    ("line", "lang", "moment"),
    [
        ("4 มีนาคม 2568 เวลา 10:30 น.", "th", "2025-03-04T10:30"),
        ("4 มี.ค. 68", "th", "2025-03-04T00:00"),
        ("04/03/2568", "th", "2025-03-04T00:00"),
        ("令和7年3月4日", "ja", "2025-03-04T00:00"),
        ("令和元年5月1日 9時30分", "ja", "2019-05-01T09:30"),
        ("平成31年4月30日", "ja", "2019-04-30T00:00"),
        ("民國114年3月4日", "zh-TW", "2025-03-04T00:00"),
        ("۱۴ اسفند ۱۴۰۳", "fa", "2025-03-04T00:00"),
        ("۳۰ اسفند ۱۴۰۳", "fa", "2025-03-20T00:00"),
        ("1 فروردين 1400", "fa", "2021-03-21T00:00"),
        ("۱۴۰۲/۰۷/۰۱ - ۱۰:۱۵", "fa", "2023-09-23T10:15"),
        ("4 मार्च 2025", "hi", "2025-03-04T00:00"),
        ("৪ মার্চ ২০২৫", "bn", "2025-03-04T00:00"),
        ("2025. március 4.", "hu", "2025-03-04T00:00"),
        ("2025 m. kovo 4 d.", "lt", "2025-03-04T00:00"),
        ("ngày 4 tháng 11 năm 2025", "vi", "2025-11-04T00:00"),
        ("4. listopada 2025.", "hr", "2025-10-04T00:00"),
        ("4 במרץ 2025", "he", "2025-03-04T00:00"),
        ("Selasa, 4 Maret 2025 17:30 WIB", "id", "2025-03-04T10:30"),
        ("2025-03-04 10:00 CST", "zh-CN", "2025-03-04T02:00"),
        ("2025-03-04 10:00 CST", "en-US", "2025-03-04T16:00"),
        ("4 July 2025 10:00 IST", "en-IE", "2025-07-04T09:00"),
        ("March 20, 2006 3:05 PM ET", "en", "2006-03-20T20:05"),
    ],
)
def test_other_calendars_languages_and_zones(line, lang, moment):
    assert published(top=f"<div>{line}</div>", lang=lang) == f"{moment}:00.000Z"


def test_a_month_in_any_language_that_dateparser_knows():
    for code in random.Random(2).sample(language_order, 40):
        if "-" not in code and code not in languages():
            month = max(default_loader.get_locale(code).info["september"], key=len)
            found = published(top=f"<div>14 {month} 2021</div>", lang=code)
            assert found == "2021-09-14T00:00:00.000Z", (code, month)


@pytest.mark.parametrize(
    ("raw", "moment"),
    [
        ("2024-02-29T24:00:00+01:00", "2024-02-29T23:00"),
        ("2024-02-04T24:00", "2024-02-05T00:00"),
        ("2024-02-04-05:00", "2024-02-04T05:00"),
        ("2024-02-04+05:30", "2024-02-03T18:30"),
        ("2024-02-04Z", "2024-02-04T00:00"),
        ("2567-02-04T10:00:00+07:00", "2024-02-04T03:00"),
    ],
)
def test_rare_declared_forms(raw, moment):
    assert published(head=json_ld(datePublished=raw)) == f"{moment}:00.000Z"


@pytest.mark.parametrize("shape", ["{}: <time>{}</time>", "{} {}"])
@pytest.mark.parametrize("between", [" / ", "</p><p>"])
def test_a_paper_is_dated_by_its_publication(shape, between):
    history = {"Received": "1 June 2024", "Accepted": "2 July 2024", "Published": "3 August 2024"}
    top = between.join(shape.format(*step) for step in history.items())
    assert published(top=f"<p>{top}</p>") == "2024-08-03T00:00:00.000Z"


def test_a_videos_page_is_dated_by_its_upload():
    video = {"@type": "VideoObject", "embedUrl": "/v/1", "uploadDate": "2023-10-14T08:00:00Z"}
    assert published(head=json_ld(video), body="") == "2023-10-14T08:00:00.000Z"
    assert published(head=json_ld(video) + json_ld(headline="Ferries")) is None


def test_a_date_in_code_is_not_the_pages():
    assert published(top="<pre>2024-03-04 10:15</pre>") is None


def test_the_pages_other_dates_settle_day_and_month():
    after = "<aside><a href='/b'>Bridge plan</a> 25/02/2024</aside>"
    assert published(top="<p>03/04/2024</p>", after=after) == "2024-04-03T00:00:00.000Z"


def test_a_release_in_the_first_sentence_is_not_the_pieces():
    opening = f"<p>The new timetable was released on 5 November 2019. {PARAGRAPHS[0] * 2}</p>"
    assert published(top=opening) is None
