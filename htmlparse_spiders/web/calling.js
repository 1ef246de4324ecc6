/** A failure whose message is written for the user. `field` selects the input to correct. */
export class Problem extends Error {
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/** A key as it is pasted from a chat or a document: perhaps in quotes, or with unseen marks. */
export function readKey(typed) {
  const key = typed.replace(/\p{Cf}/gu, "").replace(/^[\s\p{Quotation_Mark}`]+|[\s\p{Quotation_Mark}`]+$/gu, "");
  if (!/^[\w-]+$/.test(key)) throw new Problem("That is no API key: a key has only the letters a to z, digits, _ and -.", "#key");
  return key;
}

/** The page's record, with the answer's headers. */
export async function callServer(request, key, signal) {
  let response, text;
  try {
    response = await fetch("console", {
      method: "POST",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    text = await response.text();
  } catch {
    throw new Problem("The server did not answer. Check that htmlparse serve is still running.");
  }
  const answer = parsed(text);
  if (response.ok && answer?.parse) return { record: answer, headers: response.headers };
  if (answer?.code === "AUTHENTICATION_FAILED") throw new Problem("That API key is wrong, revoked or expired.", "#key");
  if (answer?.success === false && answer.error?.message) {
    const wait = response.headers.get("Retry-After");
    const cause = answer.error.message.replace("Invalid request body: ", "");
    throw new Problem(response.status === 429 && wait ? `${cause} Try again in ${wait} s.` : cause);
  }
  const advice = response.status === 413 ? "Raise its limit on the size of a request." : "Check that htmlparse serve is running behind it.";
  throw new Problem(`A proxy answered in the server's place, with HTTP ${response.status}. ${advice}`);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
