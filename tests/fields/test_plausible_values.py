"""A value must look like one of its kind: null beats a guess."""

import pytest

from tests.fields.pages import HEADLINE, article, content, fetched, json_ld, meta

NEWS = "港务局周二宣布，开往外岛的夜间渡轮将于四月恢复运营。三年前，最后一艘渡轮因维修停航。"
REST = f"<p>在大陆上夜班的岛民只能在城里过夜，或者辞去工作。{NEWS}</p><p>票价与白天相同。{NEWS}</p>"


@pytest.mark.parametrize(
    ("story", "author"),
    [
        (f"<p>本报讯（记者 陈某）{NEWS}</p>{REST}", "陈某"),
        (f"<p>本报讯 (记者陈海、林平 通讯员 周岚) {NEWS * 5}</p>{REST}", "陈海, 林平"),
        (f"<p>海港社3月4日电（记者林海平）{NEWS}</p>{REST}", "林海平"),
        (f"<p>海港日报记者 方 敏 周晓岚 报道</p>{REST}", "方敏, 周晓岚"),
        (f"<div>来源：海港日报 作者：林海平 责任编辑：周岚</div>{REST}", "林海平"),
        (f"<p>文｜林海平</p>{REST}", "林海平"),
        (f"{REST}<p>{NEWS}（记者 林海平）</p>", "林海平"),
        (f"<p>记者从港务局了解到，{NEWS}</p>{REST}", None),
        (f"<p>记者：渡轮何时复航？</p>{REST}", None),
        (f"<p>据记者了解，{NEWS}</p>{REST}<p>责任编辑：周岚</p>", None),
    ],
)
def test_chinese_bylines(story, author):
    assert content(article(h1="夜间渡轮四月复航", body=story, lang="zh-CN"))["author"] == author


@pytest.mark.parametrize(
    ("declared", "author"),
    [
        ("Frankfurt, Germany", None),
        ("Köln, Deutschland", None),
        ("Buenos Aires, Argentina", None),
        ("Ada Reed, Germany", "Ada Reed"),
        ("Video Transcript", None),
        ("Latest Stories", None),
        ("& Jane Doe", "Jane Doe"),
        ("and Jane Doe", "Jane Doe"),
        ("Jane Story", "Jane Story"),
    ],
)
def test_an_author_is_no_place_or_label(declared, author):
    assert content(article(head=json_ld(author=declared)))["author"] == author


@pytest.mark.parametrize(
    ("name", "publisher"),
    [
        ("All the news that the islands need", "Harbour Post"),
        ("Island News And Weather Daily | Harbour Post", "Harbour Post"),
        ("Office of the Clerk for the Isles", "Office of the Clerk for the Isles"),
    ],
)
def test_a_slogan_is_no_publisher(name, publisher):
    assert content(article(head=meta("og:site_name", name)))["publisher"] == publisher


@pytest.mark.parametrize("box", ['role="dialog"', 'class="cookie-banner"'])
def test_a_dialogs_heading_is_no_title(box):
    dialog = f"<div {box}><h1>We value your privacy</h1><button>Accept</button></div>"
    html = article(h1="", before=dialog, top=f"<h2>{HEADLINE}</h2>")
    assert content(html)["title"] == HEADLINE


def test_a_kicker_and_ruby_text_are_not_fused_to_the_headline():
    h1 = "<span>Island travel</span><span class=sr-only>:</span> <span>Night boat is back</span>"
    found = content(article(h1=h1, head="<title>Island travel: Night boat is back</title>"))
    assert found["title"] == "Island travel: Night boat is back"
    found = content(article(h1="<ruby>夜<rp>(</rp><rt>よる</rt><rp>)</rp></ruby>の船"))
    assert found["title"] == "夜の船" and "の船" not in found["text"]["simplifiedHtml"]


@pytest.mark.parametrize("now", ["2025-06-10T12:00:20Z", "2025-06-10 20:00:00"])
def test_the_time_of_serving_is_no_date(now):
    head = "".join(meta(key, now) for key in ("created", "date", "last-modified"))
    found = fetched(article(head=head))["primaryContent"]
    assert (found["publishedAt"], found["updatedAt"]) == (None, None)
    earlier = fetched(article(head=head.replace("-10", "-08")))["primaryContent"]
    assert earlier["publishedAt"][:10] == earlier["updatedAt"][:10] == "2025-06-08"
    assert content(article(head=meta("created", now)))["publishedAt"] is None


@pytest.mark.parametrize(
    ("lang", "line"),
    [
        ("en", "This page was last edited on 5 March 2024, at 12:30."),
        ("de", "Diese Seite wurde zuletzt am 5. März 2024 um 12:30 Uhr bearbeitet."),
    ],
)
def test_a_wikis_footer_says_when_it_was_edited(lang, line):
    menu = "".join(f'<p><a href="/{n}">Tool {n}</a></p>' for n in range(30))
    found = content(article(after=f'{menu}<ul><li id="footer-info-lastmod">{line}</ul>', lang=lang))
    assert (found["updatedAt"], found["publishedAt"]) == ("2024-03-05T12:30:00.000Z", None)


@pytest.mark.parametrize(
    "history",
    [
        "<table><tr><th>Received<th>Accepted<th>Published<tr><td>{}<td>{}<td>{}</table>",
        "<ul><li>Submitted <time>{}</time><li>Revised <time>{}</time><li>Published {}</ul>",
        "<p>Submitted {}; revised {}; published {}.</p>",
        "<p>{} Received</p><p>{} Accepted</p><p>{} Published</p>",
        "<p>Received {0}, Revised {1}, Accepted {1}, Available online {2}</p>",
    ],
)
def test_a_paper_is_dated_by_its_publication(history):
    found = content(article(top=history.format("3 January 2024", "5 March 2024", "9 April 2024")))
    assert (found["publishedAt"], found["updatedAt"]) == ("2024-04-09T00:00:00.000Z", None)


@pytest.mark.parametrize(
    "line",
    [
        "Ada Quay (3 May 1921 – 4 June 2001)",
        "Closing date: 12 March 2025",
        "Version 2.10.24 is out.",
        "Music by Benjamin Reed",
        "When: 14 June 2025, 7pm",
        "Died 4 June 2001",
        "By Air</p><p>Flights leave at noon.</p><p>By Private Boat",
    ],
)
def test_a_line_about_the_subject_gives_no_author_or_date(line):
    found = content(article(top=f"<p>{line}</p>"))
    assert (found["author"], found["publishedAt"]) == (None, None)
