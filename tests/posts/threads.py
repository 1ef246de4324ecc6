"""Made-up threads in several layouts."""

TEXTS = [
    "My hive is dripping inside every morning, and the floor is wet by noon. Is that normal?",
    "Warm air rises from the cluster, meets the cold lid and falls as water. Insulate the lid.",
    "I tilt mine forward by a finger's width, so that whatever forms runs out at the entrance.",
    "Thanks, that fixed it.",
    "These days I weigh each hive with a luggage scale, and feed it when it is under thirty kilos.",
]
NAMES = ["wrenna", "Old Tom", "pia_k", "wrenna", "Bexley"]
DAYS = [f"2025-01-0{day}T09:1{day}:00.000Z" for day in range(1, 6)]


def page(content, title="Water inside the hive", kind="forum"):
    menu = "".join(f'<a href="/s/{n}">{n}</a> ' for n in ("FAQ", "Search", "Members", "Log in"))
    return f"""<html lang="en"><title>{title} | Hive {kind}</title><body><nav>{menu}</nav>
    <h1>{title}</h1>{content}<footer>© Hive {kind}</footer>"""


def when(number):
    return f"Jan {number + 1}, 2025 9:1{number + 1} am"


def member(number, name=None):
    return f'<a href="/member/{number}">{name or NAMES[number]}</a>'


def card(number, *, name=None, text=None, date=None):
    return f"""<article class="message" id="post-{number + 70}"><div class="message-user">
    <h4 class="username">{name or member(number)}</h4><span class="rank">Member</span>
    <dl><dt>Joined</dt><dd>Mar {number + 11}, 201{number}</dd>
    <dt>Posts</dt><dd>{40 + number}</dd></dl>
    </div><div class="message-main"><header><a class="date" href="#post-{number + 70}">
    {date or when(number)}</a></header>
    <div class="message-body"><p>{text or TEXTS[number]}</p></div>
    <div class="signature">Keeping bees by the river since 199{number}, with mixed results</div>
    <footer><a href="/reply?p={number}">Reply</a> <a href="/quote?p={number}">Quote</a></footer>
    </div></article>"""


def cards(numbers=range(5), **own):
    return f'<div class="thread">{"".join(card(number, **own) for number in numbers)}</div>'


def rows():
    return (
        "<table><tr><th>Author</th><th>Message</th></tr>"
        + "".join(
            f"""<tr><td><b>{NAMES[n]}</b></td><td>Posted: {when(n)}</td></tr>
        <tr><td>Joined: 12 Mar 2019<br>Posts: 4{n}</td><td>{TEXTS[n]}</td></tr>
        <tr><td><a href="#top">Back to top</a></td><td><a href="/q?p={n}">Quote</a></td></tr>"""
            for n in range(5)
        )
        + "</table>"
    )


def comment(number, replies=""):
    return f"""<li class="comment" id="comment-{number + 1}"><cite>{NAMES[number]}</cite> says:
    <div class="meta"><a href="#comment-{number + 1}">{when(number)}</a></div><p>{TEXTS[number]}</p>
    <div><a href="?replytocom={number}">Reply</a></div>{replies and f"<ul>{replies}</ul>"}</li>"""
