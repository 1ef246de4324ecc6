"""The site that earlier releases crawled for the stores in `0.1.0/` and `aa23b72/`.

Stores identify a page by its URL, so the site is reached as a proxy, under a name with no port.
"""

from tests.support.servers import SENTENCES, article, basic, behind, reply, with_validators

ROOT = "http://harbour.test"
SHELL = (
    "<title>App</title><div id=root></div><script src=/app.js></script>"
    "<noscript>You need to enable JavaScript to run this app.</noscript>"
)
LISTING = (
    "url,id,team\n"
    f"{ROOT}/tagged,,\n{ROOT}/plain,,\n{ROOT}/shell,,\n{ROOT}/gone,,\n{ROOT}/row,r-1,pilots\n"
)
RULES = '["*".fields]\nheading = "h1"\n'


def serve(site):
    """Gives the options that reach it."""
    site.add(f"{ROOT}/robots.txt", reply("", 404))
    site.add(f"{ROOT}/tagged", with_validators(article("Tagged"), '"1"'))
    site.add(f"{ROOT}/plain", article("Plain", f"{SENTENCES} <a href=/tables>See them</a>."))
    site.add(f"{ROOT}/shell", with_validators(SHELL, '"1"'))
    site.add(f"{ROOT}/gone", reply("", 404))
    return "--proxy", site.url


def serve_manual(site):
    """Eight chapters, every other one with an ETag; a broken link; and a feed of two."""
    links = " ".join(f"<a href={name}>Chapter {name}</a>" for name in (*range(8), "missing"))
    site.add(f"{ROOT}/manual/", article("Manual", f"{SENTENCES} {links}"))
    for number in range(8):
        body = article(f"Chapter {number}", f"{SENTENCES} This is chapter {number}.")
        site.add(f"{ROOT}/manual/{number}", body if number % 2 else with_validators(body, '"1"'))
    site.add(f"{ROOT}/manual/missing", reply("", 404))
    item = "<item><link>{}/manual/{}</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate></item>"
    feed = f"<rss><channel>{item.format(ROOT, 0)}{item.format(ROOT, 1)}</channel></rss>"
    site.add(f"{ROOT}/feed", reply(feed, Content_Type="application/rss+xml"))
    return serve(site)


def serve_book(site):
    """Three parts of two chapters, each with notes. Every page links to the index, respelled."""
    pages = {"": "abc"} | {part: (f"{part}1", f"{part}2") for part in "abc"}
    pages |= {part + n: [f"{part}{n}-notes"] for part in "abc" for n in "12"}
    for name, hrefs in pages.items():
        links = " ".join(f"<a href={href}>On</a>" for href in (*hrefs, "index.html"))
        site.add(f"{ROOT}/book/{name}", article(f"Book {name}", f"{SENTENCES} {links}"))
    site.routes[f"{ROOT}/book/index.html"] = site.routes[f"{ROOT}/book/"]
    return serve(site)


LOGIN = "http://ann:old-pass@harbour.test"


def serve_private(site):
    """The manual with a picture, and a feed with a relative link, all behind `LOGIN`."""
    proxy = serve_manual(site)
    links = " ".join(f"<a href={name}>Chapter {name}</a>" for name in (0, 1, 7))
    site.add(f"{ROOT}/manual/", article("Manual", f"{SENTENCES} {links} <img src=map.png>"))
    feed = "<rss><channel><item><link>/manual/2</link></item></channel></rss>"
    site.add(f"{ROOT}/feed", reply(feed, Content_Type="application/rss+xml"))
    site.routes = {url: behind(basic("ann:old-pass"), each) for url, each in site.routes.items()}
    return proxy


def serve_spellings(site):
    """Pages that the release wrote twice, or under a shortened URL; and a feed of more such."""
    hrefs = ("guide", "guide/", "special", "a?xid=9", "p?pk_id=1", "p?pk_id=2")
    links = " ".join(f"<a href={href}>More</a>" for href in hrefs)
    site.add(f"{ROOT}/s/", article("Home", f"{SENTENCES} {links}"))
    for name in ("guide", "guide/", "a", "b", "c"):
        site.add(f"{ROOT}/s/{name}", article(name.strip("/")))
    site.add(f"{ROOT}/s/special", article("Special", head="<meta name=robots content=noindex>"))
    site.add(f"{ROOT}/s/p", lambda handler: handler.answer(article(handler.path)))
    items = "".join(f"<item><link>{to}</link></item>" for to in ("b?cmpid=x", "c#one", "c#two"))
    site.add(f"{ROOT}/s/feed", f"<rss><channel>{items}</channel></rss>")
    return "--proxy", site.url
