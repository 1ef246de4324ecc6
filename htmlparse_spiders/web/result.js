import { find, make } from "./elements.js";

export function showResult(record) {
  const { data } = record.parse;
  const content = data.primaryContent ?? {};
  showReading(content, record.details);
  showVerdicts(record, data, content);
  showCard(record);
  showSources(record.details.sources);
}

function image(url, base) {
  const src = url && URL.canParse(url, base) ? new URL(url, base).href : "";
  return /^https?:/.test(src) && make("img", { src, alt: "", onerror: (event) => event.target.remove() });
}

/** By the page's own clock if it gave its offset, else by the reader's. A time always names its zone. */
function dateline(instant, written = "") {
  const date = new Date(instant);
  const day = { year: "numeric", month: "long", day: "numeric" };
  const time = { ...day, hour: "numeric", minute: "2-digit" };
  const hasTime = /\d:\d\d/.test(written);
  const isDayAlone = instant.includes("T00:00:00") && (!hasTime || /00:00:00/.test(written));
  if (isDayAlone) return date.toLocaleDateString(undefined, { ...day, timeZone: "UTC" });
  const [, sign, hours, minutes] = written.match(/:\d\d(?:\.\d+)? ?(?:GMT|UTC)?([+-])(\d\d):?(\d\d)/) ?? [];
  const offset = sign ? Number(`${sign}1`) * (hours * 60 + Number(minutes)) : 0;
  if (offset) {
    const shifted = new Date(date.getTime() + offset * 60_000);
    return `${shifted.toLocaleString(undefined, { ...time, timeZone: "UTC" })} UTC${sign}${hours}:${minutes}`;
  }
  // A time without a zone was only taken for UTC, so it is shown as it was written.
  const lacksZone = hasTime && !/\dZ|[+-]00:?00|\b(UTC|MSK|[A-Z]{1,4}T)\b/.test(written);
  return date.toLocaleString(undefined, { ...time, timeZoneName: "short", timeZone: lacksZone ? "UTC" : undefined });
}

function showReading(content, details) {
  const date = content.publishedAt && dateline(content.publishedAt, details.sources.published_at?.raw);
  const length = details.word_count && `${details.word_count.toLocaleString()} words, ${details.reading_time_min} min`;
  const lead = content.primaryImage ?? {};
  const picture = image(lead.url);
  const caption = [lead.caption, lead.credit].filter(Boolean).join(" · ");
  // The one place for markup: the server reduced it to an allowlist, and this page's policy runs no inline script.
  const body = content.text ? make("div", { innerHTML: content.text.simplifiedHtml }) : make("p", { className: "muted" }, "This page has no primary content.");
  for (const link of body.querySelectorAll("a:not([href^='#'])")) link.target = "_blank";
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
  find("#reason").textContent = !data.hasPrimaryContent && reason.includes("--render") ? `${reason} ${advice}` : reason;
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
