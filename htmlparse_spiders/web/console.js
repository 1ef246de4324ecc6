import { Problem, callServer, readKey } from "./calling.js";
import { curlSteps } from "./curl.js";
import { codeBox, find } from "./elements.js";
import { postsView, productView } from "./parts.js";
import { showResult } from "./result.js";

let mode = "url";
let tab = "reading";
let views = {};
let pending = null;
let sentBase = "";

function offerChoice(group, choose) {
  const buttons = group.querySelectorAll("button[value]");
  for (const button of buttons) {
    button.onclick = () => {
      for (const each of buttons) each.ariaPressed = each === button;
      choose(button.value);
    };
  }
}

/** Each mode has inputs of its own, so nothing typed for one is sent with the other. */
function showMode(chosen) {
  mode = chosen;
  find("#url").hidden = mode !== "url";
  find("#base").hidden = find("#html").hidden = mode === "url";
}

function showTab(chosen) {
  tab = chosen;
  find("#reading").hidden = tab !== "reading";
  find("#code").hidden = tab === "reading";
  find("#code").dataset.tab = tab;
  find("#code").replaceChildren(...(views[tab] ?? []));
}

function readRequest() {
  const [url, base, html] = ["#url", "#base", "#html"].map((field) => find(field).value);
  if (mode === "url" && !url.trim()) throw new Problem("Give the URL of a page.", "#url");
  if (mode === "url") return { url: url.trim() };
  if (!html.trim()) throw new Problem("Paste a page's HTML first.", "#html");
  return { url: base.trim() || undefined, html };
}

async function extract(signal) {
  const request = readRequest();
  const key = readKey(find("#key").value);
  find("#status").textContent = request.html ? "Extracting…" : `Fetching ${request.url}…`;
  const started = performance.now();
  const { record, headers } = await callServer(request, key, signal);
  signal.throwIfAborted();
  if (request.html) sentBase = find("#base").value;
  sessionStorage.setItem("key", key);
  const credits = Number(headers.get("X-Credits-Remaining")).toLocaleString();
  find("#cost").textContent = `${Math.round(performance.now() - started)} ms · ${credits} credits left`;
  // The APIs take only whole URLs.
  if (request.url && !/^https?:\/\//i.test(request.url)) request.url = record.fetch?.final_url ?? record.url;
  showResult(record);
  views = {
    parse: [codeBox("parse", JSON.stringify(record.parse, null, 2))],
    html_parser: [codeBox("html_parser", JSON.stringify(record.html_parser, null, 2))],
    markdown: [codeBox("Markdown", record.markdown ?? "")],
    product: productView(record.product),
    posts: postsView(record.posts),
    curl: curlSteps(request, key, headers.get("X-Request-Id") ?? String(Date.now())),
  };
  for (const name of ["product", "posts"]) find(`#tabs [value=${name}]`).hidden = !views[name].length;
  find(`#tabs [value=${views[tab]?.length ? tab : "reading"}]`).click();
  return `Done. ${find("#flags .flag").textContent}. ${find("#reason").textContent}`;
}

function showBusy(busy) {
  find("form").ariaBusy = find("#result").ariaBusy = busy;
  find("#status").className = busy ? "muted" : "unseen";
}

find("form").onsubmit = async (event) => {
  event.preventDefault();
  // A second press waits for the first. Another page takes the place of the one that is on its way.
  const asked = JSON.stringify([mode, ...[...event.target.querySelectorAll("input, textarea")].map((field) => field.value)]);
  if (pending?.asked === asked) return;
  pending?.abort();
  const { signal } = (pending = Object.assign(new AbortController(), { asked }));
  showBusy(true);
  find("#problem").textContent = "";
  try {
    find("#status").textContent = await extract(signal);
    find("#result").hidden = false;
    find("#welcome").hidden = true;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Problem)) reportError(error);
    find("#status").textContent = "";
    find("#problem").textContent = error instanceof Problem ? error.message : "The console could not show the answer; the browser's log has the cause.";
    find("#result").hidden = true;
    if (error.field) find(error.field).focus();
  }
  pending = null;
  showBusy(false);
};
// A base URL belongs to the page that it was sent with, so it goes when that page is replaced.
find("#html").addEventListener("beforeinput", ({ target }) => {
  const replacesAll = target.selectionEnd - target.selectionStart === target.value.length;
  if (replacesAll && find("#base").value === sentBase) find("#base").value = sentBase = "";
});
find("#key").value = sessionStorage.getItem("key") ?? "";
offerChoice(find("#modes"), showMode);
offerChoice(find("#tabs"), showTab);
