import { dateline, find, make } from "./elements.js";

export function showResult(record) {
  const { data } = record.parse;
  const content = data.primaryContent ?? {};
  showReading(content, record.details, record.published_as);
  showVerdicts(record, data, content);
  showCard(record);
  showSources(record.details.sources);
}

function image(url, base) {
  const src = url && URL.canParse(url, base) ? new URL(url, base).href : "";
  return /^https?:/.test(src) && make("img", { src, alt: "", onerror: (event) => event.target.remove() });
}

/** Without a base, a link or a picture would lead to this server. */
function dropRelative(body) {
  for (const link of body.querySelectorAll("a[href]")) {
    if (URL.canParse(link.getAttribute("href"))) link.target = "_blank";
    else link.replaceWith(make("u", { title: `${link.getAttribute("href")} needs the page's URL` }, ...link.childNodes));
  }
  for (const picture of body.querySelectorAll("img")) {
    if (!URL.canParse(picture.getAttribute("src"))) picture.replaceWith(make("span", { className: "muted" }, `[picture: ${picture.alt || picture.getAttribute("src")}]`));
  }
}

function bodyOf({ text }) {
  if (!text) return make("p", { className: "muted" }, "This page has no primary content.");
  // The one place for markup: the server reduced it to an allowlist, and this page's policy runs no inline script.
  const { content } = make("template", { innerHTML: text.simplifiedHtml }); // it loads no picture yet
  dropRelative(content);
  return make("div", {}, content);
}

/** Before its second paragraph. */
function opensWithPicture(body) {
  const marks = [...body.querySelectorAll("img, p")].filter((each) => each.matches("img") || (each.textContent.trim() && !each.closest("figure")));
  return marks.slice(0, 2).some((each) => each.matches("img"));
}

function showReading(content, details, published) {
  const date = published && dateline(published);
  const body = bodyOf(content);
  const length = details.word_count && `${details.word_count.toLocaleString()} words, ${details.reading_time_min} min`;
  const lead = content.primaryImage ?? {};
  // A declared picture is often a card for sharing, and the link preview shows that.
  const isOnlyDeclared = ["meta_tag", "json_ld"].includes(details.sources.image_url?.rule);
  const picture = !(isOnlyDeclared && opensWithPicture(body)) && image(lead.url);
  const caption = [lead.caption, lead.credit].filter(Boolean).join(" · ");
  find("#reading").replaceChildren(
    make("h1", { hidden: !content.title }, content.title),
    make("div", { id: "byline" }, [content.author, content.publisher, date, length].filter(Boolean).join(" · ")),
    make("figure", { id: "lead", hidden: !picture }, picture, make("figcaption", {}, caption)),
    body,
  );
}

function showVerdicts({ details, fetch }, data, content) {
  const origin = content.originallyPublished ?? {};
  const flags = [
    data.consumability.isConsumable ? ["Consumable", "good"] : ["Not consumable", "bad"],
    ...(content.accessRestrictionType ?? []).map((kind) => [kind, "bad"]),
    content.isSponsored && ["Sponsored", "warn"],
    content.isDigest && ["Digest", "warn"],
    origin.syndicated && [`Syndicated from ${origin.publisher ?? origin.domain ?? "elsewhere"}`, "warn"],
    fetch && [`HTTP ${fetch.status}`, fetch.status < 300 ? "" : "bad"],
    fetch?.rendered && ["rendered", ""],
    content.text && details.page_type && [details.page_type, ""],
    content.text && details.confidence !== null && [`confidence ${details.confidence.toFixed(2)}`, ""],
  ];
  find("#flags").replaceChildren(...flags.filter(Boolean).map(([text, tone]) => make("span", { className: `flag ${tone}` }, text)));
  const { reason } = data.consumability;
  const advice = fetch ? "That is an option of htmlparse serve." : "That is an option of htmlparse serve, for URLs: pasted HTML is never rendered.";
  find("#reason").textContent = details.needs_scripts && !fetch?.rendered && !fetch?.render_error ? `${reason} ${advice}` : reason;
}

function showCard({ preview, html, fetch, url }) {
  const address = fetch?.final_url ?? url ?? undefined;
  const words = make(
    "div",
    { dir: "auto" },
    make("small", { className: "muted" }, preview.site || (address && new URL(address).hostname)),
    make("b", {}, preview.title || "No title"),
    make("span", { className: "muted" }, preview.description),
  );
  find("#card").replaceChildren(image(preview.image, baseOf(html, address)) || "", words);
}

function baseOf(html, address) {
  if (!/<base\s/i.test(html)) return address;
  // Such a document runs nothing and loads nothing.
  const href = new DOMParser().parseFromString(html, "text/html").querySelector("base[href]")?.getAttribute("href");
  return href && URL.canParse(href, address) ? new URL(href, address).href : address;
}

function showSources(sources) {
  const rows = Object.entries(sources).map(([field, { rule, raw }]) =>
    make("tr", {}, make("td", {}, field), make("td", {}, make("code", {}, rule), make("div", { className: "muted" }, raw))),
  );
  find("#sources").replaceChildren(...rows);
}
