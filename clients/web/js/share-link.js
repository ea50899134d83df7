// A link that carries the source and the pipeline in its fragment, which a browser never sends to the daemon.
import { downloadText, getById } from "./dom.js";
import { formatCount, formatSize } from "./format.js";
import { MAX_SOURCE_BYTES } from "./inputs.js";
/** @import { Work } from "./saved-work.js" */

/** Chat programs and issue trackers truncate longer links. */
const MAX_LINK_LENGTH = 32000;

/** @param {Work} work */
async function encodeLink({ text, filename, pipeline, passes }) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const source = (await new Response(stream).bytes()).toBase64({ alphabet: "base64url", omitPadding: true });
  const url = new URL(location.href);
  url.hash = String(new URLSearchParams({ filename, ...(pipeline ? { pipeline } : { passes }), source }));
  return url.href;
}

/** @param {string} encoded */
function decodeSource(encoded) {
  let byteCount = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      byteCount += chunk.length;
      if (byteCount > MAX_SOURCE_BYTES) throw new RangeError("the source is too large");
      controller.enqueue(chunk);
    },
  });
  const compressed = new Blob([Uint8Array.fromBase64(encoded, { alphabet: "base64url" })]).stream();
  return new Response(compressed.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit)).text();
}

/**
 * Reads the link that the page was opened with, and removes it from the address so that a reload keeps later edits.
 * @returns {Promise<Work | null>} null if the address has no source
 */
export async function takeLinkedWork() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const source = fields.get("source");
  if (source === null) return null;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const [filename, passes] = [fields.get("filename") ?? "", fields.get("passes")];
    const pipeline = fields.get("pipeline") ?? (passes === null ? "default" : "");
    return { text: await decodeSource(source), filename, isEdited: false, pipeline, passes: passes ?? "" };
  } catch {
    throw new Error(`the link is truncated or corrupt, or its source exceeds ${formatSize(MAX_SOURCE_BYTES)}`);
  }
}

/** @param {() => Work} getWork */
export function setUpSharing(getWork) {
  const field = getById("link", HTMLInputElement);
  getById("share", HTMLButtonElement).addEventListener("click", async () => {
    const link = await encodeLink(getWork());
    field.hidden = link.length > MAX_LINK_LENGTH;
    field.value = field.hidden ? "" : link;
    getById("share-note", HTMLElement).textContent = field.hidden
      ? `A link would have ${formatCount(link.length)} characters, and the limit is ${formatCount(MAX_LINK_LENGTH)}.`
      : "The link contains the source and the pipeline. Nothing is stored on the daemon.";
    getById("share-dialog", HTMLDialogElement).showModal();
    field.select();
  });
  getById("download-source", HTMLButtonElement).addEventListener("click", () => {
    const { text, filename } = getWork();
    downloadText(filename || "source.mlir", text);
  });
}
