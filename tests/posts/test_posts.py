import json
import random
import re

import pytest

from htmlparse_spiders import extract
from tests.posts.threads import DAYS, NAMES, TEXTS, card, cards, comment, member, page, rows, when
from tests.support.servers import article

URL = "https://forum.example.com/threads/water-inside-the-hive.4/"
STORY = "https://example.com/2025/tides"
EXPECTED = list(zip(NAMES, DAYS, TEXTS, strict=True))


def posts(html, url=URL, **options):
    return extract(html, url=url, formats="posts", **options)["posts"]


def said(found):
    return [(post["author"], post["published_at"], post["text"]) for post in found]


def story(comments):
    section = f'<div id="comments"><h2>Comments</h2><ol>{comments}</ol></div>'
    return article().replace("</article>", f"</article>{section}")


def test_a_thread_without_its_cards_signatures_and_buttons():
    found = posts(page(cards()))
    assert said(found) == EXPECTED
    assert [post["url"] for post in found] == [f"{URL}#post-{n}" for n in range(70, 75)]
    assert {post["reply_to"] for post in found} == {None}


@pytest.mark.parametrize("numbers", [(0, 3), (0, 3, 4), (1, 3, 4), (0, 1, 2)])
def test_a_threads_body_dates_all_of_its_posts_alike(numbers):
    body = extract(page(cards(numbers)), url=URL, formats="markdown")["markdown"]
    lines = body.strip().split("\n\n")[::2]
    assert lines == [f"**{NAMES[n]}** · {when(n)}" for n in numbers]


def test_a_share_link_is_no_author():
    share = '<a href="https://social.example/sharer.php?u=x">Pass it on</a>'
    found = posts(page(cards(name=share)))
    assert [post["text"] for post in found] == TEXTS
    assert "Pass it on" not in {post["author"] for post in found}


def test_a_table_whose_posts_are_several_rows():
    assert said(posts(page(rows()))) == EXPECTED


@pytest.mark.parametrize("count", [1, 2])
def test_a_short_thread(count):
    assert said(posts(page(cards(range(count))))) == EXPECTED[:count]


def test_a_guest_keeps_the_name_and_a_missing_value_shifts_nothing():
    parts = card(0), card(1, name="<span>Passer-by</span>"), card(2, name=" "), card(3, date=" ")
    found = posts(page("".join(parts) + card(4)))
    assert [post["author"] for post in found] == ["wrenna", "Passer-by", None, "wrenna", "Bexley"]
    assert [post["published_at"] for post in found] == [*DAYS[:3], None, DAYS[4]]


def test_a_quote_stays_in_the_post_that_quotes():
    quote = f"<blockquote><cite>{member(0)} wrote: {when(0)}</cite><p>{TEXTS[0]}</p></blockquote>"
    found = posts(page(card(0) + card(1, text=f"</p>{quote}<p>{TEXTS[1]}") + card(2)))
    assert [(post["author"], post["published_at"]) for post in found] == [
        e[:2] for e in EXPECTED[:3]
    ]
    assert f"> {TEXTS[0]}\n\n{TEXTS[1]}" in found[1]["markdown"]


def test_a_storys_comments_keep_their_parents():
    found = posts(story(comment(0, comment(1, comment(2)) + comment(3)) + comment(4)), STORY)
    assert said(found) == EXPECTED
    assert [post["reply_to"] for post in found] == [None, 0, 1, 0, None]
    assert found[2]["url"] == f"{STORY}#comment-3"


def test_a_storys_only_comment():
    assert said(posts(story(comment(1)), STORY)) == EXPECTED[1:2]


def test_dated_teasers_are_no_posts():
    teasers = "".join(
        f'<div class="card"><h3><a href="/{n}">How the {n}th harbour wall was built</a></h3>'
        f"<p>By {member(n)}, {when(n)}</p><p>{TEXTS[n]}…</p></div>"
        for n in range(5)
    )
    assert posts(article().replace("</article>", f"</article><div>{teasers}</div>"), STORY) == []
    assert posts(article(), STORY) == []


def test_an_age_counts_from_the_fetch():
    html = page(cards(date="2 hours ago"))
    assert {post["published_at"] for post in posts(html)} == {None}
    found = posts(html, fetched_at="2025-03-01T12:00:00Z")
    assert {post["published_at"] for post in found} == {"2025-03-01T10:00:00.000Z"}


def test_posts_that_only_the_json_ld_has():
    def declared(number, **more):
        author = {"@type": "Person", "name": NAMES[number]}
        return {"text": TEXTS[number], "author": author, "datePublished": DAYS[number]} | more

    data = declared(0, comment=[declared(1, comment=declared(2)), declared(3)])
    data["@type"] = "DiscussionForumPosting"
    found = posts(page(f'<script type="application/ld+json">{json.dumps(data)}</script>'))
    assert said(found) == EXPECTED[:4]
    assert [post["reply_to"] for post in found] == [None, None, 1, None]


def test_an_index_of_threads_has_no_posts():
    threads = "".join(
        f'<tr class="topic"><td><a href="/threads/{n}">{TEXTS[n % 5][: 25 + n]}</a>'
        f"<br>by {member(n % 5)}"
        f"</td><td>{n * 3}</td><td>{n * 41}</td><td>{when(n)}<br>{member(4 - n % 5)}</td></tr>"
        for n in range(8)
    )
    head = "<tr><th>Topics</th><th>Replies</th><th>Views</th><th>Last post</th></tr>"
    assert posts(page(f"<table>{head}{threads}</table>", "Wintering"), URL) == []


def test_a_members_page_repeats_no_posts():
    own = page(cards(name=member(1)), title="Old Tom's posts")
    assert len(posts(own)) == 5
    assert posts(own, url="https://forum.example.com/members/old-tom.2/posts") == []
    assert len(posts(page(cards()), url="https://forum.example.com/users/threads/4")) == 5


def test_a_first_post_unlike_its_replies():
    first = f"<section><p>Asked by {member(0)} on {when(0)}</p>"
    first += f'<div class="lead">{TEXTS[0]}</div></section>'
    assert said(posts(page(first + cards(range(1, 5))))) == EXPECTED


def test_a_banner_above_the_first_posts_date_is_no_post():
    banner = (
        '<div class="lead"><p>The association is working hard to keep its advice on the new'
        " rules for moving hives up to date, and asks members to read it first.</p></div>"
        f'<p><a href="/forums/bees/">Beekeeping</a> {when(0)}</p>'
    )
    found = posts(page(banner + card(0, date=" ") + cards(range(1, 5))))
    assert said(found) == EXPECTED


def test_a_long_text_under_a_rule_is_no_signature():
    log = "The hive weighed the same as the day before. " * 20
    ruled = (card(n).replace("</p>", f"<br>----------<br>{n}. {log}</p>", 1) for n in range(2))
    found = posts(page("".join(ruled) + cards(range(2, 5))))
    assert [log.strip() in post["text"] for post in found] == [True, True, False, False, False]


@pytest.mark.parametrize("age", ["2 minutes", "about 3 hours", "5 days"])
def test_an_age_whose_time_is_in_its_title(age):
    dates = (f'<a title="{day[:10]} {day[11:16]}">{age}</a> ago' for day in DAYS)
    found = posts(page("".join(card(n, date=date) for n, date in enumerate(dates))))
    assert said(found) == EXPECTED


def test_a_threads_body_says_who_wrote_what():
    markdown = extract(page(rows()), url=URL, formats="markdown")["markdown"].replace("\\", "")
    lines = markdown.strip().split("\n\n")
    assert [line.partition(" · ")[0] for line in lines[::2]] == [f"**{name}**" for name in NAMES]
    assert lines[1::2] == TEXTS


def test_a_date_that_a_script_fills_in_repeats_no_text():
    unfilled = (
        re.sub(r"<header>.*</header>", "", card(n), flags=re.S).replace(
            "</p></div>", f'</p></div><time datetime="{DAYS[n]}"></time>'
        )
        for n in range(5)
    )
    markdown = extract(page("".join(unfilled)), url=URL, formats="markdown")["markdown"]
    assert "**Old Tom**" in markdown
    assert [markdown.count(text) for text in TEXTS] == [1] * 5


def test_a_signature_that_only_its_role_names():
    motto = '<div data-role="memberSignature">Keeping bees by the river, with mixed results</div>'
    signed = (card(n).replace("</p>", f"</p>{motto * (n == 1)}") for n in range(5))
    assert said(posts(page("".join(signed)))) == EXPECTED


def test_a_question_its_answers_and_their_comments():
    def remark(n):
        return f"""<li class="comment" id="comment-{n}"><span class="comment-copy">{TEXTS[n]}</span>
        – {member(n)} <span class="date">{when(n)}</span></li>"""

    def answer(n, remarks=(), kind="answer"):
        return f"""<div class="{kind}" id="{kind}-{n}"><div class="votes">{n + 3}</div>
        <div class="post-text"><p>{TEXTS[n]}</p></div>
        <div class="user-info">answered <span>{when(n)}</span><div>{member(n)}</div></div>
        <ul class="comments">{"".join(map(remark, remarks))}</ul></div>"""

    answers = f"<h2>2 Answers</h2><div>{answer(1, (2, 3))}{answer(4)}</div>"
    found = posts(page(answer(0, kind="question") + answers))
    assert said(found) == EXPECTED
    assert [post["reply_to"] for post in found] == [None, None, 1, 1, None]


@pytest.mark.parametrize("seed", range(3))
def test_damaged_threads_give_well_formed_posts(seed):
    chance = random.Random(seed)
    for whole in (page(cards()), page(rows()), story(comment(0, comment(1)) + comment(2))) * 10:
        parts = re.split("(?=<)", whole)
        html = "".join(part for part in parts if chance.random() > 0.15)
        record = extract(html, url=URL, formats="posts,markdown,details")
        assert record["error"] is None, html
        for number, post in enumerate(record["posts"]):
            assert post["reply_to"] in (None, *range(number))
