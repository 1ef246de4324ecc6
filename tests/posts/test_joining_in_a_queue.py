from tests.posts.test_joining import JOIN, part, story, words
from tests.support.commands import ALLOW
from tests.support.servers import reply


def test_a_later_page_has_a_record_only_if_no_piece_takes_it_in(site, redis):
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
