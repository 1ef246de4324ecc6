import { dateline, make } from "./elements.js";

/** Nothing, unless the page sells something. */
export function productView(product) {
  if (!product) return [];
  const rows = Object.entries(product).map(([name, value]) =>
    make("tr", {}, make("td", { className: "muted" }, name), make("td", { dir: "auto" }, String(value ?? "–"))),
  );
  return [make("table", { id: "product" }, ...rows)];
}

export function postsView(posts) {
  return (posts ?? []).map((post, place) => {
    const isLinked = /^https?:/.test(post.url ?? "");
    const number = make(isLinked ? "a" : "span", isLinked ? { href: post.url, target: "_blank" } : {}, `#${place + 1}`);
    // A post's date is known only in UTC.
    const date = post.published_at && dateline(post.published_at.replace(/T00:00:00.*/, ""), "UTC");
    const about = [date, post.reply_to !== null && `reply to #${post.reply_to + 1}`].filter(Boolean).map((text) => ` · ${text}`);
    const head = make("p", { className: "muted" }, number, " ", make("b", {}, post.author ?? "No author"), ...about);
    return make("div", { className: "post" }, head, make("p", { dir: "auto" }, post.text));
  });
}
