// Requests to the daemon that served the page. Paths are relative, so a proxy may put it under a prefix.
/** @import { Token } from "./token.js" */

/** @typedef {{ text: string, filename: string }} Source */

/** From a daemon that is overloaded or draining, or from a proxy that cannot reach it. */
const UNAVAILABLE_STATUSES = [429, 502, 503];

/**
 * Wraps a client-side error in the daemon's response format.
 * @param {string} message
 * @returns {Reply}
 */
function createErrorReply(message) {
  return { ok: false, diagnostics: [{ severity: "error", message, notes: [] }] };
}

/** @param {string} text */
const isJsonModule = (text) => /^\s*\{\s*"/.test(text);
/** @param {string} text */
const isSplitFile = (text) => /^\s*\/\/ -----\s*$/m.test(text);

/**
 * Returns each part of a split file as a source of its own, or else the source itself. Blank lines stand for the
 * earlier parts, so line numbers are those of the file. Add `byteShift` to an offset in a part to get that in the file.
 * @param {Source} source
 * @returns {(Source & { byteShift: number })[]}
 */
export function splitSource({ text, filename }) {
  const pieces = isSplitFile(text) ? text.split(/(\/\/ -----[^\n]*\n?)/) : [text];
  const parts = [];
  let [lineCount, byteCount] = [0, 0];
  for (const [index, piece] of pieces.entries()) {
    const isMarker = index % 2 === 1;
    if (!isMarker) parts.push({ text: "\n".repeat(lineCount) + piece, filename, byteShift: byteCount - lineCount });
    lineCount += piece.split("\n").length - 1;
    byteCount += new TextEncoder().encode(piece).length;
  }
  return parts;
}

export class Daemon {
  #token;

  /** @param {Token} token */
  constructor(token) {
    this.#token = token;
  }

  async fetchPipelines() {
    return (await this.#request("v1/pipelines", {})).pipelines;
  }

  /**
   * Sends the source as the raw request body, which avoids JSON escaping.
   * @param {Source} source
   * @param {Record<string, string>} options
   * @param {AbortSignal} signal
   */
  compile(source, options, signal) {
    const query = new URLSearchParams({ ...options, filename: source.filename });
    if (isJsonModule(source.text)) query.set("input", "json");
    else if (isSplitFile(source.text)) query.set("split_input_file", "true");
    return this.#request(`v1/compile?${query}`, { method: "POST", body: source.text, signal });
  }

  /**
   * Never rejects: a caller detects cancellation through its abort signal.
   * @param {string} path
   * @param {RequestInit} options
   * @returns {Promise<Reply>}
   */
  async #request(path, options) {
    const headers = new Headers({ Accept: "application/json", "X-Bufd-Verbatim": "true" });
    if (this.#token.value) headers.set("Authorization", `Bearer ${this.#token.value}`);
    try {
      const response = await fetch(path, { ...options, headers });
      if (response.status === 401) this.#token.recordRejection();
      const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
      // A gateway's JSON error has no diagnostics of its own.
      const reply = response.ok ? {} : createErrorReply(`the server responded with status ${response.status}`);
      const isUnavailable = UNAVAILABLE_STATUSES.includes(response.status);
      return { diagnostics: [], ...reply, ...(isJson && (await response.json())), isUnavailable };
    } catch {
      return { ...createErrorReply("the daemon cannot be reached"), isUnavailable: true };
    }
  }
}
