"""What a page asks of crawlers, in `<meta>` tags and `X-Robots-Tag` headers."""

import re

from htmlparse_spiders.extraction.page.document import Document

OUR_NAME = "htmlparse-spiders"
_RULE = re.compile(r"(?<![\w:-])(?:nofollow|noindex|none)\b")
_FOR_ONE_AGENT = re.compile(r"\s*(?!max-|unavailable_after)([\w.-]+)\s*:")


def robots_rules(document: Document, agent: str) -> set[str]:
    """Which of `nofollow` and `noindex` hold for us. `agent` is the user's name for the crawler."""
    written = list(document.meta_values("robots", OUR_NAME, agent))
    for header in document.headers.get("x-robots-tag", "").lower().splitlines():
        addressee = agent
        for rule in header.split(","):
            if named := _FOR_ONE_AGENT.match(rule):
                addressee, rule = named[1], rule[named.end() :]
            written += [rule] if addressee in (agent, OUR_NAME, "robots") else []
    rules = {name for text in written for name in _RULE.findall(re.sub(r":\s+", ":", text.lower()))}
    return {"nofollow", "noindex"} if "none" in rules else rules
