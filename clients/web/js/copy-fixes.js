// The verified fixes of `bufctl explain`. Their trial compiles run only when the user asks for them.
import { splitSource } from "./daemon.js";
import { createButton, createHtml, getById } from "./dom.js";
/** @import { Source } from "./daemon.js" */
/** @import { SourcePane } from "./source-pane.js" */

export class CopyFixes {
  #list = getById("fixes", HTMLUListElement);
  #request = new AbortController();
  #pane;
  #onPipeline;

  /**
   * @param {SourcePane} pane
   * @param {(source: Source, signal: AbortSignal) => Promise<Reply>} explain
   * @param {(pipeline: string) => void} onPipeline
   */
  constructor(pane, explain, onPipeline) {
    this.#pane = pane;
    this.#onPipeline = onPipeline;
    getById("find-fixes", HTMLButtonElement).addEventListener("click", async () => {
      this.clear();
      const { signal } = this.#request;
      this.#list.append(createHtml("li", {}, "Compiling each candidate…"));
      const parts = splitSource(pane.source);
      const items = [];
      for (const [index, part] of parts.entries()) {
        const reply = await explain(part, signal);
        if (signal.aborted) return;
        items.push(...this.#createItems(reply, parts.length > 1 ? `Part ${index + 1}: ` : "", part.byteShift));
      }
      this.#list.replaceChildren(...(items.length ? items : [createHtml("li", {}, "No candidate helps.")]));
    });
  }

  /** Call it when the source or the pipeline changes, since the edits then no longer apply. */
  clear() {
    this.#request.abort();
    this.#request = new AbortController();
    this.#list.replaceChildren();
  }

  /**
   * @param {Reply} reply
   * @param {string} prefix names the part of a split file
   * @param {number} byteShift from that part's offsets to the file's
   */
  #createItems({ ok, explanation, diagnostics }, prefix, byteShift) {
    if (!ok || !explanation) {
      return [createHtml("li", {}, prefix, diagnostics[0]?.message ?? "The reply has no explanation.")];
    }
    const fixes = explanation.fixes.map(({ title, edits = [], ...rest }) => ({
      ...rest,
      title: prefix + title,
      edits: edits.map((edit) => ({ ...edit, offset: edit.offset + byteShift })),
    }));
    const reasons = explanation.copies
      .filter(({ reason }) => reason)
      .map(({ reason, records }) =>
        createHtml("li", {}, `${prefix}No fix for “${records[0].cause.message}”: ${reason}`),
      );
    return [...fixes.map((fix) => this.#createItem(fix)), ...reasons];
  }

  /** @param {Fix} fix */
  #createItem({ title, saving, abi_change: abiChange, edits = [], pipeline }) {
    const applyFix = () => (pipeline ? this.#onPipeline(pipeline) : this.#applyEdits(edits));
    const warning = abiChange ? createHtml("b", {}, ` Changes the ABI: ${abiChange}.`) : "";
    return createHtml(
      "li",
      { class: "fix" },
      createButton({}, applyFix, "Apply"),
      ` ${title}; ${saving.text}.`,
      warning,
    );
  }

  /**
   * Applies `edits` as one undoable change. Their offsets count UTF-8 bytes.
   * @param {SourceEdit[]} edits
   */
  #applyEdits(edits) {
    const { editor, source } = this.#pane;
    const bytes = new TextEncoder().encode(source.text);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let [byteOffset, index] = [0, 0];
    const advanceTo = (/** @type {number} */ offset) => {
      index += decoder.decode(bytes.subarray(byteOffset, offset)).length;
      byteOffset = offset;
      return editor.posFromIndex(index);
    };
    const changes = edits.map(({ offset, length, text }) => ({
      text,
      from: advanceTo(offset),
      to: advanceTo(offset + length),
    }));
    editor.operation(() => {
      for (const { text, from, to } of changes.toReversed()) editor.replaceRange(text, from, to);
    });
  }
}
