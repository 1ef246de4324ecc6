"""The part of a robots.txt that is meant for us, by RFC 9309."""

import re

from protego import Protego

from htmlparse_spiders.support.bot_name import TOKEN

BYTES_READ = 512 * 1024  # the RFC asks for at least 500 KiB

_AGENT_LINE = re.compile(r"user[ -]?agent\s*[:\s]\s*(.*)", re.IGNORECASE)
# Misspelt or not. Any other line, such as a sitemap's, leaves a run of agents unbroken.
_RULE_LINE = re.compile(r"allow|di[as]+l|crawl[ -]delay|request[ -]rate", re.IGNORECASE)


class Rules:
    """Protego matches the paths. It would also take a group for "html" to mean "htmlparse"."""

    def __init__(self, body: bytes, token: str) -> None:
        lines = body[:BYTES_READ].removeprefix(b"\xef\xbb\xbf").splitlines()
        if len(body) >= BYTES_READ:
            lines.pop()  # half a rule is another rule
        groups: dict[str, list[str]] = {}
        agents: set[str] = set()
        has_rules = False
        for line in (each.partition(b"#")[0].decode(errors="replace").strip() for each in lines):
            if found := _AGENT_LINE.match(line):
                if has_rules:
                    agents, has_rules = set(), False
                if (name := TOKEN.match(found[1].lower())) and name[0] in (token, "*"):
                    agents.add(name[0])
                    groups.setdefault(name[0], [])
            elif _RULE_LINE.match(line):
                has_rules = True
                for agent in agents:
                    groups[agent].append(line)
        ours = groups.get(token, groups.get("*", []))
        self._matcher = Protego.parse("\n".join(["User-agent: *", *ours]))
        self.crawl_delay = self._matcher.crawl_delay("*") or 0.0

    def allows(self, url: str) -> bool:
        return self._matcher.can_fetch(url, "*")
