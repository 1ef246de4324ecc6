"""The site that release 0.1.0 crawled for the stores in `0.1.0/`.

Stores identify a page by its URL, so the site is reached as a proxy, under a name with no port.
"""

from tests.support.servers import SENTENCES, article, reply, with_validators

ROOT = "http://harbour.test"
SHELL = (
    "<title>App</title><div id=root></div><script src=/app.js></script>"
    "<noscript>You need to enable JavaScript to run this app.</noscript>"
)
LISTING = (
    "url,id,team\n"
    f"{ROOT}/tagged,,\n{ROOT}/plain,,\n{ROOT}/shell,,\n{ROOT}/gone,,\n{ROOT}/row,r-1,pilots\n"
)


def serve(site):
    """Gives the options that reach it."""
    site.add(f"{ROOT}/robots.txt", reply("", 404))
    site.add(f"{ROOT}/tagged", with_validators(article("Tagged"), '"1"'))
    site.add(f"{ROOT}/plain", article("Plain", f"{SENTENCES} <a href=/tables>See them</a>."))
    site.add(f"{ROOT}/shell", with_validators(SHELL, '"1"'))
    site.add(f"{ROOT}/gone", reply("", 404))
    return "--proxy", site.url
