import { codeBox, make } from "./elements.js";

const LONGEST_INLINE_BODY = 1000;
const KEY = "${HTMLPARSE_KEY:?export it first}";
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
let savedBody = "";

/** The steps that repeat a request from a shell, each with a button that copies it alone. */
export function curlSteps(request, key, requestId) {
  // /extract's formats are in the body, and the other two take no notice of them.
  const body = JSON.stringify({ ...request, formats: ["markdown"] });
  // A name of its own, or a second download would be renamed and the command would send the first.
  const file = body.length > LONGEST_INLINE_BODY && `request-${requestId.slice(-6)}.json`;
  const command = (path, header, sent = JSON.stringify(request)) =>
    [
      `curl ${quoted(new URL(path, location).href)}`,
      `-H "${header}"`,
      "-H 'Content-Type: application/json'",
      `--data-binary ${file ? `@${file}` : quoted(sent)}`,
    ].join(" \\\n  ");
  return [
    make("p", { className: "muted" }, "The commands read your key from HTMLPARSE_KEY. The first button copies the line with your key in it."),
    codeBox("Your key", "export HTMLPARSE_KEY=••••••••", () => `export HTMLPARSE_KEY=${key}`),
    file && make("p", {}, download(file, body), ", which holds the page, and run a command in its folder."),
    codeBox("extract", command("extract", `Authorization: Bearer ${KEY}`, body)),
    codeBox("parse", command("parse", `Authorization: Bearer ${KEY}`)),
    codeBox("html-parser", command("api/v1/html-parser", `X-Api-Key: ${KEY}`)),
  ].filter(Boolean);
}

function download(file, body) {
  URL.revokeObjectURL(savedBody);
  savedBody = URL.createObjectURL(new Blob([body], { type: "application/json" }));
  return make("a", { href: savedBody, download: file }, `Save ${file}`);
}
