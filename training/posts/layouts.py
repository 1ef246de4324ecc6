"""Made-up markup for real posts. The labelled threads come from too few engines."""

import random
from datetime import datetime, timedelta
from html import escape
from typing import Any

Label = dict[str, Any]

_DATES = (
    *("%b %d, %Y", "%d.%m.%Y, %H:%M", "%Y-%m-%d %H:%M:%S", "%a %b %d, %Y %I:%M %p", "%m/%d/%Y"),
    *("%d %B %Y at %H:%M", "%Y年%m月%d日 %H:%M", "%H days ago", "%b %d"),
)
_NAMES = ("kite", "Mara Lind", "j_doe42", "小林", "Olek", "bluefin", "Ana Sousa", "TK", "Игорь")
_RANKS = ("Member", "Senior Member", "Moderator", "Newbie", "Regular", "Administrator")
_PLACES = ("Leeds", "Ohio", "Graz", "Lyon, France", "Perth", "the north coast")
_BUTTONS = ("Reply", "Quote", "Report", "Like", "Back to top", "Profile", "Antworten", "回复")


class Layout:
    """One site's way to mark up its posts."""

    def __init__(self, chance: random.Random, *, is_comments: bool) -> None:
        self._chance, self._seed, self._is_comments = chance, chance.random(), is_comments
        self._time = datetime(2012, 1, 1) + timedelta(days=chance.randrange(4000))  # noqa: DTZ001
        self.shape = self._pick(
            *("card", "line", "line", "byline", "inline", "terms", "flat"),
            *(("nested",) * 3 if is_comments else ("row", "rows", "table", "card", "nested")),
        )

    def thread(self, labels: list[Label]) -> str:
        """It gives each label its date, and a name if it has none."""
        posts = [
            self._post(label, number, labels[number - 1]) for number, label in enumerate(labels)
        ]
        if self.shape == "nested":
            for number in range(len(posts) - 1, 0, -1):
                if self._chance.random() < 0.4:
                    replies = self._tag("ul", posts.pop(number), "children", "replies")
                    posts[number - 1] = f"{posts[number - 1].removesuffix('</li>')}{replies}</li>"
        holder = {"row": "table", "rows": "table", "terms": "dl", "nested": "ul"}.get(
            self.shape, "div"
        )
        head = "<tr><th>Author</th><th>Message</th></tr>" * (
            holder == "table" and self._has("head")
        )
        title = f"<h3>{len(labels)} comments</h3>" * (self._is_comments and self._has("title"))
        return title + self._tag(holder, head + "".join(posts), *self._own("comments", "thread"))

    def answers(self, labels: list[Label]) -> str:
        """Some of the posts are comments on the one before them, in a markup of their own."""
        other, posts = Layout(self._chance, is_comments=True), []
        self.shape, other.shape = (
            self._pick("byline", "line", "card"),
            other._pick("inline", "line"),
        )
        for number, label in enumerate(labels):
            if number % 3:
                comments = [other._post(label, number, labels[number - 1])]
                posts[-1][1].extend(comments)
            else:
                posts.append((self._post(label, number, labels[number - 1]), []))
        return "".join(
            f"{post.removesuffix('</div>')}<div class=comments>{''.join(comments)}</div></div>"
            for post, comments in posts
        )

    def teasers(self, labels: list[Label]) -> str:
        """What looks like posts and is none: teasers, an index of threads, or a log of changes."""
        kind, entries = self._pick("teasers", "teasers", "index", "index", "log"), []
        for number, label in enumerate(labels):
            words = escape(label["text"]).split()
            name, date = self._name(label, number), self._date(label, number)
            title = f'<a href="/{number}-{len(words)}/">{" ".join(words[-7:])}</a>'
            lead = " ".join(words[:28]) + self._pick("", "…", " […]")
            if kind == "index":
                about = f"{title}<br>" + self._pick(f"by {name}", f"by {name} on {date}", lead[:90])
                cells = about, str(number * 7 % 5), str(len(lead)), f"{date}<br>{name}"
                row, cell = self._pick(("tr", "td"), ("tr", "td"), ("div", "div"))
                entries.append(
                    self._tag(row, "".join(f"<{cell}>{c}</{cell}>" for c in cells), "topic")
                )
            elif kind == "log":
                entries.append(f"<div><h3>{number}.2 ({date})</h3><p>{' '.join(words)}</p></div>")
            else:
                byline = self._tag("p", f"{f'By {name}, ' * self._has('name')}{date}", "meta")
                parts = f"{self._tag(self._pick('h2', 'h3', 'div'), title, 'title')}{byline}"
                entries.append(self._tag("div", f"{parts}<p>{lead}</p>", "card", "post", "item"))
        return self._tag(
            "table" if entries[0].startswith("<tr") else "div", "".join(entries), "list", "posts"
        )

    def _post(self, label: Label, number: int, before: Label) -> str:
        name, date, tag = self._name(label, number), self._date(label, number), self._tag
        text = "".join(f"<p>{escape(line)}</p>" for line in label["text"].splitlines() if line)
        if self._has("breaks") or self.shape == "inline":
            text = "<br>".join(map(escape, label["text"].splitlines()))
        if number and self.shape != "inline" and self._chance.random() < 0.15:
            quoted = f"{before['author']} wrote: {before['published']}", before["text"][:200]
            text = (
                "<blockquote><cite>{}</cite><p>{}</p></blockquote>".format(*map(escape, quoted))
                + text
            )
            label["text"] = " ".join([*quoted, label["text"]])
        if self._has("holder", 0.5 if self.shape == "inline" else 0.8):
            inner = "span" if self.shape == "inline" else "div"
            text = tag(inner, text, "content", "text", "body", "postbody", "message", "md")
        own = random.Random(f"{self._seed}{label['author']}")
        facts = (
            own.choice(_RANKS) * self._has("rank"),
            f"Joined: {own.randrange(1, 28)} Mar {own.randrange(2003, 2012)}" * self._has("joined"),
            f"Posts: {own.randrange(4000)}" * self._has("count"),
            own.choice(_PLACES) * self._has("place"),
        )
        avatar = f'<img src="/a/{own.randrange(99)}.png">' * self._has("avatar")
        card = avatar + name + "".join(tag("div", fact, "detail") for fact in facts if fact)
        motto = (
            f"{own.choice(_PLACES)} is where I have kept {own.randrange(9)} hives, and all for fun."
        )
        has_motto = self._has("signature", 0.4) and not self._is_comments and own.random() < 0.7
        links = random.Random(self._seed).sample(_BUTTONS, self._pick(0, 1, 2, 3))
        buttons = " ".join(f'<a href="/do?p={number}">{link}</a>' for link in links)
        tail = tag("div", motto, "signature", "sig", "extra") * has_motto
        buttons = buttons and tag("div", buttons, "actions", "tools", "links")
        subject = "<b>Re: the same old question</b> " * self._has("subject", 0.2)
        dated = (
            f'{subject}{date} <a href="#p{number}">#{number + 1}</a>'
            if self._has("number")
            else date
        )
        line = self._pick("{} {}", "{} · {}", "by {} on {}", "{} says: {}", "{1} {0}").format(
            name, dated
        )
        line = tag("div", avatar + line, "meta", "header", "info")
        names = self._own("comment", "post", "message", "reply", "item")
        anchor = f' id="p{number}"' * self._has("anchor")
        cells = tag("td", card, "left", "author") + tag(
            "td", f"<div>{dated}</div>{text}{tail}", "right"
        )
        rows = f"<tr><td>{name}</td><td>{dated}</td></tr>"
        rows += f"<tr><td>{'<br>'.join(facts)}</td><td>{text}{tail}</td></tr>"
        rows += f"<tr><td></td><td>{buttons}</td></tr>" * bool(buttons)
        main = tag("div", tag("div", dated, "meta") + text + tail + buttons, "main")
        shapes = {
            "card": ("div", tag("div", card, "user", "profile", "side") + main),
            "line": ("div", line + text + tail + buttons),
            "nested": ("li", line + text + buttons),
            "byline": ("div", text + line + buttons),
            "inline": ("div", self._pick("{} {} {}", "{1} – {0} {2}").format(name, text, date)),
            "row": ("tr", cells),
            "table": ("table", rows if self._has("rows") else f"<tr>{cells}</tr>"),
            "rows": ("", rows),
            "terms": ("", f"<dt>{line}</dt><dd>{text}</dd>"),
            "flat": ("", f"{line}<div>{text}</div>{buttons}<hr>"),
        }
        outer, markup = shapes[self.shape]
        return tag(outer, markup, *names, more=anchor) if outer else markup

    def _name(self, label: Label, number: int) -> str:
        label["author"] = label["author"] or self._chance.choice(_NAMES)
        name = escape(label["author"])
        target = self._pick("", "", "/member.php?u={}", "/u/{1}", "/{1}", "https://{1}.example/")
        if target and self._chance.random() > 0.1:
            name = f'<a href="{target.format(len(name), name)}">{name}</a>'
        holder = self._pick("b", "strong", "span", "cite", "h4", "div")
        holder = "span" if self.shape == "inline" else holder
        return self._tag(holder, name, "author", "username", "name", "nick", "who", "")

    def _date(self, label: Label, number: int) -> str:
        self._time += timedelta(minutes=self._chance.randrange(5, 3000))
        shown = label["published"] = self._time.strftime(self._pick(*_DATES))
        if self._has("time", 0.3):
            return f'<time datetime="{self._time.isoformat()}">{shown}</time>'
        shown = self._pick("", "", "Posted: ") + shown
        return self._tag(self._pick("span", "small", "i"), shown, "date", "time", "when", "")

    def _own(self, comment: str, *others: str) -> tuple[str, ...]:
        return (comment,) if self._is_comments else (comment, *others, *others)

    def _tag(self, tag: str, content: str, *names: str, more: str = "") -> str:
        name = self._pick(*names) if self._has("classes", 0.7) or "comments" in names[:1] else ""
        return f"<{tag}{name and f' class={name}'}{more}>{content}</{tag}>"

    def _pick(self, *choices: Any) -> Any:
        """The same choice for each post."""
        return random.Random(f"{self._seed}{choices}").choice(choices)

    def _has(self, part: str, share: float = 0.5) -> bool:
        return random.Random(f"{self._seed}{part}").random() < share
