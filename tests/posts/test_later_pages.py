from tests.posts.test_joining import JOIN, pager, part, story, words
from tests.support.commands import ALLOW, htmlparse, read_records
from tests.support.servers import reply


def test_in_a_queue_a_later_page_has_a_record_only_if_no_piece_takes_it_in(site, redis):
    for path in ("/lost", "/whole"):
        story(site, path)
    site.add("/lost", reply("", 500))
    links = '<a href="/lost/page/2">One story</a> <a href="/whole/page/2">Another</a>'
    site.add("/", reply(part(0, links, title="Home")))
    for action in (("add", site.url + "/", "--follow", *JOIN), ("work", "-s", "RETRY_TIMES=0")):
        assert redis.queue(*action, *ALLOW).returncode == 0
    records = {record["url"].removeprefix(site.url): record for record in redis.exported()}
    assert set(records) == {"/", "/whole", "/lost", "/lost/page/2", "/lost/page/3"}
    for number in (2, 3):
        assert words(number) in records[f"/lost/page/{number}"]["markdown"]
    assert len(site.hits_on("/whole/page/2")) == 2  # as a link, and for its piece


def test_an_old_date_on_a_later_page_does_not_cost_the_piece_its_record(site):
    url = story(site, "/story", 2)
    old = '<meta property="article:published_time" content="2019-03-01T10:00:00Z"><title>'
    site.add("/story/page/2", reply(part(2, pager("/story", 2, 2)).replace("<title>", old)))
    site.add("/sitemap.xml", f"<urlset><url><loc>{url}</loc></url></urlset>")
    result = htmlparse("crawl", site.url, "--discover", "--since", "2024-01-01", *JOIN, *ALLOW)
    [record] = read_records(result.stdout)
    assert words(2) in record["markdown"]
