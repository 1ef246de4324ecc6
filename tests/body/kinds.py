"""Kinds of page that no training corpus has, and site frames to put them in."""

JOB = """<div class="job-header"><h1>Deckhand, winter service</h1></div>
<div class="job-meta"><dl><dt>Location</dt><dd>North Pier</dd><dt>Salary</dt><dd>£27,400 a year</dd>
<dt>Hours</dt><dd>Full time</dd><dt>Closing date</dt><dd>14 November</dd></dl></div>
<div class="job-description"><p>We are looking for two deckhands to join the crew of the island
ferry for its first winter season.</p><h2>What you will do</h2><ul><li>Handle mooring lines</li>
<li>Load cars and freight</li><li>Keep the decks clear of ice</li><li>Take fares</li></ul>
<h2>What you need</h2><ul><li>A sea survival certificate</li><li>A valid medical</li>
<li>Good spoken English</li></ul><h2>Benefits</h2><ul><li>28 days of leave</li><li>Free travel</li>
<li>Pension</li></ul></div>"""

STATUTE = """<h1>Harbour Dues Act 2024</h1><div class="enactment"><p>An Act to provide for the
charging of dues in island harbours.</p></div>
<div class="part"><h2>Part 1 Dues</h2><div class="provision"><h3>1 Power to charge</h3>
<div class="sub"><span class="no">(1)</span> <span>A harbour board may charge dues on</span></div>
<div class="para"><span class="no">(a)</span> <span>vessels,</span></div>
<div class="para"><span class="no">(b)</span> <span>passengers, and</span></div>
<div class="para"><span class="no">(c)</span> <span>goods.</span></div>
<div class="sub"><span class="no">(2)</span> <span>Dues under subsection (1) are payable before the
vessel leaves the harbour, unless the board agrees otherwise in writing.</span></div></div>
<div class="provision"><h3>2 Exemptions</h3><div class="sub"><span>Repealed.</span></div>
</div></div>
<div class="part"><h2>Part 2 General</h2><div class="provision"><h3>3 Consent of the Minister</h3>
<div class="sub"><span>No order may be made under <a href="#s1">section 1</a> without the consent of
the Minister.</span></div></div><div class="provision"><h3>4 Short title</h3>
<div class="sub"><span>This Act comes into force on 1 April.</span></div></div></div>"""

PAPER = """<h1>Ice on mooring lines in a sheltered sound</h1>
<section class="abstract"><h2>Abstract</h2><p>We measured the ice on forty mooring lines over two
winters. Lines of natural fibre carried three times as much as synthetic ones.</p></section>
<section id="methods"><h2>1. Methods</h2><p>Each line was weighed at dawn on every day with a frost,
by the method of Arden <a href="#r1">[1]</a>, and then beaten clean with a wooden mallet.</p>
</section>
<section id="related-work"><h2>2. Related work</h2><p>Earlier studies looked at rigging on the open
sea <a href="#r2">[2]</a>, where spray and not rain supplies most of the water.</p></section>
<section id="results"><h2>3. Results</h2><table><tr><th>Fibre</th><th>Ice (g/m)</th></tr>
<tr><td>Manila</td><td>312</td></tr><tr><td>Nylon</td><td>104</td></tr></table>
<p>The difference held in both winters (p &lt; 0.01).</p></section>
<section id="consent"><h2>Consent</h2><p>The owner of each boat agreed to take part.</p></section>
<section id="references"><h2>References</h2><ol><li id="r1">Arden, P. (1998). Weighing wet rope.
<i>Cordage</i>, 12, 4–9.</li><li id="r2">Moss, K. and Lind, T. (2011). Spray ice on rigging.
<i>Cold Seas</i>, 3, 77–90.</li></ol></section>"""

_TURNS = [
    ("The Chair", "Good evening. The first item is the winter ferry. Mr Lind, you have the floor."),
    ("Tomas Lind", "Thank you."),
    ("Tomas Lind", "The trial carried twice as many people as we had budgeted for, on most days."),
    ("Ada Moss", "And the fuel?"),
    ("Tomas Lind", "It comes out of the mooring fees, which were good last summer."),
    ("The Chair", "All in favour?"),
    ("Members", "Aye."),
]
TRANSCRIPT = "<h1>Harbour board, 3 October</h1><div class='transcript'>{}</div>".format(
    "".join(
        f'<div class="turn"><div class="speaker">{name}</div><p>{words}</p></div>'
        for name, words in _TURNS
    )
)

TIMETABLE = (
    "<h1>Winter sailings</h1><p>From 1 November to 31 March.</p>"
    + "".join(
        f"<h2>{days}</h2><table class='times'><tr><th>North Pier</th><th>Island</th></tr>"
        + "".join(f"<tr><td>{hour:02}:10</td><td>{hour:02}:55</td></tr>" for hour in hours)
        + "</table>"
        for days, hours in (("Monday to Friday", (7, 9, 12, 15, 18)), ("Weekends", (10, 16)))
    )
    + "<p>No sailings on 25 December.</p>"
)

PROGRAMME = "<h1>Harbour day programme</h1><div class='schedule'>{}</div>".format(
    "".join(
        f'<div class="slot"><div class="slot-time">{time}</div>'
        f'<div class="slot-title">{title}</div><div class="slot-place">{place}</div></div>'
        for time, title, place in [
            ("09:30", "Blessing of the boats", "North Pier"),
            ("10:15", "Knots for beginners", "Net loft"),
            ("11:00", "Lifeboat launch and rescue drill", "Old slip"),
            ("13:00", "Gig race", "The sound"),
            ("15:30", "Prizes and closing words", "Fish market"),
        ]
    )
)

FAQ = "<h1>Questions about the ferry</h1><div class='faq'>{}</div>".format(
    "".join(
        f'<div class="faq-item"><h3><button aria-expanded="false" aria-controls="a{number}">'
        f'{question}</button></h3><div id="a{number}" hidden><p>{answer}</p></div></div>'
        for number, (question, answer) in enumerate(
            [
                ("Do I need to book?", "Only for a car. Foot passengers pay on board."),
                ("Can I bring a dog?", "Yes."),
                ("Can I share a season ticket?", "No, it carries your photograph."),
                ("What if it is cancelled?", "We refund the fare, or move you to the next boat."),
            ]
        )
    )
)

RECIPE = """<h1>Ferry soup</h1><div class="intro"><p>This is what the crew eat between the two
morning crossings, and it keeps for three days in a cold galley.</p></div>
<div class="card"><div class="col"><h2>You need</h2><ul><li>2 leeks</li><li>400 g potatoes</li>
<li>1 smoked haddock</li><li>500 ml milk</li><li>Pepper</li></ul></div>
<div class="col"><h2>Method</h2>
<ol><li>Soften the leeks in butter.</li><li>Add the potatoes and milk, and simmer for a quarter of
an hour.</li><li>Flake in the fish.</li></ol></div></div>"""

KINDS = {
    "job advert": JOB,
    "statute": STATUTE,
    "paper": PAPER,
    "transcript": TRANSCRIPT,
    "timetable": TIMETABLE,
    "programme": PROGRAMME,
    "FAQ": FAQ,
    "recipe": RECIPE,
}

_LINKS = "".join(f'<li><a href="/{n}">Elsewhere {n}</a></li>' for n in "ABCDE")
_BLURB = (
    "Elsewhere on this site you can learn about the harbour board, which has looked after the "
    "piers, the lights and the moorings of the sound since 1887."
)
FRAMES = {
    "landmarks": f"<header><nav><ul>{_LINKS}</ul></nav></header><main>{{}}</main>"
    f"<aside><h2>Elsewhere</h2><ul>{_LINKS}</ul></aside><footer><p>{_BLURB}</p></footer>",
    "named boxes": f'<div id="top"><ul class="menu">{_LINKS}</ul></div><div class="row">'
    f'<div class="content">{{}}</div><div class="sidebar"><p>{_BLURB}</p><ul>{_LINKS}</ul></div>'
    '</div><div class="footer">© Elsewhere Ltd</div>',
    "nameless boxes": f'<div class="x1"><ul>{_LINKS}</ul></div>'
    '<div class="x2"><div>{}</div></div>'
    f'<div class="x3"><ul>{_LINKS}</ul><div>© 2025 Elsewhere. All rights reserved.</div></div>',
}
"""Every line of a frame has the word "Elsewhere"."""
