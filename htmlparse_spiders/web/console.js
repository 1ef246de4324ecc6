const find = (selector) => document.querySelector(selector);
let mode = "url";
let tab = "reading";
let texts = {};

/** An element. Strings among its children are text, never markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function image(url, base) {
  const src = url && URL.canParse(url, base) ? new URL(url, base).href : "";
  return /^https?:/.test(src) && make("img", { src, alt: "", onerror: (event) => event.target.remove() });
}

function offerChoice(group, choose) {
  const buttons = group.querySelectorAll("button[value]");
  for (const button of buttons) {
    button.onclick = () => {
      for (const each of buttons) each.ariaPressed = each === button;
      choose(button.value);
    };
  }
}

function showMode(chosen) {
  mode = chosen;
  find("#html").hidden = mode === "url";
  find("#url").required = mode === "url";
  find("#url").placeholder = mode === "url" ? "https://example.com/story" : "The page's URL, for its links (optional)";
}

function showTab(chosen) {
  tab = chosen;
  find("article").hidden = tab !== "reading";
  find("#code").hidden = tab === "reading";
  find("#copy").hidden = tab === "reading" || !navigator.clipboard;
  find("#copy").textContent = "Copy";
  find("#code").textContent = texts[tab] ?? "";
}

function showReading(content, details) {
  const date = content.publishedAt && new Date(content.publishedAt).toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
  const length = details.word_count && `${details.word_count.toLocaleString()} words, ${details.reading_time_min} min`;
  const lead = content.primaryImage ?? {};
  const picture = image(lead.url);
  const caption = [lead.caption, lead.credit].filter(Boolean).join(" · ");
  // The one place for markup: the server reduced it to an allowlist, and this page's policy runs no inline script.
  const body = content.text ? make("div", { innerHTML: content.text.simplifiedHtml }) : make("p", { className: "muted" }, "This page has no primary content.");
  for (const link of body.querySelectorAll("a:not([href^='#'])")) link.target = "_blank";
  find("article").replaceChildren(
    make("h1", {}, content.title),
    make("div", { id: "byline" }, [content.author, content.publisher, date, length].filter(Boolean).join(" · ")),
    make("figure", { id: "lead", hidden: !picture }, picture, make("figcaption", {}, caption)),
    body,
  );
}

function showVerdicts(data, content, details) {
  const origin = content.originallyPublished ?? {};
  const status = data.scrape?.httpStatus;
  const flags = [
    data.consumability.isConsumable ? ["Consumable", "good"] : ["Not consumable", "bad"],
    ...(content.accessRestrictionType ?? []).map((kind) => [kind, "bad"]),
    content.isSponsored && ["Sponsored", "warn"],
    content.isDigest && ["Digest", "warn"],
    origin.syndicated && [`Syndicated from ${origin.publisher ?? origin.domain ?? "elsewhere"}`, "warn"],
    status && [`HTTP ${status}`, status < 300 ? "" : "bad"],
    content.text && details.page_type && [details.page_type, ""],
    content.text && details.confidence !== null && [`confidence ${details.confidence.toFixed(2)}`, ""],
  ];
  find("#flags").replaceChildren(...flags.filter(Boolean).map(([text, tone]) => make("span", { className: `flag ${tone}` }, text)));
  find("#reason").textContent = data.consumability.reason;
}

function showCard(page, content, url) {
  const card = { ...page.twitter, ...page.opengraph };
  const site = card.site_name ?? (url && new URL(url).hostname);
  const words = make(
    "div",
    { dir: "auto" },
    make("small", { className: "muted" }, site),
    make("b", {}, card.title || content.title || page.title || "No title"),
    make("span", { className: "muted" }, card.description || page.description),
  );
  find("#card").replaceChildren(image(card.image ?? content.primaryImage?.url, url) || "", words);
}

function showSources(sources) {
  const rows = Object.entries(sources).map(([field, { rule, raw }]) =>
    make("tr", {}, make("td", {}, field), make("td", {}, make("code", {}, rule), make("div", { className: "muted" }, raw))),
  );
  find("#sources").replaceChildren(...rows);
}

function curlCommands(request) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  // Through standard input, because a page can be longer than a command's argument may be.
  const command = (path, header) =>
    [`printf %s ${quoted(JSON.stringify(request))} |`, `curl ${quoted(new URL(path, location).href)} \\`, `  -H "${header}" \\`, "  -H 'Content-Type: application/json' --data-binary @-"].join("\n");
  return `${command("parse", "Authorization: Bearer $HTMLPARSE_KEY")}\n\n${command("api/v1/html-parser", "X-Api-Key: $HTMLPARSE_KEY")}`;
}

function show(record, request) {
  const { data } = record.parse;
  const content = data.primaryContent ?? {};
  showReading(content, record.details);
  showVerdicts(data, content, record.details);
  showCard(record.html_parser, content, record.fetch?.final_url ?? request.url);
  showSources(record.details.sources);
  texts = {
    parse: JSON.stringify(record.parse, null, 2),
    html_parser: JSON.stringify(record.html_parser, null, 2),
    markdown: record.markdown,
    curl: curlCommands(request),
  };
  showTab(tab);
}

async function extract() {
  const typed = find("#url").value.trim();
  const request = {};
  if (typed) request.url = typed.includes("://") ? typed : `https://${typed}`;
  if (mode === "html") request.html = find("#html").value;
  const key = find("#key").value.trim();
  const started = performance.now();
  const response = await fetch("console", {
    method: "POST",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: JSON.stringify(request),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message ?? "That API key is wrong, revoked or expired.");
  sessionStorage.setItem("key", key);
  const credits = Number(response.headers.get("X-Credits-Remaining")).toLocaleString();
  find("#cost").textContent = `${Math.round(performance.now() - started)} ms · ${credits} credits left`;
  show(answer, request);
}

find("form").onsubmit = async (event) => {
  event.preventDefault();
  const button = find("[type=submit]");
  button.disabled = true;
  const problem = await extract().then(() => "", (error) => error.message);
  button.disabled = false;
  find("#problem").textContent = problem;
  find("#problem").hidden = !problem;
  find("#result").hidden = Boolean(problem);
  find("#welcome").hidden = true;
};
find("#copy").onclick = async () => {
  await navigator.clipboard.writeText(texts[tab] ?? "");
  find("#copy").textContent = "Copied";
};
find("#key").value = sessionStorage.getItem("key") ?? "";
offerChoice(find("#modes"), showMode);
offerChoice(find("#tabs"), showTab);
showMode(mode);
