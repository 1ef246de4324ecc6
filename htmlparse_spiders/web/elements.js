export const find = (selector) => document.querySelector(selector);

/** An element. Strings among its children are text, never markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** `given` is ISO 8601, with a time and an offset only if the page gave them. UTC is shown in `zone`, or the reader's. */
export function dateline(given, zone) {
  const [, day, time, offset] = given.match(/^([^T]+)(?:T([\d:.]+)(.*))?$/);
  const clock = new Date(`${day}T${time ?? "00:00"}Z`);
  const style = { year: "numeric", month: "long", day: "numeric", timeZone: "UTC" };
  const isInUtc = ["Z", "+00:00"].includes(offset);
  // Sites write a day as its midnight.
  if (!time || (time.startsWith("00:00:00") && (isInUtc || !offset))) return clock.toLocaleDateString(undefined, style);
  Object.assign(style, { hour: "numeric", minute: "2-digit" });
  if (isInUtc) return clock.toLocaleString(undefined, { ...style, timeZone: zone, timeZoneName: "short" });
  return `${clock.toLocaleString(undefined, style)} ${offset ? `UTC${offset}` : "(no time zone given)"}`;
}

/** A box of code under a label. `copied` gives what its button copies, if that is not `text`. */
export function codeBox(label, text, copied = () => text) {
  const button = make("button", { ariaLabel: `Copy ${label}` }, "Copy");
  button.onclick = async () => {
    button.textContent = (await copy(copied())) ? "Copied" : "Could not copy";
    button.focus();
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
  return make("div", { className: "code" }, make("div", { className: "row" }, make("b", {}, label), button), make("pre", { tabIndex: 0 }, text));
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that came from another machine over plain HTTP has no clipboard object.
    const box = document.body.appendChild(make("textarea", { value: text, className: "unseen" }));
    box.select();
    const hasCopied = document.execCommand("copy");
    box.remove();
    return hasCopied;
  }
}
