export const find = (selector) => document.querySelector(selector);

/** An element. Strings among its children are text, never markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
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
